package app

import (
	"slices"
	"strings"

	"polycode/internal/tool"
)

const subagentPrompt = "You are a subagent. Nobody can answer questions. Your last reply is all that your caller sees, so make it a complete report. "

// subagentKind can only narrow what a subagent may do.
type subagentKind struct {
	tool.TaskKind
	prompt   string
	tier     string   // "" for the parent's model
	tools    []string // nil for all
	readOnly bool
}

var reviewKind = subagentKind{
	TaskKind: tool.TaskKind{Name: "review", Description: "read-only code review"}, readOnly: true,
	prompt: "Review code; you can only read. Look for bugs, security faults, lost data and missing tests, and read the code around a change " +
		"before you judge it. List each finding, the worst first, with its file and line, why it is wrong, and a fix. " +
		"Leave out matters of taste. If you find nothing, say so.",
}

func (c *Conversation) subagentKinds() []subagentKind {
	return []subagentKind{
		{TaskKind: tool.TaskKind{Name: "general", Description: "the default, has your tools"}},
		{
			TaskKind: tool.TaskKind{Name: "explore", Description: "read-only search, cheap"}, readOnly: true, tier: "cheap",
			prompt: "Find what is asked; you can only read. Give paths and line numbers.",
		},
		reviewKind,
	}
}

// gets reports whether a subagent of this kind is offered a tool.
func (k subagentKind) gets(name string, inWorktree bool) bool {
	switch {
	case name == tool.TaskName, k.tools != nil && !slices.Contains(k.tools, name):
		return false
	case k.readOnly:
		return slices.Contains([]string{"read", "grep", "glob", "lsp", "skill"}, name)
	}
	// Language and MCP servers work on the project itself.
	return !inWorktree || name != "lsp" && !strings.HasPrefix(name, "mcp_")
}
