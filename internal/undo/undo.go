// Package undo records what tools change in a project, and takes it back.
//
// It keeps a copy of the project's files outside the project, never runs git
// and never writes to .git.
package undo

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"polycode/internal/tree"
	"polycode/internal/workspace"
)

// limits are sizes in bytes and counts.
type limits struct {
	file    int64 // the largest file that is saved
	first   int64 // the log's size at which a process's first checkpoint stops saving
	log     int64 // the same for later ones
	history int64 // what pruning keeps of earlier turns
	turns   int
	slack   int64 // pruning waits until it would free this much
}

const (
	// thinkDelay is how long Prepare waits, so that a run which ends at once does no work.
	thinkDelay = 100 * time.Millisecond
	watchEvery = 200 * time.Millisecond // at most
	lockRetry  = 5 * time.Millisecond
)

// A Store is a project's checkpoints. It is safe for concurrent use, and for
// several processes at once.
type Store struct {
	ws     *workspace.Workspace
	dir    string
	limits limits
	log    log

	mu         sync.Mutex
	stopWarmUp context.CancelFunc // nil unless one is due or running
	running    map[*Turn]int      // commands in progress

	busy   chan struct{} // held while comparing; guards the rest
	top    *contents
	epoch  int // the log's, when top was begun
	cursor tree.Cursor
}

// New returns the store in dir for a project. It touches nothing yet.
func New(ws *workspace.Workspace, dir string) *Store {
	return &Store{
		ws: ws, dir: dir, log: log{path: filepath.Join(dir, logName)},
		limits:  limits{file: 16 << 20, first: 1 << 30, log: 2 << 30, history: 256 << 20, turns: 200, slack: 128 << 20},
		running: map[*Turn]int{}, busy: make(chan struct{}, 1),
	}
}

// Close abandons a checkpoint in progress. What it has saved counts next time.
func (s *Store) Close() {
	s.cancelWarmUp()
	s.log.close()
}

// Prepare takes a checkpoint in the background, so that the next command need
// not wait for one, and then prunes the store.
func (s *Store) Prepare() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stopWarmUp != nil {
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	s.stopWarmUp = cancel
	time.AfterFunc(thinkDelay, func() {
		// A failure here is met again, and reported, by the first change.
		_ = s.warmUp(ctx)
		s.mu.Lock()
		defer s.mu.Unlock()
		if ctx.Err() == nil {
			s.stopWarmUp = nil
		}
		cancel()
	})
}

func (s *Store) cancelWarmUp() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stopWarmUp != nil {
		s.stopWarmUp()
		s.stopWarmUp = nil
	}
}

func (s *Store) warmUp(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	lock, err := s.share(ctx)
	if err != nil {
		return err
	}
	// Every file is compared, since the journal misses a write through a hard
	// link elsewhere, or by another machine.
	err = s.exclusively(ctx, func() error { return s.checkpoint(ctx, true) })
	if err = errors.Join(err, lock.Close()); err != nil {
		return err
	}
	return s.prune(ctx)
}

// share opens the store for recording. Until the lock is closed, no process
// prunes the log or restores files.
func (s *Store) share(ctx context.Context) (*flock.Flock, error) {
	return s.lock(func(lock *flock.Flock) (bool, error) { return lock.TryRLockContext(ctx, lockRetry) })
}

var errInUse = errors.New("a tool or a checkpoint is running in this project; try again when it has finished")

// lock takes the store's lock in the way that try does, and brings the log up to date.
func (s *Store) lock(try func(*flock.Flock) (bool, error)) (*flock.Flock, error) {
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(s.dir, lockName))
	locked, err := try(lock)
	if err == nil && !locked {
		err = errInUse
	}
	if err == nil {
		err = s.log.refresh()
	}
	if err != nil {
		_ = lock.Close()
		return nil, err
	}
	return lock, nil
}

// exclusively runs f while nothing else compares.
func (s *Store) exclusively(ctx context.Context, f func() error) error {
	select {
	case s.busy <- struct{}{}:
		defer func() { <-s.busy }()
		return f()
	case <-ctx.Done():
		return ctx.Err()
	}
}

// commanding returns the turns that have a command in progress.
func (s *Store) commanding() (turns []*Turn) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for t := range s.running {
		turns = append(turns, t)
	}
	return turns
}

// checkpoint brings s.top up to date, and puts what changed down to the
// commands in progress. With full, it does not rely on the journal.
func (s *Store) checkpoint(ctx context.Context, full bool) error {
	turns := s.commanding()
	if len(turns) > 0 {
		ctx = context.WithoutCancel(ctx) // these changes can be seen only once
	}
	if epoch, _ := s.log.status(); s.top == nil || s.epoch != epoch {
		s.top, s.epoch = new(contents), epoch
		go s.log.recall(noStamp) // builds its index while the tree is scanned
		began := time.Now()
		if _, err := s.compare(ctx, s.limits.first, true, false); err != nil || time.Since(began) < time.Second {
			return err
		}
		full = false // catch up with what the user did meanwhile
	}
	changes, err := s.compare(ctx, s.limits.log, full, len(turns) > 0)
	for _, t := range turns {
		err = errors.Join(err, t.record(changes))
	}
	return err
}

func (s *Store) compare(ctx context.Context, maxLog int64, full, collect bool) (changes []change, err error) {
	defer func() {
		if err != nil {
			s.top = nil
		}
	}()
	// The journal is read first, so that it names again whatever changes from here on.
	journal, err := s.ws.Changes(ctx, s.cursor)
	if err != nil {
		return nil, err
	}
	journal.Everything = journal.Everything || full
	view, err := s.ws.View(ctx)
	if err != nil {
		return nil, err
	}
	s.cursor = journal.Next
	m := marksOf(journal)
	if m == nil && s.top.dir == view.Top && s.top.listing == view.Listing {
		return nil, nil
	}
	h, err := tree.OpenHandle(s.ws.Root())
	if err != nil {
		return nil, err
	}
	defer h.Close()
	c := comparison{
		camera: camera{&s.log, s.limits.file, maxLog}, protected: view.Protected, collect: collect,
		workers: make(chan struct{}, 2*runtime.GOMAXPROCS(0)),
	}
	c.ctx, c.fail = context.WithCancelCause(ctx)
	defer c.fail(nil)
	c.folder(h, s.top, view.Top, view.Listing, m)
	if c.shared.Load() && !journal.Everything {
		c.folder(h, s.top, view.Top, view.Listing, &everything)
	}
	if err := errors.Join(context.Cause(c.ctx), s.log.flush()); err != nil {
		return nil, err
	}
	return c.changes, nil
}

// explain gives a failure to record its remedy.
func (s *Store) explain(err error) error {
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	if _, onDisk := errors.AsType[*fs.PathError](err); onDisk {
		return fmt.Errorf("cannot save a checkpoint for undo: %w; free some space, or make %s writable", err, s.dir)
	}
	return fmt.Errorf("cannot save a checkpoint for undo: %w", err)
}
