// Package styled is text with a look, kept apart from escape sequences until a
// Theme writes it. Nothing else reaches the terminal, so text stays text.
package styled

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"polycode/internal/plain"
)

// Style is at most one colour, any attributes and at most one background,
// joined with |.
type Style uint16

// The colours.
const (
	Plain Style = iota
	Muted
	Red
	Green
	Yellow
	Blue
	Magenta
	Cyan

	Accent    = Cyan
	colorMask = Style(7)
)

// The attributes, and the backgrounds, which reach to the end of the row.
const (
	Bold Style = 8 << iota
	Italic
	Underline
	Strike
	Added
	Removed
	Band

	backMask = Added | Removed | Band
)

// With adds other, whose colour wins if it has one.
func (s Style) With(other Style) Style {
	if other&colorMask != 0 {
		s &^= colorMask
	}
	return s | other
}

// Text returns untrusted text as one line.
func (s Style) Text(text string) Line { return Line{}.Add(s, text) }

// Lines returns untrusted text, split at its newlines.
func (s Style) Lines(text string) []Line {
	var lines []Line
	for line := range strings.Lines(text) {
		lines = append(lines, s.Text(strings.TrimSuffix(line, "\n")))
	}
	return lines
}

// Span is a run of text in one style.
type Span struct {
	Text  string
	Style Style
}

// Line holds no newline. A tab in it is four columns wide.
type Line []Span

const tab = "    "

// Add appends untrusted text, as append does.
func (l Line) Add(style Style, text string) Line {
	if strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		text = strings.ReplaceAll(plain.Text(text), "\n", " ")
	}
	if text == "" {
		return l
	}
	return append(l, Span{text, style})
}

// Join returns a new line of l and then more.
func (l Line) Join(more Line) Line { return append(l[:len(l):len(l)], more...) }

// With returns a copy with style added to every span.
func (l Line) With(style Style) Line {
	out := make(Line, len(l))
	for i, span := range l {
		out[i] = Span{span.Text, span.Style.With(style)}
	}
	return out
}

func (l Line) String() string {
	if len(l) == 1 {
		return l[0].Text
	}
	var b strings.Builder
	for _, span := range l {
		b.WriteString(span.Text)
	}
	return b.String()
}

// Width is the number of columns that the line fills.
func (l Line) Width() (width int) {
	for _, span := range l {
		width += Width(span.Text)
	}
	return width
}

// Truncate cuts a line that is too wide and marks the cut.
func (l Line) Truncate(width int) Line {
	text := l.String()
	if end, _ := Fit(text, width); end == len(text) {
		return l
	}
	end, _ := Fit(text, width-1)
	rest := slices.Clone(l)
	return rest.take(end).Add(Muted, "…")
}

// take returns the first bytes of the line and removes them from it.
func (l *Line) take(bytes int) (head Line) {
	for bytes > 0 {
		span := &(*l)[0]
		n := min(bytes, len(span.Text))
		head, bytes = append(head, Span{span.Text[:n], span.Style}), bytes-n
		if span.Text = span.Text[n:]; span.Text == "" {
			*l = (*l)[1:]
		}
	}
	return head
}

// Width is the number of columns that text fills.
func Width(text string) int {
	_, width := Fit(text, len(tab)*len(text))
	return width
}

// Fit returns the length and width of the longest start of text that fits.
func Fit(text string, columns int) (end, width int) {
	for end < len(text) {
		size, w := Cluster(text[end:])
		if width+w > columns {
			break
		}
		end, width = end+size, width+w
	}
	return end, width
}

// Cluster returns the length and width of what a reader sees as the first
// character of text.
func Cluster(text string) (size, width int) {
	switch {
	case text == "":
		return 0, 0
	case text[0] == '\t':
		return 1, len(tab)
	case text[0] < utf8.RuneSelf && (len(text) == 1 || text[1] < utf8.RuneSelf):
		return 1, 1
	}
	cluster, width := ansi.FirstGraphemeCluster(text, ansi.GraphemeWidth)
	return len(cluster), width
}
