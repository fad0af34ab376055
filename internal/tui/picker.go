package tui

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"polycode/internal/tui/editor"
	"polycode/internal/tui/fuzzy"
	"polycode/internal/tui/screen"
	"polycode/internal/tui/styled"
)

const listRows = 8

type item struct{ value, label, detail string }

// list is items with one selected.
type list struct {
	items    []item
	selected int
}

func filter(query string, items []item) list {
	labels := make([]string, len(items))
	for i, it := range items {
		labels[i] = it.label
	}
	var l list
	for _, i := range fuzzy.Best(query, labels, len(items)) {
		l.items = append(l.items, items[i])
	}
	return l
}

// move reports whether the key moves the selection.
func (l *list) move(k key) bool {
	by := map[string]int{"down": 1, "ctrl+n": 1, "up": -1, "ctrl+p": -1}[k.name]
	if len(l.items) > 0 {
		l.selected = (l.selected + by + len(l.items)) % len(l.items)
	}
	return by != 0
}

func pointer(here bool) styled.Line {
	if here {
		return (styled.Accent | styled.Bold).Text("▸ ")
	}
	return styled.Spaces(indent)
}

func (l *list) draw(width, height int) (rows []styled.Line) {
	column := 0
	for _, it := range l.items {
		column = max(column, styled.Width(it.label))
	}
	top := max(min(l.selected-height/2, len(l.items)-height), 0)
	for i := top; i < min(top+height, len(l.items)); i++ {
		it, style := l.items[i], styled.Plain
		if i == l.selected {
			style = styled.Accent | styled.Bold
		}
		label := style.Text(it.label)
		if it.detail != "" {
			column = min(column, max(width-indent-2-styled.Width(it.detail), width/3))
			label = label.Truncate(column)
			label = label.Join(styled.Spaces(column-label.Width()+2)).Add(styled.Muted, it.detail)
		}
		rows = append(rows, pointer(i == l.selected).Join(label))
	}
	if len(l.items) > height {
		rows = append(rows, styled.Muted.Text(fmt.Sprintf("  %d of %d", l.selected+1, len(l.items))))
	}
	return rows
}

// picker asks for one of some items, or for a text.
type picker struct {
	title, about, placeholder string
	items                     []item
	current                   string // the value selected at first
	free                      bool   // what is typed may be the answer
	input                     editor.Editor
	done                      func(value string, chosen bool)

	shown *list
	query string // that shown is for
}

// pick waits for the user, who may back out with errDeclined.
func (u *ui) pick(ctx context.Context, p *picker) (string, error) {
	var answer string
	outcome := make(chan error, 1)
	p.done = func(value string, chosen bool) {
		if u.picker, answer = nil, value; chosen {
			outcome <- nil
		} else {
			outcome <- errDeclined
		}
	}
	u.post(func() {
		u.picker, u.pager = p, nil
		u.releaseInput()
	})
	select {
	case err := <-outcome:
		return answer, err
	case <-ctx.Done():
		u.post(func() { u.picker = nil })
		return "", ctx.Err()
	}
}

func (p *picker) list() *list {
	query := strings.TrimSpace(p.input.Text())
	if p.shown != nil && query == p.query {
		return p.shown
	}
	l := filter(query, p.items)
	has := func(value string) int {
		return slices.IndexFunc(l.items, func(it item) bool { return it.value == value })
	}
	switch {
	case query == "":
		l.selected = max(has(p.current), 0)
	case p.free && len(l.items) > 0 && has(query) < 0:
		l.items = append(l.items, item{query, query, "as typed"})
	}
	p.shown, p.query = &l, query
	return p.shown
}

func (p *picker) key(k key) {
	switch l := p.list(); {
	case k.name == "esc", k.name == "ctrl+c", k.name == "ctrl+d" && p.input.Empty():
		p.done("", false)
	case k.name == "enter" && len(l.items) > 0:
		p.done(l.items[l.selected].value, true)
	case k.name == "enter" && p.free:
		p.done(strings.TrimSpace(p.input.Text()), true)
	case !l.move(k):
		p.input.Key(k.name, k.text)
	}
}

func (p *picker) frame(width, height int) screen.Frame {
	top := append([]styled.Line{rule(styled.Accent, width)}, indented(styled.Wrap(width-indent, styled.Bold.Text(p.title)))...)
	top = append(top, indented(styled.Wrap(width-indent, styled.Muted.Lines(p.about)...))...)
	f := below(append(top, nil), field(&p.input, cmp.Or(p.placeholder, "Type to search"), width, 1))
	hint := "  enter confirms" + dot + "esc cancels"
	rows := p.list().draw(width, max(min(height-len(f.Rows)-4, 12), 1))
	switch {
	case len(rows) > 0:
		hint = "  ↑↓ moves" + dot + hint[indent:]
	case !p.free:
		rows = []styled.Line{styled.Muted.Text("  Nothing matches")}
	}
	f.Rows = append(f.Rows, sections(rows, []styled.Line{styled.Muted.Text(hint)})...)
	return f
}
