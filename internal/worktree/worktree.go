// Package worktree keeps an agent's edits in a disposable git worktree until
// the user applies them.
package worktree

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"polycode/internal/gitrepo"
	"polycode/internal/sandbox"
	"polycode/internal/session"
	"polycode/internal/store"
	"polycode/internal/workspace"
)

// Store is a project's worktrees, each in a folder of Dir.
type Store struct {
	Project *workspace.Workspace
	Dir     string
	// Protections are those of the project, which hold in a worktree too.
	Protections workspace.Options
}

// Worktree is one of them, held by this process until Close.
type Worktree struct {
	ID string
	// Dir holds the tree and what poly keeps about it.
	Dir       string
	Workspace *workspace.Workspace

	project *workspace.Workspace
	lock    *flock.Flock
}

// base is the fingerprint of each file as it was copied, or last applied.
func (w *Worktree) base() store.File[map[string]string] {
	return store.File[map[string]string]{Path: filepath.Join(w.Dir, "base.json"), Version: 1}
}

func (w *Worktree) tree() string { return filepath.Join(w.Dir, "tree") }

// exclusively keeps the project's other worktrees from changing it meanwhile.
// Git fails if it meets one that is half made or half deleted.
func (w *Worktree) exclusively(change func() error) error {
	lock := flock.New(filepath.Dir(w.Dir) + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	return change()
}

// Create makes a worktree that holds the project's files as they are now,
// without the ignored and the protected ones.
func (s Store) Create(ctx context.Context) (*Worktree, error) {
	if s.Project.Repo() == nil {
		return nil, errors.New("a worktree needs a git repository; run git init and commit first")
	}
	id := session.NewID()[:8]
	if err := os.MkdirAll(filepath.Join(s.Dir, id), 0o700); err != nil {
		return nil, err
	}
	w, err := s.take(id)
	if err != nil {
		return nil, err
	}
	// With no checkout, git runs none of the repository's filters.
	err = w.exclusively(func() error {
		return w.git(ctx, "worktree", "add", "--quiet", "--detach", "--no-checkout", w.tree(), "HEAD")
	})
	if err == nil {
		err = w.fill(ctx)
	} else {
		err = fmt.Errorf("%w; it needs git, and a repository with a commit", err)
	}
	if err == nil {
		err = s.enter(w)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot make a worktree: %w", err), w.Discard())
	}
	return w, nil
}

// Open takes an existing worktree.
func (s Store) Open(id string) (*Worktree, error) {
	if _, err := os.Stat(filepath.Join(s.Dir, id)); err != nil || !filepath.IsLocal(id) || filepath.Base(id) != id || id == "." {
		return nil, fmt.Errorf("there is no worktree %q; see poly worktree list", id)
	}
	w, err := s.take(id)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(os.MkdirAll(w.tree(), 0o700), s.enter(w)); err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

// List returns the ids of the worktrees that are kept.
func (s Store) List() ([]string, error) {
	entries, err := os.ReadDir(s.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	ids := make([]string, len(entries))
	for i, entry := range entries {
		ids[i] = entry.Name()
	}
	return ids, err
}

func (s Store) take(id string) (*Worktree, error) {
	dir := filepath.Join(s.Dir, id)
	w := &Worktree{ID: id, Dir: dir, project: s.Project, lock: flock.New(filepath.Join(dir, "lock"))}
	held, err := w.lock.TryLock()
	if err == nil && !held {
		err = fmt.Errorf("the worktree %s is in use by a running poly; end that one first", id)
	}
	return w, err
}

// enter opens the worktree at the folder that matches the project's start folder.
func (s Store) enter(w *Worktree) (err error) {
	start, _ := filepath.Rel(s.Project.Root(), s.Project.Dir()) // one lies in the other
	if info, err := os.Lstat(filepath.Join(w.tree(), start)); err != nil || !info.IsDir() {
		start = "."
	}
	if w.Workspace, err = workspace.Open(filepath.Join(w.tree(), start), s.Protections); err != nil {
		return err
	}
	if tree, err := filepath.EvalSymlinks(w.tree()); err != nil || tree != w.Workspace.Root() {
		_ = w.Workspace.Close() // the start folder is a repository of its own by now
		w.Workspace, err = workspace.Open(w.tree(), s.Protections)
		return err
	}
	return nil
}

// git runs the user's git on the project, with nothing that the repository could make it run.
func (w *Worktree) git(ctx context.Context, args ...string) error {
	var complaint strings.Builder
	exit, err := sandbox.RunOnHost(ctx, sandbox.HostCommand{Project: w.project.Root(), Command: sandbox.Command{
		Argv: append([]string{"git", "-c", "core.hooksPath=" + os.DevNull, "-c", "core.fsmonitor=false", "-c", "protocol.allow=never"}, args...),
		Dir:  w.project.Root(), Stderr: &complaint,
	}})
	if err == nil && exit.Code != 0 {
		err = errors.New(strings.TrimSpace(complaint.String()))
	}
	return err
}

// Close lets go of the worktree and keeps it.
func (w *Worktree) Close() {
	if w.Workspace != nil {
		_ = w.Workspace.Close()
		w.Workspace = nil
	}
	_ = w.lock.Close()
}

// Discard deletes the worktree with all that is in it.
func (w *Worktree) Discard() error {
	w.Close()
	var err error
	// Commands could not change the .git file, but it is checked all the same.
	if repo := gitrepo.At(w.tree()); repo != nil && w.project.Repo() != nil &&
		filepath.Dir(repo.GitDir) == filepath.Join(w.project.Repo().CommonDir, "worktrees") {
		err = w.exclusively(func() error { return os.RemoveAll(repo.GitDir) })
	}
	return errors.Join(err, os.RemoveAll(w.Dir))
}
