package tui

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"polycode/internal/plain"
	"polycode/internal/tui/styled"
	"polycode/internal/tui/syntax"
)

// maxColoredDiff is the size up to which the code in a diff gets its colours.
const maxColoredDiff = 128 << 10

// The kinds of diffLine, beside ' ', '+' and '-'.
const (
	fileLine  = 'f'
	gapLine   = '@'
	otherLine = '?'
)

type diffLine struct {
	kind   byte
	number int
	text   string
}

type diff []diffLine

// parseDiff reads a unified diff. It goes by the hunks' counts, so that no line
// of a file can pose as a header, and it keeps what it does not understand.
func parseDiff(text string) (d diff) {
	var before, after, beforeLeft, afterLeft int
	var oldName, file string
	for line := range strings.Lines(text) {
		line = strings.TrimSuffix(line, "\n")
		kind := cmp.Or(line, " ")[0]
		rest := line[min(1, len(line)):]
		switch {
		case kind == '-' && beforeLeft > 0:
			d, before, beforeLeft = append(d, diffLine{kind, before, rest}), before+1, beforeLeft-1
		case kind == '+' && afterLeft > 0:
			d, after, afterLeft = append(d, diffLine{kind, after, rest}), after+1, afterLeft-1
		case kind == ' ' && afterLeft > 0:
			d = append(d, diffLine{kind, after, rest})
			before, after, beforeLeft, afterLeft = before+1, after+1, beforeLeft-1, afterLeft-1
		case strings.HasPrefix(line, "diff --git a/") && strings.Contains(line, " b/"):
			file = line[strings.LastIndex(line, " b/")+3:]
			d = append(d, diffLine{kind: fileLine, text: file})
		case strings.HasPrefix(line, "--- ") && oldName == "":
			oldName = line[4:]
		case strings.HasPrefix(line, "+++ ") && oldName != "":
			name := strings.TrimPrefix(line[4:], "b/")
			if name == "/dev/null" {
				name = strings.TrimPrefix(oldName, "a/")
			}
			if oldName = ""; name != file {
				d = append(d, diffLine{kind: fileLine, text: name})
			}
		case strings.HasPrefix(line, "@@ -") && strings.Count(line, " ") >= 3:
			fields := strings.Split(line, " ")
			before, beforeLeft = hunkRange(fields[1])
			after, afterLeft = hunkRange(fields[2])
			if len(d) > 0 && d[len(d)-1].number > 0 {
				d = append(d, diffLine{kind: gapLine})
			}
		default:
			d = append(d, diffLine{kind: otherLine, text: line})
		}
	}
	return d
}

func hunkRange(field string) (start, lines int) {
	first, size, _ := strings.Cut(strings.TrimLeft(field, "+-"), ",")
	start, _ = strconv.Atoi(first)
	lines, _ = strconv.Atoi(cmp.Or(size, "1"))
	return start, lines
}

// stat counts the lines added and removed.
func (d diff) stat() styled.Line {
	var added, removed int
	for _, line := range d {
		switch line.kind {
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
		digits, size = max(digits, len(strconv.Itoa(line.number))), size+len(line.text)
	}
	for i := 0; i < len(d); i++ {
		switch line := d[i]; line.kind {
		case fileLine:
			if size <= maxColoredDiff {
				file = line.text
			}
			if len(rows) > 0 {
				rows = append(rows, nil)
			}
			if named || i > 0 {
				rows = append(rows, styled.Chop(width, styled.Bold.Text(line.text))...)
			}
		case gapLine:
			rows = append(rows, styled.Spaces(digits-1).Add(styled.Muted, "⋮"))
		case otherLine:
			rows = append(rows, styled.Chop(width, styled.Muted.Text(line.text))...)
		default:
			end := i
			for end < len(d) && strings.IndexByte(" +-", d[end].kind) >= 0 {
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
		code.WriteString(plain.Text(line.text) + "\n")
	}
	for i, text := range syntax.Highlight(file, code.String()) {
		var back, sign styled.Style
		switch d[i].kind {
		case '+':
			back, sign = styled.Added, styled.Green
		case '-':
			back, sign = styled.Removed, styled.Red
		}
		margin := styled.Muted.Text(fmt.Sprintf("%*d ", digits, d[i].number)).Add(sign, string(d[i].kind)+" ")
		for _, piece := range styled.Chop(width-margin.Width(), text) {
			rows, margin = append(rows, margin.Join(piece).With(back)), styled.Spaces(margin.Width())
		}
	}
	return rows
}

func diffBlock(text string) block {
	return block{size: len(text), draw: func(width int, _ bool) []styled.Line { return indented(parseDiff(text).draw(width-indent, true)) }}
}
