package screen

import (
	"github.com/charmbracelet/x/ansi"

	"polycode/internal/tui/styled"
)

// Frame is the part of the interface that still changes.
type Frame struct {
	Rows []styled.Line
	// The cursor's place in Rows. It is seen only with Cursor.
	X, Y   int
	Cursor bool
	// Whole puts Rows on the alternate screen, leaving the conversation as it is.
	Whole bool
}

// eraseBelow steps aside first: from the top left corner, tmux would move the
// rows into its history instead.
const eraseBelow = ansi.EraseEntireLine + "\x1b[C" + ansi.EraseScreenBelow + "\r"

type row struct {
	text  string
	width int
}

// Painter draws a frame below the lines that it has printed for good. It moves
// only relative to the cursor, so it never asks the terminal where that is.
type Painter struct {
	Theme         *styled.Theme
	Width, Height int

	rows  []row // on the screen now
	x, y  int
	whole bool
	stale bool
}

// Resize notes a new size. A terminal that got narrower has wrapped the rows
// above the cursor, which has moved the frame's top further from it.
func (p *Painter) Resize(width, height int) {
	p.Width, p.Height, p.stale = width, height, true
}

func (p *Painter) rowsAboveCursor() int {
	above := 0
	for i, r := range p.rows[:min(p.y+1, len(p.rows))] {
		if i < p.y {
			above += max(r.width-1, 0)/p.Width + 1
		} else {
			above += min(p.x, max(r.width-1, 0)) / p.Width
		}
	}
	return above
}

// Paint returns one update that prints lines and then draws the frame. It
// writes only the rows that changed. With a Whole frame, lines must be empty.
func (p *Painter) Paint(lines []styled.Line, f Frame) []byte {
	out := []byte(ansi.SetModeSynchronizedOutput + ansi.HideCursor)
	if f.Whole != p.whole {
		out, p.whole, p.stale = append(out, altScreen(f.Whole)...), f.Whole, true
	}
	if f.Whole {
		out = p.paintWhole(out, f.Rows)
	} else {
		out = p.paintInline(out, lines, f)
	}
	if f.Cursor {
		out = append(out, ansi.ShowCursor...)
	}
	return append(out, ansi.ResetModeSynchronizedOutput...)
}

func altScreen(on bool) string {
	if on {
		return ansi.SetModeAltScreenSaveCursor
	}
	return ansi.ResetModeAltScreenSaveCursor
}

func (p *Painter) paintWhole(out []byte, rows []styled.Line) []byte {
	out = append(out, ansi.ResetModeAutoWrap...)
	for i, line := range rows[:min(len(rows), p.Height)] {
		out = append(out, ansi.CursorPosition(1, i+1)+ansi.EraseEntireLine...)
		out = p.Theme.Append(out, line.Truncate(p.Width), p.Width)
	}
	return append(out, ansi.SetModeAutoWrap...)
}

func (p *Painter) paintInline(out []byte, lines []styled.Line, f Frame) []byte {
	if extra := len(f.Rows) - p.Height; extra > 0 {
		f.Rows, f.Y = f.Rows[extra:], max(f.Y-extra, 0)
	}
	if len(f.Rows) == 0 {
		f.Rows = []styled.Line{nil}
	}
	if p.stale || len(lines) > 0 {
		p.y = p.rowsAboveCursor()
		out = append(p.moveTo(out, 0), eraseBelow...)
		for _, line := range lines {
			out = append(p.Theme.Append(out, line, p.Width), "\r\n"...)
		}
		p.rows, p.stale = nil, false
	}
	// A terminal that thinks a character wider than we do must not add a row.
	out = append(out, ansi.ResetModeAutoWrap...)
	rows := make([]row, len(f.Rows))
	for i, line := range f.Rows {
		line = line.Truncate(p.Width)
		rows[i] = row{string(p.Theme.Append(nil, line, p.Width)), line.Width()}
		if i >= len(p.rows) || rows[i] != p.rows[i] {
			out = append(p.moveTo(out, i), ansi.EraseEntireLine+rows[i].text...)
		}
	}
	if len(rows) < len(p.rows) {
		out = append(p.moveTo(out, len(rows)), eraseBelow...)
	}
	p.rows, p.x = rows, min(f.X, p.Width-1)
	if out = p.moveTo(out, f.Y); p.x > 0 {
		out = append(out, ansi.CursorForward(p.x)...)
	}
	return append(out, ansi.SetModeAutoWrap...)
}

// moveTo goes to the start of a row, down by newlines, which scroll if need be.
func (p *Painter) moveTo(out []byte, y int) []byte {
	out = append(out, '\r')
	if y < p.y {
		out = append(out, ansi.CursorUp(p.y-y)...)
	}
	for range y - p.y {
		out = append(out, '\n')
	}
	p.y = y
	return out
}
