package undo

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gofrs/flock"
)

// lockPatience is how long Revert waits for another process's tool.
const lockPatience = 3 * time.Second

// The errors of Revert that a front end words itself.
var (
	ErrNothing   = errors.New("there is no such turn")
	ErrHeadMoved = errors.New("git's HEAD has moved")
)

// A Request chooses what Revert does.
type Request struct {
	Conversation string // only this one's turns; empty for the whole project's
	Redo         bool   // reverse the last undo
	HeadMayMove  bool   // go ahead although HEAD has moved
}

// Revert undoes the last turn that changed files, or redoes the last one that
// was undone. With ErrHeadMoved, the report holds the turn's label.
func (s *Store) Revert(ctx context.Context, r Request) (Report, error) {
	s.cancelWarmUp()
	lock, err := s.lock(func(lock *flock.Flock) (bool, error) {
		patience, cancel := context.WithTimeoutCause(ctx, lockPatience, errInUse)
		defer cancel()
		if locked, err := lock.TryLockContext(patience, lockRetry); locked || patience.Err() == nil {
			return locked, err
		}
		return false, context.Cause(patience)
	})
	if err != nil {
		return Report{}, err
	}
	defer lock.Close()
	turns, err := s.turnsOf(r.Conversation, r.Redo)
	if err != nil {
		return Report{}, err
	}
	if len(turns) == 0 {
		return Report{}, ErrNothing
	}
	t := turns[len(turns)-1]
	report := Report{Label: t.Label, Redo: r.Redo, maxFile: s.limits.file}
	now := head(s.ws.Repo())
	if now != t.Head && !r.HeadMayMove {
		return report, ErrHeadMoved
	}
	steps, err := s.plan(ctx, t, &report)
	if err != nil {
		return report, err
	}
	if err := s.restore(ctx, steps, &report); err != nil {
		return report, fmt.Errorf("stopped part of the way: %w; put that right and run it again", err)
	}
	t.Undone, t.Head = !r.Redo, now
	return report, s.log.record(t.entry)
}

func (s *Store) turnsOf(conversation string, undone bool) ([]*turn, error) {
	turns, err := s.log.history()
	return slices.DeleteFunc(turns, func(t *turn) bool {
		return t.Undone != undone || conversation != "" && t.Conversation != conversation
	}), err
}

// A step takes a path from one state to another.
type step struct {
	path     string
	from, to state
}

// plan lists the steps, once it has checked that all they write is at hand and
// all they replace is safe on disk.
func (s *Store) plan(ctx context.Context, t *turn, report *Report) (steps []step, err error) {
	for _, c := range t.sorted() {
		st := step{string(c.Path), c.After, c.Before}
		if report.Redo {
			st.from, st.to = st.to, st.from
		}
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case c.After.Kind == ignored:
			report.add(Ignored, st.path)
		case !c.covered():
		case c.Mixed:
			report.add(Changed, st.path)
		case st.from.Kind == unsaved || st.to.Kind == unsaved:
			report.add(Unsaved, st.path)
		default:
			if err := s.check(st); err != nil {
				return nil, fmt.Errorf("%s: %w, so nothing was changed", st.path, err)
			}
			steps = append(steps, st)
		}
	}
	return steps, s.log.sync()
}

// check reads back the content on both sides of a step.
func (s *Store) check(st step) error {
	for _, side := range [...]state{st.from, st.to} {
		if side.hasContent() {
			if _, err := s.log.get(side.Digest); err != nil {
				return err
			}
		}
	}
	return nil
}
