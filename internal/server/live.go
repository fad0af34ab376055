package server

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"polycode/internal/agent"
	"polycode/internal/app"
	"polycode/internal/config"
	"polycode/internal/event"
	"polycode/internal/llm"
	"polycode/internal/session"
)

// maxIdle bounds the conversations that are kept between turns.
const maxIdle = 256

// live is a conversation in memory. It outlasts its turns, so that the next
// one finds the same sandbox; the turn lock does not, so that any replica can
// take the next one.
type live struct {
	*app.Conversation
	s       *Server
	id      string
	past    []session.Record
	project *config.Project // as it was at the start
	model   llm.Info
	turn    atomic.Pointer[turn]

	mu     sync.Mutex
	length int  // of the log, as far as this replica knows
	spoilt bool // a record was lost, so memory and the log disagree

	parked time.Time
	expiry *time.Timer
}

var errNoTurn = errors.New("no turn is running")

func (c *live) emit(e event.Event) {
	if t := c.turn.Load(); t != nil {
		t.emit(e)
	} else if notice, ok := e.(event.Notice); ok {
		c.s.log.Warn(notice.Message, "sessionId", c.id)
	}
}

func (c *live) audit(_ context.Context, d agent.Decision) error {
	if t := c.turn.Load(); t != nil {
		return t.audit(d)
	}
	return errNoTurn
}

// liveLog is the session.Log of a live: it writes to the running turn's.
type liveLog live

func (l *liveLog) ID() string                { return l.id }
func (l *liveLog) Records() []session.Record { return l.past }
func (l *liveLog) Close() error              { return nil }

func (l *liveLog) Append(r session.Record) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	err := errNoTurn
	if t := l.turn.Load(); t != nil {
		err = t.save(r)
	}
	l.length++
	l.spoilt = l.spoilt || err != nil
	return err
}

// pool holds this replica's conversations.
type pool struct {
	idleFor time.Duration
	closing sync.WaitGroup

	mu   sync.Mutex
	busy map[string]bool // also knows a new conversation that the store has yet to hear of
	idle map[string]*live
}

func (p *pool) setBusy(who caller, id string, busy bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if busy {
		p.busy[who.id+"/"+id] = true
	} else {
		delete(p.busy, who.id+"/"+id)
	}
}

func (p *pool) isBusy(who caller, id string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.busy[who.id+"/"+id]
}

// take returns an idle conversation, or nil. The store has checked whose it is.
func (p *pool) take(id string) *live {
	p.mu.Lock()
	defer p.mu.Unlock()
	c := p.idle[id]
	if c != nil {
		p.remove(c)
	}
	return c
}

// park keeps a conversation until it has been idle too long or must make way.
func (p *pool) park(c *live) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if c.spoilt || c.length == 0 || p.idle[c.id] != nil {
		p.discard(c)
		return
	}
	if len(p.idle) == maxIdle {
		var oldest *live
		for _, other := range p.idle {
			if oldest == nil || other.parked.Before(oldest.parked) {
				oldest = other
			}
		}
		p.remove(oldest)
		p.discard(oldest)
	}
	p.idle[c.id], c.parked = c, time.Now()
	c.expiry = time.AfterFunc(p.idleFor, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.idle[c.id] == c && time.Since(c.parked) >= p.idleFor {
			p.remove(c)
			p.discard(c)
		}
	})
}

func (p *pool) remove(c *live) {
	c.expiry.Stop()
	delete(p.idle, c.id)
}

// discard stops a conversation's sandbox without making the caller wait.
func (p *pool) discard(c *live) {
	p.closing.Go(func() {
		if err := c.Close(); err != nil {
			c.s.log.Error("cannot stop a sandbox", "sessionId", c.id, "cause", err)
		}
	})
}

func (p *pool) idleCount() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.idle)
}

func (p *pool) close() {
	p.mu.Lock()
	for _, c := range p.idle {
		p.remove(c)
		p.discard(c)
	}
	p.mu.Unlock()
	p.closing.Wait()
}
