package styled

import (
	"slices"
	"strings"
)

// Break returns the length of the first row of text: up to the last space
// that fits, if words is set and there is one. The row may end in one space
// more than fits, and holds at least one character.
func Break(text string, width int, words bool) int {
	end, _ := Fit(text, width)
	if end == len(text) {
		return end
	}
	size, next := Cluster(text[end:])
	switch {
	case end == 0, words && text[end:end+size] == " ":
		return end + size
	case !words || next == 2: // Chinese and Japanese break anywhere
		return end
	}
	if space := strings.LastIndexByte(text[:end], ' '); space > 0 && strings.TrimSpace(text[:space]) != "" {
		return space + 1
	}
	return end
}

// Wrap breaks lines between words.
func Wrap(width int, lines ...Line) []Line { return wrap(lines, width, true, false) }

// Flow is Wrap, but leaves a long path or address to the terminal, so that it
// can be copied and clicked.
func Flow(width int, lines ...Line) []Line { return wrap(lines, width, true, true) }

// Chop breaks lines at the last column and drops no space.
func Chop(width int, lines ...Line) []Line { return wrap(lines, width, false, false) }

func wrap(lines []Line, width int, words, links bool) []Line {
	rows := make([]Line, 0, len(lines))
	for _, line := range lines {
		text := line.String()
		if end, _ := Fit(text, width); end == len(text) {
			rows = append(rows, line)
			continue
		}
		for rest := slices.Clone(line); text != ""; {
			end := Break(text, width, words)
			if links && strings.Contains(text[:end], "/") && !strings.ContainsFunc(text[:end], endsLink) {
				if end = strings.IndexFunc(text, endsLink); end < 0 {
					end = len(text)
				}
				end = len(text) - len(strings.TrimLeft(text[end:], " "))
			}
			shown := end
			if words {
				shown = len(strings.TrimRight(text[:end], " "))
			}
			rows = append(rows, rest.take(shown))
			rest.take(end - shown)
			text = text[end:]
		}
	}
	return rows
}

func endsLink(r rune) bool { return r <= ' ' || r > '~' }

// Hang puts first before the first row and rest before the others, in place.
// An empty row stays empty, unless its prefix can be seen.
func Hang(first, rest Line, rows []Line) []Line {
	for i, row := range rows {
		if len(row) > 0 || strings.TrimSpace(first.String()) != "" {
			rows[i] = first.Join(row)
		}
		first = rest
	}
	return rows
}

// Spaces returns a blank line of a width.
func Spaces(width int) Line { return Plain.Text(strings.Repeat(" ", max(width, 0))) }

// Item wraps lines beside a mark.
func Item(width int, mark Line, lines ...Line) []Line {
	return Hang(mark, Spaces(mark.Width()), Wrap(width-mark.Width(), lines...))
}
