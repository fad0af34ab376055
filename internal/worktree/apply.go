package worktree

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"polycode/internal/gitrepo"
	"polycode/internal/undo"
	"polycode/internal/workspace"
)

// maxFile is the largest changed file that can be shown and applied.
const maxFile = 256 << 20

// Change is a file that differs from how the worktree began.
type Change struct {
	Path      string
	base, now string // fingerprints
}

// Changes lists them, sorted by path. Ignored and protected files are not among them.
func (w *Worktree) Changes(ctx context.Context) ([]Change, error) {
	base, err := w.base().Load()
	if err != nil || base == nil {
		return nil, errors.Join(err, fmt.Errorf("the worktree %s was never completed; run poly worktree discard %[1]s", w.ID))
	}
	files, err := w.Workspace.Files(ctx)
	if err != nil {
		return nil, err
	}
	paths := slices.AppendSeq(slices.Clone(files), maps.Keys(base))
	slices.Sort(paths)
	var changes []Change
	for _, rel := range slices.Compact(paths) {
		now, err := fingerprint(w.Workspace, rel)
		if _, refused := errors.AsType[*workspace.Refused](err); refused {
			continue
		}
		if err != nil {
			return nil, err
		}
		if now != base[rel] {
			changes = append(changes, Change{rel, base[rel], now})
		}
	}
	return changes, nil
}

// Diff shows what applying the changes would do to the project. It is not redacted.
func (w *Worktree) Diff(changes []Change) (string, error) {
	var b strings.Builder
	for _, c := range changes {
		before, errBefore := load(w.project, c.Path)
		after, errAfter := load(w.Workspace, c.Path)
		if err := errors.Join(errBefore, errAfter); err != nil {
			return "", err
		}
		b.WriteString(undo.Unified(c.Path, before, after))
	}
	return b.String(), nil
}

func load(ws *workspace.Workspace, rel string) (*undo.Version, error) {
	e, err := openEntry(ws, rel)
	if e == nil {
		return nil, err
	}
	defer e.Close()
	data, err := io.ReadAll(io.LimitReader(e, maxFile+1))
	if len(data) > maxFile {
		return nil, fmt.Errorf("%s is over the limit of %d MiB; copy it by hand", ws.Abs(rel), maxFile>>20)
	}
	return &undo.Version{Mode: e.mode, Data: data}, err
}

// Apply makes the changes in the project. If the project's own copy of one of
// the files has changed meanwhile, it changes nothing.
func (w *Worktree) Apply(changes []Change) error {
	return w.exclusively(func() error { return w.applyAll(changes) })
}

func (w *Worktree) applyAll(changes []Change) error {
	var conflicts []string
	done := map[string]bool{}
	for _, c := range changes {
		there, errThere := fingerprint(w.project, c.Path)
		now, err := fingerprint(w.Workspace, c.Path)
		if err := errors.Join(errThere, err); err != nil {
			return err
		}
		if now != c.now {
			return fmt.Errorf("nothing was applied, since %s has changed in the worktree after the diff was made; see poly worktree diff %s", c.Path, w.ID)
		}
		if done[c.Path] = there == c.now; there != c.base && there != c.now {
			conflicts = append(conflicts, c.Path)
		}
	}
	if len(conflicts) > 0 {
		return fmt.Errorf("nothing was applied, since the project has its own changes to %s; merge by hand from %s", strings.Join(conflicts, ", "), w.tree())
	}
	root, err := os.OpenRoot(w.project.Root())
	if err != nil {
		return err
	}
	defer root.Close()
	// Removals come first, as a file may take the place of a folder.
	changes = slices.Clone(changes)
	slices.SortStableFunc(changes, func(a, b Change) int { return min(len(a.now), 1) - min(len(b.now), 1) })
	var failure error
	err = w.base().Update(func(base *map[string]string) error {
		for _, c := range changes {
			if !done[c.Path] {
				failure = w.apply(root, c)
			}
			if failure != nil {
				failure = fmt.Errorf("cannot apply %s, so it and the later files stay in the worktree: %w", c.Path, failure)
				break
			}
			(*base)[c.Path] = c.now
		}
		return nil
	})
	return errors.Join(failure, err)
}

func (w *Worktree) apply(root *os.Root, c Change) error {
	after, err := load(w.Workspace, c.Path)
	if err != nil {
		return err
	}
	name := w.project.Abs(c.Path)
	if parent, err := w.project.Resolve(filepath.Dir(name)); err != nil || parent != path.Dir(c.Path) {
		return errors.Join(err, errors.New("its folder is protected or a link"))
	}
	// What is not a file is removed first; a file is replaced in one step.
	if info, err := root.Lstat(c.Path); err == nil && (!info.Mode().IsRegular() || after == nil || after.Mode == fs.ModeSymlink) {
		if _, err := w.project.ResolveWrite(name, nil); err != nil && info.Mode().IsRegular() {
			return err
		}
		if err := root.Remove(c.Path); err != nil {
			return err
		}
	}
	if after == nil {
		for dir := path.Dir(c.Path); dir != "." && root.Remove(dir) == nil; {
			dir = path.Dir(dir)
		}
		return nil
	}
	if after.Mode == fs.ModeSymlink {
		if _, err := w.project.ResolveWrite(name, after.Data); err != nil {
			return err
		}
		return errors.Join(root.MkdirAll(path.Dir(c.Path), 0o755), root.Symlink(string(after.Data), c.Path))
	}
	if err := w.project.WriteFile(name, after.Data); err != nil {
		return err
	}
	info, err := root.Stat(c.Path)
	if err != nil || info.Mode()&0o100 == after.Mode&0o100 {
		return err
	}
	return root.Chmod(c.Path, info.Mode()&^0o111|after.Mode&0o111&(info.Mode()>>2))
}

// Finish deletes the worktree if all its work is applied. Otherwise it closes
// it, and says what it still holds.
func (w *Worktree) Finish(ctx context.Context) (holds string, err error) {
	if holds, err = w.unapplied(ctx); holds != "" || err != nil {
		w.Close()
		return holds, err
	}
	return "", w.Discard()
}

func (w *Worktree) unapplied(ctx context.Context) (holds string, err error) {
	changes, err := w.Changes(ctx)
	if err != nil {
		return "files that cannot be compared", err
	}
	if len(changes) > 0 {
		return fmt.Sprintf("%d changed file(s)", len(changes)), nil
	}
	if repo := w.Workspace.Repo(); repo != nil {
		moves, err := gitrepo.ReadSmall(filepath.Join(repo.GitDir, "logs", "HEAD"))
		if bytes.Contains(moves, []byte("\tcommit")) || err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "commits of its own", nil
		}
	}
	base, err := w.base().Load()
	if err != nil {
		return "", err
	}
	err = fs.WalkDir(os.DirFS(w.tree()), ".", func(rel string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && rel != ".git" && base[rel] == "" {
			holds = "ignored or protected files, such as " + rel
			return fs.SkipAll
		}
		return err
	})
	return holds, err
}
