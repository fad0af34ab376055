package undo

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// Few names, so that operations collide. "a.b" sorts between "a" and "a/b".
var anyPath = rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{"a", "a", "b", "a.b", "é \n\xff"}), 1, 3), func(names []string) string {
	return strings.Join(names, "/")
})

// operate tries one file operation. Many fail, as a command's may.
func operate(t *rapid.T, root *os.Root) {
	rel := anyPath.Draw(t, "path")
	data := func() []byte { return rapid.SliceOfN(rapid.Byte(), 0, 3).Draw(t, "data") }
	switch rapid.SampledFrom([]string{"write", "write", "append", "remove", "mkdir", "rename", "symlink", "link", "chmod", "to folder", "to file"}).Draw(t, "operation") {
	case "write":
		_ = root.MkdirAll(filepath.Dir(rel), 0o755)
		_ = root.WriteFile(rel, data(), 0o644)
	case "append":
		if f, err := root.OpenFile(rel, os.O_WRONLY|os.O_APPEND, 0); err == nil {
			_, _ = f.Write(data())
			_ = f.Close()
		}
	case "remove":
		_ = root.RemoveAll(rel)
	case "mkdir":
		_ = root.MkdirAll(rel, 0o750)
	case "rename":
		_ = root.Rename(rel, anyPath.Draw(t, "to"))
	case "symlink":
		_ = root.RemoveAll(rel)
		_ = root.Symlink(rapid.OneOf(anyPath, rapid.Just(".."), rapid.Just("/nowhere")).Draw(t, "target"), rel)
	case "link":
		_ = root.Link(rel, anyPath.Draw(t, "to"))
	case "chmod":
		_ = root.Chmod(rel, rapid.SampledFrom([]fs.FileMode{0o500, 0o555, 0o700, 0o755, 0o777}).Draw(t, "mode"))
	case "to folder":
		_ = root.RemoveAll(rel)
		_ = root.MkdirAll(rel+"/a", 0o700)
	case "to file":
		_ = root.RemoveAll(rel)
		_ = root.WriteFile(rel, data(), 0o600)
	}
	_ = root.Chmod(".", 0o755) // a link may lead to the top, whose mode is not covered
}

func TestUndoAndRedoRestoreAnyOperations(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := newProject(t, "")
		root, err := os.OpenRoot(p.dir)
		p.must(err)
		defer root.Close()
		operations := func() {
			for range rapid.IntRange(0, 8).Draw(t, "operations") {
				operate(t, root)
			}
		}
		mayRestart := func() {
			if rapid.IntRange(0, 5).Draw(t, "restart") == 5 {
				p = p.another()
			}
		}
		operations()
		pictures := []map[string]string{p.picture()}
		for range rapid.IntRange(1, 4).Draw(t, "turns") {
			mayRestart()
			turn := p.Begin("c", "")
			for range rapid.IntRange(1, 3).Draw(t, "calls") {
				p.call(turn, command, func() {
					if operations(); rapid.Bool().Draw(t, "without the journal") {
						p.must(p.warmUp(t.Context()))
					}
				})
			}
			if now := p.picture(); !maps.Equal(now, pictures[len(pictures)-1]) {
				pictures = append(pictures, now)
			}
		}
		for i := len(pictures) - 2; i >= 0; i-- {
			mayRestart()
			p.undo()
			p.looksLike(pictures[i])
		}
		if _, err := p.Revert(t.Context(), Request{}); !errors.Is(err, ErrNothing) {
			t.Fatalf("past the first turn: %v", err)
		}
		for _, picture := range pictures[1:] {
			p.redo()
			p.looksLike(picture)
		}
	})
}
