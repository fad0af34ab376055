package workspace

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"

	"polycode/internal/tree"
)

// Errors of Open and ReadFile, for errors.Is, beside those of package fs.
var (
	ErrFolder   = errors.New("is a folder")
	ErrTooLarge = errors.New("too large")
)

// Open opens a regular file for reading. Policy judges the file that was
// opened, whatever its path has come to mean meanwhile.
func (w *Workspace) Open(path string) (*os.File, error) {
	rel, err := w.Resolve(path)
	if err != nil {
		return nil, err
	}
	f, _, err := w.open(rel, w.admit)
	return f, describe(path, err)
}

// OpenResolved is Open for a path as Resolve and Files give it. It follows no
// link, so it opens what a gate has judged or nothing.
func (w *Workspace) OpenResolved(rel string) (*os.File, error) {
	if err := w.unmoved(rel); err != nil {
		return nil, err
	}
	f, _, err := w.open(rel, w.admit)
	return f, describe(w.Abs(rel), err)
}

// unmoved checks that a resolved path is still allowed and still leads to itself.
func (w *Workspace) unmoved(rel string) error {
	now, err := w.Resolve(w.Abs(rel))
	if err == nil && now != rel {
		return tree.ErrReplaced
	}
	return err
}

// ReadResolved is ReadFile by the rules of OpenResolved.
func (w *Workspace) ReadResolved(rel string, limit int64) ([]byte, error) {
	f, err := w.OpenResolved(rel)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return readAll(f, limit)
}

// ReadFile returns the content of a regular file of at most limit bytes.
func (w *Workspace) ReadFile(path string, limit int64) ([]byte, error) {
	f, err := w.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := readAll(f, limit)
	return data, describe(path, err)
}

// readUnjudged reads a file for poly's own use, protected or not.
func (w *Workspace) readUnjudged(rel string, limit int64) ([]byte, error) {
	f, _, err := w.open(rel, func(string, string, tree.ID) error { return nil })
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return readAll(f, limit)
}

func readAll(f *os.File, limit int64) ([]byte, error) {
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	var data bytes.Buffer
	if info.Size() <= limit {
		data.Grow(int(info.Size()) + bytes.MinRead)
		_, err = data.ReadFrom(io.LimitReader(f, max(limit, limit+1)))
	}
	if size := max(info.Size(), int64(data.Len())); size > limit {
		return nil, fmt.Errorf("%w: %d bytes, and the limit is %d", ErrTooLarge, size, limit)
	}
	return data.Bytes(), err
}

// describe names the path as it was given, in place of a system call's words.
func describe(path string, err error) error {
	if _, refused := errors.AsType[*Refused](err); err == nil || refused {
		return err
	}
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}

// admitter judges the file or folder that was opened at here, on the way to rel.
type admitter func(rel, here string, id tree.ID) error

// admit refuses what is a protected file or folder under any name.
func (w *Workspace) admit(rel, here string, id tree.ID) error {
	w.mu.RLock()
	defer w.mu.RUnlock()
	if h := w.guard.files[id]; h != nil && (!h.settings || !isShared(rel[len(here):])) {
		return h.refuse(w.Display(rel))
	}
	return nil
}

// open opens a resolved path, following no link.
func (w *Workspace) open(rel string, admit admitter) (*os.File, fs.FileInfo, error) {
	parent, err := w.openParent(rel, admit, false)
	if err != nil {
		return nil, nil, err
	}
	defer w.closeParent(parent)
	return openIn(parent, rel, admit)
}

func openIn(parent *os.Root, rel string, admit admitter) (*os.File, fs.FileInfo, error) {
	name := path.Base(rel)
	f, info, err := tree.OpenFile(parent, name)
	if errors.Is(err, tree.ErrNotRegular) {
		if info, statErr := parent.Lstat(name); statErr == nil && info.IsDir() {
			err = ErrFolder
		}
	}
	if err != nil {
		return nil, nil, err
	}
	if err := admit(rel, rel, tree.Identify(parent, name, info)); err != nil {
		_ = f.Close()
		return nil, nil, err
	}
	return f, info, nil
}

// openParent opens the folder that holds rel, one name at a time.
func (w *Workspace) openParent(rel string, admit admitter, create bool) (*os.Root, error) {
	parent := w.root
	for here, name := range steps(rel) {
		if here == rel {
			break
		}
		next, info, err := tree.OpenFolder(parent, name)
		if create && errors.Is(err, fs.ErrNotExist) {
			if err = parent.Mkdir(name, 0o777); err == nil || errors.Is(err, fs.ErrExist) {
				next, info, err = tree.OpenFolder(parent, name)
			}
		}
		w.closeParent(parent)
		if err != nil {
			return nil, err
		}
		parent = next
		if err := admit(rel, here, tree.Identify(parent, ".", info)); err != nil {
			w.closeParent(parent)
			return nil, err
		}
	}
	return parent, nil
}

func (w *Workspace) closeParent(parent *os.Root) {
	if parent != w.root {
		_ = parent.Close()
	}
}
