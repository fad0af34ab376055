package undo

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
)

// maxSmallFrames is how many appends make a log slow enough to open that it is rewritten.
const maxSmallFrames = 4096

// maxIdle is how long a store outlives its last change.
const maxIdle = 30 * 24 * time.Hour

// Expire deletes the checkpoints in dir if they are long unchanged and not in
// use, so that no copy of an abandoned project stays for ever.
func Expire(dir string) {
	path := filepath.Join(dir, logName)
	idle := func() bool {
		info, err := os.Stat(path)
		return err == nil && time.Since(info.ModTime()) > maxIdle
	}
	if !idle() {
		return
	}
	lock := flock.New(filepath.Join(dir, lockName))
	defer lock.Close()
	if locked, _ := lock.TryLock(); locked && idle() {
		_ = os.Remove(path) // the next run tries again
	}
}

// prune rewrites the log with the project's present files and the latest turns
// alone, if that is worth it and no process is recording. It follows a checkpoint.
func (s *Store) prune(ctx context.Context) error {
	s.log.mu.Lock()
	size, scattered := s.log.end, len(s.log.frames) > maxSmallFrames+int(s.log.end/fullBody)
	s.log.mu.Unlock()
	if size < s.limits.slack && !scattered {
		return nil
	}
	lock, err := s.lock((*flock.Flock).TryLock)
	if err != nil {
		return err
	}
	defer lock.Close()
	return s.exclusively(ctx, func() error {
		if epoch, _ := s.log.status(); s.top == nil || s.epoch != epoch {
			return nil
		}
		k := keeper{log: &s.log, has: map[digest]bool{}}
		k.keepFiles(s.top)
		k.keepTurns(s.limits)
		if size-k.size < s.limits.slack && !scattered {
			return nil
		}
		if err := k.rewrite(ctx); err != nil {
			return err
		}
		return s.checkpoint(ctx, true)
	})
}

// A keeper lists what survives pruning.
type keeper struct {
	log     *log
	records []record // a size is set where the content goes too
	has     map[digest]bool
	size    int64
	turns   []*turn
}

func (k *keeper) keep(s stamp, st state) {
	if !st.hasContent() || k.has[st.Digest] && s == noStamp {
		return
	}
	k.log.mu.Lock()
	at, saved := k.log.extents()[st.Digest]
	k.log.mu.Unlock()
	if k.has[st.Digest] {
		at.size = 0
	}
	if saved {
		k.has[st.Digest] = true
		k.records = append(k.records, record{s, st.Digest, at.size})
		k.size += int64(recordSize) + int64(at.size)
	}
}

func (k *keeper) keepFiles(in *contents) {
	for _, n := range in.nodes {
		if k.keep(n.stamp, n.state); n.inside != nil {
			k.keepFiles(n.inside)
		}
	}
}

// keepTurns keeps the last turn, and as many before it as fit.
func (k *keeper) keepTurns(l limits) {
	turns, _ := k.log.history() // a damaged one is of no use
	limit := k.size + l.history
	for _, t := range slices.Backward(turns[max(len(turns)-l.turns, 0):]) {
		records, size := len(k.records), k.size
		for _, c := range t.changes {
			k.keep(noStamp, c.Before)
			k.keep(noStamp, c.After)
		}
		if k.size > limit && len(k.turns) > 0 {
			k.records, k.size = k.records[:records], size
			break
		}
		k.turns = append(k.turns, t)
	}
}

// rewrite replaces the log in one step.
func (k *keeper) rewrite(ctx context.Context) error {
	temp, err := os.OpenFile(k.log.path+".new", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	if err := errors.Join(k.copyTo(ctx, temp), temp.Close()); err != nil {
		return err
	}
	k.log.mu.Lock()
	k.log.drop() // Windows cannot replace an open file
	k.log.mu.Unlock()
	return errors.Join(os.Rename(temp.Name(), k.log.path), k.log.refresh())
}

func (k *keeper) copyTo(ctx context.Context, w *os.File) error {
	_, err := w.Write(header())
	var f frame
	end := int64(headerSize)
	add := func(r record, packed []byte) {
		if f.add(r, packed); f.full() && err == nil {
			end, err = f.writeAt(w, end)
			f.reset()
		}
	}
	for _, r := range k.records {
		var packed []byte
		if err == nil && r.size > 0 {
			packed, err = k.log.packed(r.digest)
		}
		if err = errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		add(r, packed)
	}
	for _, t := range slices.Backward(k.turns) {
		t.Changes = t.sorted()
		data, marshalErr := json.Marshal(t.entry)
		err = errors.Join(err, marshalErr)
		add(record{stamp: entryStamp, digest: digestOf(data)}, pack(nil, data))
	}
	if err == nil && len(f.records) > 0 {
		_, err = f.writeAt(w, end)
	}
	return errors.Join(err, w.Sync())
}
