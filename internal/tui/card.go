package tui

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"polycode/internal/event"
	"polycode/internal/plain"
	"polycode/internal/tui/styled"
)

// How much of a call a card shows until it is expanded.
const (
	summaryRows  = 3
	outputRows   = 5
	failureRows  = 10
	diffRows     = 40
	shortFailure = 600 // bytes, up to which no line of it is cut
	liveBytes    = 8 << 10
)

type outcome int

const (
	waiting outcome = iota
	running
	succeeded
	failed
	refused
)

// card is one tool call.
type card struct {
	id, name, summary string
	outcome           outcome
	began             time.Time
	took              time.Duration
	output, diff      string
	diffSeen          bool // its approval has put the diff in the scrollback
	direct            bool // the user's own command, whose output is the point
	child             *child
}

// child is the progress of a subagent.
type child struct {
	doing  string
	calls  int
	tokens int
	cost   float64
}

func newCard(id, name string, input json.RawMessage) *card {
	var args struct{ Command, Pattern, Path, URL, Prompt string }
	_ = json.Unmarshal(input, &args) // other arguments have no summary until the call starts
	return &card{id: id, name: name, summary: cmp.Or(args.Command, args.Pattern, args.Path, args.URL, args.Prompt)}
}

func (c *card) end(how outcome, output string) {
	if c.outcome == running {
		c.took = time.Since(c.began)
	}
	c.outcome, c.output = how, output
}

func (c *card) follow(e event.Event) {
	if c.child == nil {
		c.child = &child{}
	}
	switch e := e.(type) {
	case event.ToolStart:
		c.child.doing, c.child.calls = e.Name+" "+e.Summary, c.child.calls+1
	case event.ToolDenied:
		c.child.doing = "refused: " + e.Name + " " + e.Summary
	case event.Retry:
		c.child.doing = "retrying: " + e.Reason
	case event.StepComplete:
		c.child.tokens, c.child.cost = c.child.tokens+e.Usage.Input+e.Usage.Output, c.child.cost+e.Cost
	}
}

func (c *card) block() block {
	return block{card: true, size: len(c.summary) + len(c.output) + len(c.diff), draw: c.draw}
}

// title is the call, then facts, which stay in sight when the summary is cut.
func (c *card) title(mark, facts styled.Line, width, maxRows int) []styled.Line {
	lines := styled.Plain.Lines(strings.TrimSpace(c.summary))
	if len(lines) == 0 {
		lines = []styled.Line{nil}
	}
	lines[0] = styled.Bold.Text(c.name).Add(styled.Plain, " ").Join(lines[0])
	width -= indent
	rows := styled.Wrap(width, lines...)
	if len(rows) > maxRows {
		rows = rows[:maxRows]
		rows[maxRows-1] = rows[maxRows-1].Join(styled.Muted.Text(" …"))
	}
	last := len(rows) - 1
	if len(rows) == maxRows {
		rows[last] = rows[last].Truncate(max(width-facts.Width(), width/3))
	}
	rows = append(rows[:last], styled.Wrap(width, rows[last].Join(facts))...)
	return styled.Hang(mark.Add(styled.Plain, " "), styled.Spaces(indent), rows)
}

func (c *card) facts(took time.Duration) (facts styled.Line) {
	if c.child != nil {
		facts = facts.Add(styled.Muted, dot+count(c.child.calls, "call")+dot+spent(c.child.cost, c.child.tokens))
	}
	if took >= time.Second {
		facts = facts.Add(styled.Muted, dot+elapsed(took))
	}
	return facts
}

// drawLive shows a call that has not ended, with at most rows of progress.
func (c *card) drawLive(width, rows int, now time.Time) []styled.Line {
	if c.outcome == waiting {
		return c.title(styled.Muted.Text("○"), nil, width, 1)
	}
	title := c.title(spinner(now), c.facts(now.Sub(c.began)), width, 1)
	progress := outputLines(c.output)
	if c.child != nil && c.child.doing != "" {
		progress = []string{c.child.doing}
	}
	return append(title, quoted(styled.Muted, progress[max(len(progress)-rows, 0):], width, false)...)
}

func (c *card) draw(width int, full bool) []styled.Line {
	mark, facts, lines := styled.Green.Text("✓"), c.facts(c.took), outputLines(c.output)
	var body []styled.Line
	style, limit, maxRows := styled.Muted, outputRows, summaryRows
	switch {
	case c.outcome == refused:
		mark, style, full = styled.Yellow.Text("⊘"), styled.Yellow, true
	case c.outcome == failed:
		mark, style, limit = styled.Red.Text("✗"), styled.Plain, failureRows
	case c.diff != "":
		changes := parseDiff(c.diff)
		named := len(changes) > 0 && changes[0].Text != c.summary
		if facts = styled.Spaces(1).Join(changes.stat()).Join(facts); c.child == nil {
			limit = 0
		} else if report, _, repeats := strings.Cut(c.output, "\ndiff --git "); repeats {
			lines = outputLines(report)
		}
		switch {
		case full, !c.diffSeen && len(changes) <= diffRows:
			body = changes.draw(width-indent, named)
		case !c.diffSeen:
			body = append(changes[:diffRows].draw(width-indent, named), more(len(changes)-diffRows))
		}
		if !full && len(body) > 2*diffRows { // very long lines
			body = head(body, diffRows)
		}
	case len(lines) > 1 && slices.Contains([]string{"read", "grep", "glob", "web_fetch"}, c.name), c.name == "read":
		facts, limit = styled.Muted.Text(dot+count(len(lines), "line")).Join(facts), 0
	}
	if c.child != nil {
		maxRows = 1
	}
	if c.direct {
		style, full = styled.Plain, true
	}
	switch hidden := len(lines) - limit + 1; {
	case full:
		maxRows = len(c.summary) + 2
	case limit == 0:
		lines = nil
	case hidden > 1 && (c.name == "bash" || c.name == "job"): // a command's verdict comes last
		lines = append([]string{more(hidden).String()}, lines[hidden:]...)
	case hidden > 1:
		lines = append(lines[:limit-1], more(hidden).String())
	}
	return slices.Concat(c.title(mark, facts, width, maxRows), indented(body), quoted(style, lines, width, full || c.outcome == failed && len(c.output) < shortFailure))
}

// outputLines keeps, of a line that a command redrew, what it drew last.
func outputLines(output string) (lines []string) {
	for line := range strings.Lines(strings.Trim(output, "\r\n")) {
		line = strings.TrimRight(line, "\r\n")
		lines = append(lines, expandTabs(line[strings.LastIndexByte(line, '\r')+1:]))
	}
	return lines
}

// expandTabs lines up columns as the terminal would have.
func expandTabs(line string) string {
	const stop = 8
	var b strings.Builder
	for {
		cell, rest, found := strings.Cut(line, "\t")
		if b.WriteString(cell); !found {
			return b.String()
		}
		b.WriteString(strings.Repeat(" ", stop-styled.Width(plain.Text(cell))%stop))
		line = rest
	}
}

func quoted(style styled.Style, lines []string, width int, wrap bool) (rows []styled.Line) {
	bar := styled.Muted.Text("  │ ")
	for _, line := range lines {
		if wrap {
			rows = append(rows, styled.Wrap(width-bar.Width(), style.Text(line))...)
		} else {
			rows = append(rows, style.Text(line).Truncate(width-bar.Width()))
		}
	}
	return styled.Hang(bar, bar, rows)
}

func spinner(now time.Time) styled.Line {
	frames := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
	return styled.Accent.Text(string(frames[now.UnixNano()/int64(tickEvery)%int64(len(frames))]))
}

func elapsed(d time.Duration) string { return d.Truncate(time.Second).String() }

// spent is the cost, or the tokens where no price is known.
func spent(cost float64, tokens int) string {
	switch {
	case cost >= 0.1:
		return fmt.Sprintf("$%.2f", cost)
	case cost > 0:
		return fmt.Sprintf("$%.3f", cost)
	case tokens >= 1000:
		return fmt.Sprintf("%.1fk tokens", float64(tokens)/1000)
	}
	return count(tokens, "token")
}
