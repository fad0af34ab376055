package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"polycode/internal/event"
	"polycode/internal/tool"
	"polycode/internal/tui/styled"
)

const (
	thoughtRows = 3
	planRows    = 6
)

// live is what a turn has begun and not finished.
type live struct {
	cards   []*card
	thought strings.Builder
	since   time.Time // of the thought
	plan    []event.TodoItem
	direct  bool // the calls are the user's own
}

// emit is the conversation's sink.
func (u *ui) emit(e event.Event) { u.post(func() { u.event(e) }) }

func (u *ui) event(e event.Event) {
	switch e := e.(type) {
	case event.Steered:
		u.steering = u.steering[min(1, len(u.steering)):]
		u.transcript.print(said(e.Text, 0))
	case event.StepComplete:
		u.stored = true
		u.refreshStatus()
	case event.TurnComplete:
		u.stored = u.stored || e.Stop == "interrupted"
	}
	u.live.apply(&u.transcript, e)
}

func (l *live) apply(t *transcript, e event.Event) {
	switch e := e.(type) {
	case event.ReasoningDelta:
		if l.thought.Len() == 0 {
			l.since = time.Now()
		}
		l.thought.WriteString(e.Text)
	case event.TextDelta:
		l.endThought(t)
		t.stream(e.Text)
	case event.StepComplete:
		l.endReply(t)
	case event.Retry:
		again := ""
		if t.answer != nil {
			again = " The answer above starts again."
		}
		l.endReply(t)
		wait := (time.Duration(e.WaitMS) * time.Millisecond).Round(100 * time.Millisecond)
		t.print(notice(fmt.Sprintf("%s. Retry %d in %s.%s", strings.TrimSuffix(e.Reason, "."), e.Attempt, wait, again)))
	case event.ToolCall:
		l.endReply(t)
		l.cards = append(l.cards, newCard(e.ID, e.Name, e.Input))
	case event.ToolStart:
		c := l.card(e.ID)
		c.outcome, c.began, c.summary = running, time.Now(), cmp.Or(e.Summary, c.summary)
	case event.ToolOutput:
		c := l.card(e.ID)
		c.output += e.Text
		c.output = c.output[max(len(c.output)-liveBytes, 0):]
	case event.ToolResult:
		c, how := l.card(e.ID), succeeded
		if c.diff = e.Diff; e.IsError {
			how = failed
		}
		c.end(how, e.Output)
		l.close(t, c)
	case event.ToolDenied:
		c := l.card(e.ID)
		c.summary = cmp.Or(e.Summary, c.summary)
		c.end(refused, e.Reason+"\n"+e.Remedy)
		l.close(t, c)
	case event.Subagent:
		if inner, ok := e.Event.Event.(event.Notice); ok {
			t.print(notice(inner.Message))
		}
		l.card(e.ID).follow(e.Event.Event)
	case event.Todo:
		l.plan = e.Items
	case event.Notice:
		t.print(notice(e.Message))
	case event.Error:
		l.endReply(t)
		t.print(failure(e.Message))
	}
}

// card returns an open call, or a card that nothing shows.
func (l *live) card(id string) *card {
	if i := slices.IndexFunc(l.cards, func(c *card) bool { return c.id == id }); i >= 0 {
		return l.cards[i]
	}
	return &card{}
}

func (l *live) close(t *transcript, c *card) {
	l.cards = slices.DeleteFunc(l.cards, func(open *card) bool { return open == c })
	if c.direct = l.direct; c.name != tool.TodoName || c.outcome != succeeded {
		t.print(c.block())
	}
}

func (l *live) endThought(t *transcript) {
	if text := strings.TrimSpace(l.thought.String()); text != "" {
		t.print(thought(text, time.Since(l.since)))
	}
	l.thought.Reset()
}

func (l *live) endReply(t *transcript) {
	t.endAnswer()
	l.endThought(t)
}

// settle prints all that a job leaves behind.
func (l *live) settle(t *transcript) {
	l.endReply(t)
	for _, c := range l.cards {
		c.end(failed, c.output)
		t.print(c.block())
	}
	if plan := l.plan; len(plan) > 0 {
		t.print(block{draw: func(width int, _ bool) []styled.Line { return drawPlan(plan, width, len(plan)) }})
	}
	*l = live{}
}

// thought takes a row only if it took time.
func thought(text string, took time.Duration) block {
	return block{card: true, size: len(text), draw: func(width int, full bool) []styled.Line {
		switch {
		case full:
			return styled.Item(width, styled.Muted.Text("∴ "), (styled.Muted | styled.Italic).Lines(text)...)
		case took < time.Second:
			return nil
		}
		return []styled.Line{styled.Muted.Text("∴ Thought for " + elapsed(took))}
	}}
}

// drawPlan shows at most limit steps, from just before the first open one.
func drawPlan(plan []event.TodoItem, width, limit int) []styled.Line {
	done, next := 0, len(plan)
	for i, item := range plan {
		if item.Status == "done" {
			done++
		} else {
			next = min(next, i)
		}
	}
	rows := []styled.Line{styled.Accent.Text("≡ ").Add(styled.Bold, "Plan").Add(styled.Muted, fmt.Sprintf("%s%d of %d done", dot, done, len(plan)))}
	from := max(min(next-1, len(plan)-limit), 0)
	for _, item := range plan[from:min(from+limit, len(plan))] {
		line := styled.Muted.Text("  ○ ").Add(styled.Plain, item.Text)
		switch item.Status {
		case "done":
			line = styled.Green.Text("  ✓ ").Add(styled.Muted, item.Text)
		case "active":
			line = styled.Accent.Text("  ▸ ").Add(styled.Bold, item.Text)
		}
		rows = append(rows, line.Truncate(width))
	}
	return rows
}

// draw gives up detail until it fits in height rows, if it can.
func (l *live) draw(width, height int, now time.Time) (rows []styled.Line) {
	for _, detail := range []int{planRows, 1, 0} {
		var calls, plan []styled.Line
		if text := l.thought.String(); text != "" && detail > 0 {
			// From the start of a paragraph, so that the rows keep their breaks.
			text = strings.TrimSpace(text)
			text = text[max(strings.LastIndexByte(text, '\n')+1, len(text)/liveBytes*liveBytes):]
			calls = styled.Wrap(width-indent, (styled.Muted | styled.Italic).Text(text))
			calls = styled.Hang(styled.Muted.Text("∴ "), styled.Spaces(indent), calls[max(len(calls)-thoughtRows, 0):])
		}
		for _, c := range l.cards {
			calls = append(calls, c.drawLive(width, min(detail, outputRows), now)...)
		}
		if len(l.plan) > 0 {
			plan = drawPlan(l.plan, width, max(detail, 2))
		}
		if rows = sections(calls, plan); len(rows) <= height {
			break
		}
	}
	return rows
}

// sections puts a blank row before each part that has any.
func sections(parts ...[]styled.Line) (rows []styled.Line) {
	for _, part := range parts {
		if len(part) > 0 {
			rows = append(append(rows, nil), part...)
		}
	}
	return rows
}
