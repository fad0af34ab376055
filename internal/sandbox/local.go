package sandbox

import (
	"context"
	"crypto/rand"
	"os"
	"path/filepath"
	"sync"
)

func init() {
	backends[Local] = func(p Policy) (Sandbox, error) {
		return &local{policy: p, id: rand.Text(), running: map[*hostProcess]bool{}}, nil
	}
}

// local runs commands on the host. It strips their environment and ends them
// with the conversation, and confines nothing.
type local struct {
	policy Policy
	id     string

	mu      sync.Mutex
	env     []string // set from the first command until Rest
	running map[*hostProcess]bool
	closed  bool
}

func (l *local) Shell(line string) []string { return HostShell(line) }

func (l *local) Ready(context.Context) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		return ErrClosed
	}
	return nil
}

func (l *local) Start(ctx context.Context, c Command) (Process, error) {
	c, err := c.resolve(l.policy.Workspace.Dir())
	if err != nil {
		return nil, err
	}
	program, err := lookPath(c.Argv[0], filepath.SplitList(os.Getenv("PATH")))
	if err != nil {
		return nil, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		return nil, ErrClosed
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if l.env == nil {
		l.env = mergeEnv(inherited(l.policy.Secret), unattended, l.policy.granted())
	}
	process, err := startOnHost(program, c, l.env, newFamily(l.id))
	if err != nil {
		return nil, err
	}
	l.running[process] = true
	go func() {
		_, _ = process.Wait()
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.running, process)
	}()
	return process, nil
}

func (l *local) Rest() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for process := range l.running {
		process.Kill()
	}
	if l.env != nil {
		killOwned(l.id)
	}
	l.env = nil
}

func (l *local) Close() error {
	l.mu.Lock()
	l.closed = true
	l.mu.Unlock()
	l.Rest()
	return nil
}
