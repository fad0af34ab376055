package tui

import (
	"slices"

	"polycode/internal/tui/screen"
	"polycode/internal/tui/styled"
)

// pager shows the conversation with every card expanded. It starts at the end
// and draws a block only when that scrolls into sight.
type pager struct {
	blocks []block
	drawn  int           // how many of the last blocks are in rows
	rows   []styled.Line // the last first
	width  int
	back   int // rows below the screen
}

// key reports false for one that closes the pager.
func (p *pager) key(k key, height int) bool {
	page := max(height-2, 1)
	switch k.name {
	case "q", "esc", "ctrl+o", "ctrl+c":
		return false
	case "up", "k":
		p.back++
	case "down", "j", "enter":
		p.back--
	case "pgup", "b", "ctrl+b", "ctrl+u":
		p.back += page
	case "pgdown", "space", "ctrl+f", "ctrl+d":
		p.back -= page
	case "home", "g":
		p.back = 1 << 30
	case "end", "G":
		p.back = 0
	}
	p.back = max(p.back, 0)
	return true
}

func (p *pager) frame(width, height int) screen.Frame {
	if width != p.width {
		p.width, p.drawn, p.rows = width, 0, nil
	}
	height = max(height-1, 1)
	for ; len(p.rows) < p.back+height && p.drawn < len(p.blocks); p.drawn++ {
		rows := sections(styled.Chop(width, p.blocks[len(p.blocks)-1-p.drawn].draw(width, true)...))
		slices.Reverse(rows)
		p.rows = append(p.rows, rows...)
	}
	p.back = max(min(p.back, len(p.rows)-height), 0)
	rows := slices.Clone(p.rows[p.back:min(p.back+height, len(p.rows))])
	slices.Reverse(rows)
	rows = append(rows, make([]styled.Line, height-len(rows))...)
	bar := styled.Bold.Text(" Everything in full").Add(styled.Muted, dot+"↑↓ pgup pgdn home end"+dot+"q closes").With(styled.Band)
	return screen.Frame{Rows: append(rows, bar), Whole: true}
}
