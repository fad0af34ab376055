package undo

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"polycode/internal/tree"
)

// tempName is fixed, so that the next run clears up after one that was killed.
const tempName = ".poly-undo.tmp"

// restore carries out steps, sorted by path, wherever the path is still as the
// step expects. Run again after a kill, it finishes the work.
func (s *Store) restore(ctx context.Context, steps []step, report *Report) error {
	view, err := s.ws.View(ctx)
	if err != nil {
		return err
	}
	steps = slices.DeleteFunc(steps, func(st step) bool {
		for rel := st.path; rel != ""; rel, _ = split(rel) {
			if view.Protected(rel) {
				report.add(Protected, st.path)
				return true
			}
		}
		return false
	})
	for _, st := range slices.Backward(steps) {
		if st.from.Kind != st.to.Kind && st.from.Kind != absent {
			if err := s.clear(st, report); err != nil {
				return &fs.PathError{Op: "remove", Path: st.path, Err: err}
			}
		}
	}
	for _, st := range steps {
		if st.to.Kind != absent {
			if err := s.place(st, report); err != nil {
				return &fs.PathError{Op: "restore", Path: st.path, Err: err}
			}
		}
	}
	return nil
}

// clear removes what a step takes away: a folder only if it is empty.
func (s *Store) clear(st step, report *Report) error {
	now, err := s.lookAt(st.path)
	if err != nil || now.Kind == absent {
		return err
	}
	outcome := Changed
	if now == st.from || now.Kind == folder && st.from.Kind == folder {
		err = s.inParent(st.path, false, (*os.Root).Remove)
		if outcome = Removed; errors.Is(err, fs.ErrExist) { // as Go reports a folder that is not empty
			outcome, err = NotEmpty, nil
		}
	}
	if err == nil && st.to.Kind == absent {
		report.addState(outcome, st.path, now)
	}
	return err
}

// place makes a path what a step leaves.
func (s *Store) place(st step, report *Report) error {
	now, err := s.lookAt(st.path)
	if err != nil || now == st.to {
		return err
	}
	if now != st.from && (now.Kind != absent || st.from.Kind == st.to.Kind) {
		report.addState(Changed, st.path, now)
		return nil
	}
	err = s.inParent(st.path, true, func(parent *os.Root, name string) error {
		if st.to.Kind == folder {
			return placeFolder(parent, name, st.to.Mode)
		}
		return s.placeContent(parent, name, st.to)
	})
	if errors.Is(err, errNoFolder) {
		report.addState(Changed, st.path, st.to)
		return nil
	}
	if err == nil {
		report.addState(Restored, st.path, st.to)
	}
	return err
}

func placeFolder(parent *os.Root, name string, mode fs.FileMode) error {
	if err := parent.Mkdir(name, mode); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	info, err := parent.Lstat(name)
	if err != nil || !info.IsDir() {
		return errors.Join(errNoFolder, err)
	}
	return parent.Chmod(name, info.Mode()&^fs.ModePerm|mode)
}

// placeContent never writes into an existing file, which may have a name outside the project.
func (s *Store) placeContent(parent *os.Root, name string, to state) error {
	data, err := s.log.get(to.Digest)
	if err != nil {
		return err
	}
	_ = parent.Remove(tempName)
	if to.Kind == link {
		err = parent.Symlink(string(data), tempName)
	} else {
		err = create(parent, data, to.Mode)
	}
	if err == nil {
		err = parent.Rename(tempName, name)
	}
	if err != nil {
		_ = parent.Remove(tempName)
	}
	return err
}

func create(parent *os.Root, data []byte, mode fs.FileMode) error {
	f, err := parent.OpenFile(tempName, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	return errors.Join(err, f.Chmod(mode), f.Close())
}

var errNoFolder = errors.New("a file or link stands in place of its folder")

// inParent runs act in the folder that holds rel, which it reaches through no
// link and makes writable meanwhile.
func (s *Store) inParent(rel string, makeFolders bool, act func(parent *os.Root, name string) error) error {
	parent, err := os.OpenRoot(s.ws.Root())
	if err != nil {
		return err
	}
	defer func() { _ = parent.Close() }()
	dir, name := split(rel)
	for step := range strings.FieldsFuncSeq(dir, isSlash) {
		info, err := parent.Lstat(step)
		if err == nil && !info.IsDir() {
			return errNoFolder
		}
		if makeFolders && errors.Is(err, fs.ErrNotExist) {
			if err := parent.Mkdir(step, 0o777); err != nil {
				return err
			}
		}
		next, _, err := tree.OpenFolder(parent, step)
		if err != nil {
			return err
		}
		_ = parent.Close()
		parent = next
	}
	const writable = 0o200
	if info, err := parent.Stat("."); err == nil && info.Mode()&writable == 0 && parent.Chmod(".", info.Mode()|writable) == nil {
		return errors.Join(act(parent, name), parent.Chmod(".", info.Mode()))
	}
	return act(parent, name)
}
