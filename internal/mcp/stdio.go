package mcp

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"polycode/internal/egress"
	"polycode/internal/sandbox"
	"polycode/internal/sandbox/plan"
)

// exitGrace is how long a server may take to end by itself once its input is closed.
const exitGrace = 300 * time.Millisecond

// policy is the server's own sandbox: the project, its program and its grants.
func (c *client) policy(p *startPlan, readOnly bool) sandbox.Policy {
	base := c.m.Policy()
	policy := sandbox.Policy{
		Workspace: base.Workspace, ReadOnly: readOnly, Private: base.Private, Secret: base.Secret, Image: base.Image, Memory: base.Memory,
		Read: slices.Concat(p.reads, unmoved(p.Grant.Read)), Write: unmoved(p.Grant.Write), Notify: c.notify,
		// Not the agent's cache, in which its commands could plant code.
		CacheDir: filepath.Join(c.m.Dirs.Cache, "mcp", "servers", filepath.Base(base.CacheDir)+"-"+p.server.id),
		Net:      egress.Policy{AllowHosts: p.Grant.AllowHosts, Private: p.Grant.AllowHosts, Guard: c.m.Guard, Ask: c.askHost},
	}
	if p.launch.Tool != "" && p.installed.Dir == "" {
		policy.Net.AllowHosts = append([]string{"npm", "pypi", "go", "nuget"}, p.Grant.AllowHosts...)
		policy.Net.Private = slices.Concat(base.Net.Private, p.Grant.AllowHosts) // the user's mirrors
	}
	return policy
}

// unmoved leaves out each granted path that a link has since replaced.
func unmoved(paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		real, _ := plan.Trace(path)
		return !filepath.IsAbs(path) || real != path
	})
}

// startCommand starts the server, which lives as long as the link.
func (c *client) startCommand(l *link, p *startPlan) sdk.Transport {
	input, toServer := io.Pipe()
	fromServer, output := io.Pipe()
	messages, filtered := io.Pipe()
	command := sandbox.Command{Argv: p.argv, Dir: p.dir, Stdin: input, Stdout: output, Stderr: &l.log}
	for name, value := range p.final.Env {
		command.Env = append(command.Env, name+"="+value)
	}
	exited := make(chan struct{})
	l.readOnly = c.front.planning()
	l.running.Go(func() {
		exit, err := c.run(l, p, command)
		close(exited)
		if err == nil {
			err = errors.New(strings.Join(append([]string{fmt.Sprintf("it exited with code %d", exit.Code)}, exit.Notes...), "\n"))
		}
		output.CloseWithError(err)
	})
	l.running.Go(func() {
		err := keepMessages(filtered, l.metered(fromServer), &l.log)
		l.fail(err)
		fromServer.CloseWithError(err)
		filtered.CloseWithError(err)
	})
	context.AfterFunc(l.ctx, func() {
		input.Close()
		messages.Close()
	})
	l.hangUp = func() {
		toServer.Close()
		select {
		case <-exited:
		case <-time.After(exitGrace):
		}
	}
	return &sdk.IOTransport{Reader: messages, Writer: toServer, MaxLineLength: -1}
}

func (c *client) run(l *link, p *startPlan, command sandbox.Command) (sandbox.Exit, error) {
	if p.engine {
		return c.m.runContainer(l.ctx, command)
	}
	box, err := sandbox.Open(p.kind, c.policy(p, l.readOnly))
	if err != nil {
		return sandbox.Exit{}, err
	}
	defer box.Close()
	return sandbox.Run(l.ctx, box, command)
}

// runContainer removes the container at the end, as killing its client does not.
func (m *Manager) runContainer(ctx context.Context, command sandbox.Command) (sandbox.Exit, error) {
	name := "polycode-mcp-" + strings.ToLower(rand.Text())
	command.Argv = slices.Insert(slices.Clone(command.Argv), 2, "--name="+name)
	exit, err := sandbox.RunOnHost(ctx, sandbox.HostCommand{Command: command, Project: m.Workspace.Root()})
	if ctx.Err() != nil {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
		defer cancel()
		_, _ = m.docker(ctx, "rm", "--force", name) // it may never have been made
	}
	return exit, err
}

func (m *Manager) docker(ctx context.Context, args ...string) (string, error) {
	var out, log bytes.Buffer
	command := sandbox.Command{Argv: append([]string{"docker"}, args...), Stdout: &out, Stderr: &log}
	exit, err := sandbox.RunOnHost(ctx, sandbox.HostCommand{Command: command, Project: m.Workspace.Root()})
	if err == nil && exit.Code != 0 {
		err = fmt.Errorf("docker %s failed: %s", args[0], strings.TrimSpace(log.String()))
	}
	return strings.TrimSpace(out.String()), err
}

// keepMessages passes on the lines that are JSON-RPC. Many servers also print
// banners and logs, which other clients let pass.
func keepMessages(to io.Writer, from io.Reader, log io.Writer) error {
	lines := bufio.NewScanner(from)
	lines.Buffer(nil, maxMessage)
	for lines.Scan() {
		line, out := lines.Bytes(), log
		if bytes.Contains(line, []byte(`"jsonrpc"`)) && json.Valid(line) {
			line, out = bytes.TrimSpace(line), to
		}
		if _, err := out.Write(slices.Concat(line, []byte("\n"))); err != nil {
			return err
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("it sent a message of more than %d MiB", maxMessage>>20)
	}
	return lines.Err()
}
