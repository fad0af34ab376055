package docker

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// familyVariable marks a command's descendants, which may leave its session.
const familyVariable = "POLYCODE_COMMAND="

// killed is the status of a command that SIGKILL ended.
const killed = 137

// ErrStopped is the error for a container that has ended.
var ErrStopped = errors.New("the container has stopped")

// Command is a program to run in a container.
type Command struct {
	Argv, Env      []string
	Dir            string
	Path           string // a folder to put first in PATH
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Process is a started command.
type Process struct {
	container *Container
	channel   *channel // until done
	session   string
	mark      string
	killed    atomic.Bool

	done chan struct{}
	code int
	lost bool
	tail string
}

// Wait returns the command's status once its output is copied. A lost command
// ended with its container, or could no longer be followed.
func (p *Process) Wait() (code int, lost bool) {
	<-p.done
	return p.code, p.lost
}

// Kill ends the command and its descendants. If the container cannot do that,
// as when it has no process left to do it with, the container ends.
func (p *Process) Kill() {
	p.killed.Store(true)
	ctx, cancel := context.WithTimeout(context.Background(), patience/3)
	defer cancel()
	if _, err := p.container.call(ctx, "stop "+quote(p.session, p.mark)); err != nil {
		p.container.Close()
	}
	time.AfterFunc(patience/3, p.abandon)
}

// Tail returns the last of what the command wrote. Call it after Wait.
func (p *Process) Tail() string { return p.tail }

// Killed reports whether Kill was called.
func (p *Process) Killed() bool { return p.killed.Load() }

// abandon gives up on a channel that has not reported its killed command's end.
func (p *Process) abandon() {
	select {
	case <-p.done:
	default:
		_ = p.channel.client.Kill()
	}
}

// setup returns the script that prepares the shell's child to become c.
func (c Command) setup(mark string) (string, error) {
	if slices.ContainsFunc(slices.Concat(c.Argv, c.Env, []string{c.Dir}), func(word string) bool { return strings.Contains(word, "\x00") }) {
		return "", errors.New("a command cannot hold a NUL byte")
	}
	env := slices.DeleteFunc(append(slices.Clone(c.Env), mark), func(entry string) bool { return !exportable(entry) })
	script := fmt.Sprintf(`cd %s || refuse folder; export %s; set -- %s; command -v "$1" >/dev/null || refuse program`,
		quote(c.Dir), quote(env...), quote(c.Argv...))
	if c.Path != "" {
		script += "; PATH=" + quote(c.Path) + `:"$PATH"`
	}
	if c.Stdin == nil {
		script += "; exec </dev/null"
	}
	if c.Stderr != nil && reflect.ValueOf(c.Stderr).Comparable() && c.Stderr == c.Stdout {
		script += "; exec 4>&3"
	}
	return script, nil
}

// exportable reports whether a shell can hold the variable in NAME=value.
func exportable(entry string) bool {
	const digits, letters = "0123456789", "_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	name, _, ok := strings.Cut(entry, "=")
	return ok && strings.IndexAny(name, letters) == 0 && strings.Trim(name, digits+letters) == ""
}

// Start runs a command on an idle channel. The context bounds only the start.
func (c *Container) Start(ctx context.Context, command Command) (*Process, error) {
	p := &Process{container: c, mark: familyVariable + rand.Text(), done: make(chan struct{})}
	setup, err := command.setup(p.mark)
	if err != nil {
		return nil, err
	}
	end := newEnd()
	script := "run " + quote(end, setup)
	if command.Stdin != nil {
		// The rest of the input is the command's, and must never be read as script.
		script += "; exec 5>&- 6>&-; wait; exit"
	}
	ch, err := c.use(ctx, func(ch *channel) (err error) {
		// To break off with ctx would leave a command running that nobody can kill.
		limit, cancel := bounded(context.Background())
		defer cancel()
		stop := ch.abortOn(limit)
		ch.send(script)
		if p.session, err = readLine(ch.out); !stop() {
			return context.Cause(limit)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	p.channel = ch
	c.used.Store(true)
	_, refused := strconv.Atoi(p.session)
	if refused != nil {
		command.Stdout, command.Stderr = nil, nil
	}
	go p.follow(command, end, refused == nil)
	switch {
	case refused == nil:
		return p, nil
	case p.session == "program":
		return nil, &exec.Error{Name: command.Argv[0], Err: exec.ErrNotFound}
	}
	return nil, fmt.Errorf("cannot run %s: the container has no folder %s", command.Argv[0], command.Dir)
}

// follow copies the command's streams until it exits, then frees the channel.
func (p *Process) follow(c Command, end string, started bool) {
	ch := p.channel
	if c.Stdin != nil && started {
		go func() {
			// A command may exit without reading its input.
			_, _ = io.Copy(struct{ io.Writer }{ch.in}, struct{ io.Reader }{c.Stdin})
			ch.in.Close()
		}()
	}
	broken := sync.OnceFunc(func() { go p.Kill() })
	stdout, stderr := &sink{to: c.Stdout, broken: broken}, &sink{to: c.Stderr, broken: broken}
	status, err := ch.copyUntil(stdout, stderr, end)
	p.tail = string(stdout.tail) + string(stderr.tail)
	if err == nil {
		p.code, err = strconv.Atoi(status)
	}
	if err != nil {
		p.code, p.lost = killed, true
		close(p.done)
		ch.abort()
		p.Kill()
		return
	}
	if c.Stdin != nil {
		close(p.done)
		ch.in.Close()
		_, _ = ch.copyUntil(io.Discard, io.Discard, end) // until its background children are gone
		ch.abort()
		return
	}
	p.container.recycle(ch)
	close(p.done)
}

// sink keeps a channel flowing after the caller's writer has failed.
type sink struct {
	to     io.Writer
	broken func()
	tail   []byte
}

func (s *sink) Write(data []byte) (int, error) {
	const kept = 4 << 10
	s.tail = append(s.tail, data[max(0, len(data)-kept):]...)
	s.tail = s.tail[max(0, len(s.tail)-kept):]
	if s.to != nil {
		if _, err := s.to.Write(data); err != nil {
			s.to = nil
			s.broken()
		}
	}
	return len(data), nil
}
