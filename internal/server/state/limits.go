package state

import (
	"sync"
	"time"
)

// windows is the rate table in memory. Windows have one length, so they end
// in the order in which they began.
type windows struct {
	mu    sync.Mutex
	open  map[string]*window
	queue []*window
}

type window struct {
	client string
	hits   int
	ends   time.Time
}

func (t *windows) hit(client string, length time.Duration) Window {
	t.mu.Lock()
	defer t.mu.Unlock()
	now := time.Now()
	for len(t.queue) > 0 && !t.queue[0].ends.After(now) {
		t.dropOldest()
	}
	w := t.open[client]
	if w == nil {
		if t.open == nil {
			t.open = map[string]*window{}
		}
		if len(t.queue) == maxWindows {
			t.dropOldest()
		}
		w = &window{client: client, ends: now.Add(length)}
		t.open[client], t.queue = w, append(t.queue, w)
	}
	w.hits++
	return Window{w.hits, w.ends.Sub(now)}
}

func (t *windows) dropOldest() {
	delete(t.open, t.queue[0].client)
	t.queue[0], t.queue = nil, t.queue[1:]
}

// slots counts each client's running turns.
type slots struct {
	mu   sync.Mutex
	used map[string]int
}

func (s *slots) occupy(client string, limit int) (free func(), err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.used[client] >= limit {
		return nil, ErrNoSlot
	}
	if s.used == nil {
		s.used = map[string]int{}
	}
	s.used[client]++
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.used[client]--; s.used[client] == 0 {
			delete(s.used, client)
		}
	}, nil
}
