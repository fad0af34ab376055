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

// place is what a scan knows of a folder before it looks.
type place struct {
	name, path string
	depth      int
	old        *Dir
	parent     *watch // nil if the parent is not watched
	reported   bool   // a parent has entered the journal in this scan
}

// child returns the present state of a folder in parent, or nil if it is gone.
func (s *scan) child(parent Handle, p place) *Dir {
	h, err := parent.Folder(p.name)
	if err == nil {
		defer h.Close()
	}
	switch {
	case errors.Is(err, fs.ErrPermission) || p.depth > maxDepth:
		return unreadable(p)
	case Gone(err):
		return nil
	case err != nil:
		s.fail(&fs.PathError{Op: "open", Path: p.path, Err: err})
		return nil
	}
	return s.folder(h, p)
}

func unreadable(p place) *Dir {
	if p.old != nil && p.old.Unreadable {
		return p.old
	}
	return &Dir{Path: p.path, Unreadable: true}
}

// folder returns the present state of an open folder: the old one itself if
// nothing at or below it differs.
func (s *scan) folder(h Handle, p place) *Dir {
	old, now := p.old, &Dir{Path: p.path}
	if old == nil && s.ctx.Err() != nil {
		s.fail(s.ctx.Err())
	}
	if s.failure.Load() != nil {
		return old
	}
	// The watch comes before the read, so that no change falls between the two.
	w := s.tree.watcher.child(p.parent, p.name)
	if w == nil {
		w, p.reported = s.tree.watcher.add(h, p), true
	}
	if w != nil && !w.stale && old != nil && !old.Unreadable {
		now.Entries, now.gitignore, now.stamp = slices.Clone(old.Entries), old.gitignore, old.stamp
	} else if err := s.read(h, now, old); errors.Is(err, fs.ErrPermission) {
		return unreadable(p)
	} else if err != nil && !Gone(err) {
		s.fail(&fs.PathError{Op: "list", Path: p.path, Err: err})
	}
	if !s.tree.triedWatch && s.tree.spent.Add(folderCost+int64(len(now.Entries))) > rescanAllowance {
		s.fail(errWorthWatching)
	}
	if settled := s.descend(h, now, w, p); w != nil {
		w.stale, w.settled = false, settled
	}
	if old != nil && !old.Unreadable && old.gitignore == now.gitignore && slices.Equal(old.Entries, now.Entries) {
		old.stamp = now.stamp
		return old
	}
	return now
}

// read fills in a folder's own entries.
func (s *scan) read(h Handle, now, old *Dir) (err error) {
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

func (e Entry) entered() bool { return e.Kind == Folder && e.Name != ".git" }

// descend brings the folders inside now up to date, on idle workers if any. It
// reports whether events will tell of every change in them.
func (s *scan) descend(h Handle, now *Dir, w *watch, p place) (settled bool) {
	var group sync.WaitGroup
	for i := range now.Entries {
		e := &now.Entries[i]
		if !e.entered() || s.failure.Load() != nil {
			continue
		}
		was, _ := p.old.find(Entry{Name: e.Name, Kind: Folder})
		if was.Dir != nil && s.tree.watcher.child(w, e.Name).isSettled() {
			e.Dir = was.Dir
			continue
		}
		inner := place{e.Name, now.Join(e.Name), p.depth + 1, was.Dir, w, p.reported}
		select {
		case s.workers <- struct{}{}:
			group.Go(func() {
				e.Dir = s.child(h, inner)
				<-s.workers
			})
		default:
			e.Dir = s.child(h, inner)
		}
	}
	group.Wait()
	return w != nil && !slices.ContainsFunc(now.Entries, func(e Entry) bool {
		return e.entered() && (e.Dir == nil || !e.Dir.Unreadable && !w.children[e.Name].isSettled())
	})
}
