package app

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"polycode/internal/agent"
	"polycode/internal/event"
	"polycode/internal/lsp"
	"polycode/internal/sandbox"
	"polycode/internal/tool"
)

func init() {
	integrations = append(integrations, withLSP)
	describers[lsp.ProjectFile] = func(a *App, content []byte) (lines []string) {
		servers, err := lsp.Parse(lsp.ProjectFile, content)
		if err != nil {
			return strings.Split(err.Error(), "\n")
		}
		for _, server := range servers {
			lines = append(lines, a.Redactor.String(server.Describe()))
		}
		return lines
	}
}

// lspRefusal is a [tool.Refusal].
type lspRefusal struct{ reason, remedy string }

func (r lspRefusal) Error() string  { return r.reason }
func (r lspRefusal) Remedy() string { return r.remedy }

func withLSP(c *Conversation) {
	a, kind := c.app, c.status.Sandbox
	notify := func(message string) { c.emit(event.Notice{Message: message}) }
	configured := sync.OnceValues(func() ([]lsp.Server, error) {
		servers, err := a.languageServers()
		if err != nil {
			notify("language servers are off: " + err.Error())
		}
		return servers, err
	})
	servers := &lsp.Session{Project: lsp.Project{
		Workspace: a.Workspace, Redactor: a.Redactor, InImage: kind == sandbox.Docker, Notify: notify,
		Sandbox: func() (sandbox.Sandbox, error) { return sandbox.Open(kind, a.lspPolicy()) },
		Servers: func() ([]lsp.Server, error) {
			if !a.Project().IsTrusted() {
				return nil, lspRefusal{"language servers run the project's code, so the user must first run `poly trust`; use grep", "run `poly trust`, then start poly again"}
			}
			return configured()
		},
	}}
	edits := func(use agent.Use) bool {
		return use.Workspace == a.Workspace && use.Effects.Command == nil && len(use.Effects.Writes) == 1
	}
	var editor atomic.Value // the agent that edited last, which gets the reports that come late
	c.toolSources = append(c.toolSources, func(context.Context) []tool.Tool { return []tool.Tool{tool.LSP(a.Workspace, servers.Query)} })
	c.guards.Checks = append(c.guards.Checks, func(_ context.Context, use agent.Use) error {
		if edits(use) {
			servers.BeforeEdit(use.Effects.Writes[0])
		}
		return nil
	})
	c.guards.Addenda = append(c.guards.Addenda, func(ctx context.Context, use agent.Use, _ tool.Result) string {
		switch {
		case edits(use):
			editor.Store(use.Agent)
			return servers.AfterEdit(ctx, use.Effects.Writes[0])
		case use.Agent == "" || editor.Load() == use.Agent:
			return servers.News("")
		}
		return ""
	})
	c.resters, c.closers = append(c.resters, servers.Rest), append(c.closers, servers.Rest)
}

func (a *App) languageServers() ([]lsp.Server, error) {
	path := filepath.Join(a.Dirs.Config, lsp.UserFile)
	content, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	user, errUser := lsp.Parse(path, content)
	content, _ = a.Project().Trusted(lsp.ProjectFile)
	project, errProject := lsp.Parse(lsp.ProjectFile, content)
	return lsp.Merge(project, user, lsp.Known()), errors.Join(errUser, errProject)
}

// lspPolicy lets a server read what commands read, and write only to a cache that they do not use.
func (a *App) lspPolicy() sandbox.Policy {
	p := a.Policy()
	p.ReadOnly, p.Read, p.Write, p.Net.Ports = true, slices.Concat(p.Read, p.Write), nil, nil
	p.CacheDir = filepath.Join(a.Dirs.Cache, "lsp", filepath.Base(p.CacheDir))
	return p
}
