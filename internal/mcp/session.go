package mcp

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"polycode/internal/tool"
)

// firstWait is how long the first request waits for servers whose tools are not known yet.
const firstWait = 10 * time.Second

// Session is one conversation's servers.
type Session struct {
	m     *Manager
	front Front
	lazy  bool

	ctx      context.Context
	cancel   context.CancelFunc
	starting sync.WaitGroup

	mu      sync.Mutex
	clients []*client
}

// NewSession starts nothing. With lazy, a server whose tools are known starts
// at its first call, and not with the first request.
func (m *Manager) NewSession(f Front, lazy bool) *Session {
	s := &Session{m: m, front: f, lazy: lazy}
	s.ctx, s.cancel = context.WithCancel(context.Background())
	return s
}

// Tools starts the servers and returns what to offer the model. Call it once.
func (s *Session) Tools(ctx context.Context) []tool.Tool {
	servers, problems := s.m.Load(ctx)
	for _, problem := range problems {
		s.front.Notify("MCP: " + problem)
	}
	var clients []*client
	unknown := map[*client]<-chan error{}
	for _, server := range servers {
		if server.Disabled || server.untrusted { // the project's notices name an untrusted file
			continue
		}
		c, p := s.m.newClient(server, s.front), s.m.plan(ctx, server)
		if err := s.admit(ctx, c, p); err != nil {
			c.notify("withheld: " + c.public(err).Error())
			continue
		}
		clients = append(clients, c)
		if p.Tools == nil || p.Offered != nil {
			unknown[c] = s.start(c)
		} else if c.pinned = p.Tools; !s.lazy && !s.front.planning() {
			s.start(c)
		}
	}
	s.mu.Lock()
	s.clients = clients
	s.mu.Unlock()
	return offer(clients, s.await(ctx, clients, unknown))
}

func (s *Session) admit(ctx context.Context, c *client, p *startPlan) error {
	ch := p.pendingScripts()
	if err := p.err(); err != nil || ch == nil {
		return err
	}
	if !c.approves(ctx, ch) {
		return ch.withheld(c.server)
	}
	return s.m.approveFootprint(p)
}

// start connects in the background, and tells the user of what goes wrong.
func (s *Session) start(c *client) <-chan error {
	done := make(chan error, 1)
	s.starting.Go(func() {
		_, err := c.ready(s.ctx, false)
		_, refused := errors.AsType[withheld](err)
		switch _, ch := c.tools(); {
		case s.ctx.Err() != nil:
		case refused:
			c.notify("withheld: " + c.public(err).Error())
		case err != nil:
			c.notify("failed to start: " + c.public(err).Error())
		case ch != nil:
			c.notify(ch.withheld(c.server).Error())
		}
		done <- err
	})
	return done
}

// await waits for the servers with no usable pins, asks about their changes,
// and returns those that are still starting.
func (s *Session) await(ctx context.Context, clients []*client, unknown map[*client]<-chan error) (late []*client) {
	waiting, cancel := context.WithTimeout(ctx, firstWait)
	defer cancel()
	for _, c := range clients {
		done, ok := unknown[c]
		if !ok {
			continue
		}
		select {
		case <-done:
		case <-waiting.Done():
			if len(done) == 0 {
				c.notify(fmt.Sprintf("not ready after %v; its tools can be found with %s once it is", firstWait, searchTool))
				late = append(late, c)
				continue
			}
		}
		if _, err := c.settle(ctx); err != nil {
			c.notify(err.Error())
		}
	}
	return late
}

// tools returns the tools that the model may be told of, and what awaits approval.
func (c *client) tools() ([]Tool, *change) {
	c.mu.Lock()
	defer c.mu.Unlock()
	ch := pendingTools(c.pinned, c.offered)
	if ch != nil && ch.blocks {
		return nil, ch
	}
	return c.pinned, ch
}

// settle asks about any change in the tools, and returns the one that was not approved.
func (c *client) settle(ctx context.Context) (*change, error) {
	c.mu.Lock()
	ch, offered := pendingTools(c.pinned, c.offered), c.offered
	c.mu.Unlock()
	if ch == nil || !c.approves(ctx, ch) {
		return ch, nil
	}
	pinned, err := c.m.pin(c.server, offered, true)
	if err == nil {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.pinned = pinned
	}
	return nil, err
}

// Rest stops the servers. A call starts its own again.
func (s *Session) Rest() {
	s.mu.Lock()
	defer s.mu.Unlock()
	var stopping sync.WaitGroup
	for _, c := range s.clients {
		stopping.Go(func() {
			c.stop()
			s.m.forget(c)
		})
	}
	stopping.Wait()
}

// Close returns when every server has ended.
func (s *Session) Close() {
	s.cancel()
	s.starting.Wait()
	s.Rest()
}

// Try starts one server, settles its changes through f, and returns its approved tools.
func (m *Manager) Try(ctx context.Context, s *Server, f Front) ([]Tool, error) {
	c := m.newClient(s, f)
	defer m.forget(c)
	defer c.stop()
	if _, err := c.ready(ctx, true); err != nil {
		return nil, c.public(err)
	}
	ch, err := c.settle(ctx)
	if ch != nil {
		c.notify(ch.withheld(s).Error())
	}
	tools, _ := c.tools()
	return tools, err
}
