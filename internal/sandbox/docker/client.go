// Package docker runs commands in a locked-down container. It needs only the
// docker client on this machine and a POSIX shell in the image: nothing of
// poly's has to be visible to the engine.
package docker

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// patience bounds the wait for an engine or a channel that should answer at once.
const patience = 30 * time.Second

// Client is the docker program, which knows the user's contexts and certificates.
type Client struct {
	Program string
	Env     []string
}

func (c Client) command(args ...string) *exec.Cmd {
	cmd := exec.Command(c.Program, args...)
	cmd.Env, cmd.SysProcAttr, cmd.WaitDelay = c.Env, detached(), time.Second
	return cmd
}

// output runs the client to its end. The error holds what it complained of.
func (c Client) output(ctx context.Context, args ...string) ([]byte, error) {
	var stdout bytes.Buffer
	var stderr excerpt
	cmd := c.command(args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { _ = cmd.Process.Kill() })()
	if err := cmd.Wait(); err != nil {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		return nil, stderr.or(err)
	}
	return stdout.Bytes(), nil
}

// ask is output for a question that an engine answers at once.
func (c Client) ask(ctx context.Context, args ...string) ([]byte, error) {
	ctx, cancel := bounded(ctx)
	defer cancel()
	return c.output(ctx, args...)
}

func bounded(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, patience, fmt.Errorf("no answer in %v", patience))
}

// Engine is what matters about the engine behind a client.
type Engine struct {
	Client
	// Rootless engines map the container's root, and no other uid, to the user.
	Rootless bool
}

// Connect checks that the engine answers and runs Linux containers.
func (c Client) Connect(ctx context.Context) (Engine, error) {
	out, err := c.ask(ctx, "info", "--format", "{{json .}}")
	var info struct {
		OSType                        string
		SecurityOptions, ServerErrors []string
		Host                          struct{ Security struct{ Rootless bool } } // Podman
	}
	if err == nil {
		err = json.Unmarshal(out, &info)
	}
	if len(info.ServerErrors) > 0 {
		err = errors.New(info.ServerErrors[0])
	}
	switch {
	case ctx.Err() != nil:
		return Engine{}, ctx.Err()
	case err != nil && strings.Contains(err.Error(), "permission denied"):
		return Engine{}, fmt.Errorf("this user may not use Docker (%w); join the docker group and log in again, or choose another --sandbox", err)
	case err != nil:
		return Engine{}, fmt.Errorf("docker is not running (%w); start it or correct DOCKER_HOST, or choose another --sandbox", err)
	case info.OSType == "windows":
		return Engine{}, errors.New("docker is set to Windows containers; switch it to Linux containers")
	}
	return Engine{c, info.Host.Security.Rootless || slices.Contains(info.SecurityOptions, "name=rootless")}, nil
}

// Pull downloads an image that the engine lacks.
func (c Client) Pull(ctx context.Context, image string) error {
	if _, err := c.output(ctx, "pull", "--quiet", "--", image); err != nil {
		return fmt.Errorf("cannot get the image %s (%w); pull or build it, or set sandbox.image to another", image, err)
	}
	return nil
}

// Has reports whether the engine holds an image.
func (c Client) Has(ctx context.Context, image string) bool {
	_, err := c.ask(ctx, "image", "inspect", "--format", "{{.Id}}", "--", image)
	return err == nil
}

// excerpt keeps the start of what a program writes.
type excerpt struct{ kept []byte }

func (e *excerpt) Write(data []byte) (int, error) {
	const limit = 16 << 10
	e.kept = append(e.kept, data[:min(len(data), limit-len(e.kept))]...)
	return len(data), nil
}

// or returns the text as a one-line error, or otherwise if there is none.
func (e *excerpt) or(otherwise error) error {
	var words []string
	for line := range strings.Lines(string(e.kept)) {
		if !strings.Contains(line, "docker run --help") && !strings.HasPrefix(line, "WARNING") {
			words = append(words, strings.Fields(line)...)
		}
	}
	if len(words) == 0 {
		return otherwise
	}
	return fmt.Errorf("%.600s", strings.TrimPrefix(strings.Join(words, " "), "docker: "))
}
