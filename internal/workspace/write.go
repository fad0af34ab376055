package workspace

import (
	"bytes"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path"
)

// ErrChanged is the error of Replace for a file that is not as it was.
var ErrChanged = errors.New("changed since it was read")

// WriteFile creates or replaces a file in one step, making folders as needed.
// The file keeps its mode and owner, and a link to it stays a link.
func (w *Workspace) WriteFile(path string, data []byte) error {
	rel, err := w.ResolveWrite(path, data)
	if err != nil {
		return err
	}
	return describe(path, w.write(rel, data, func(*os.File) error { return nil }))
}

// Replace is WriteFile, by the rules of OpenResolved, for a file that must still
// hold old, or be absent if old is nil.
func (w *Workspace) Replace(rel string, old, data []byte) error {
	if err := w.unmoved(rel); err != nil {
		return err
	}
	if w.steersGit(rel, data) {
		return runByGit.refuse(w.Display(rel))
	}
	return describe(w.Abs(rel), w.write(rel, data, holds(old)))
}

func holds(old []byte) func(*os.File) error {
	return func(existing *os.File) error {
		if (existing == nil) != (old == nil) {
			return ErrChanged
		}
		if existing == nil {
			return nil
		}
		now, err := readAll(existing, int64(len(old)))
		if errors.Is(err, ErrTooLarge) || err == nil && !bytes.Equal(now, old) {
			return ErrChanged
		}
		return err
	}
}

// ResolveWrite is Resolve for a file that is to hold data. It also refuses what
// git would run or obey.
func (w *Workspace) ResolveWrite(path string, data []byte) (string, error) {
	rel, err := w.Resolve(path)
	if err == nil && w.steersGit(rel, data) {
		return "", runByGit.refuse(path)
	}
	return rel, err
}

func (w *Workspace) write(rel string, data []byte, check func(existing *os.File) error) error {
	parent, err := w.openParent(rel, w.admit, true)
	if err != nil {
		return err
	}
	defer w.closeParent(parent)
	existing, info, err := openIn(parent, rel, w.admit)
	if err == nil {
		defer existing.Close()
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := check(existing); err != nil {
		return err
	}
	mode := fs.FileMode(0o666)
	if existing != nil {
		if mode = 0o600; info.Mode()&0o222 == 0 {
			return errors.New("the file is read-only; make it writable first if it is meant to change")
		}
	}
	name := ".poly-" + rand.Text()[:12] + ".tmp"
	temp, err := parent.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if _, err = temp.Write(data); err == nil && existing != nil {
		err = inherit(temp, existing, info)
		_ = existing.Close() // Windows cannot replace an open file
	}
	if err = errors.Join(err, temp.Close()); err == nil {
		err = parent.Rename(name, path.Base(rel))
	}
	if err != nil {
		_ = parent.Remove(name)
	}
	return err
}
