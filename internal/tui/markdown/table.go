package markdown

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	gfm "github.com/yuin/goldmark/v2/extension/ast"

	"polycode/internal/tui/styled"
)

const (
	columnGap = 2
	minColumn = 8
)

type cell struct {
	text  styled.Line
	align gfm.Alignment
}

func (r renderer) table(table *gfm.Table, width int) []styled.Line {
	var grid [][]cell
	_ = ast.Walk(table, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		n, ok := node.(*gfm.TableCell)
		if !ok || !entering {
			return ast.WalkContinue, nil
		}
		if n.PreviousSibling() == nil {
			grid = append(grid, nil)
		}
		style := styled.Plain
		if len(grid) == 1 {
			style = styled.Bold
		}
		grid[len(grid)-1] = append(grid[len(grid)-1], cell{r.inline(n, style)[0], n.Alignment})
		return ast.WalkSkipChildren, nil
	})
	if len(grid) == 0 {
		return nil
	}
	widths := columnWidths(grid, width)
	if widths == nil {
		return records(grid, width)
	}
	var rule []cell
	for _, w := range widths {
		rule = append(rule, cell{text: styled.Muted.Text(strings.Repeat("─", w))})
	}
	var rows []styled.Line
	for _, cells := range slices.Insert(grid, 1, rule) {
		rows = append(rows, tableRow(cells, widths)...)
	}
	return rows
}

// columnWidths narrows the widest columns until all fit, or returns nil.
func columnWidths(grid [][]cell, width int) []int {
	widths := make([]int, len(grid[0]))
	for _, cells := range grid {
		for i, c := range cells[:min(len(cells), len(widths))] {
			widths[i] = min(max(widths[i], c.text.Width(), 1), width)
		}
	}
	excess := columnGap*(len(widths)-1) - width
	for _, w := range widths {
		excess += w
	}
	for ; excess > 0; excess-- {
		widest := slices.Index(widths, slices.Max(widths))
		if widths[widest]--; widths[widest] < minColumn {
			return nil
		}
	}
	return widths
}

func tableRow(cells []cell, widths []int) (rows []styled.Line) {
	left := 0
	for i, c := range cells[:min(len(cells), len(widths))] {
		for y, text := range styled.Wrap(widths[i], c.text) {
			if y == len(rows) {
				rows = append(rows, nil)
			}
			start := left
			switch c.align {
			case gfm.AlignRight:
				start += widths[i] - text.Width()
			case gfm.AlignCenter:
				start += (widths[i] - text.Width()) / 2
			}
			rows[y] = rows[y].Join(styled.Spaces(start - rows[y].Width())).Join(text)
		}
		left += widths[i] + columnGap
	}
	return rows
}

// records draws a table that has too many columns as a list of fields.
func records(grid [][]cell, width int) (rows []styled.Line) {
	if len(grid) == 1 {
		grid = append(grid, make([]cell, len(grid[0])))
	}
	for _, cells := range grid[1:] {
		rows = append(rows, nil)
		for i, c := range cells[:min(len(cells), len(grid[0]))] {
			rows = append(rows, styled.Wrap(width, grid[0][i].text.Join(styled.Muted.Text(": ")).Join(c.text))...)
		}
	}
	return rows[1:]
}
