package app

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"polycode/internal/gate"
	"polycode/internal/gitrepo"
	"polycode/internal/sandbox"
	"polycode/internal/tool"
)

// The limits of a status line.
const (
	statusTimeout = 5 * time.Second
	statusBytes   = 8 << 10
	statusLines   = 3
)

// ContextPercent is how full the model's window is, or 0 if that is not known.
func (s Status) ContextPercent() int {
	if s.Window == 0 {
		return 0
	}
	return s.Context * 100 / s.Window
}

// StatusLine returns the text that the settings ask for, which is redacted but
// untrusted. It waits for a command, so call it where nothing else waits.
func (c *Conversation) StatusLine(ctx context.Context, version string) (string, error) {
	setting, s := c.app.Config().StatusLine, c.Status()
	text := c.fillTemplate(setting.Template, s)
	if setting.Command != "" {
		var err error
		if text, err = c.runStatusCommand(ctx, setting.Command, c.statusInput(s, version)); err != nil {
			return "", errors.New("statusLine: " + c.app.Redactor.String(err.Error()))
		}
	}
	lines := slices.Collect(strings.Lines(strings.Trim(c.app.Redactor.String(text), "\r\n")))
	return strings.Join(lines[:min(len(lines), statusLines)], ""), nil
}

func (c *Conversation) fillTemplate(template string, s Status) string {
	ws := c.app.Workspace
	return strings.NewReplacer(
		"{model}", s.Model, "{mode}", string(s.Mode), "{sandbox}", string(s.Sandbox),
		"{context}", fmt.Sprintf("%d%%", s.ContextPercent()), "{tokens}", strconv.Itoa(s.Usage.Input+s.Usage.Output),
		"{cost}", fmt.Sprintf("$%.2f", s.Cost), "{session}", c.ID(),
		"{cwd}", ws.Dir(), "{project}", filepath.Base(ws.Root()), "{branch}", branch(ws.Repo()),
	).Replace(template)
}

func branch(repo *gitrepo.Repo) string {
	if repo == nil {
		return ""
	}
	head, _ := gitrepo.ReadSmall(filepath.Join(repo.GitDir, "HEAD")) // unreadable is no branch
	if name, ok := strings.CutPrefix(string(head), "ref: refs/heads/"); ok {
		return strings.TrimSpace(name)
	}
	return ""
}

// statusInput has Claude Code's field names, so that scripts written for it work.
type statusInput struct {
	Event     string       `json:"hook_event_name"`
	SessionID string       `json:"session_id"`
	Version   string       `json:"version"`
	Cwd       string       `json:"cwd"`
	Mode      gate.Mode    `json:"permission_mode"`
	Sandbox   sandbox.Kind `json:"sandbox"`
	Model     struct {
		ID   string `json:"id"`
		Name string `json:"display_name"`
	} `json:"model"`
	Workspace struct {
		Dir  string `json:"current_dir"`
		Root string `json:"project_dir"`
	} `json:"workspace"`
	Cost struct {
		Total float64 `json:"total_cost_usd"`
	} `json:"cost"`
	Window struct {
		Input     int `json:"total_input_tokens"`
		Output    int `json:"total_output_tokens"`
		Size      int `json:"context_window_size"`
		Used      int `json:"used_percentage"`
		Remaining int `json:"remaining_percentage"`
	} `json:"context_window"`
}

func (c *Conversation) statusInput(s Status, version string) statusInput {
	ws := c.app.Workspace
	in := statusInput{Event: "Status", SessionID: c.ID(), Version: version, Cwd: ws.Dir(), Mode: s.Mode, Sandbox: s.Sandbox}
	in.Model.ID = s.Model
	_, in.Model.Name, _ = strings.Cut(s.Model, ":")
	in.Workspace.Dir, in.Workspace.Root, in.Cost.Total = ws.Dir(), ws.Root(), s.Cost
	in.Window.Input, in.Window.Output, in.Window.Size = s.Usage.Input, s.Usage.Output, s.Window
	in.Window.Used, in.Window.Remaining = s.ContextPercent(), max(100-s.ContextPercent(), 0)
	return in
}

func (c *Conversation) runStatusCommand(ctx context.Context, line string, in statusInput) (string, error) {
	input, err := json.Marshal(in)
	if err != nil {
		return "", err
	}
	box, err := c.box()
	if err != nil {
		return "", err
	}
	c.app.learnSecrets(ctx, c.app.Workspace)
	ctx, cancel := context.WithTimeout(ctx, statusTimeout)
	defer cancel()
	text, complaint := tool.Excerpt{Limit: statusBytes}, tool.Excerpt{Limit: statusBytes}
	exit, err := sandbox.Run(ctx, box, sandbox.Command{Argv: box.Shell(line), Stdin: bytes.NewReader(input), Stdout: &text, Stderr: &complaint})
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		err = fmt.Errorf("the command was stopped after %s", statusTimeout)
	case err == nil && exit.Code != 0:
		err = fmt.Errorf("exit code %d: %s", exit.Code, strings.TrimSpace(complaint.String()))
	}
	return text.String(), err
}
