package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"polycode/internal/sandbox/docker"
)

// The defaults of sandbox.image and sandbox.memory.
const (
	DefaultImage  = "node:22-alpine"
	DefaultMemory = "1g"
)

func init() {
	backends[Docker] = func(p Policy) (Sandbox, error) {
		p.Image, p.Memory = cmp.Or(p.Image, DefaultImage), cmp.Or(p.Memory, DefaultMemory)
		return &dockerBox{policy: p}, nil
	}
}

// dockerBox keeps one container for its commands. A running container cannot
// gain mounts, so it is replaced when the protection changes.
type dockerBox struct {
	policy Policy
	bash   atomic.Bool // the image is known to have it

	mu     sync.Mutex
	engine *docker.Engine
	run    *dockerRun
	notes  []string // for the next Exit
	closed bool
}

func (d *dockerBox) Shell(line string) []string {
	if d.bash.Load() {
		return []string{"bash", "-c", line}
	}
	return []string{"sh", "-c", `command -v bash >/dev/null && exec bash -c "$0"; exec sh -c "$0"`, line}
}

func (d *dockerBox) Ready(ctx context.Context) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	_, err := d.container(ctx, false)
	return err
}

func (d *dockerBox) Start(ctx context.Context, c Command) (Process, error) {
	c, err := c.resolve(d.policy.Workspace.Dir())
	if err != nil {
		return nil, err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	process, err := d.start(ctx, c)
	if err != nil && d.run != nil && d.run.died() { // before the command began
		process, err = d.start(ctx, c)
	}
	if err != nil {
		return nil, err
	}
	run, p := d.run, &dockerProcess{Process: process, git: c.Git}
	run.commands[p] = true
	p.wait = sync.OnceValue(func() Exit {
		code, lost := process.Wait()
		return Exit{Code: code, Notes: d.exited(run, p, code, lost)}
	})
	go p.wait() // quarantines even if nobody calls Wait
	return p, nil
}

func (d *dockerBox) start(ctx context.Context, c Command) (*docker.Process, error) {
	container, err := d.container(ctx, c.Git)
	if err != nil {
		return nil, err
	}
	command := docker.Command{
		Argv: c.Argv, Dir: containerPath(c.Dir), Env: mergeEnv(d.run.env, c.Env), Stdin: c.Stdin, Stdout: c.Stdout, Stderr: c.Stderr,
	}
	if c.Git && container.Git && d.run.enforced.GitShim != nil {
		command.Path = containerShims
	}
	return container.Start(ctx, command)
}

type dockerProcess struct {
	*docker.Process
	git  bool
	wait func() Exit
}

func (p *dockerProcess) Wait() (Exit, error) { return p.wait(), nil }

// exited returns the notes for a command that has just ended.
func (d *dockerBox) exited(run *dockerRun, p *dockerProcess, code int, lost bool) []string {
	if lost {
		run.died()
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	delete(run.commands, p)
	if run == d.run {
		d.check()
	}
	notes := d.notes
	d.notes = nil
	switch {
	case lost && run.ended != "" && !slices.Contains(notes, run.ended):
		notes = append(notes, run.ended)
	case code == 137 && !lost && !p.Killed():
		notes = append(notes, fmt.Sprintf("The command was killed, perhaps for using more than %s of memory. The user can raise sandbox.memory.", d.policy.Memory))
	case code != 0 && !d.policy.Net.All && mentions(strings.ToLower(p.Tail()), "resolve host", "eai_again", "bad address", "name resolution", "unreachable", "enetunreach", "unknownhost"):
		notes = append(notes, "The docker sandbox has no network. The user can set sandbox.network to true; sandbox.allowHosts does not apply to it.")
	}
	return notes
}

// connect finds the engine, once.
func (d *dockerBox) connect(ctx context.Context) error {
	if d.engine != nil {
		return nil
	}
	path := hostPath(d.policy.Workspace.Root())
	program, err := lookPath("docker", path)
	if err != nil {
		return errors.New("docker is not installed, or not on PATH; install it, or choose another --sandbox")
	}
	// The client keeps the user's variables for its credential helpers. It passes none on.
	client := docker.Client{Program: program, Env: append(os.Environ(), "PATH="+strings.Join(path, string(os.PathListSeparator)))}
	engine, err := client.Connect(ctx)
	if err != nil {
		return err
	}
	d.engine = &engine
	if net := d.policy.Net; !net.All && len(net.AllowHosts)+len(net.Ports) > 0 {
		d.policy.notify("The docker sandbox has no network: sandbox.allowHosts and sandbox.ports do not open it. Set sandbox.network, or use --sandbox native.")
	}
	return nil
}

// launch starts a container, and pulls its image first if need be.
func (d *dockerBox) launch(ctx context.Context, spec docker.Spec, main *docker.Container) (*docker.Container, error) {
	container, err := d.engine.Run(ctx, spec, main)
	if err != nil && ctx.Err() == nil && !d.engine.Has(ctx, spec.Image) {
		if _, err := d.engine.Connect(ctx); err != nil {
			return nil, err
		}
		d.policy.notify("Pulling the image " + spec.Image + ".")
		if err := d.engine.Pull(ctx, spec.Image); err != nil {
			return nil, cmp.Or(ctx.Err(), err)
		}
		container, err = d.engine.Run(ctx, spec, main)
	}
	if err == nil {
		return container, nil
	} else if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	remedy := "check sandbox.image, which needs sh and setsid, and sandbox.memory"
	if text := err.Error(); strings.Contains(text, "bind source path") || strings.Contains(text, "ounts denied") {
		remedy = "the engine must see the project, and what sandbox.read and sandbox.write name, at the same paths"
	} else if strings.Contains(text, "port is already allocated") || strings.Contains(text, "address already in use") {
		remedy = "free the port, or change sandbox.ports"
	}
	return nil, fmt.Errorf("cannot start the sandbox's container (%w); %s", err, remedy)
}

func (d *dockerBox) Rest() {
	d.policy.announce(&d.mu, &d.notes, func() bool {
		d.end("")
		return false
	})
}

func (d *dockerBox) Close() error {
	d.mu.Lock()
	d.closed = true
	d.mu.Unlock()
	d.Rest()
	return nil
}
