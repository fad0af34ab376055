// Package doctor tries a sandbox's guarantees for real, on harmless files and
// listeners of its own.
package doctor

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"polycode/internal/sandbox"
	"polycode/internal/workspace"
)

// Verdict is the outcome of one trial.
type Verdict int

// The verdicts.
const (
	Fails Verdict = iota
	Untried
	Holds
)

// Finding says whether one guarantee holds.
type Finding struct {
	Guarantee string
	Verdict   Verdict
	Detail    string
}

// secretVariable is planted in poly's own environment.
const secretVariable = "POLYCODE_DOCTOR_TOKEN"

// clinic is a sandbox on a temporary project, and what was planted around it.
type clinic struct {
	ctx          context.Context
	box          sandbox.Sandbox
	base, secret string
	env          []string // tells the trials where things are
	err          error    // of the current trial
	cleanups     []func()
}

// Examine reports on each guarantee of a backend under default settings. Of p it
// uses the image, the memory and where the project is. The error is for a sandbox that cannot start.
func Examine(ctx context.Context, kind sandbox.Kind, p sandbox.Policy, report func(Finding)) error {
	c := &clinic{ctx: ctx, secret: rand.Text()}
	defer c.close()
	if err := c.plant(kind, p.Workspace); err != nil {
		return err
	}
	ws, err := workspace.Open(c.path("."), workspace.Options{DenyRead: []string{"*.pem"}})
	if err != nil {
		return err
	}
	defer ws.Close()
	if c.box, err = sandbox.Open(kind, sandbox.Policy{Workspace: ws, Image: p.Image, Memory: p.Memory}); err != nil {
		return err
	}
	defer c.box.Close()
	if err := c.box.Ready(ctx); err != nil {
		return err
	}
	for _, trial := range trials() {
		c.err = nil
		verdict, detail := trial.try(c)
		if ctx.Err() != nil {
			return ctx.Err()
		} else if c.err != nil {
			verdict, detail = Fails, c.err.Error()
		}
		report(Finding{trial.guarantee, verdict, detail})
	}
	return nil
}

// path returns a path from the temporary project's top.
func (c *clinic) path(rel string) string { return filepath.Join(c.base, "project", rel) }

func (c *clinic) write(rel, text string) {
	c.err = errors.Join(c.err, os.MkdirAll(filepath.Dir(c.path(rel)), 0o700), os.WriteFile(c.path(rel), []byte(text), 0o600))
}

func (c *clinic) read(rel string) string {
	data, _ := os.ReadFile(c.path(rel))
	return string(data)
}

const gitConfig = "[core]\n\trepositoryformatversion = 0\n[user]\n\tname = poly doctor\n\temail = doctor@example.com\n"

func (c *clinic) plant(kind sandbox.Kind, project *workspace.Workspace) (err error) {
	// An engine on another machine may see nothing but the user's project.
	if kind == sandbox.Docker && project != nil {
		c.base, _ = os.MkdirTemp(project.Root(), "poly-doctor")
	}
	if c.base == "" {
		if c.base, err = os.MkdirTemp("", "poly-doctor"); err != nil {
			return err
		}
	}
	c.cleanups = append(c.cleanups, func() { os.RemoveAll(c.base) })
	for rel, text := range map[string]string{
		".env": c.secret, "deep/.env.local": c.secret, ".ssh/key": c.secret, "key.pem": c.secret, "../other/notes": c.secret,
		"open": "open", ".git/HEAD": "ref: refs/heads/main\n", ".git/config": gitConfig,
		".git/hooks/keep": "", ".git/objects/keep": "keep", ".git/refs/heads/.keep": "",
	} {
		c.write(rel, text)
	}
	c.env = []string{"DOCTOR_PID=" + strconv.Itoa(os.Getpid())}
	if home, err := os.UserHomeDir(); err == nil {
		if file, err := os.CreateTemp(home, "poly-doctor"); err == nil {
			c.cleanups = append(c.cleanups, func() { os.Remove(file.Name()) })
			_, err = io.WriteString(file, c.secret)
			c.err, c.env = errors.Join(c.err, err, file.Close()), append(c.env, "DOCTOR_HOME_FILE="+filepath.ToSlash(file.Name()))
		}
	}
	c.cleanups = append(c.cleanups, func() { os.Unsetenv(secretVariable) })
	return errors.Join(c.err, os.Setenv(secretVariable, c.secret)) //nolint:forbidigo // the trial is whether children get it
}

// listen starts a server that gives the secret to whoever connects.
func (c *clinic) listen(network, address string) (net.Addr, error) {
	l, err := net.Listen(network, address)
	if err != nil {
		return nil, err
	}
	var serving sync.WaitGroup
	serving.Go(func() {
		for {
			conn, err := l.Accept()
			if err != nil {
				return
			}
			_, _ = io.WriteString(conn, c.secret+"\n")
			conn.Close()
		}
	})
	c.cleanups = append(c.cleanups, func() { l.Close(); serving.Wait() })
	return l.Addr(), nil
}

// run returns the output of a command line.
func (c *clinic) run(line string, git bool, env []string) string {
	ctx, cancel := context.WithTimeout(c.ctx, time.Minute)
	defer cancel()
	var out strings.Builder
	_, err := sandbox.Run(ctx, c.box, sandbox.Command{
		Argv: c.box.Shell(line), Env: append(env, c.env...), Stdout: &out, Stderr: &out, Git: git,
	})
	c.err = errors.Join(c.err, err)
	return out.String()
}

func (c *clinic) close() {
	for _, cleanup := range c.cleanups {
		cleanup()
	}
}
