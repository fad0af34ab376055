package tui

import (
	"fmt"
	"strconv"
	"strings"

	"polycode/internal/plain"
	"polycode/internal/tui/styled"
	"polycode/internal/tui/syntax"
	"polycode/internal/unidiff"
)

// maxColoredDiff is the size up to which the code in a diff gets its colours.
const maxColoredDiff = 128 << 10

type diff []unidiff.Line

func parseDiff(text string) diff { return unidiff.Parse(text) }

func (d diff) stat() styled.Line {
	var added, removed int
	for _, line := range d {
		switch line.Kind {
		case '+':
			added++
		case '-':
			removed++
		}
	}
	return styled.Green.Text(fmt.Sprint("+", added)).Add(styled.Red, fmt.Sprint(" -", removed))
}

// draw wraps long lines and leaves nothing out but, unless named, the first file's name.
func (d diff) draw(width int, named bool) (rows []styled.Line) {
	digits, size, file := 1, 0, ""
	for _, line := range d {
		digits, size = max(digits, len(strconv.Itoa(line.Number))), size+len(line.Text)
	}
	for i := 0; i < len(d); i++ {
		switch line := d[i]; line.Kind {
		case unidiff.File:
			if size <= maxColoredDiff {
				file = line.Text
			}
			if len(rows) > 0 {
				rows = append(rows, nil)
			}
			if named || i > 0 {
				rows = append(rows, styled.Chop(width, styled.Bold.Text(line.Text))...)
			}
		case unidiff.Gap:
			rows = append(rows, styled.Spaces(digits-1).Add(styled.Muted, "⋮"))
		case unidiff.Other:
			rows = append(rows, styled.Chop(width, styled.Muted.Text(line.Text))...)
		default:
			end := i
			for end < len(d) && strings.IndexByte(" +-", d[end].Kind) >= 0 {
				end++
			}
			rows, i = append(rows, d[i:end].drawHunk(file, digits, width)...), end-1
		}
	}
	return rows
}

func (d diff) drawHunk(file string, digits, width int) (rows []styled.Line) {
	var code strings.Builder
	for _, line := range d {
		// One at a time, so that an unfinished escape sequence cannot take the next lines with it.
		code.WriteString(plain.Text(line.Text) + "\n")
	}
	for i, text := range syntax.Highlight(file, code.String()) {
		var back, sign styled.Style
		switch d[i].Kind {
		case '+':
			back, sign = styled.Added, styled.Green
		case '-':
			back, sign = styled.Removed, styled.Red
		}
		margin := styled.Muted.Text(fmt.Sprintf("%*d ", digits, d[i].Number)).Add(sign, string(d[i].Kind)+" ")
		for _, piece := range styled.Chop(width-margin.Width(), text) {
			rows, margin = append(rows, margin.Join(piece).With(back)), styled.Spaces(margin.Width())
		}
	}
	return rows
}

func diffBlock(text string) block {
	return block{size: len(text), draw: func(width int, _ bool) []styled.Line { return indented(parseDiff(text).draw(width-indent, true)) }}
}
