package undo

import (
	"context"
	"crypto/rand"
	"errors"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"polycode/internal/gate"
)

// A Turn collects what the calls of one turn change. Its calls may overlap.
type Turn struct {
	store *Store
	first sync.Once // completes entry
	entry entry

	mu      sync.Mutex
	calls   []call
	ignored map[rawPath]bool // already recorded
}

// A call is one that has had Before and not yet After.
type call struct {
	lock   *flock.Flock
	writes []string // nil if it may change anything
	before []change // of those paths and their folders

	unwatch func() error // set if writes is nil
}

// Begin starts a turn of a conversation. The label names it to the user, and is stored.
func (s *Store) Begin(conversation, label string) *Turn {
	return &Turn{store: s, entry: entry{Conversation: conversation, Label: label}, ignored: map[rawPath]bool{}}
}

// declared returns the only paths that a call can change, or nil if it may change any.
func declared(e gate.Effects) []string {
	if e.Command != nil {
		return nil
	}
	return e.Writes
}

// Before saves what a call could change. If it fails, the call must not run;
// otherwise After must follow.
func (t *Turn) Before(ctx context.Context, e gate.Effects) error {
	s := t.store
	lock, err := s.share(ctx)
	if err != nil {
		return s.explain(err)
	}
	t.first.Do(func() { t.entry.Turn, t.entry.Head = rand.Text(), head(s.ws.Repo()) })
	c := call{lock: lock, writes: declared(e)}
	if len(c.writes) > 0 {
		c.before, err = t.lookBefore(ctx, c.writes)
	} else {
		err = s.exclusively(ctx, func() error {
			err := s.checkpoint(ctx, false)
			if err == nil {
				t.count(1)
				c.unwatch = s.watch()
			}
			return err
		})
	}
	if err != nil {
		_ = lock.Close()
		return s.explain(err)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.calls = append(t.calls, c)
	return nil
}

// After records what changed since Before, even if ctx has ended.
func (t *Turn) After(ctx context.Context, e gate.Effects) error {
	s := t.store
	ctx = context.WithoutCancel(ctx)
	t.mu.Lock()
	i := slices.IndexFunc(t.calls, func(c call) bool { return slices.Equal(c.writes, declared(e)) })
	if i < 0 {
		t.mu.Unlock()
		return nil
	}
	c := t.calls[i]
	t.calls = slices.Delete(t.calls, i, i+1)
	t.mu.Unlock()
	defer c.lock.Close()
	if len(c.writes) > 0 {
		return s.explain(t.lookAfter(ctx, c.before))
	}
	return s.explain(errors.Join(c.unwatch(), s.exclusively(ctx, func() error {
		defer t.count(-1)
		return s.checkpoint(ctx, false)
	})))
}

// watch records what a long command has changed so far, which a kill of poly
// would otherwise put out of undo's reach. It slows down as the command goes
// on, and with what it costs in time and in space.
func (s *Store) watch() (stop func() error) {
	ctx, cancel := context.WithCancel(context.Background())
	failure := make(chan error, 1)
	go func() {
		defer close(failure)
		began := time.Now()
		_, size := s.log.status()
		for pause := watchEvery; ; {
			select {
			case <-ctx.Done():
				return
			case <-time.After(pause):
			}
			looked := time.Now()
			if err := s.exclusively(context.WithoutCancel(ctx), func() error { return s.checkpoint(ctx, false) }); err != nil {
				failure <- err
				return
			}
			_, grown := s.log.status()
			pause = watchEvery + time.Since(began)/20 + 20*time.Since(looked) + time.Duration((grown-size)>>20)*time.Second
		}
	}()
	return func() error {
		cancel()
		return <-failure
	}
}

func (t *Turn) count(commands int) {
	s := t.store
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.running[t] += commands; s.running[t] == 0 {
		delete(s.running, t)
	}
}

// lookBefore saves the declared paths alone, so a file tool neither waits for
// the whole project nor is blamed for what else changes meanwhile.
func (t *Turn) lookBefore(ctx context.Context, writes []string) (paths []change, err error) {
	s := t.store
	if err := t.keepOrder(ctx); err != nil {
		return nil, err
	}
	for _, rel := range writes {
		for ; rel != ""; rel, _ = split(rel) {
			before, err := s.lookAt(rel)
			if err != nil {
				return nil, err
			}
			paths = append(paths, change{Path: rawPath(rel), Before: before})
			if before.Kind != absent {
				break
			}
		}
	}
	return paths, s.log.flush()
}

func (t *Turn) lookAfter(ctx context.Context, paths []change) error {
	var failed error
	var changes []change
	for _, c := range paths {
		var err error
		if c.After, err = t.store.lookAt(string(c.Path)); err == nil && c.After != c.Before {
			changes = append(changes, c)
		}
		failed = errors.Join(failed, err)
	}
	return errors.Join(failed, t.record(changes), t.keepOrder(ctx))
}

// keepOrder records what the turn's commands in progress have changed so far.
func (t *Turn) keepOrder(ctx context.Context) error {
	s := t.store
	if !slices.Contains(s.commanding(), t) {
		return nil
	}
	return s.exclusively(ctx, func() error { return s.checkpoint(ctx, false) })
}

func (s *Store) lookAt(rel string) (state, error) {
	return camera{&s.log, s.limits.file, math.MaxInt64}.lookAt(s.ws.Root(), rel)
}

func (t *Turn) record(changes []change) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	e := t.entry
	for _, c := range changes {
		if c.After.Kind == ignored {
			if t.ignored[c.Path] {
				continue
			}
			t.ignored[c.Path] = true
		}
		e.Changes = append(e.Changes, c)
	}
	if len(e.Changes) == 0 {
		return nil
	}
	return t.store.log.record(e)
}
