package app

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"polycode/internal/agent"
	"polycode/internal/skill"
	"polycode/internal/tool"
)

const subagentPrompt = "You are a subagent. Nobody can answer questions. Your last reply is all that your caller sees, so make it a complete report. "

// subagentKind can only narrow what a subagent may do.
type subagentKind struct {
	tool.TaskKind
	prompt   string
	tier     string   // "" for the parent's model
	tools    []string // nil for all
	without  []string
	readOnly bool
}

var reviewKind = subagentKind{
	TaskKind: tool.TaskKind{Name: "review", Description: "read-only code review"}, readOnly: true,
	prompt: "Review code; you can only read. Look for bugs, security faults, lost data and missing tests, and read the code around a change " +
		"before you judge it. List each finding, the worst first, with its file and line, why it is wrong, and a fix. " +
		"Leave out matters of taste. If you find nothing, say so.",
}

func (c *Conversation) subagentKinds() []subagentKind {
	kinds := []subagentKind{
		{TaskKind: tool.TaskKind{Name: "general", Description: "the default, has your tools"}},
		{
			TaskKind: tool.TaskKind{Name: "explore", Description: "read-only search, cheap"}, readOnly: true, tier: "cheap",
			prompt: "Find what is asked; you can only read. Give paths and line numbers.",
		},
		reviewKind,
	}
	for _, d := range c.definitions().List("agents") {
		if !slices.ContainsFunc(kinds, func(k subagentKind) bool { return strings.EqualFold(k.Name, d.Name) }) {
			c.app.learnSecrets(context.Background(), c.app.Workspace)
			d.Description = c.app.Redactor.String(d.Description)
			kinds = append(kinds, definedKind(d))
		}
	}
	return kinds
}

// definedKind reads a user's or a repository's file, in poly's words or Claude Code's.
func definedKind(d skill.Definition) subagentKind {
	kind := subagentKind{
		TaskKind: tool.TaskKind{Name: d.Name, Description: d.Description}, prompt: d.Body,
		tier:     map[string]string{"cheap": "cheap", "haiku": "cheap", "strong": "strong", "long": "long"}[strings.ToLower(d.Fields["model"])],
		readOnly: d.Is("permissionmode", "plan"),
	}
	if d.Fields["tools"] != "" && !slices.Contains(d.Words("tools"), "*") {
		kind.tools = toolNames(d.Words("tools"))
	}
	// A tool that is only partly forbidden, as by Bash(rm *), is left out whole.
	for _, name := range d.Words("disallowedtools") {
		name, _, _ = strings.Cut(name, "(")
		kind.without = append(kind.without, toolNames([]string{name})...)
	}
	return kind
}

// toolNames never returns nil. A name that poly lacks matches no tool.
func toolNames(written []string) []string {
	names := []string{}
	for _, name := range written {
		switch name = strings.ToLower(name); name {
		case "bash":
			names = append(names, "job")
		case "webfetch":
			name = "web_fetch"
		case "multiedit":
			name = "edit"
		}
		names = append(names, strings.TrimSuffix(name, "__*"))
	}
	return names
}

// listed matches a tool by its name, or by its MCP server's.
func listed(names []string, name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(names, func(n string) bool { return n == name || strings.HasPrefix(name, n+"__") })
}

// gets reports whether a subagent of this kind is offered a tool.
func (k subagentKind) gets(name string, inWorktree bool) bool {
	switch {
	case name == "mcp_search" || name == "mcp_call": // withKindLimits judges what they lead to
		return !k.readOnly && !inWorktree && (k.tools == nil || slices.ContainsFunc(k.tools, func(n string) bool { return strings.HasPrefix(n, "mcp_") }))
	case name == tool.TaskName, k.tools != nil && !listed(k.tools, name), listed(k.without, name):
		return false
	case k.readOnly:
		return slices.Contains([]string{"read", "grep", "glob", "lsp", "skill"}, name)
	}
	// Language and MCP servers work on the project itself.
	return !inWorktree || name != "lsp" && !strings.HasPrefix(name, "mcp_")
}

func init() { integrations = append(integrations, withKindLimits) }

// withKindLimits holds a subagent to its kind's tools when it calls one by way of mcp_call.
func withKindLimits(c *Conversation) {
	var kinds sync.Map // by subagent
	c.subagentEvents = append(c.subagentEvents, func(_ context.Context, e SubagentEvent) {
		if e.Done {
			kinds.Delete(e.ID)
		} else if slices.ContainsFunc(e.Tools, func(t tool.Tool) bool { return t.Spec.Name == "mcp_call" }) {
			for _, kind := range c.subagentKinds() {
				if kind.Name == e.Kind {
					kinds.Store(e.ID, kind)
				}
			}
		}
	})
	c.guards.Checks = append(c.guards.Checks, func(_ context.Context, use agent.Use) error {
		if use.Agent == "" || use.Call.Name != "mcp_call" {
			return nil
		}
		if kind, ok := kinds.Load(use.Agent); !ok || !kind.(subagentKind).gets(use.Effects.Tool, false) {
			return errors.New("this kind of subagent does not have " + use.Effects.Tool)
		}
		return nil
	})
}
