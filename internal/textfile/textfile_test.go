package textfile

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"polycode/redact"
)

// FuzzEdit checks that an exact edit is a plain replacement, that a tolerant one
// differs from that in white space alone, and that writing back changes nothing.
func FuzzEdit(f *testing.F) {
	f.Add("a\r\n\tb \xe9\n", "  b é", "  c\n    d")
	f.Add("\xff\xfea\x00", "a", "b")
	f.Add("if a {\n\tb\n}\n", "if a {\n b\n ", "\nx ")
	r := redact.New(nil)
	f.Fuzz(func(t *testing.T, file, old, text string) {
		d, err := Parse([]byte(file), r)
		if err != nil || old == "" || !utf8.ValidString(old+" "+text) || strings.Contains(d.view+old+text, "\r") {
			return
		}
		if back, err := d.Write(d.view); !strings.HasPrefix(d.view, utf8Mark) && (err != nil || string(back.Data) != file) {
			t.Fatalf("written back as %q, %v", back.Data, err)
		}
		change, err := d.Edit(old, text, false)
		if err != nil || !utf8.ValidString(d.redacted) {
			return
		}
		if want := strings.Replace(d.view, old, text, 1); !change.Tolerant && change.After != want {
			t.Fatalf("got %q, want %q", change.After, want)
		}
		solid := func(s string) int { return len(strings.Join(strings.Fields(s), "")) }
		if solid(change.After) != solid(d.view)-solid(old)+solid(text) {
			t.Fatalf("got %q", change.After)
		}
	})
}

func BenchmarkMiddleOfGigabyteLog(b *testing.B) {
	const line, perBlock, blocks = "2026-01-01T00:00:00Z INFO request served path=/a/b status=200 x\n", 1 << 14, 1 << 10
	f, err := os.Create(filepath.Join(b.TempDir(), "log"))
	if err != nil {
		b.Fatal(err)
	}
	defer f.Close()
	block := bytes.Repeat([]byte(line), perBlock)
	for range blocks {
		_, _ = f.Write(block)
	}
	b.ReportAllocs()
	for b.Loop() {
		if _, err := Page(b.Context(), f, int64(len(block))*blocks, redact.New(nil), perBlock*blocks/2, 100, 50_000); err != nil {
			b.Fatal(err)
		}
	}
}
