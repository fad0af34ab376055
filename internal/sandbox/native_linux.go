package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"sync"
	"syscall"

	"polycode/internal/sandbox/jail"
)

func init() {
	backends[Native] = func(p Policy) (Sandbox, error) { return &native{policy: p}, nil }
	helpers = append(helpers, jail.Main)
}

// killed is the exit code after SIGKILL.
const killed = 128 + int(syscall.SIGKILL)

// native keeps one jail for its commands, and starts another if that one ends.
type native struct {
	policy Policy

	mu     sync.Mutex
	run    *nativeRun
	closed bool
}

func (n *native) Shell(line string) []string { return HostShell(line) }

func (n *native) Ready(ctx context.Context) error {
	_, err := n.running(ctx)
	return err
}

func (n *native) running(ctx context.Context) (_ *nativeRun, err error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.closed {
		return nil, ErrClosed
	}
	if n.run != nil && n.run.over() {
		n.stop()
	}
	if n.run == nil {
		n.run, err = startNative(ctx, n.policy)
	}
	return n.run, err
}

func (n *native) Start(ctx context.Context, c Command) (Process, error) {
	c, err := c.resolve(n.policy.Workspace.Dir())
	if err != nil {
		return nil, err
	}
	run, err := n.running(ctx)
	if err != nil {
		return nil, err
	}
	pipes, err := openStreams(c)
	if err != nil {
		return nil, err
	}
	process, err := run.spawn(ctx, c, pipes.child)
	if err != nil {
		pipes.abandon()
		if errors.Is(err, syscall.ENOENT) && !strings.Contains(c.Argv[0], "/") {
			return nil, &exec.Error{Name: c.Argv[0], Err: exec.ErrNotFound}
		}
		return nil, fmt.Errorf("cannot run %s: %w", c.Argv[0], err)
	}
	pipes.started()
	p := &nativeProcess{Process: process, wait: sync.OnceValue(func() Exit {
		code, err := process.Wait()
		if err != nil {
			code = killed
		} else if code == killed && c.Git {
			process.Kill()
			run.tidyGit()
		}
		exit := Exit{Code: code, Notes: run.exited(c.Git)}
		pipes.finish()
		return exit
	})}
	go p.wait() // quarantines even if nobody calls Wait
	return p, nil
}

func (n *native) stop() {
	if n.run != nil {
		n.run.close()
		n.run = nil
	}
}

func (n *native) Rest() {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.stop()
}

func (n *native) Close() error {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.closed = true
	n.stop()
	return nil
}

type nativeProcess struct {
	*jail.Process
	wait func() Exit
}

func (p *nativeProcess) Wait() (Exit, error) { return p.wait(), nil }
