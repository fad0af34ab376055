package demo

import (
	"fmt"
	"io"
	"strings"

	"polycode/internal/event"
	"polycode/internal/plain"
)

// style is a parameter of the terminal's SGR sequence.
type style int

const (
	normal style = 0
	bold   style = 1
	dim    style = 2
	red    style = 31
	green  style = 32
	cyan   style = 36
)

// screen prints each call with its whole result.
type screen struct {
	w       io.Writer
	colour  bool
	reply   strings.Builder
	started map[string]string // summaries by call
}

func (s *screen) say(st style, text string) {
	if text = plain.Text(text); s.colour && st != normal {
		text = fmt.Sprintf("\x1b[%dm%s\x1b[m", st, text)
	}
	fmt.Fprintln(s.w, text)
}

func (s *screen) show(e event.Event) {
	switch e := e.(type) {
	case event.TextDelta:
		s.reply.WriteString(e.Text)
	case event.StepComplete:
		s.say(normal, "\n"+s.reply.String())
		s.reply.Reset()
		s.started = map[string]string{}
	case event.ToolStart:
		s.started[e.ID] = e.Summary
	case event.ToolDenied:
		s.say(cyan, "  "+e.Name+" "+e.Summary)
		s.say(red, "    refused: "+e.Reason)
	case event.ToolResult:
		s.say(cyan, "  "+e.Name+" "+s.started[e.ID])
		text := e.Output
		if e.Diff != "" {
			text = e.Diff
		}
		for line := range strings.Lines(text) {
			st := dim
			if e.IsError || e.Diff != "" && line[0] == '-' {
				st = red
			} else if e.Diff != "" && line[0] == '+' {
				st = green
			}
			s.say(st, "    "+strings.TrimSuffix(line, "\n"))
		}
	}
}
