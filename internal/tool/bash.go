package tool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"polycode/internal/event"
	"polycode/internal/gate"
	"polycode/internal/sandbox"
	"polycode/internal/shell"
	"polycode/redact"
)

// A command's time, in seconds.
const (
	defaultTimeout = 120
	maxTimeout     = 86_400
)

// Shell runs the commands of one conversation.
type Shell struct {
	// Sandbox returns where commands run, and the policy that it was made with.
	Sandbox  func() (sandbox.Sandbox, sandbox.Policy, error)
	Redactor *redact.Redactor

	jobs jobs
}

type bashArgs struct {
	Command    string  `json:"command"`
	Timeout    float64 `json:"timeout"`
	Background bool    `json:"background"`
	Host       bool    `json:"host"`
	// Models that were trained on other agents send one. It is not used.
	Description string `json:"description"`
}

// Tools returns bash and job.
func (s *Shell) Tools() []Tool {
	return []Tool{
		New("bash", "Run a command line in a new shell, in the start folder, with no stdin or terminal.",
			`{"type":"object","properties":{"command":{"type":"string"},"timeout":{"type":"number","description":"Seconds; default 120"},`+
				`"background":{"type":"boolean","description":"Return a job id at once"},`+
				`"host":{"type":"boolean","description":"Ask the user to run it unsandboxed: git push, gh, docker"}},"required":["command"]}`,
			s.prepare),
		s.jobs.tool(),
	}
}

func (s *Shell) prepare(args bashArgs) (Call, error) {
	switch {
	case strings.TrimSpace(args.Command) == "":
		return Call{}, errors.New("command is empty; give the command line to run")
	case args.Timeout < 0 || args.Timeout > maxTimeout:
		return Call{}, fmt.Errorf("timeout is in seconds, at most %d; use background for a longer job", maxTimeout)
	case args.Host && args.Background:
		return Call{}, errors.New("a command on the host cannot run in the background; leave one of the two out")
	}
	if _, err := s.Redactor.Restore(args.Command, nil); err != nil {
		return Call{}, errors.New("the command holds the placeholder of a redacted secret, which is not the secret; " +
			"change that file with edit, which keeps the secret, or leave the placeholder out")
	}
	line, err := shell.Parse(args.Command)
	if err != nil {
		return Call{}, err
	}
	box, policy, err := s.Sandbox()
	if err != nil {
		return Call{}, err
	}
	if err := refuseNamed(policy.Workspace, line); err != nil {
		return Call{Summary: args.Command}, err
	}
	effects := gate.Effects{Command: line, OnHost: args.Host}
	effects.Writes, effects.Untraced = redirections(policy.Workspace, line)
	command := sandbox.Command{Argv: box.Shell(args.Command), Dir: policy.Workspace.Dir(), Git: line.Runs("git")}
	return Call{Effects: effects, Summary: args.Command, Run: func(ctx context.Context, live Live) (Result, error) {
		if args.Background {
			return s.jobs.start(ctx, box, policy, command, newOutput(s.Redactor, nil))
		}
		seconds := cmp.Or(args.Timeout, defaultTimeout)
		timed, cancel := context.WithTimeout(ctx, time.Duration(seconds*float64(time.Second)))
		defer cancel()
		out := newOutput(s.Redactor, func(text string) { live.Emit(event.ToolOutput{ID: live.ID, Text: text}) })
		command.Stdout, command.Stderr = out, out
		var exit sandbox.Exit
		var err error
		if args.Host {
			command.Argv = sandbox.HostShell(args.Command)
			exit, err = sandbox.RunOnHost(timed, sandbox.HostCommand{Command: command, Project: policy.Workspace.Root()})
		} else {
			exit, err = sandbox.Run(timed, box, command)
		}
		out.end()
		text := out.take()
		switch {
		case ctx.Err() != nil:
			return Result{Text: mark(text, "interrupted by the user"), IsError: true}, nil
		case errors.Is(err, context.DeadlineExceeded):
			why := fmt.Sprintf("timed out after %g s and was killed; set a longer timeout, or background", seconds)
			return Result{Text: mark(report(live, text, exit.Notes), why), IsError: true}, nil
		case err != nil:
			return Result{}, err
		}
		if !args.Host {
			exit = explained(policy, exit, text)
		}
		return outcome(live, text, exit), nil
	}}, nil
}

// explained adds what the output of a failed command shows about the sandbox.
func explained(policy sandbox.Policy, exit sandbox.Exit, output string) sandbox.Exit {
	if exit.Code != 0 {
		exit.Notes = append(exit.Notes, sandbox.Explain(policy, output)...)
	}
	return exit
}

func outcome(live Live, text string, exit sandbox.Exit) Result {
	text = report(live, text, exit.Notes)
	if exit.Code != 0 {
		return Result{Text: mark(text, fmt.Sprintf("exit code %d", exit.Code)), IsError: true}
	}
	return Result{Text: cmp.Or(text, "[no output]")}
}

// report tells both the user and the model what the sandbox blocked.
func report(live Live, text string, notes []string) string {
	for _, note := range notes {
		live.Emit(event.Notice{Message: note})
		text = mark(text, "sandbox: "+note)
	}
	return text
}

// mark adds a line of poly's own to a command's output.
func mark(text, note string) string {
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return text + "[" + note + "]"
}
