package unidiff

import (
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
)

// Whatever a file's lines look like, each hunk's sides are text of the two files.
func FuzzHunks(f *testing.F) {
	f.Add("a\nb\n", "a\nc\n")
	f.Add("-- a/x\n@@ -1 +1 @@\n", "++ b/y\ndiff --git a/y b/y\n")
	f.Fuzz(func(t *testing.T, before, after string) {
		Hunks(before)
		before, after = before+"\n", after+"\n"
		hunks := Hunks(udiff.Unified("a/file", "b/file", before, after))
		if (len(hunks) == 0) != (before == after) {
			t.Fatalf("%d hunks", len(hunks))
		}
		for _, h := range hunks {
			if h.File != "file" || !strings.Contains(before, h.Before) || !strings.Contains(after, h.After) {
				t.Errorf("%+v", h)
			}
		}
	})
}
