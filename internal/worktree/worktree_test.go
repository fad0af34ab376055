//go:build unix

package worktree

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"polycode/internal/polytest"
	"polycode/internal/store"
	"polycode/internal/workspace"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newStore(t *testing.T) (*polytest.Project, Store) {
	p := polytest.NewProject(t, map[string]string{"a": "old", "dir/b": "b"})
	p.Commit()
	t.Setenv("HOME", p.Home)
	ws, err := workspace.Open(p.Dir, workspace.Options{})
	must(t, err)
	t.Cleanup(func() { _ = ws.Close() })
	return p, Store{Project: ws, Dir: filepath.Join(p.Home, "worktrees")}
}

func create(t *testing.T, s Store) *Worktree {
	w, err := s.Create(t.Context())
	must(t, err)
	t.Cleanup(w.Close)
	return w
}

func changesOf(t *testing.T, w *Worktree) []Change {
	changes, err := w.Changes(t.Context())
	must(t, err)
	return changes
}

func TestVersion1Base(t *testing.T) {
	p, s := newStore(t)
	w := create(t, s)
	base, err := os.ReadFile("testdata/v1/base.json")
	must(t, errors.Join(err, store.WriteFile(w.base().Path, base), w.Workspace.WriteFile("a", []byte("new"))))
	changes := changesOf(t, w)
	if must(t, w.Apply(changes)); len(changes) != 1 || p.Read("a") != "new" {
		t.Errorf("%+v", changes)
	}
}

func TestApplyLeavesAFileThatReplacedAFolder(t *testing.T) {
	p, s := newStore(t)
	w := create(t, s)
	must(t, errors.Join(os.RemoveAll(w.Workspace.Abs("dir")), os.RemoveAll(filepath.Join(p.Dir, "dir"))))
	p.Write("dir", "the user's")
	if must(t, w.Apply(changesOf(t, w))); !p.Has("dir") {
		t.Error("the user's file is gone")
	}
}

func TestApplyTakesOnlyWhatWasShown(t *testing.T) {
	p, s := newStore(t)
	w := create(t, s)
	must(t, w.Workspace.WriteFile("a", []byte("shown")))
	changes := changesOf(t, w)
	must(t, w.Workspace.WriteFile("a", []byte("later")))
	if err := w.Apply(changes); err == nil || !strings.Contains(err.Error(), "after the diff") || p.Read("a") != "old" {
		t.Error(err)
	}
}

func TestHiddenFileIsNoDeletion(t *testing.T) {
	_, s := newStore(t)
	w := create(t, s)
	must(t, w.Workspace.Configure(workspace.Options{DenyRead: []string{"dir/"}}))
	if changes := changesOf(t, w); len(changes) > 0 {
		t.Errorf("%+v", changes)
	}
}

func TestManyAtOnce(t *testing.T) {
	p, s := newStore(t)
	var all sync.WaitGroup
	for range 8 {
		all.Go(func() {
			w, err := s.Create(t.Context())
			if err == nil {
				_, err = w.Finish(t.Context())
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	if kept, _ := s.List(); len(kept) > 0 || strings.Count(p.Git("worktree", "list"), "\n") != 1 {
		t.Errorf("%q are left", kept)
	}
}
