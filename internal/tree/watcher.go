package tree

import "sync"

// happening is what an event says about a name in a watched folder.
type happening uint8

const (
	written    happening = iota // its content or mode changed
	renamed                     // it came or went, or is a folder whose mode changed
	unwatched                   // the watched folder itself is gone
	overflowed                  // events were lost
)

// watch is a watched folder. Its parent is watched too, so it cannot be
// replaced unnoticed.
type watch struct {
	id       int32
	path     string
	name     string
	parent   *watch
	children map[string]*watch
	stale    bool // its entries must be read again
	settled  bool // nothing at or below it needs a look
}

func (w *watch) isSettled() bool { return w != nil && w.settled }

func (w *watch) invalidate() {
	for w.stale = true; w != nil; w = w.parent {
		w.settled = false
	}
}

// watcher turns events into stale folders and a journal. The tree's lock
// guards it; mu orders the workers of one scan.
type watcher struct {
	mu      sync.Mutex
	events  *notifier // nil while nothing is watched
	limit   int       // of watches
	anchor  watch     // the parent of the top folder's
	byID    map[int32]*watch
	journal journal
}

func (w *watcher) start() bool {
	w.events, w.limit = openNotifier()
	w.byID = map[int32]*watch{}
	return w.events != nil
}

func (w *watcher) top() *watch { return w.anchor.children[""] }

// child returns the watch of a folder in parent, or nil. parent may be nil.
func (w *watcher) child(parent *watch, name string) *watch {
	if parent == nil {
		return nil
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	return parent.children[name]
}

// add watches an open folder if it can. Until now it may have changed
// unnoticed, so it enters the journal, unless a parent has.
func (w *watcher) add(h Handle, p place) *watch {
	if p.parent == nil {
		return nil
	}
	w.mu.Lock()
	if !p.reported {
		w.journal.add(p.path)
	}
	full := len(w.byID) >= w.limit
	w.mu.Unlock()
	if full {
		return nil
	}
	id, ok := w.events.add(h)
	w.mu.Lock()
	defer w.mu.Unlock()
	// A folder has one watch, even if it was just moved or is mounted twice.
	if !ok || w.byID[id] != nil {
		return nil
	}
	added := &watch{id: id, path: p.path, name: p.name, parent: p.parent, stale: true}
	if p.parent.children == nil {
		p.parent.children = map[string]*watch{}
	}
	p.parent.children[p.name], w.byID[id] = added, added
	return added
}

// drop ends the watches at and below a folder, which may be nil.
func (w *watcher) drop(folder *watch) {
	if folder == nil {
		return
	}
	for _, child := range folder.children {
		w.drop(child)
	}
	w.events.remove(folder.id)
	delete(w.byID, folder.id)
	delete(folder.parent.children, folder.name)
}

// drain takes the queued events, and reports whether there were any. The kernel
// queues one before the call that causes it returns.
func (w *watcher) drain() bool { return w.events != nil && w.events.read(w.handle) }

func (w *watcher) handle(id int32, name string, what happening) {
	folder := w.byID[id]
	switch {
	case what == overflowed:
		w.drop(w.top())
	case folder == nil:
	case what == unwatched:
		w.journal.add(folder.path)
		w.drop(folder)
		folder.parent.invalidate()
	default:
		w.journal.add(join(folder.path, name))
		if what == renamed || name == ".gitignore" {
			w.drop(folder.children[name])
			folder.invalidate()
		}
	}
}
