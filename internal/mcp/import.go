package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"polycode/internal/sandbox/plan"
	"polycode/mcpconfig"
)

// maxClaudeState bounds ~/.claude.json, which also holds that program's history.
const maxClaudeState = 256 << 20

// foreign is a file of another client.
type foreign struct{ client, path string }

func (m *Manager) foreignFiles() []foreign {
	home, _ := os.UserHomeDir()
	settings, _ := os.UserConfigDir()
	return []foreign{
		{"claude", filepath.Join(home, ".claude.json")},
		{"claude", filepath.Join(settings, "Claude", "claude_desktop_config.json")},
		{"cursor", filepath.Join(home, ".cursor", "mcp.json")},
		{"cursor", filepath.Join(m.Root, ".cursor", "mcp.json")},
		{"vscode", filepath.Join(settings, "Code", "User", "mcp.json")},
		{"vscode", filepath.Join(m.Root, ".vscode", "mcp.json")},
	}
}

// Import copies servers from a client's files ("claude", "cursor" or "vscode"),
// from all three if from is empty, or else from the file that it names. It
// returns a line for each server. Those of a file in the project go to the
// project's file, where they need trust.
func (m *Manager) Import(ctx context.Context, from string) (lines []string, err error) {
	files := slices.DeleteFunc(m.foreignFiles(), func(f foreign) bool { return from != "" && f.client != from })
	if len(files) == 0 {
		files = []foreign{{path: plan.Expand(from, m.Workspace.Dir())}}
	}
	for _, f := range slices.CompactFunc(files, func(a, b foreign) bool { return a.path == b.path }) {
		parts, failure := m.readForeign(f.path)
		if failure != nil && (f.client == "" || !errors.Is(failure, fs.ErrNotExist)) {
			err = errors.Join(err, failure)
		}
		for _, part := range parts {
			servers, problem := m.parse(ctx, f.path, part.content)
			if problem != "" {
				err = errors.Join(err, errors.New(problem))
			}
			for _, s := range servers {
				lines = append(lines, s.word()+": "+m.Redactor.String(m.importOne(ctx, s, part.target)))
			}
		}
	}
	return lines, err
}

func (m *Manager) importOne(ctx context.Context, s *Server, target string) string {
	// Add judges the entry again, but cannot know of what could not be read.
	for _, f := range s.errors {
		if f.Rule != mcpconfig.RuleLiteralSecret && !loopbackRule(f) {
			return "skipped: " + s.place(f)
		}
	}
	stored, err := m.Add(ctx, target, s.Server)
	if err != nil {
		return "skipped: " + err.Error()
	}
	line := fmt.Sprintf("copied from %s to %s", s.Source, target)
	if len(stored) > 0 {
		line += ", with " + strings.Join(stored, ", ") + " in the key store"
	}
	return line
}

type foreignPart struct {
	content []byte
	target  string
}

func (m *Manager) readForeign(path string) ([]foreignPart, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() || info.Size() > maxClaudeState {
		return nil, fmt.Errorf("%s is not a file of at most %d MiB", path, maxClaudeState>>20)
	}
	content, err := os.ReadFile(path)
	home, _ := os.UserHomeDir()
	if plan.Within(m.Root, path) && !plan.Within(m.Root, home) {
		return []foreignPart{{content, SharedFile}}, err
	}
	type servers struct {
		Servers json.RawMessage `json:"mcpServers"`
	}
	var claude struct {
		servers
		Projects map[string]servers `json:"projects"`
	}
	if filepath.Base(path) != ".claude.json" || json.Unmarshal(content, &claude) != nil {
		return []foreignPart{{content, m.UserPath()}}, err
	}
	user, _ := json.Marshal(claude.servers)
	project, _ := json.Marshal(claude.Projects[filepath.ToSlash(m.Root)])
	return []foreignPart{{user, m.UserPath()}, {project, PrivateFile}}, nil
}
