// Package markdown draws a model's answer, whole or as it arrives.
package markdown

import (
	"strconv"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	gfm "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/parser"

	"polycode/internal/tui/styled"
	"polycode/internal/tui/syntax"
)

// minWidth is where nesting stops taking room from the text.
const minWidth = 12

var markdownParser = sync.OnceValue(func() parser.Parser {
	return parser.New(parser.WithExtensions(extension.NewTableParser(), extension.NewStrikethroughParser(), extension.NewTaskListItemParser()))
})

// Render returns the rows of untrusted Markdown. Lines of code are not
// broken: the terminal wraps them, so that they can be copied whole.
func Render(text string, width int) []styled.Line {
	var s Stream
	s.Write(text)
	return s.End(width)
}

type renderer struct {
	source  []byte
	noColor bool // for code
}

func (r renderer) children(parent ast.Node, width int, tight bool) (rows []styled.Line) {
	for n := range parent.Children() {
		block := r.block(n, width)
		if len(rows) > 0 && len(block) > 0 && !tight {
			rows = append(rows, nil)
		}
		rows = append(rows, block...)
	}
	return rows
}

func (r renderer) block(node ast.Node, width int) []styled.Line {
	switch n := node.(type) {
	case *ast.Heading:
		style := styled.Bold
		if n.Level <= 2 {
			style |= styled.Accent
		}
		return styled.Wrap(width, r.inline(n, style)...)
	case *ast.CodeBlock:
		language, _ := n.Language(r.source)
		if r.noColor {
			language = ""
		}
		return styled.Hang(styled.Spaces(2), styled.Spaces(2), syntax.Highlight(language, n.Value.Str(r.source)))
	case *ast.HTMLBlock:
		return styled.Wrap(width, styled.Plain.Lines(n.Value.Str(r.source))...)
	case *ast.LinkReferenceDefinition:
		return styled.Wrap(width, styled.Muted.Text("["+n.Label.Value(r.source)+"]: "+n.Destination.Value(r.source)))
	case *ast.ThematicBreak:
		return []styled.Line{styled.Muted.Text(strings.Repeat("─", min(max(width, 1), 40)))}
	case *ast.Blockquote:
		bar := styled.Muted.Text("│ ")
		return r.nest(n, width, bar, bar, false)
	case *ast.List:
		return r.list(n, width)
	case *gfm.Table:
		return r.table(n, width)
	}
	return styled.Flow(width, r.inline(node, styled.Plain)...)
}

func (r renderer) nest(n ast.Node, width int, first, rest styled.Line, tight bool) []styled.Line {
	if width-first.Width() < minWidth && n.Parent().Parent() != nil && n.Parent().Parent().Parent() != nil {
		return r.children(n, width, tight)
	}
	rows := r.children(n, width-first.Width(), tight)
	if len(rows) == 0 {
		rows = []styled.Line{nil}
	}
	return styled.Hang(first, rest, rows)
}

// list puts a blank row wherever the source has one, so that an item looks
// the same before and after the rest of the list has arrived.
func (r renderer) list(list *ast.List, width int) (rows []styled.Line) {
	number := list.Start
	for item := range list.Children() {
		mark := "• "
		if list.IsOrdered() {
			mark, number = strconv.Itoa(number)+". ", number+1
		}
		if status, ok := extension.TaskStatusOf(item); ok && status == extension.TaskStatusCompleted {
			mark += "[x] "
		} else if ok {
			mark += "[ ] "
		}
		if len(rows) > 0 && afterBlank(item) {
			rows = append(rows, nil)
		}
		tight := item.ChildCount() < 2 || !afterBlank(item.FirstChild().NextSibling())
		rows = append(rows, r.nest(item, width, styled.Muted.Text(mark), styled.Spaces(styled.Width(mark)), tight)...)
	}
	return rows
}

func afterBlank(n ast.Node) bool {
	block, ok := n.(ast.BlockNode)
	return ok && block.HasBlankPreviousLines()
}

// inline keeps the source's line breaks, as chat interfaces do.
func (r renderer) inline(parent ast.Node, style styled.Style) []styled.Line {
	lines := []styled.Line{nil}
	add := func(style styled.Style, text string) { lines[len(lines)-1] = lines[len(lines)-1].Add(style, text) }
	var walk func(ast.Node, styled.Style)
	link := func(n ast.Node, style styled.Style, target string) {
		walk(n, style.With(styled.Blue))
		if label, ok := n.FirstChild().(*ast.Text); !ok || label.Value.Value(r.source) != target {
			add(styled.Muted, " ("+target+")")
		}
	}
	walk = func(parent ast.Node, style styled.Style) {
		for node := range parent.Children() {
			switch n := node.(type) {
			case *ast.Text:
				if add(style, n.Value.Value(r.source)); n.SoftLineBreak() || n.HardLineBreak() {
					lines = append(lines, nil)
				}
			case *ast.CodeSpan:
				add(style.With(styled.Cyan), n.Value.Value(r.source))
			case *ast.RawHTML:
				add(style, n.Value.Str(r.source))
			case *ast.AutoLink:
				add(style.With(styled.Blue), n.Label.Value(r.source))
			case *ast.Link:
				link(n, style, n.Destination.Value(r.source))
			case *ast.Image:
				link(n, style, n.Destination.Value(r.source))
			case *ast.Emphasis:
				walk(n, style|styled.Italic)
			case *ast.Strong:
				walk(n, style|styled.Bold)
			case *gfm.Strikethrough:
				walk(n, style|styled.Strike)
			default:
				walk(n, style)
			}
		}
	}
	walk(parent, style)
	return lines
}
