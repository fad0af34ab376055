package worktree

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"polycode/internal/gitrepo"
	"polycode/internal/workspace"
)

// fill copies the project's files and its index into the empty worktree.
func (w *Worktree) fill(ctx context.Context) error {
	paths, err := w.project.Files(ctx)
	if err != nil {
		return err
	}
	index, err := w.project.Repo().ReadIndex()
	if err != nil {
		return err
	}
	paths = slices.Clone(paths)
	for _, entry := range index.Under("") { // git tracks some files that it would ignore
		paths = append(paths, entry.Path)
	}
	slices.Sort(paths)
	target, err := os.OpenRoot(w.tree())
	if err != nil {
		return err
	}
	defer target.Close()
	sums := map[string]string{}
	for _, rel := range slices.Compact(paths) {
		if err := ctx.Err(); err != nil {
			return err
		}
		sum, err := copyEntry(w.project, target, rel)
		if _, refused := errors.AsType[*workspace.Refused](err); err != nil && !refused {
			return err
		}
		if sum != "" {
			sums[rel] = sum
		}
	}
	return errors.Join(copyIndex(w.project.Repo(), gitrepo.At(w.tree())), w.base().Update(func(base *map[string]string) error {
		*base = sums
		return nil
	}))
}

func copyIndex(from, to *gitrepo.Repo) error {
	if to == nil {
		return errors.New("git made no worktree")
	}
	parts, _ := fs.Glob(os.DirFS(from.GitDir), "sharedindex.*") // the pattern is valid
	for _, name := range append(parts, "index") {
		data, err := os.ReadFile(filepath.Join(from.GitDir, name))
		if err == nil {
			err = os.WriteFile(filepath.Join(to.GitDir, name), data, 0o644)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// copyEntry copies a file or a link to a new name, and returns its fingerprint.
func copyEntry(from *workspace.Workspace, to *os.Root, rel string) (sum string, err error) {
	e, err := openEntry(from, rel)
	if e == nil {
		return "", err
	}
	defer e.Close()
	if err := to.MkdirAll(path.Dir(rel), 0o755); err != nil {
		return "", err
	}
	return e.copyTo(to, rel)
}

// entry is an open file, or a link, whose content is its target.
type entry struct {
	io.ReadCloser
	mode fs.FileMode // as git knows it
	link string
}

// openEntry returns nil for a path that is no file or link, or lies behind a link.
func openEntry(ws *workspace.Workspace, rel string) (*entry, error) {
	// What cannot be looked at is an error, or it would pass for deleted.
	absent := func(err error) error {
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, workspace.ErrOutside) {
			return nil
		}
		return err
	}
	if parent, err := ws.Resolve(ws.Abs(path.Dir(rel))); err != nil || parent != path.Dir(rel) {
		return nil, absent(err)
	}
	info, err := os.Lstat(ws.Abs(rel))
	switch {
	case err != nil:
		return nil, absent(err)
	case info.Mode()&fs.ModeSymlink != 0:
		link, err := os.Readlink(ws.Abs(rel))
		if err != nil {
			return nil, err
		}
		return &entry{io.NopCloser(strings.NewReader(link)), fs.ModeSymlink, link}, nil
	case !info.Mode().IsRegular():
		return nil, nil
	}
	file, err := ws.Open(ws.Abs(rel))
	if err != nil {
		return nil, err
	}
	if info.Mode()&0o100 != 0 {
		return &entry{ReadCloser: file, mode: 0o755}, nil
	}
	return &entry{ReadCloser: file, mode: 0o644}, nil
}

// fingerprint reads the entry to its end, passing the content on to w.
func (e *entry) fingerprint(w io.Writer) (string, error) {
	hash := sha256.New()
	_, err := io.Copy(io.MultiWriter(hash, w), e)
	return fmt.Sprintf("%o %x", e.mode, hash.Sum(nil)), err
}

func (e *entry) copyTo(root *os.Root, name string) (sum string, err error) {
	if e.mode == fs.ModeSymlink {
		sum, _ = e.fingerprint(io.Discard)
		return sum, root.Symlink(e.link, name)
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, e.mode)
	if err != nil {
		return "", err
	}
	sum, err = e.fingerprint(file)
	return sum, errors.Join(err, file.Close())
}

// fingerprint is "" for what is absent.
func fingerprint(ws *workspace.Workspace, rel string) (string, error) {
	e, err := openEntry(ws, rel)
	if e == nil {
		return "", err
	}
	defer e.Close()
	return e.fingerprint(io.Discard)
}
