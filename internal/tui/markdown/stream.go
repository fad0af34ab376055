package markdown

import (
	"bytes"
	"slices"
	"strconv"
	"unicode"

	"github.com/yuin/goldmark/v2/ast"

	"polycode/internal/plain"
	"polycode/internal/tui/styled"
)

// An unfinished block is given up in pieces once it is this long.
const (
	codeLines     = 8
	openCodeLines = 100 // inside what looks like a long string or comment
	longBlock     = 2 << 10
	hugeBlock     = 16 << 10
)

// Stream draws an answer as it arrives. It hands out each row for good as soon
// as later text cannot change it, and works only on what is left.
type Stream struct {
	source []byte
	gap    bool // a blank row comes before the next one
}

// Write adds untrusted text.
func (s *Stream) Write(text string) { s.source = append(s.source, plain.Text(text)...) }

// End returns the remaining rows.
func (s *Stream) End(width int) []styled.Line { return s.take(len(s.source), width, true) }

// Next returns the rows that have become final, and the rest as it looks now.
func (s *Stream) Next(width int) (final, rest []styled.Line) {
	final = s.settle(width)
	r := renderer{source: s.source, noColor: len(s.source) > hugeBlock}
	return final, s.rows(r, width)
}

func (s *Stream) rows(r renderer, width int) []styled.Line {
	rows := r.children(markdownParser().Parse(r.source), width, false)
	if s.gap && len(rows) > 0 {
		rows = slices.Insert(rows, 0, nil)
	}
	return rows
}

// take draws the source up to end, and drops it.
func (s *Stream) take(end, width int, gap bool) []styled.Line {
	rows := s.rows(renderer{source: s.source[:end]}, width)
	if s.source = s.source[end:]; len(rows) > 0 {
		s.gap = gap
	}
	return rows
}

// settle looks only at whole lines, since a line's end can change its meaning.
func (s *Stream) settle(width int) []styled.Line {
	whole := s.source[:lineStart(s.source, len(s.source))]
	last := markdownParser().Parse(whole).LastChild()
	if last != nil && last.PreviousSibling() != nil {
		if start := lineStart(whole, last.Pos()); start > 0 {
			return append(s.take(start, width, true), s.settle(width)...)
		}
	}
	switch n := last.(type) {
	case *ast.List:
		return s.settleList(n, width)
	case *ast.CodeBlock:
		return s.settleCode(n, len(whole), width)
	case *ast.Paragraph, nil:
		return s.settleParagraph(width)
	}
	return nil
}

func (s *Stream) settleList(list *ast.List, width int) []styled.Line {
	item := list.LastChild()
	if list.ChildCount() < 2 {
		return nil
	}
	rows := s.take(lineStart(s.source, item.Pos()), width, afterBlank(item))
	if list.IsOrdered() {
		// Items may all be written "1.". A number of another length would move the item's content.
		digits := bytes.TrimLeft(s.source, " ")
		digits = digits[:len(digits)-len(bytes.TrimLeftFunc(digits, unicode.IsDigit))]
		if number := strconv.Itoa(list.Start + list.ChildCount() - 1); len(number) == len(digits) {
			copy(digits, number)
		}
	}
	return rows
}

// settleCode draws the lines of an open fence but the last, and opens it again.
func (s *Stream) settleCode(block *ast.CodeBlock, end, width int) []styled.Line {
	lines := block.Value.Segments()
	if block.CodeBlockKind != ast.CodeBlockKindFenced || len(lines) < codeLines || lines[len(lines)-1].Stop < end {
		return nil
	}
	end = lineStart(s.source, end-1)
	count := func(mark string) int { return bytes.Count(s.source[lines[0].Start:end], []byte(mark)) }
	if len(lines) < openCodeLines && (count("/*") > count("*/") || count("`")%2 == 1 || count(`"""`)%2 == 1) {
		return nil
	}
	fence := slices.Clone(s.source[:lineStart(s.source, lines[0].Start)])
	rows := s.take(end, width, false)
	s.source = append(fence, s.source...)
	return rows
}

// settleParagraph gives up most of a very long paragraph, where a row of plain
// words begins, so that no seam shows.
func (s *Stream) settleParagraph(width int) []styled.Line {
	if len(s.source) < longBlock {
		return nil
	}
	r := renderer{source: s.source}
	paragraph, ok := markdownParser().Parse(s.source).FirstChild().(*ast.Paragraph)
	if !ok {
		return nil
	}
	if len(s.source) > hugeBlock { // a seam is better than ever more work
		return s.take(len(s.source), width, false)
	}
	rows := r.block(paragraph, width)
	for i := len(rows) - 2; i > 0 && i > len(rows)-10; i-- {
		if len(rows[i]) == 0 || rows[i][0].Style != styled.Plain {
			continue
		}
		start := bytes.LastIndex(s.source, []byte(rows[i][0].Text))
		if start > 0 && slices.EqualFunc(rows, append(Render(string(s.source[:start]), width), Render(string(s.source[start:]), width)...), slices.Equal) {
			return s.take(start, width, false)
		}
	}
	return nil
}

func lineStart(source []byte, at int) int { return bytes.LastIndexByte(source[:max(at, 0)], '\n') + 1 }
