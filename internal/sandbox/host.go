package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"polycode/internal/sandbox/plan"
)

// HostCommand is one of the user's own programs, run outside any sandbox.
type HostCommand struct {
	Command
	Project  string // PATH entries inside it are dropped
	Terminal bool   // it gets the user's terminal, and poly's own streams where it names none
}

// RunOnHost runs a program unconfined, with secrets stripped from its
// environment. What it leaves in the background stays, unless ctx ends first.
func RunOnHost(ctx context.Context, h HostCommand) (Exit, error) {
	c, err := h.resolve("")
	if err != nil {
		return Exit{}, err
	}
	path := hostPath(h.Project)
	program, err := lookPath(c.Argv[0], path)
	if err != nil {
		return Exit{}, err
	}
	env := append(inherited(nil), "PATH="+strings.Join(path, string(os.PathListSeparator)))
	if h.Terminal {
		return runInTerminal(ctx, program, c, env)
	}
	process, err := startOnHost(program, c, mergeEnv(env, unattended), newFamily(""))
	if err != nil {
		return Exit{}, err
	}
	return await(ctx, process)
}

// hostPath returns the PATH entries that a project cannot fill.
func hostPath(project string) []string {
	return slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool {
		if !filepath.IsAbs(dir) || project == "" {
			return !filepath.IsAbs(dir)
		}
		real, links := plan.Trace(dir)
		return slices.ContainsFunc(append(links, real, dir), func(path string) bool { return plan.Within(project, path) })
	})
}

func lookPath(name string, path []string) (string, error) {
	if filepath.Base(name) != name {
		return name, nil
	}
	for _, dir := range path {
		if program, err := exec.LookPath(filepath.Join(dir, name)); err == nil {
			return program, nil
		}
	}
	return "", &exec.Error{Name: name, Err: exec.ErrNotFound}
}

func runInTerminal(ctx context.Context, program string, c Command, env []string) (Exit, error) {
	cmd := exec.CommandContext(ctx, program, c.Argv[1:]...)
	cmd.Dir, cmd.Env = c.Dir, mergeEnv(env, c.Env)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if c.Stdin != nil {
		cmd.Stdin = c.Stdin
	}
	if c.Stdout != nil {
		cmd.Stdout = c.Stdout
	}
	if c.Stderr != nil {
		cmd.Stderr = c.Stderr
	}
	exit, err := exitOf(cmd, cmd.Run())
	return exit, errors.Join(err, ctx.Err())
}

func exitOf(cmd *exec.Cmd, err error) (Exit, error) {
	if cmd.ProcessState == nil {
		return Exit{}, err
	}
	return Exit{Code: exitCode(cmd.ProcessState)}, nil
}

// hostProcess is a child of poly that has no terminal.
type hostProcess struct {
	family *family
	git    bool
	wait   func() (Exit, error)
}

func (p *hostProcess) Wait() (Exit, error) { return p.wait() }
func (p *hostProcess) Kill()               { p.family.kill(p.git) }

// startOnHost starts program with c's arguments, as the first of a family.
func startOnHost(program string, c Command, env []string, f *family) (*hostProcess, error) {
	pipes, err := openStreams(c)
	if err != nil {
		return nil, err
	}
	cmd := &exec.Cmd{Path: program, Args: c.Argv, Dir: c.Dir, Env: mergeEnv(env, c.Env)}
	if filepath.IsAbs(c.Dir) {
		cmd.Env = append(cmd.Env, "PWD="+c.Dir)
	}
	if pipes.child[0] != nil {
		cmd.Stdin = pipes.child[0]
	}
	if pipes.child[1] != nil {
		cmd.Stdout = pipes.child[1]
	}
	if pipes.child[2] != nil {
		cmd.Stderr = pipes.child[2]
	}
	if err := f.start(cmd); err != nil {
		pipes.abandon()
		return nil, fmt.Errorf("cannot run %s: %w", c.Argv[0], err)
	}
	pipes.started()
	p := &hostProcess{family: f, git: c.Git, wait: sync.OnceValues(func() (Exit, error) {
		err := cmd.Wait()
		f.leaderExited()
		pipes.finish()
		return exitOf(cmd, err)
	})}
	go p.wait() //nolint:errcheck // reaps the child even if nobody calls Wait
	return p, nil
}
