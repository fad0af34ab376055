// Package tree keeps one view of a project's folders, which the sandbox's scan,
// search, completion and undo share. Every answer is current as of the call.
package tree

import (
	"context"
	"runtime"
	"sync"
	"time"
)

// pollInterval is how often subscribers hear from a tree that is not watched.
const pollInterval = 100 * time.Millisecond

// Tree is safe for concurrent use.
type Tree struct {
	root string

	mu      sync.Mutex
	top     *Dir
	watcher *watcher
}

// New returns the tree under an absolute path. It reads nothing yet.
func New(root string) *Tree { return &Tree{root: root, watcher: &watcher{}} }

// Snapshot returns the root folder as it is now, ignored folders included.
func (t *Tree) Snapshot(ctx context.Context) (*Dir, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	h, err := OpenHandle(t.root)
	if err != nil {
		return nil, err
	}
	defer h.Close()
	s := scan{ctx: ctx, tree: t, workers: make(chan struct{}, 2*runtime.GOMAXPROCS(0)), settled: time.Now().Add(-clockSlack).UnixNano()}
	top := s.folder(h, "", t.top, 0)
	if err := s.failure.Load(); err != nil {
		t.top = nil
		return nil, *err
	}
	t.top = top
	return top, nil
}

// Subscribe calls f soon after the tree may have changed.
func (t *Tree) Subscribe(f func()) (stop func()) {
	ctx, stop := context.WithCancel(context.Background())
	go func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(pollInterval):
				f()
			}
		}
	}()
	return stop
}

// Cursor is a place in the journal of changes. The zero value is before all.
type Cursor struct{}

// Changes is what happened after a cursor.
type Changes struct {
	// Everything means that the journal cannot tell: compare every file.
	Everything bool
	// Paths were made, written, removed or given another mode; sorted. One
	// that is or was a folder stands for everything below it.
	Paths []string
	Next  Cursor
}

// Changes returns what happened after since.
func (t *Tree) Changes(context.Context, Cursor) (Changes, error) {
	return Changes{Everything: true}, nil
}

// Close stops watching.
func (t *Tree) Close() {}

type watcher struct{}

func (*watcher) add(Handle, string) bool    { return false }
func (*watcher) entriesCurrent(string) bool { return false }
func (*watcher) subtreeCurrent(string) bool { return false }
