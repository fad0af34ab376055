// Package mcp decides which MCP servers may start, confines them, and offers
// their tools to the agent.
package mcp

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"polycode/internal/config"
	"polycode/internal/dirs"
	"polycode/internal/keys"
	"polycode/internal/netguard"
	"polycode/internal/sandbox"
	"polycode/internal/workspace"
	"polycode/mcpconfig"
	"polycode/redact"
)

// The files that configure servers. A later one replaces a server of the same name.
const (
	UserFile    = "mcp.json" // in the config folder
	SharedFile  = ".mcp.json"
	PrivateFile = ".polycode/mcp.json"
)

const (
	maxServers = 64  // in use at once
	maxEntries = 256 // of one file
)

// Manager is one project's servers. It reads their files anew for each
// question, and is safe for concurrent use.
type Manager struct {
	Dirs      dirs.Dirs
	Root      string // where the project's settings are
	Workspace *workspace.Workspace
	Keys      *keys.Store
	Redactor  *redact.Redactor
	Guard     netguard.Guard
	Project   func() *config.Project
	Reload    func() error // reads the project's files again
	Config    func() config.Config
	// Policy is that of the agent's commands. A server takes no permission from it.
	Policy func() sandbox.Policy
	// Protected names the variables that hold providers' keys.
	Protected func(variable string) bool

	editorConfig []byte
	editorValues map[string]string

	mu      sync.Mutex
	clients map[*client]bool
	faults  map[string]string // why a server last failed, by id
}

// Server is an entry of a config file.
type Server struct {
	mcpconfig.Server
	// Label is the name as it may be shown.
	Label string
	// Source is the file: the user's absolute path, or one of the project's names; else the editor.
	Source string

	id        string // the digest of its content, whatever its name
	own       bool   // from the user's file
	untrusted bool
	errors    []mcpconfig.Finding
	clash     string // why it cannot be used beside the others
}

// UserPath is the user's own file.
func (m *Manager) UserPath() string { return filepath.Join(m.Dirs.Config, UserFile) }

// ReadConfig reads a file as far as the validator needs to judge it.
func ReadConfig(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, mcpconfig.MaxLocalSize+1))
}

// Load validates the files. Problems says what is wrong with a file that names no server.
func (m *Manager) Load(ctx context.Context) (servers []*Server, problems []string) {
	add := func(source string, content []byte, trusted bool) {
		found, problem := m.parse(ctx, source, content)
		if problem != "" && trusted {
			problems = append(problems, problem)
		}
		for _, s := range found {
			if s.fromEditor() && slices.ContainsFunc(servers, func(old *Server) bool { return !old.untrusted && old.prefix() == s.prefix() }) {
				continue // it must not take the place, and so the rules, of a configured one
			}
			if s.untrusted = !trusted; trusted {
				servers = slices.DeleteFunc(servers, func(old *Server) bool { return old.Name == s.Name })
			}
			servers = append(servers, s)
		}
	}
	if content, err := ReadConfig(m.UserPath()); err == nil {
		add(m.UserPath(), content, true)
	} else if !errors.Is(err, fs.ErrNotExist) {
		problems = append(problems, err.Error())
	}
	project := m.Project()
	for _, name := range []string{SharedFile, PrivateFile} {
		if content := project.Content(name); content != nil {
			_, trusted := project.Trusted(name)
			add(name, content, trusted)
		}
	}
	if m.editorConfig != nil {
		add(editorSource, m.editorConfig, true)
	}
	taken := map[string]bool{}
	for _, s := range servers {
		switch prefix := s.prefix(); {
		case s.untrusted || s.Disabled || s.clash != "":
		case taken[prefix]:
			s.clash = "another server's tools are also named " + prefix + "__...; rename one"
		case len(taken) == maxServers:
			s.clash = fmt.Sprintf("%d servers can be in use at once; disable some", maxServers)
		default:
			taken[prefix] = true
		}
	}
	return servers, problems
}

// parse leaves addresses to the dialer, and launchers to plan.
func (m *Manager) parse(ctx context.Context, source string, content []byte) (servers []*Server, problem string) {
	report := mcpconfig.Check(ctx, content, mcpconfig.Options{Policy: mcpconfig.Local, Offline: true, AllowLaunchers: true, Protected: m.Protected})
	for i, entry := range report.Entries {
		content := entry.Server
		content.Disabled = false
		servers = append(servers, &Server{
			Server: entry.Server, Label: report.Servers[i], Source: source,
			id: digestOf(content), own: source == m.UserPath(), errors: entry.Errors,
		})
		if i >= maxEntries {
			servers[i].clash = fmt.Sprintf("only the first %d servers of a file are used; remove some", maxEntries)
		}
	}
	if i := slices.IndexFunc(report.Findings, isError); i >= 0 && len(servers) == 0 {
		problem = (&Server{Source: source}).place(report.Findings[i])
	}
	return servers, problem
}

func isError(f mcpconfig.Finding) bool { return f.Severity == mcpconfig.Error }

// Find returns the server that the name means.
func (m *Manager) Find(ctx context.Context, name string) (*Server, error) {
	servers, problems := m.Load(ctx)
	if i := slices.IndexFunc(servers, func(s *Server) bool { return s.Name == name }); i >= 0 {
		return servers[i], nil
	}
	return nil, errors.New(strings.Join(append(problems, fmt.Sprintf("there is no MCP server named %q; see poly mcp list", name)), "\n"))
}

func (s *Server) place(f mcpconfig.Finding) string {
	text := strings.ReplaceAll(f.Message, " NAME", " "+s.word()) + " [" + f.Rule + "]"
	if f.Line == 0 {
		return "once its variables are filled in, " + text
	}
	return fmt.Sprintf("%s:%d:%d: %s", s.Source, f.Line, f.Column, text)
}

// command spells one of poly's commands for this server.
func (s *Server) command(verb string, flags ...string) string {
	line := "`" + strings.Join(append([]string{"poly mcp", verb, s.word()}, flags...), " ") + "`"
	if s.fromEditor() {
		return "`poly mcp add` to make it your own server, then " + line
	}
	return line
}

func (s *Server) word() string { return shellWord(s.Label) }

// shellWord quotes a word of a command that the user may copy.
func shellWord(word string) string {
	if word != "" && !strings.ContainsFunc(word, func(r rune) bool { return !wordCharacter(r) && !strings.ContainsRune("@/.:=,+", r) }) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:16])
}

func digestOf(s mcpconfig.Server) string {
	data, _ := json.Marshal(s) // strings alone
	return digest(data)
}

func seconds(setting, usual int) time.Duration {
	if setting <= 0 {
		setting = usual
	}
	return time.Duration(min(setting, 86400)) * time.Second
}
