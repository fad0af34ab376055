// Package tree keeps one view of a project's folders, which the sandbox's scan,
// search, completion and undo share. Every answer is current as of the call.
package tree

import (
	"context"
	"errors"
	"io/fs"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// pollInterval is how often subscribers hear from a tree that is not
	// wholly watched.
	pollInterval = 100 * time.Millisecond
	// minPause gathers a burst of events into one notification.
	minPause = 2 * time.Millisecond
	// rescanAllowance is the work, in entries, that goes into scans before the
	// tree is watched: about what it costs to end the watch on older kernels.
	rescanAllowance = 8 << 10
	// folderCost is the work of opening a folder, in entries.
	folderCost = 16
)

// errWorthWatching ends a scan that has used up the allowance.
var errWorthWatching = errors.New("worth watching")

// Tree is safe for concurrent use.
type Tree struct {
	root  string
	spent atomic.Int64 // of rescanAllowance

	mu          sync.Mutex
	top         *Dir
	watcher     watcher
	triedWatch  bool
	closed      bool
	subscribers map[chan struct{}]bool
}

// New returns the tree under an absolute path. It reads nothing yet.
func New(root string) *Tree { return &Tree{root: root, subscribers: map[chan struct{}]bool{}} }

// Snapshot returns the root folder as it is now, ignored folders included.
func (t *Tree) Snapshot(ctx context.Context) (*Dir, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	err := t.refresh(ctx)
	return t.top, err
}

// Changes returns what happened after since.
func (t *Tree) Changes(ctx context.Context, since Cursor) (Changes, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if err := t.refresh(ctx); err != nil {
		return Changes{}, err
	}
	return t.watcher.journal.since(since), nil
}

func (t *Tree) refresh(ctx context.Context) error {
	if t.closed {
		return fs.ErrClosed
	}
	if t.drain(); t.watcher.top().isSettled() {
		return nil
	}
	err := t.scan(ctx)
	if errors.Is(err, errWorthWatching) {
		t.watch()
		err = t.scan(ctx)
	}
	return err
}

func (t *Tree) scan(ctx context.Context) error {
	h, err := OpenHandle(t.root)
	if err != nil {
		return err
	}
	defer h.Close()
	s := scan{ctx: ctx, tree: t, workers: make(chan struct{}, 2*runtime.GOMAXPROCS(0)), settled: time.Now().Add(-clockSlack).UnixNano()}
	top := s.folder(h, place{old: t.top, parent: &t.watcher.anchor})
	if err := s.failure.Load(); err != nil {
		t.watcher.drop(t.watcher.top()) // it has forgotten events that t.top lacks
		return *err
	}
	t.top = top
	return nil
}

// watch turns to events where the system has them.
func (t *Tree) watch() {
	if t.triedWatch || t.closed {
		return
	}
	if t.triedWatch = true; t.watcher.start() {
		go t.pump(t.watcher.events)
	}
}

// pump takes events as they come, so that the kernel's queue does not overflow.
func (t *Tree) pump(events *notifier) {
	for events.wait() {
		t.mu.Lock()
		t.drain()
		t.mu.Unlock()
		time.Sleep(minPause)
	}
}

func (t *Tree) drain() {
	if t.closed || !t.watcher.drain() {
		return
	}
	for wake := range t.subscribers {
		select {
		case wake <- struct{}{}:
		default:
		}
	}
}

// Subscribe calls f, on another goroutine, soon after the tree may have
// changed. It expects f to ask for a snapshot, and polls until one is watched.
func (t *Tree) Subscribe(f func()) (stop func()) {
	wake, done := make(chan struct{}, 1), make(chan struct{})
	t.mu.Lock()
	defer t.mu.Unlock()
	t.subscribers[wake] = true
	go t.notify(f, wake, done)
	return sync.OnceFunc(func() {
		close(done)
		t.mu.Lock()
		defer t.mu.Unlock()
		delete(t.subscribers, wake)
	})
}

func (t *Tree) notify(f func(), wake, done <-chan struct{}) {
	poll := time.NewTimer(pollInterval)
	defer poll.Stop()
	for {
		select {
		case <-done:
			return
		case <-wake:
		case <-poll.C:
		}
		t.mu.Lock()
		t.watch() // a run that lasts this long can afford it
		t.mu.Unlock()
		start := time.Now()
		f()
		rest := 4 * time.Since(start) // leaves the processor to the command that is running
		t.mu.Lock()
		closed, watched := t.closed, t.watcher.top().isSettled()
		t.mu.Unlock()
		if closed {
			return
		}
		if poll.Stop(); !watched {
			poll.Reset(max(pollInterval, rest))
		}
		time.Sleep(min(rest, pollInterval))
	}
}

// Close stops watching.
func (t *Tree) Close() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.closed && t.watcher.events != nil {
		t.watcher.events.close()
	}
	t.closed = true
}
