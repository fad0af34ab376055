package docker

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// maxIdle is how many channels stay open without a command. One is for the
// next command, and one to kill it with.
const maxIdle = 2

// Container is a running container. It is safe for concurrent use.
type Container struct {
	// Bash and Git say whether the image has those programs.
	Bash, Git bool

	engine     Engine
	name, user string
	keeper     *channel
	life       context.Context // ends when the keeper's client has exited
	close      func()
	used       atomic.Bool

	mu     sync.Mutex
	idle   []func() *channel // each waits for its channel's reset; nil if that failed
	warden *channel          // of WatchGit
	closed bool
}

func newName() string { return "polycode-" + strings.ToLower(rand.Text()[:16]) }

// Run starts a container. If main is not nil, the new container shares its
// processes, network and /tmp, and ends with it.
func (e Engine) Run(ctx context.Context, s Spec, main *Container) (*Container, error) {
	if slices.ContainsFunc(s.Mounts, func(m Mount) bool { return m.Kind == Text }) {
		release, err := e.storeTexts(ctx, &s)
		if err != nil {
			return nil, err
		}
		defer release()
	}
	c := &Container{engine: e, name: newName(), user: s.User}
	c.close = sync.OnceFunc(c.remove)
	var mainName string
	if main != nil {
		mainName = main.name
	}
	var err error
	if c.keeper, err = open(context.Background(), e.command(s.arguments(c.name, mainName)...)); err != nil {
		return nil, err
	}
	if err = c.awaitKeeper(ctx, s); err == nil {
		err = c.prepare(ctx, s)
	}
	if err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// awaitKeeper returns once the first process runs, and watches it from then on.
func (c *Container) awaitKeeper(ctx context.Context, s Spec) error {
	ctx, cancel := context.WithTimeoutCause(ctx, 4*patience, errors.New("the engine does not answer"))
	defer cancel()
	var ended context.CancelFunc
	c.life, ended = context.WithCancel(context.Background())
	started := make(chan struct{})
	var mountinfo strings.Builder
	var complaint excerpt
	go func() {
		defer ended()
		if _, err := copyUntil(&mountinfo, c.keeper.out, []byte("\n"+keeperStarted)); err == nil {
			close(started)
		}
		_, _ = c.keeper.copyUntil(io.Discard, &complaint, newEnd())
		_ = c.keeper.reap()
	}()
	select {
	case <-started:
		return s.checkInner(mountinfo.String())
	case <-c.life.Done():
		return complaint.or(ErrStopped)
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// prepare opens the first channel, checks the masks and learns about the image.
func (c *Container) prepare(ctx context.Context, s Spec) error {
	found, err := c.call(ctx, s.proof()+s.Setup+`
for program in bash git; do command -v $program >/dev/null && echo $program; done
[ -w `+Cache+` ] && echo cache`)
	has := func(word string) bool { return slices.Contains(strings.Fields(found), word) }
	c.Bash, c.Git = has("bash"), has("git")
	if err == nil && s.CacheVolume != "" && !has("cache") {
		// A new volume belongs to the container's root, which has no capabilities either.
		_, err = c.engine.ask(ctx, "exec", "--user", "0:0", c.name, "chmod", "1777", Cache)
	}
	return err
}

// use gives f an idle channel or else a new one, and returns that which f
// succeeded on. A command may have killed an idle one.
func (c *Container) use(ctx context.Context, f func(*channel) error) (*channel, error) {
	for {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		ch, err := c.takeIdle()
		fresh := ch == nil
		if fresh && err == nil {
			ch, err = c.openChannel(ctx)
		}
		if err != nil {
			return nil, err
		}
		if err = f(ch); err == nil {
			return ch, nil
		}
		if ch.abort(); fresh {
			return nil, err
		}
	}
}

func (c *Container) takeIdle() (*channel, error) {
	c.mu.Lock()
	if c.closed {
		c.mu.Unlock()
		return nil, ErrStopped
	}
	next := func() *channel { return nil }
	if len(c.idle) > 0 {
		next, c.idle = c.idle[0], c.idle[1:]
	}
	c.mu.Unlock()
	return next(), nil
}

func (c *Container) openChannel(ctx context.Context) (*channel, error) {
	// An engine may never tell this client that its container has gone.
	cmd := c.engine.command("exec", "--interactive", "--user", c.user, c.name, "sh")
	dieWithParent(cmd.SysProcAttr)
	ch, err := open(c.life, cmd)
	if err != nil {
		return nil, err
	}
	if _, err := ch.call(ctx, channelScript+"pipes="+Private+"/"+rand.Text()+"; renew", "reply"); err != nil {
		ch.abort()
		return nil, err
	}
	return ch, nil
}

// call runs a script in a channel's own shell.
func (c *Container) call(ctx context.Context, script string) (out string, err error) {
	ch, err := c.use(ctx, func(ch *channel) (err error) {
		out, err = ch.call(ctx, script, "reply")
		return err
	})
	if err == nil {
		c.keep(func() *channel { return ch })
	}
	return out, err
}

// recycle resets the channel of a command that has exited, in the background.
func (c *Container) recycle(ch *channel) {
	reset := sync.OnceValue(func() *channel {
		if _, err := ch.call(context.Background(), "", "reset"); err != nil {
			ch.abort()
			return nil
		}
		return ch
	})
	go reset()
	c.keep(reset)
}

func (c *Container) keep(next func() *channel) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed || len(c.idle) == maxIdle {
		go dismiss(next)
		return
	}
	c.idle = append(c.idle, next)
}

func dismiss(next func() *channel) {
	if ch := next(); ch != nil {
		ch.in.Close()
		ch.abort()
	}
}

// WatchGit makes git remove its lock files when the container ends, however
// poly does. The first process cannot signal it, so a channel waits to do that.
func (c *Container) WatchGit() {
	ch, err := c.openChannel(context.Background())
	if err != nil {
		return
	}
	ch.send("trap end_git EXIT")
	c.mu.Lock()
	if !c.closed {
		c.warden = ch
	} else {
		_ = ch.client.Kill()
	}
	c.mu.Unlock()
	_, _ = ch.copyUntil(io.Discard, io.Discard, newEnd())
	ch.abort()
}

// Stopped reports whether the container has ended or is being removed.
func (c *Container) Stopped() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.closed || c.life.Err() != nil
}

// Died is Stopped for after a failure, of which the engine's word may come later.
func (c *Container) Died() bool {
	if c.Stopped() {
		return true
	}
	if _, err := c.call(context.Background(), ":"); err != nil {
		c.Close()
	}
	return c.Stopped()
}

// Used reports whether a command has been started.
func (c *Container) Used() bool { return c.used.Load() }

// Freeze stops every process for good, and returns the arguments of one
// process that each command still has. Follow it with Close.
func (c *Container) Freeze(ctx context.Context) (jobs []string, err error) {
	out, err := c.call(ctx, "freeze "+familyVariable)
	seen := map[string]bool{}
	for line := range strings.Lines(out) {
		if session, arguments, _ := strings.Cut(strings.TrimSpace(line), " "); !seen[session] {
			seen[session] = true
			jobs = append(jobs, arguments)
		}
	}
	return jobs, err
}

// Close ends every process, and returns when the container is removed.
func (c *Container) Close() { c.close() }

func (c *Container) remove() {
	c.mu.Lock()
	idle := c.idle
	c.idle, c.closed = nil, true
	if c.warden != nil {
		c.warden.in.Close()
	}
	c.mu.Unlock()
	c.keeper.in.Close()
	ctx, cancel := bounded(context.Background())
	defer cancel()
	defer c.keeper.abortOn(ctx)()
	<-c.life.Done()
	if c.keeper.reap() != nil { // the client may not have seen it go
		_, _ = c.engine.ask(context.Background(), "rm", "--force", "--volumes", c.name)
	}
	for _, next := range idle {
		dismiss(next)
	}
}
