package lsp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf16"

	"polycode/internal/fileurl"
	"polycode/internal/plain"
	"polycode/internal/textfile"
	"polycode/internal/tool"
	"polycode/internal/workspace"
)

// The most lines in an answer, and bytes in a hover and in one line.
const maxResults, maxText, maxLine = 200, 8000, 300

// Query answers the lsp tool. q.Path is as the workspace resolved it.
func (s *Session) Query(ctx context.Context, q tool.LSPQuery) (answer string, err error) {
	c, err := s.client(q.Path)
	if err != nil {
		return "", err
	}
	text, err := s.text(q.Path)
	if err != nil {
		return "", err
	}
	params := s.about(q.Path)
	if q.Op != "symbols" {
		if params.Position, err = s.locate(ctx, q, text); err != nil {
			return "", err
		}
	}
	// The checks of earlier edits need the server to see those edits in order.
	s.mu.Lock()
	checked := c.last
	s.mu.Unlock()
	if checked != nil {
		select {
		case <-checked:
		case <-ctx.Done():
		}
	}
	err = c.use(ctx, func(ctx context.Context, p *process) (err error) {
		if err = p.catchUp(ctx); err == nil {
			p.show(q.Path, text)
			answer, err = p.ask(ctx, q, params)
		}
		return err
	})
	return cmp.Or(answer, c.server.Name+" found nothing."), err
}

// locate finds a name on a line. The redacted line decides, so that guesses tell nothing of a secret.
func (p *Project) locate(ctx context.Context, q tool.LSPQuery, text string) (*position, error) {
	lines := strings.Split(text, "\n")
	if q.Line > len(lines) {
		return nil, fmt.Errorf("%s ends before line %d; read it again", p.Workspace.Display(q.Path), q.Line)
	}
	word, err := regexp.Compile(`(?:^|[^\pL\pN_$])(` + regexp.QuoteMeta(q.Name) + `)(?:$|[^\pL\pN_$])`)
	if err != nil {
		return nil, errors.New("name is not an identifier")
	}
	line, shown := lines[q.Line-1], p.shownLine(ctx, text, q.Line)
	match := word.FindStringSubmatchIndex(line)
	if match == nil || !word.MatchString(shown) {
		return nil, fmt.Errorf("%q is not on line %d, which is: %s", q.Name, q.Line, textfile.Clip(shown, maxLine))
	}
	// In a.b it is b that is meant.
	at := match[2] + strings.LastIndexAny(q.Name, ".:>") + 1
	return &position{q.Line - 1, len(utf16.Encode([]rune(line[:at])))}, nil
}

// shownLine returns a line as the read tool shows it.
func (p *Project) shownLine(ctx context.Context, text string, number int) string {
	page, _ := textfile.Page(ctx, strings.NewReader(text), int64(len(text)), p.Redactor, number, 1, textfile.MaxLine)
	first, _, _ := strings.Cut(page, "\n")
	_, line, _ := strings.Cut(first, "\t")
	return strings.TrimSpace(line)
}

func (p *process) ask(ctx context.Context, q tool.LSPQuery, params documentParams) (string, error) {
	switch {
	case q.Op == "hover":
		hover, err := call[struct{ Contents list[markup] }](ctx, p.conn, "textDocument/hover", params)
		var text strings.Builder
		for _, part := range hover.Contents {
			text.WriteString(string(part) + "\n")
		}
		return p.clean(text.String(), maxText), err
	case q.Op == "symbols" && q.Name != "":
		symbols, err := call[[]symbol](ctx, p.conn, "workspace/symbol", map[string]string{"query": q.Name})
		return p.listing(ctx, flatten(symbols, "", "")), err
	case q.Op == "symbols":
		symbols, err := call[[]symbol](ctx, p.conn, "textDocument/documentSymbol", params)
		return p.listing(ctx, byPlace(flatten(symbols, params.TextDocument.URI, ""))), err
	case q.Op == "references":
		params.Context = &referenceContext{IncludeDeclaration: true}
	}
	locations, err := call[list[location]](ctx, p.conn, "textDocument/"+q.Op, params)
	hits := make([]hit, len(locations))
	for i, l := range locations {
		hits[i] = hit{uri: l.URI, line: l.Range.Start.Line + 1}
	}
	return p.listing(ctx, slices.Compact(byPlace(hits))), err
}

// hit is a line of an answer. With no label it shows the file's own line.
type hit struct {
	uri, label string
	line       int
}

func byPlace(hits []hit) []hit {
	slices.SortStableFunc(hits, func(a, b hit) int { return cmp.Or(cmp.Compare(a.uri, b.uri), cmp.Compare(a.line, b.line)) })
	return hits
}

func flatten(symbols []symbol, uri, parent string) (hits []hit) {
	for _, s := range symbols {
		line := max(s.Location.Range.Start.Line, s.SelectionRange.Start.Line) + 1
		hits = append(hits, hit{cmp.Or(s.Location.URI, uri), s.kind() + " " + parent + s.Name + " " + s.Detail, line})
		if len(s.Name) <= maxLine { // which bounds what the children repeat
			hits = append(hits, flatten(s.Children, uri, s.Name+".")...)
		}
	}
	return hits
}

// listing leaves protected files out, and quotes none that lies outside the project.
func (p *Project) listing(ctx context.Context, hits []hit) string {
	var lines []string
	var loaded, text string
	for i, h := range hits {
		if len(lines) == maxResults || ctx.Err() != nil {
			return strings.Join(lines, "\n") + more(len(hits)-i)
		}
		name := fileurl.Path(h.uri)
		if name == "" {
			continue
		}
		switch rel, err := p.Workspace.Resolve(name); {
		case errors.Is(err, workspace.ErrOutside):
			h.label = cmp.Or(h.label, "(outside the project)")
		case err != nil:
			continue
		case h.label == "":
			if rel != loaded {
				loaded = rel
				text, _ = p.text(rel) // the place alone is still of use
			}
			h.label = p.shownLine(ctx, text, max(h.line, 1))
			fallthrough
		default:
			name = p.Workspace.Display(rel)
		}
		lines = append(lines, fmt.Sprintf("%s:%d: %s", p.oneLine(name), h.line, p.oneLine(h.label)))
	}
	return strings.Join(lines, "\n")
}

// cutWord matches the end of a literal that a server has shortened. Half of a secret would pass the redactor.
var cutWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\w+/=\\-]{12,}(\.\.\.|…)`) })

// clean makes a server's text fit to show.
func (p *Project) clean(text string, limit int) string {
	text = strings.TrimSpace(cutWord().ReplaceAllString(p.Redactor.String(plain.Text(text)), "..."))
	if len(text) > limit {
		return textfile.Clip(text, limit) + "..."
	}
	return text
}

func (p *Project) oneLine(text string) string {
	return strings.Join(strings.Fields(p.clean(text, maxLine)), " ")
}
