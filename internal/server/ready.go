package server

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"time"

	"polycode/internal/sandbox"
)

// Anyone may ask, so a probe's outcome stands for a while.
const (
	probeLife        = time.Second
	sandboxProbeLife = 10 * time.Second // if it worked, which is what costs
	probeTimeout     = 20 * time.Second
)

type readiness struct{ store, sandbox probe }

type probe struct {
	mu    sync.Mutex
	until time.Time
	works bool
}

// passes runs test if the last outcome has expired, and logs why it fails.
func (s *Server) passes(p *probe, life time.Duration, test func(context.Context) error) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if time.Now().After(p.until) {
		ctx, cancel := context.WithTimeout(context.Background(), probeTimeout)
		defer cancel()
		err := test(ctx)
		if err != nil {
			if life = probeLife; p.works || p.until.IsZero() {
				s.log.Error("not ready", "cause", s.app.Redactor.String(err.Error()))
			}
		}
		p.until, p.works = time.Now().Add(life), err == nil
	}
	return p.works
}

// probeSandbox starts and stops one, as a conversation would.
func (s *Server) probeSandbox(ctx context.Context) error {
	box, err := sandbox.Open(s.app.Config().Sandbox.Kind, s.app.Policy())
	if err != nil {
		return err
	}
	return errors.Join(box.Ready(ctx), box.Close())
}

func (s *Server) health(x *exchange) error {
	return x.reply(struct {
		OK   bool `json:"ok"`
		Auth bool `json:"auth"`
	}{true, !s.insecure})
}

func (s *Server) ready(x *exchange) error {
	var is struct {
		Ready   bool `json:"ready"`
		Sandbox bool `json:"sandbox"`
		Store   bool `json:"store"`
	}
	is.Store = s.passes(&s.readiness.store, probeLife, s.store.Check)
	is.Sandbox = s.passes(&s.readiness.sandbox, sandboxProbeLife, s.probeSandbox)
	if is.Ready = is.Store && is.Sandbox; !is.Ready {
		x.send(http.StatusServiceUnavailable, "application/json", is)
		return nil
	}
	return x.reply(is)
}
