package tui

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"polycode/internal/tui/markdown"
	"polycode/internal/tui/styled"
)

// What is kept for Ctrl+O and Ctrl+L. The scrollback and the log have the rest.
const (
	maxBlocks     = 400
	maxBlockBytes = 4 << 20
)

// block is one finished thing in the conversation.
type block struct {
	// draw leaves nothing out if full is set.
	draw func(width int, full bool) []styled.Line
	size int  // of the text that draw holds
	card bool // cards of one row follow each other with no gap
}

// transcript is the part of the screen that no longer changes.
type transcript struct {
	width   int
	blocks  []block
	size    int
	unshown []styled.Line
	packed  bool // the last thing printed is a card of one row

	answer *answer // being streamed
	held   []block // to print after it
}

type answer struct {
	markdown.Stream
	text    strings.Builder
	started bool
}

func (t *transcript) print(b block) {
	if t.answer != nil {
		t.held = append(t.held, b)
		return
	}
	t.keep(b)
	t.write(b)
}

func (t *transcript) write(b block) {
	rows := b.draw(t.width, false)
	if len(rows) == 0 {
		return
	}
	packed := b.card && len(rows) == 1
	if !packed || !t.packed {
		t.unshown = append(t.unshown, nil)
	}
	t.unshown, t.packed = append(t.unshown, rows...), packed
}

func (t *transcript) keep(b block) {
	t.blocks, t.size = append(t.blocks, b), t.size+b.size
	for len(t.blocks) > maxBlocks || len(t.blocks) > 1 && t.size > maxBlockBytes {
		t.size -= t.blocks[0].size
		t.blocks[0], t.blocks = block{}, t.blocks[1:]
	}
}

// take returns the lines that have yet to be printed.
func (t *transcript) take() []styled.Line {
	lines := t.unshown
	t.unshown = nil
	return lines
}

// reprint draws what is kept again, for an empty screen.
func (t *transcript) reprint() {
	t.unshown, t.packed = nil, false
	for _, b := range t.blocks {
		t.write(b)
	}
	if open := t.answer; open != nil {
		t.answer = nil
		t.stream(open.text.String())
	}
}

func (t *transcript) stream(text string) {
	if t.answer == nil {
		t.answer = &answer{}
	}
	t.answer.Write(text)
	t.answer.text.WriteString(text)
}

// preview prints what has become final of the answer, and returns the rest.
func (t *transcript) preview() []styled.Line {
	if t.answer == nil {
		return nil
	}
	final, rest := t.answer.Next(t.width - indent)
	t.writeAnswer(final)
	return t.answer.place(rest)
}

func (t *transcript) writeAnswer(rows []styled.Line) {
	if len(rows) > 0 {
		t.unshown = append(t.unshown, t.answer.place(rows)...)
		t.answer.started, t.packed = true, false
	}
}

func (a *answer) place(rows []styled.Line) []styled.Line {
	if a.started || len(rows) == 0 {
		return indented(rows)
	}
	return append([]styled.Line{nil}, spoken(rows)...)
}

func (t *transcript) endAnswer() {
	if t.answer == nil {
		return
	}
	t.writeAnswer(t.answer.End(t.width - indent))
	t.keep(answered(t.answer.text.String()))
	t.answer = nil
	for _, b := range t.held {
		t.print(b)
	}
	t.held = nil
}

// indent is the width of the marks in the left margin.
const indent = 2

func indented(rows []styled.Line) []styled.Line {
	return styled.Hang(styled.Spaces(indent), styled.Spaces(indent), rows)
}

func spoken(rows []styled.Line) []styled.Line {
	return styled.Hang(styled.Plain.Text("● "), styled.Spaces(indent), rows)
}

func answered(text string) block {
	return block{size: len(text), draw: func(width int, _ bool) []styled.Line { return spoken(markdown.Render(text, width-indent)) }}
}

// said is a message of the user's.
func said(text string, images int) block {
	const maxRows = 20
	return block{size: len(text), draw: func(width int, full bool) []styled.Line {
		rows := styled.Wrap(width-indent, styled.Plain.Lines(text)...)
		if !full {
			rows = head(rows, maxRows)
		}
		if images > 0 {
			rows = append(rows, styled.Muted.Text(count(images, "image")+" attached"))
		}
		margin := (styled.Accent | styled.Bold).Text("› ")
		for i, row := range rows {
			rows[i], margin = margin.Join(row).With(styled.Band), styled.Spaces(indent)
		}
		return rows
	}}
}

func note(style styled.Style, mark, text string) block {
	return block{size: len(text), draw: func(width int, _ bool) []styled.Line {
		var rows []styled.Line
		for _, line := range style.Lines(text) {
			if strings.Contains(line.String(), "  ") { // set in columns, or a command to copy
				rows = append(rows, line)
			} else {
				rows = append(rows, styled.Flow(width-styled.Width(mark), line)...)
			}
		}
		return styled.Hang(style.Text(mark), styled.Spaces(styled.Width(mark)), rows)
	}}
}

func notice(text string) block  { return note(styled.Yellow, "! ", text) }
func failure(text string) block { return note(styled.Red, "✗ ", text) }
func remark(text string) block  { return note(styled.Plain, "  ", text) }

func (u *ui) banner() block {
	dir := u.app.Workspace.Dir()
	if home, err := os.UserHomeDir(); err == nil {
		if rest, ok := strings.CutPrefix(dir, home+string(filepath.Separator)); ok {
			dir = filepath.Join("~", rest)
		}
	}
	title := (styled.Accent | styled.Bold).Text("poly").Add(styled.Muted, " "+u.options.Version+dot+dir)
	return block{draw: func(width int, _ bool) []styled.Line { return styled.Item(width, styled.Accent.Text("◆ "), title) }}
}

const dot = " · "

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func more(n int) styled.Line { return styled.Muted.Text("… " + count(n, "more line") + " (ctrl+o)") }

// head keeps at most limit rows, one of which counts the others.
func head(rows []styled.Line, limit int) []styled.Line {
	if len(rows) <= limit {
		return rows
	}
	return append(rows[:limit-1], more(len(rows)-limit+1))
}
