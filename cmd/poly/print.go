package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"polycode/internal/app"
	"polycode/internal/event"
	"polycode/internal/plain"
	"polycode/internal/session"
)

// withPipedInput appends stdin, unless that is a terminal.
func withPipedInput(ctx context.Context, prompt string) (string, error) {
	var piped []byte
	if !isTerminal(os.Stdin) {
		const patience = 3 * time.Second
		defer time.AfterFunc(patience, func() { warn("waiting for the end of piped input; add </dev/null if there is none") }).Stop()
		done := make(chan error, 1)
		go func() {
			var err error
			piped, err = io.ReadAll(io.LimitReader(transform.NewReader(os.Stdin, unicode.BOMOverride(unicode.UTF8.NewDecoder())), app.MaxInput+1))
			done <- err
		}()
		select {
		case err := <-done:
			if err != nil {
				return "", usageError(fmt.Errorf("cannot read the piped input: %w", err))
			}
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}
	if prompt != "" && len(piped) > 0 {
		prompt += "\n\n"
	}
	if prompt += string(piped); strings.TrimSpace(prompt) == "" {
		return "", usageError(errors.New(`-p needs a prompt, as in poly -p "make the tests pass"`))
	}
	return prompt, nil
}

// runPrint runs one turn with nobody to ask.
func runPrint(ctx context.Context, a *app.App, in app.Input, log session.Log, asJSON bool) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	// With a handler, a closed stdout is an error and not a sudden death.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	out := &printer{json: asJSON, live: isTerminal(os.Stdout), failed: func(err error) {
		stop(fmt.Errorf("cannot write the answer: %w", err))
	}}
	c, err := a.Start(app.Front{Emit: out.print, Log: log})
	if err != nil {
		return err
	}
	warnAll(a.Notices())
	err = c.Send(ctx, in)
	if err == nil {
		err = context.Cause(ctx)
	}
	return errors.Join(err, c.Close())
}

// printer writes the answer to stdout and progress to stderr.
type printer struct {
	json bool
	// live shows text as it comes. A pipe gets whole replies, since it cannot take
	// back what a retry voids, and not those that only lead up to a call.
	live   bool
	failed func(error)

	reply   strings.Builder
	whole   string // the last reply, until it is known whether a call follows
	aside   string // the last one that a call did follow
	midLine bool
}

func (p *printer) print(e event.Event) {
	if p.json {
		line, _ := json.Marshal(event.Tagged{Event: e}) // every event can be encoded
		p.write(plain.JSON(line) + "\n")
	} else {
		p.answer(e)
	}
	showProgress(e, !p.json)
}

func showProgress(e event.Event, steps bool) {
	if line := progress(e, steps); line != "" {
		fmt.Fprintln(os.Stderr, plain.Text(line))
	}
}

func (p *printer) answer(e event.Event) {
	switch e := e.(type) {
	case event.TextDelta:
		if p.live {
			p.write(plain.Text(e.Text))
		} else {
			p.reply.WriteString(e.Text)
		}
	case event.ToolCall:
		if p.whole != "" {
			fmt.Fprintln(os.Stderr, strings.TrimSpace(p.whole))
			p.aside, p.whole = p.whole, ""
		}
	case event.Retry:
		p.endReply("")
	case event.StepComplete:
		p.endReply(plain.Text(p.reply.String()))
	case event.TurnComplete:
		if p.whole == "" && e.Stop == "done" { // some models answer beside their last call
			p.whole = p.aside
		}
		p.endReply("")
	}
}

// endReply writes the reply before this one, which no call has followed.
func (p *printer) endReply(whole string) {
	if p.write(p.whole); p.midLine {
		p.write("\n")
	}
	p.whole = whole
	p.reply.Reset()
}

func (p *printer) write(text string) {
	if text == "" {
		return
	}
	p.midLine = !strings.HasSuffix(text, "\n")
	if _, err := os.Stdout.WriteString(text); err != nil {
		p.failed(err)
	}
}

// progress returns the line for stderr, if any. Without steps, only what needs the user's attention.
func progress(e event.Event, steps bool) string {
	switch e := e.(type) {
	case event.Notice:
		return "poly: " + e.Message
	case event.Retry:
		return fmt.Sprintf("poly: %s; trying again in %v", e.Reason, time.Duration(e.WaitMS)*time.Millisecond)
	case event.ToolDenied:
		line := fmt.Sprintf("poly: refused %s: %s", callLabel(e.Name, e.Summary), e.Reason)
		if e.Remedy != "" {
			line += "\n      to allow it, " + e.Remedy
		}
		return line
	case event.Subagent:
		if line := progress(e.Event.Event, steps); line != "" {
			return "  " + line
		}
	case event.ToolStart:
		if steps {
			return "• " + callLabel(e.Name, e.Summary)
		}
	case event.ToolResult:
		if steps && e.IsError {
			output := strings.TrimSpace(e.Output)
			return "  " + e.Name + " failed: " + firstLine(output[strings.LastIndexByte(output, '\n')+1:])
		}
	}
	return ""
}

func callLabel(name, summary string) string {
	return strings.TrimSpace(name + " " + firstLine(summary))
}

func firstLine(text string) string {
	const width = 160
	line, rest, _ := strings.Cut(strings.TrimSpace(text), "\n")
	if short := fmt.Sprintf("%.*s", width, line); short != line || rest != "" {
		return short + " …"
	}
	return line
}
