package app

import (
	"context"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"polycode/internal/agent"
	"polycode/internal/sandbox/plan"
	"polycode/internal/tool"
	"polycode/internal/workspace"
)

// maxNamedPaths is how many words of a command are taken as places where it works.
const maxNamedPaths = 32

func init() { integrations = append(integrations, withNestedInstructions) }

// withNestedInstructions gives each agent a folder's AGENTS.md when it first works there.
func withNestedInstructions(c *Conversation) {
	var visited sync.Map
	c.atCompaction = append(c.atCompaction, visited.Clear) // it takes the instructions with it
	c.guards.Addenda = append(c.guards.Addenda, func(ctx context.Context, use agent.Use, _ tool.Result) string {
		var texts []string
		for _, dir := range workedIn(use) {
			if _, before := visited.LoadOrStore([2]string{use.Agent, dir}, true); !before && hasInstructions(ctx, use.Workspace, dir) {
				if text := c.instructions(use.Workspace, dir); text != "" {
					texts = append(texts, text)
				}
			}
		}
		if len(texts) == 0 {
			return ""
		}
		text := "Follow these from now on, for the files in their folders.\n\n" + strings.Join(texts, "\n\n")
		if use.Agent != "" {
			return agent.NoteHead + text
		}
		c.tell(text) // a result could be cut, and counts as data
		return ""
	})
}

// workedIn lists, parents first, the folders that a call touches and the system prompt does not cover.
func workedIn(use agent.Use) (dirs []string) {
	ws, paths := use.Workspace, slices.Concat(use.Effects.Reads, use.Effects.Writes)
	if line := use.Effects.Command; line != nil {
		words := line.Paths()
		for _, word := range words[:min(len(words), maxNamedPaths)] {
			if _, err := os.Lstat(path.Join(ws.Dir(), word)); err != nil && !strings.HasPrefix(word, ws.Root()) {
				continue
			}
			if rel, err := ws.Resolve(word); err == nil {
				paths = append(paths, rel)
			}
		}
	}
	for _, rel := range paths {
		if info, err := os.Lstat(ws.Abs(rel)); err != nil || !info.IsDir() {
			rel = path.Dir(rel)
		}
		for _, dir := range foldersDownTo(rel) {
			if !plan.Within(ws.Abs(dir), ws.Dir()) {
				dirs = append(dirs, dir)
			}
		}
	}
	return dirs
}

// hasInstructions passes over what git ignores, since a dependency's notes are not the project's.
func hasInstructions(ctx context.Context, ws *workspace.Workspace, dir string) bool {
	if !slices.ContainsFunc([]string{"AGENTS.md", "CLAUDE.md"}, func(name string) bool {
		_, err := os.Lstat(ws.Abs(path.Join(dir, name)))
		return err == nil
	}) {
		return false
	}
	ignored, err := ws.Ignored(ctx)
	return err == nil && !ignored(dir, true)
}
