package tool

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"polycode/internal/gate"
	"polycode/internal/workspace"
)

// LSPQuery is a question for a language server. It gives a name, since models miscount columns.
type LSPQuery struct {
	Op   string `json:"op"`
	Path string `json:"path"`
	Line int    `json:"line"`
	Name string `json:"name"`
}

// LSP returns the tool that asks language servers. ask gets the path resolved.
func LSP(ws *workspace.Workspace, ask func(context.Context, LSPQuery) (string, error)) Tool {
	return New("lsp", "Ask a language server about name on a line of path. symbols outlines path, or with name searches the project.",
		`{"type":"object","properties":{"op":{"type":"string","enum":["definition","references","hover","symbols"]},`+
			`"path":{"type":"string"},"line":{"type":"integer"},"name":{"type":"string"}},"required":["op","path"]}`,
		func(q LSPQuery) (call Call, err error) {
			switch q.Name = strings.TrimSpace(q.Name); {
			case !slices.Contains([]string{"definition", "references", "hover", "symbols"}, q.Op):
				return call, errors.New("op must be definition, references, hover or symbols")
			case q.Path == "":
				return call, errors.New("path is empty; name a source file, which also chooses the language")
			case q.Op != "symbols" && (q.Line < 1 || q.Name == ""):
				return call, fmt.Errorf("%s needs line, from 1, and a name that is on that line", q.Op)
			}
			if q.Path, err = ws.Resolve(q.Path); err != nil {
				return call, err
			}
			return Call{
				Effects: gate.Effects{Class: gate.Safe, Reads: []string{q.Path}},
				Summary: strings.TrimSpace(q.Op+" "+q.Name) + " in " + ws.Display(q.Path),
				Run: func(ctx context.Context, _ Live) (Result, error) {
					text, err := ask(ctx, q)
					return Result{Text: text}, err
				},
			}, nil
		})
}
