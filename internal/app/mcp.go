package app

import (
	"context"
	"strings"

	"polycode/internal/event"
	"polycode/internal/gate"
	"polycode/internal/mcp"
	"polycode/mcpconfig"
)

func init() {
	integrations = append(integrations, withMCP)
	afterTrust = append(afterTrust, func(a *App) error { return a.MCP().Trusted(context.Background()) })
	describers[mcp.SharedFile] = func(a *App, content []byte) []string {
		return a.MCP().Describe(context.Background(), mcp.SharedFile, content)
	}
	describers[mcp.PrivateFile] = func(a *App, content []byte) []string {
		return a.MCP().Describe(context.Background(), mcp.PrivateFile, content)
	}
}

// MCPServer is a configured server's state, or why it is withheld and what it still needs.
type MCPServer = mcp.Status

// EditorMCPServer is a server that an editor passes, for the UseEditor of [App.MCP].
type EditorMCPServer = mcp.EditorServer

// MCP returns the project's MCP servers.
func (a *App) MCP() *mcp.Manager {
	return shared(a, func() (*mcp.Manager, func()) {
		return &mcp.Manager{
			Dirs: a.Dirs, Root: a.root, Workspace: a.Workspace, Keys: a.Keys, Redactor: a.Redactor,
			Project: a.Project, Reload: a.Reload, Config: a.Config, Policy: a.Policy, Protected: a.isKeyVariable,
		}, nil
	})
}

// MCPServers describes the servers as of the last Reload. It starts none.
func (a *App) MCPServers(ctx context.Context) []MCPServer { return a.MCP().Statuses(ctx) }

// MCPOptions validates a config by the user's settings and providers.
func (a *App) MCPOptions(p mcpconfig.Policy) mcpconfig.Options {
	return mcpconfig.Options{Policy: p, Protected: a.isKeyVariable, AllowLaunchers: a.user.MCP.AllowRegistrySpawns}
}

func withMCP(c *Conversation) {
	front := mcp.Front{
		Ask: c.ask, Notify: func(message string) { c.emit(event.Notice{Message: message}) },
		Planning: func() bool { return c.Status().Mode == gate.Plan },
	}
	servers := c.app.MCP().NewSession(front, c.app.options.Hosted)
	c.toolSources = append(c.toolSources, servers.Tools)
	c.resters = append(c.resters, servers.Rest)
	c.closers = append(c.closers, servers.Close)
	c.commandSources = append(c.commandSources, func() []Command {
		return []Command{{Name: "mcp", Args: "[server]", Help: "List the MCP servers, or approve one's changes and list its tools",
			Run: func(ctx context.Context, name string) (Output, error) {
				if name = strings.TrimSpace(name); name == "" {
					return Output{Text: mcp.List(c.app.MCPServers(ctx))}, nil
				}
				server, err := c.app.MCP().Find(ctx, name)
				if err != nil {
					return Output{}, err
				}
				tools, err := c.app.MCP().Try(ctx, server, front)
				return Output{Text: server.ListTools(tools)}, err
			}}}
	})
}
