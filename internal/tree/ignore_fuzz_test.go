package tree

import (
	"io/fs"
	"path"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
)

// A rule's shortcuts never change what its glob matches.
func FuzzIgnoreRule(f *testing.F) {
	f.Add("*.o", "a.o")
	f.Add("/a/**/b[0-9]?", "a/x/b1c")
	f.Add(`\#{x}*[[:digit:]]`, "#{x}1")
	f.Fuzz(func(t *testing.T, line, name string) {
		r := parseRule(line)
		if r == nil || !fs.ValidPath(name) || !fs.ValidPath(r.glob) {
			return
		}
		if !r.anchored {
			name = path.Base(name)
		}
		if r.matches(name) != doublestar.MatchUnvalidated(r.glob, name) {
			t.Errorf("%q on %q: %v", r.glob, name, r.matches(name))
		}
	})
}
