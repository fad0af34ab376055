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
	Sandbox  func(context.Context) (sandbox.Sandbox, error) // ready to run a command
	Policy   func() sandbox.Policy                          // what the sandbox was made with
	Confined bool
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
	ws := s.Policy().Workspace
	if err := refuseNamed(ws, line); err != nil {
		return Call{Summary: args.Command}, err
	}
	effects := gate.Effects{Command: line, OnHost: args.Host}
	effects.Writes, effects.Untraced = redirections(ws, line)
	return Call{Effects: effects, Summary: args.Command, Run: func(ctx context.Context, live Live) (Result, error) {
		command := sandbox.Command{Dir: ws.Dir(), Git: line.Runs("git")}
		if args.Host {
			command.Argv = sandbox.HostShell(args.Command)
			return s.await(ctx, live, args, command, func(ctx context.Context, c sandbox.Command) (sandbox.Exit, error) {
				return sandbox.RunOnHost(ctx, sandbox.HostCommand{Command: c, Project: ws.Root()})
			})
		}
		box, err := s.Sandbox(ctx)
		if err != nil {
			return Result{}, err
		}
		command.Argv = box.Shell(args.Command)
		if args.Background {
			return s.jobs.start(ctx, box, s.explained, command, newOutput(s.Redactor, nil))
		}
		return s.await(ctx, live, args, command, func(ctx context.Context, c sandbox.Command) (sandbox.Exit, error) {
			return sandbox.Run(ctx, box, c)
		})
	}}, nil
}

// await runs a command to its end, or to that of its time.
func (s *Shell) await(ctx context.Context, live Live, args bashArgs, command sandbox.Command,
	run func(context.Context, sandbox.Command) (sandbox.Exit, error),
) (Result, error) {
	seconds := cmp.Or(args.Timeout, defaultTimeout)
	timed, cancel := context.WithTimeout(ctx, time.Duration(seconds*float64(time.Second)))
	defer cancel()
	out := newOutput(s.Redactor, func(text string) { live.Emit(event.ToolOutput{ID: live.ID, Text: text}) })
	command.Stdout, command.Stderr = out, out
	exit, err := run(timed, command)
	out.end()
	text := out.take()
	switch {
	case err == nil && args.Host:
		return outcome(live, text, exit), nil
	case err == nil:
		return outcome(live, text, s.explained(exit, text)), nil
	case ctx.Err() != nil:
		return Result{Text: mark(text, "interrupted by the user"), IsError: true}, nil
	case errors.Is(err, context.DeadlineExceeded):
		why := fmt.Sprintf("timed out after %g s and was killed; set a longer timeout, or background", seconds)
		return Result{Text: mark(report(live, text, exit.Notes), why), IsError: true}, nil
	}
	return Result{Text: mark(text, err.Error()), IsError: true}, nil
}

// explained adds what the output of a failed command shows about the sandbox.
func (s *Shell) explained(exit sandbox.Exit, output string) sandbox.Exit {
	if exit.Code != 0 && s.Confined {
		exit.Notes = append(exit.Notes, sandbox.Explain(s.Policy(), output)...)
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
