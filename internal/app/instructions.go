package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"polycode/internal/agent"
	"polycode/internal/llm"
	"polycode/internal/sandbox/plan"
	"polycode/internal/tool"
	"polycode/internal/workspace"
)

// maxNamedPaths is how many words of a command are taken as places where it works.
const maxNamedPaths = 32

func init() { integrations = append(integrations, withNestedInstructions) }

var errUninstructed = errors.New("nothing was written yet, as this folder has instructions of its own; read them, and make the call again if it fits them")

// withNestedInstructions gives each agent a folder's AGENTS.md when it first
// works there, and holds a write that was composed without it.
func withNestedInstructions(c *Conversation) {
	n := &nested{c: c, given: map[nestedKey]*llm.Message{}}
	c.guards.Checks = append(c.guards.Checks, func(ctx context.Context, use agent.Use) error {
		if len(use.Effects.Writes) == 0 {
			return nil
		}
		if text, unseen := n.give(ctx, use); text != "" {
			return fmt.Errorf("%w\n\n%s", errUninstructed, text)
		} else if unseen {
			return errUninstructed
		}
		return nil
	})
	c.guards.Addenda = append(c.guards.Addenda, func(ctx context.Context, use agent.Use, _ tool.Result) string {
		text, _ := n.give(ctx, use)
		return text
	})
}

type nested struct {
	c     *Conversation
	mu    sync.Mutex
	given map[nestedKey]*llm.Message // the reply after which they were given; nil if the folder has none
}

// nestedKey knows a history by its opening, which a compaction replaces along with the instructions.
type nestedKey struct {
	opening *llm.Message
	dir     string
}

// give passes on the instructions that a call is the first to need, and returns
// what must go in its result. unseen says that the call was made without some.
func (n *nested) give(ctx context.Context, use agent.Use) (text string, unseen bool) {
	if use.History == nil { // the user's own call
		return "", false
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	reply := use.History[len(use.History)-1]
	for _, dir := range workedIn(use) {
		key := nestedKey{use.History[0], dir}
		if _, visited := n.given[key]; !visited {
			if n.given[key] = nil; hasInstructions(ctx, use.Workspace, dir) {
				if more := n.c.instructions(use.Workspace, dir); more != "" {
					text, n.given[key] = text+"\n\n"+more, reply
				}
			}
		}
		unseen = unseen || n.given[key] == reply
	}
	if text == "" {
		return "", unseen
	}
	if text = "Follow these from now on, for the files in their folders." + text; use.Agent != "" {
		return agent.NoteHead + text, true
	}
	n.c.tell(text) // a result could be cut, and counts as data
	return "", true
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
