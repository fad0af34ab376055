package editor

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"polycode/internal/tui/styled"
)

type row struct{ start, end int }

// layout breaks the draft into rows, leaving a column for the cursor.
func (e *Editor) layout() (rows []row, cursorRow int) {
	start := 0
	for line := range strings.SplitSeq(e.text, "\n") {
		for first := true; first || line != ""; first = false {
			size := styled.Break(line, cmp.Or(e.width, 80)-1, true)
			if start <= e.cursor {
				cursorRow = len(rows)
			}
			rows, start, line = append(rows, row{start, start + size}), start+size, line[size:]
		}
		start++
	}
	return rows, cursorRow
}

func (e *Editor) moveRows(by int) {
	rows, y := e.layout()
	if y+by < 0 || y+by >= len(rows) {
		return
	}
	target := rows[y+by]
	size, _ := styled.Fit(e.text[target.start:target.end], styled.Width(e.text[rows[y].start:e.cursor]))
	e.cursor = target.start + size
	if _, landed := e.layout(); landed != y+by { // the end of a wrapped row is the start of the next
		e.cursor = e.previous()
	}
}

// View returns at most height rows around the cursor, and the cursor's place.
func (e *Editor) View(width, height int) (lines []styled.Line, x, y int) {
	e.width = max(width, 4)
	if e.Mask {
		dots := func(text string) int { return min(utf8.RuneCountInString(text), e.width-1) }
		return []styled.Line{styled.Plain.Text(strings.Repeat("•", dots(e.text)))}, dots(e.Before()), 0
	}
	rows, y := e.layout()
	top := max(min(y-height/2, len(rows)-height), 0)
	for _, r := range rows[top:min(top+height, len(rows))] {
		lines = append(lines, styled.Plain.Text(e.text[r.start:r.end]))
	}
	return lines, styled.Width(e.text[rows[y].start:e.cursor]), y - top
}
