package tui

import (
	"context"
	"slices"
	"strings"
	"time"

	"polycode/internal/event"
	"polycode/internal/plain"
	"polycode/internal/tui/editor"
	"polycode/internal/tui/screen"
	"polycode/internal/tui/styled"
	"polycode/internal/tui/syntax"
)

// maxRuleText is how much of the rules fits beside their key.
const maxRuleText = 200

type option struct {
	key    string
	label  styled.Line
	choice event.Choice
}

// question is a request for consent that is on the screen.
type question struct {
	event.Question
	reply    chan event.Answer
	options  []option
	selected int       // -1 until an arrow is pressed, so that Enter alone answers nothing
	shown    time.Time // zero until it is drawn
	armed    bool
	letter   string // has selected an option, unless more follow
	letterAt time.Time
	printed  bool           // the detail is in the scrollback, since it does not fit
	note     *editor.Editor // being written
	body     []styled.Line
	width    int // of body
}

// ask is the conversation's approver.
func (u *ui) ask(ctx context.Context, asked event.Question) event.Answer {
	q := newQuestion(asked)
	u.post(func() {
		if u.question != nil { // only the interface's own can meet another
			u.question.reply <- event.Answer{}
		}
		u.question, u.pager = q, nil
		if u.transcript.endAnswer(); u.unfocused {
			u.screen.Bell()
		}
	})
	select {
	case answer := <-q.reply:
		return answer
	case <-ctx.Done():
		u.post(func() {
			if u.question == q {
				u.question = nil
			}
		})
		return event.Answer{}
	}
}

func newQuestion(asked event.Question) *question {
	q := &question{Question: asked, reply: make(chan event.Answer, 1), selected: -1}
	add := func(key string, choice event.Choice, label, more string, style styled.Style) {
		q.options = append(q.options, option{key, styled.Plain.Text(label).Add(style, more), choice})
	}
	yes, no := "Yes", "No"
	switch {
	case q.Topic == event.TopicTrust:
		yes, no = "Yes, until these files change", "No, go on without them"
	case q.Topic == event.TopicHost:
		yes = "Yes, for this conversation"
	case len(q.Rules) > 0:
		yes = "Yes, once"
	}
	add("y", event.Once, yes, "", 0)
	if rules := q.rules(", "); len(rules) > maxRuleText {
		add("a", event.Always, "Always in this project: saves the rules above", "", 0)
	} else if rules != "" {
		add("a", event.Always, "Always in this project: saves ", rules, styled.Accent)
	}
	if q.OfferAuto {
		add("m", event.Auto, "Yes, and switch to auto mode", ": sandboxed commands then run unasked", styled.Muted)
	}
	if add("n", event.Refuse, no, "", 0); q.CallID != "" {
		add("tab", event.Refuse, "No, with a note to the model", ": say what to do instead", styled.Muted)
	}
	return q
}

func exactLine(text string) string { return strings.ReplaceAll(plain.Exact(text), "\n", `\n`) }

func (q *question) rules(separator string) string {
	var rules []string
	for _, rule := range q.Rules {
		rules = append(rules, exactLine(rule))
	}
	return strings.Join(rules, separator)
}

func (q *question) style() styled.Style {
	if q.Topic == event.TopicHostCommand {
		return styled.Red
	}
	return styled.Yellow
}

// drawBody shows all of the detail, with invisible characters spelled out.
func (q *question) drawBody(width int, _ bool) []styled.Line {
	detail, bar := plain.Exact(q.Detail), q.style().Text("  │ ")
	var rows, rules []styled.Line
	switch inner := width - bar.Width(); q.Topic {
	case event.TopicEdit:
		rows = indented(parseDiff(detail).draw(width-indent, true))
	case event.TopicCommand, event.TopicHostCommand:
		// A row that only continues a line is marked, since a real line break starts another command.
		for _, line := range syntax.Highlight("bash", detail) {
			rows = append(rows, styled.Hang(bar, q.style().Text("  ↪ "), styled.Chop(inner, line))...)
		}
	default:
		for line := range strings.Lines(detail) {
			text := strings.TrimLeft(line, " ")
			margin := min(len(line)-len(text), inner/2)
			wrapped := styled.Wrap(inner-margin-indent, styled.Plain.Lines(text)...)
			rows = append(rows, styled.Hang(bar.Join(styled.Spaces(margin)), bar.Join(styled.Spaces(margin+indent)), wrapped)...)
		}
	}
	if len(q.rules(", ")) > maxRuleText {
		rules = indented(styled.Chop(width-indent, styled.Accent.Lines(q.rules("\n"))...))
	}
	return slices.Concat([]styled.Line{rule(q.style(), width)}, q.drawTitle(width), sections(rows, rules))
}

func (q *question) drawTitle(width int) []styled.Line {
	return styled.Item(width, (q.style() | styled.Bold).Text("? "), styled.Bold.Text(exactLine(q.Title)))
}

func (u *ui) questionFrame(now time.Time) screen.Frame {
	q, width, height := u.question, u.screen.Width, u.screen.Height
	f := q.drawChoices(width, now.Sub(u.lastTyped) < typingPause)
	if q.note == nil && !u.draft.Empty() {
		draft := field(&u.draft, "", width, 2)
		draft.Cursor = !q.armed
		f = below(append(f.Rows, rule(styled.Muted, width)), draft)
	}
	if q.width != width {
		q.body, q.width = q.drawBody(width, true), width
	}
	if len(q.body)+len(f.Rows)+2 <= height {
		return below(append(sections(q.body), nil), f)
	}
	if !q.printed {
		u.transcript.endAnswer()
		u.transcript.print(block{draw: q.drawBody, size: len(q.Detail)})
		q.printed, u.live.card(q.CallID).diffSeen = true, true
	}
	title := q.drawTitle(width)
	title = append(title, styled.Muted.Text("  It takes "+count(len(q.body), "row")+": scroll up, or press ctrl+o, to read all of it."))
	return below(append(sections(title), nil), f)
}

func (q *question) drawChoices(width int, typing bool) screen.Frame {
	if q.note != nil {
		f := field(q.note, "What should it do instead?", width, 4)
		f.Rows = append(f.Rows, nil, styled.Muted.Text("  enter refuses with this note"+dot+"esc goes back"))
		return f
	}
	var rows []styled.Line
	for i, o := range q.options {
		mark := pointer(i == q.selected).Add(styled.Accent|styled.Bold, (o.key + "    ")[:5])
		for _, row := range styled.Item(width, mark, o.label) {
			if !q.armed {
				row = row.With(styled.Muted)
			}
			rows = append(rows, row)
		}
	}
	hint := "  Press a key, or choose with ↑↓ and enter" + dot + "esc refuses and stops"
	switch {
	case typing && !q.armed:
		hint = "  Keys go to your message until you pause"
	case !q.armed:
		hint = ""
	case q.CallID == "":
		hint = strings.TrimSuffix(hint, " and stops")
	}
	rows = append(rows, nil, styled.Muted.Text(hint))
	return screen.Frame{Rows: rows, Y: len(rows) - 1}
}
