package lsp

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"polycode/internal/sandbox"
	"polycode/internal/workspace"
	"polycode/redact"
)

const (
	// editWait is the longest that an edit's result waits for diagnostics.
	editWait = 2 * time.Second
	// workLimit bounds a query, or the check of one edit, on a running server.
	workLimit = time.Minute
	// maxRestarts is how often a server that ended by itself is started again.
	maxRestarts = 3
)

// Project is what servers work on.
type Project struct {
	Workspace *workspace.Workspace
	Redactor  *redact.Redactor
	// Servers lists those that may run now, or says why none may.
	Servers func() ([]Server, error)
	// Sandbox returns a new one, in which the project is read-only.
	Sandbox func() (sandbox.Sandbox, error)
	// InImage means that programs come from a container's image, not from PATH.
	InImage bool
	// Notify tells the user why edits go unchecked.
	Notify func(message string)
}

// Session is one conversation's servers. It is safe for concurrent use.
type Session struct {
	Project

	mu      sync.Mutex
	clients []*client
	before  map[string]*string // by path: the text that an edit is about to change
}

// client is one server across its restarts.
type client struct {
	project *Project
	server  Server
	life    context.Context
	end     context.CancelFunc
	checks  sync.WaitGroup
	last    <-chan struct{} // closed when the latest check has ended; under Session.mu
	warned  sync.Once
	process atomic.Pointer[process]

	turn     chan struct{} // held while the server is in use
	failures int
	failure  error
}

// client returns the one for a file, which starts nothing yet.
func (s *Session) client(rel string) (*client, error) {
	servers, err := s.Servers()
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	remedy := "add one to " + UserFile
	for _, server := range servers {
		if !server.handles(rel) {
			continue
		}
		if i := slices.IndexFunc(s.clients, func(c *client) bool { return c.server.Name == server.Name }); i >= 0 {
			return s.clients[i], nil
		}
		if server.Optional && !s.InImage && !server.onPath() {
			remedy = "put " + server.Command + " on PATH"
			continue
		}
		c := &client{project: &s.Project, server: server, turn: make(chan struct{}, 1)}
		c.life, c.end = context.WithCancel(context.Background())
		s.clients = append(s.clients, c)
		return c, nil
	}
	return nil, fmt.Errorf("no language server handles %s; use grep, or ask the user to %s", path.Base(rel), remedy)
}

// use runs work on the server, alone. It starts the server if need be, and once more if it has died.
func (c *client) use(ctx context.Context, work func(context.Context, *process) error) error {
	select {
	case c.turn <- struct{}{}:
		defer func() { <-c.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	for c.failures <= maxRestarts && ctx.Err() == nil && c.life.Err() == nil {
		p, err := c.process.Load(), error(nil)
		fresh := p == nil
		if fresh {
			if p, err = start(ctx, c.life, c.project, c.server); err != nil {
				if ctx.Err() == nil {
					c.failures, c.failure = c.failures+1, err
				}
				return fmt.Errorf("%s did not start: %s", c.server.Name, c.project.clean(err.Error(), maxText))
			}
			c.process.Store(p)
		}
		bounded, cancel := context.WithTimeoutCause(ctx, workLimit, fmt.Errorf("no answer in %v; try again later, or use grep", workLimit))
		err = work(bounded, p)
		cancel()
		if p.life.Err() == nil {
			if err != nil {
				return fmt.Errorf("%s: %s", c.server.Name, c.project.clean(err.Error(), maxText))
			}
			return nil
		}
		p.stop()
		c.process.Store(nil)
		c.failures, c.failure = c.failures+1, context.Cause(p.life)
		if fresh {
			return fmt.Errorf("%s ended: %s", c.server.Name, c.project.clean(c.failure.Error(), maxText))
		}
	}
	if err := errors.Join(ctx.Err(), c.life.Err()); err != nil {
		return err
	}
	return fmt.Errorf("%s failed %d times and stays off in this conversation; use grep. The last time, %s",
		c.server.Name, c.failures, c.project.clean(c.failure.Error(), maxText))
}

// BeforeEdit notes a file's text, so that AfterEdit can tell old problems from new.
func (s *Session) BeforeEdit(rel string) {
	if _, err := s.client(rel); err != nil {
		return
	}
	text, err := s.text(rel)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.before == nil {
		s.before = map[string]*string{}
	}
	if err == nil {
		s.before[rel] = &text
	} else if errors.Is(err, fs.ErrNotExist) {
		s.before[rel] = nil
	}
}

// AfterEdit checks a file, and returns News. It waits for at most editWait, and
// not at all for a server that is behind: the check goes on in the background.
func (s *Session) AfterEdit(ctx context.Context, rel string) string {
	c, err := s.client(rel)
	s.mu.Lock()
	before, noted := s.before[rel]
	delete(s.before, rel)
	if err != nil || !noted || c.life.Err() != nil {
		s.mu.Unlock()
		return s.News(rel)
	}
	done, previous, behind := make(chan struct{}), c.last, c.checking()
	c.last = done
	c.checks.Go(func() {
		defer close(done)
		if behind {
			<-previous
		}
		err := c.use(c.life, func(ctx context.Context, p *process) error { return p.check(ctx, rel, before) })
		// An image need not hold a server that nobody asked for.
		if err != nil && c.life.Err() == nil && (!s.InImage || !c.server.Optional) {
			c.warned.Do(func() { s.Notify("edits go unchecked: " + err.Error()) })
		}
	})
	s.mu.Unlock()
	if !behind {
		select {
		case <-done:
		case <-ctx.Done():
		case <-time.After(editWait):
		}
	}
	return s.News(rel)
}

func (c *client) checking() bool {
	select {
	case <-c.last:
		return false
	default:
		return c.last != nil
	}
}

// News returns the problems that have come up since the last call, those of one file first. It never waits.
func (s *Session) News(first string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	var texts []string
	for _, c := range s.clients {
		if p := c.process.Load(); p != nil {
			if text := p.news(first); text != "" {
				texts = append(texts, text)
			}
		}
	}
	return strings.Join(texts, "\n")
}

// Rest returns when every server has ended. The next need starts one again.
func (s *Session) Rest() {
	s.mu.Lock()
	clients := s.clients
	s.clients, s.before = nil, nil
	for _, c := range clients {
		c.end()
	}
	s.mu.Unlock()
	for _, c := range clients {
		c.checks.Wait()
		c.turn <- struct{}{}
		if p := c.process.Load(); p != nil {
			p.stop()
		}
		<-c.turn
	}
}
