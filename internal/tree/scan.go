package tree

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// maxDepth bounds the descriptors that a scan holds. Deeper folders count
	// as unreadable.
	maxDepth = 512
	// maxIgnoreFile is the most of an ignore file that is read.
	maxIgnoreFile = 4 << 20
	// clockSlack covers the coarsest timestamps that file systems keep.
	clockSlack = 3 * time.Second
)

// stamp changes when a folder's entries do.
type stamp struct {
	inode   uint64
	changed int64 // Unix nanoseconds
}

// scan is one parallel pass that brings a snapshot up to date.
type scan struct {
	ctx     context.Context
	tree    *Tree
	workers chan struct{}
	settled int64 // a stamp older than this can be trusted
	failure atomic.Pointer[error]
}

func (s *scan) fail(err error) { s.failure.CompareAndSwap(nil, &err) }

// child returns the present state of a folder in parent, or nil if it is gone.
func (s *scan) child(parent Handle, name, path string, old *Dir, depth int) *Dir {
	h, err := parent.Folder(name)
	if err == nil {
		defer h.Close()
	}
	switch {
	case errors.Is(err, fs.ErrPermission) || depth > maxDepth:
		return s.unreadable(path, old)
	case Gone(err):
		return nil
	case err != nil:
		s.fail(&fs.PathError{Op: "open", Path: path, Err: err})
		return nil
	}
	return s.folder(h, path, old, depth)
}

func (s *scan) unreadable(path string, old *Dir) *Dir {
	if old != nil && old.Unreadable {
		return old
	}
	return &Dir{Path: path, Unreadable: true}
}

// folder returns the present state of an open folder: old itself if nothing
// at or below it differs.
func (s *scan) folder(h Handle, path string, old *Dir, depth int) *Dir {
	if err := s.ctx.Err(); err != nil {
		s.fail(err)
		return old
	}
	now := &Dir{Path: path}
	if old != nil && s.tree.watcher.entriesCurrent(path) {
		now.Entries, now.gitignore, now.stamp, now.covered = slices.Clone(old.Entries), old.gitignore, old.stamp, true
	} else if err := s.read(h, now, old); errors.Is(err, fs.ErrPermission) {
		return s.unreadable(path, old)
	} else if err != nil && !Gone(err) {
		s.fail(&fs.PathError{Op: "list", Path: path, Err: err})
	}
	s.descend(h, now, old, depth)
	if old != nil && !old.Unreadable && old.gitignore == now.gitignore && slices.Equal(old.Entries, now.Entries) {
		old.stamp, old.covered = now.stamp, now.covered
		return old
	}
	return now
}

// read fills in a folder's own entries. The watch comes first, so that no
// change falls between the two.
func (s *scan) read(h Handle, now, old *Dir) (err error) {
	now.covered = s.tree.watcher.add(h, now.Path)
	if now.stamp, err = h.stamp(); err != nil {
		return err
	}
	if old != nil && old.stamp == now.stamp {
		now.Entries = slices.Clone(old.Entries)
	} else {
		if now.Entries, err = h.list(); err != nil {
			return err
		}
		slices.SortFunc(now.Entries, compare)
	}
	if now.stamp.changed > s.settled {
		now.stamp = stamp{}
	}
	if e, ok := now.find(Entry{Name: ".gitignore"}); ok && e.Kind == File {
		now.gitignore = h.text(e.Name, maxIgnoreFile)
	}
	return nil
}

// descend brings the folders inside now up to date, on idle workers if any.
func (s *scan) descend(h Handle, now, old *Dir, depth int) {
	var group sync.WaitGroup
	for i := range now.Entries {
		e := &now.Entries[i]
		if e.Kind != Folder || e.Name == ".git" {
			continue
		}
		was, _ := old.find(Entry{Name: e.Name, Kind: Folder})
		if was.Dir != nil && was.Dir.covered && s.tree.watcher.subtreeCurrent(was.Dir.Path) {
			e.Dir = was.Dir
			continue
		}
		visit := func() { e.Dir = s.child(h, e.Name, now.Join(e.Name), was.Dir, depth+1) }
		select {
		case s.workers <- struct{}{}:
			group.Go(func() {
				visit()
				<-s.workers
			})
		default:
			visit()
		}
	}
	group.Wait()
	for _, e := range now.Entries {
		if e.Kind == Folder && e.Name != ".git" && (e.Dir == nil || !e.Dir.covered && !e.Dir.Unreadable) {
			now.covered = false
		}
	}
}
