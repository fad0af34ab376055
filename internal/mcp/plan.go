package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"polycode/internal/config"
	"polycode/internal/keys"
	"polycode/internal/netguard"
	"polycode/internal/sandbox"
	"polycode/internal/sandbox/plan"
	"polycode/mcpconfig"
	"polycode/redact"
)

// SecretKey is the name in the key store of a variable's value. It cannot be a provider's.
func SecretKey(variable string) string { return "env:" + variable }

// An obstacle keeps a server from starting.
type obstacle struct{ reason, need string }

// startPlan is how a server would start now. It holds secrets.
type startPlan struct {
	record
	server    *Server
	final     mcpconfig.Server // expanded
	launch    mcpconfig.Launch
	installed Installed
	variables []variable
	obstacles []obstacle

	kind   sandbox.Kind
	argv   []string
	dir    string
	reads  []string // the program's own files outside the project
	engine bool     // argv runs on the host, and starts a container

	footprint  footprint
	changed    []string // what differs from the approved footprint
	unapproved []string // what an untrusted project would supply to the user's own server
}

// variable is a reference and where its value is from, or "" if it has none.
type variable struct {
	name, source string
	secret       bool
}

func (p *startPlan) block(reason, need string) {
	p.obstacles = append(p.obstacles, obstacle{reason, need})
}

// err gives the obstacles that no answer to a question could remove.
func (p *startPlan) err() error {
	var all []string
	for _, o := range p.obstacles {
		all = append(all, strings.TrimSuffix(o.reason+"; "+o.need, "; "))
	}
	if all == nil {
		return nil
	}
	return errors.New(strings.Join(all, "\n"))
}

// plan applies every rule about what may start. It starts nothing and looks no name up.
func (m *Manager) plan(ctx context.Context, s *Server) *startPlan {
	p := &startPlan{server: s, kind: m.Config().Sandbox.Kind}
	var err error
	if p.record, err = m.recordOf(s); err != nil {
		p.block(err.Error(), "")
	}
	if s.untrusted {
		p.block(s.Source+" is new or changed", "run `poly trust`")
	}
	if s.clash != "" {
		p.block(s.clash, "")
		return p
	}
	if !p.admit(slices.DeleteFunc(slices.Clone(s.errors), func(f mcpconfig.Finding) bool { return s.URL != "" && loopbackRule(f) })) {
		return p
	}
	trusted := !s.own && !s.fromEditor() || m.Project().IsTrusted()
	withoutDotenv, complete := m.expand(ctx, p, trusted)
	if (complete || s.URL == "") && p.admit(m.checkAddress(p, mcpconfig.CheckExpanded(p.final, true))) && s.URL == "" {
		m.planCommand(p, trusted)
	}
	m.planFootprint(p, withoutDotenv, trusted)
	return p
}

// admit turns errors into obstacles, and reports whether there were none.
func (p *startPlan) admit(findings []mcpconfig.Finding) bool {
	for _, f := range findings {
		if isError(f) {
			p.block(p.server.place(f), "")
		}
	}
	return !slices.ContainsFunc(findings, isError)
}

// loopbackRule reports a finding that a grant may lift, so that it is judged on the expanded URL.
func loopbackRule(f mcpconfig.Finding) bool {
	return f.Rule == mcpconfig.RuleURLHTTPS || f.Rule == mcpconfig.RuleURLPrivate
}

func isLoopback(u *url.URL) bool {
	refused, ok := errors.AsType[*netguard.Refused](netguard.Guard{}.CheckName(u.Hostname()))
	return ok && refused.Class == netguard.Loopback && (u.Scheme == "http" || u.Scheme == "https")
}

func (m *Manager) checkAddress(p *startPlan, findings []mcpconfig.Finding) []mcpconfig.Finding {
	others := slices.DeleteFunc(slices.Clone(findings), loopbackRule)
	switch u, err := url.Parse(p.final.URL); {
	case err == nil && isLoopback(u):
		if !p.Grant.Loopback {
			p.block("its url is on this machine ["+mcpconfig.RuleURLPrivate+"]", "run "+p.server.command("grant", "--loopback"))
		}
		return others
	case len(others) < len(findings) && len(p.server.errors) > 0:
		return p.server.errors // these have a place
	}
	return findings
}

// expand fills in the references. It also returns what they would be with no
// .env, which no approval covers.
func (m *Manager) expand(ctx context.Context, p *startPlan, trusted bool) (withoutDotenv mcpconfig.Server, complete bool) {
	values, sources := map[string]string{}, map[string]string{}
	for _, name := range p.server.Variables() {
		value, source := m.lookup(ctx, name, trusted)
		values[name], sources[name] = value, source
		secret := source == keys.FromKeychain || source == keys.FromFile || source == keys.FromDotenv || m.editorValues[name] != "" ||
			redact.SecretName(name) || redact.SecretValue(value)
		if secret {
			m.Redactor.Learn(value)
		}
		if source != builtIn {
			p.variables = append(p.variables, variable{name, source, secret})
		}
	}
	var missing []string
	p.final, missing = p.server.Expand(func(name string) (string, bool) { return values[name], sources[name] != "" })
	for _, name := range missing {
		if _, there := m.Project().Dotenv()[name]; there {
			p.block(name+" is only in the .env of a project that is not trusted", "run `poly trust`")
		} else {
			p.block(name+" is not set", fmt.Sprintf("set %s in the environment or .env, or run `poly mcp secret %[1]s`", name))
		}
	}
	withoutDotenv, _ = p.server.Expand(func(name string) (string, bool) {
		return values[name], sources[name] != "" && sources[name] != keys.FromDotenv
	})
	if p.final.URL != "" && len(missing) > 0 {
		p.admit(slices.DeleteFunc(slices.Clone(p.server.errors), func(mcpconfig.Finding) bool { return p.Grant.Loopback }))
	}
	return withoutDotenv, len(missing) == 0
}

const builtIn = "poly"

func (m *Manager) lookup(ctx context.Context, name string, dotenv bool) (value, source string) {
	switch name {
	case "workspaceFolder", "workspaceRoot", "CLAUDE_PROJECT_DIR":
		return m.Workspace.Root(), builtIn
	case "workspaceFolderBasename":
		return filepath.Base(m.Workspace.Root()), builtIn
	case "pathSeparator":
		return string(filepath.Separator), builtIn
	case "userHome":
		home, _ := os.UserHomeDir()
		return home, builtIn
	}
	if value := m.editorValues[name]; value != "" {
		return value, "editor"
	}
	value, set := os.LookupEnv(name)
	if value != "" {
		return value, keys.FromEnvironment
	}
	if value, ok := m.Project().Dotenv()[name]; ok && dotenv {
		return value, keys.FromDotenv
	}
	// A store that cannot be read leaves the variable unset, which withholds the server.
	if key, _ := m.Keys.Get(ctx, SecretKey(name)); key.Value != "" {
		return key.Value, key.Source
	}
	if set {
		return "", keys.FromEnvironment
	}
	return "", ""
}

func (m *Manager) planCommand(p *startPlan, trusted bool) {
	s, root := p.final, m.Workspace.Root()
	if p.Grant.Sandbox == sandbox.Local && m.Config().Profile != config.Company {
		p.kind = sandbox.Local
	}
	p.dir = plan.Expand(cmp.Or(s.Cwd, "."), root)
	p.argv, p.launch = append([]string{s.Command}, s.Args...), s.Launch()
	if p.launch.Tool != "" {
		m.planLaunch(p)
	}
	if p.engine {
		return
	}
	for i, word := range p.argv {
		// A relative path must mean the same after the folder changes below.
		if strings.HasPrefix(word, "~/") || !trusted && (word == "." || strings.HasPrefix(word, "./")) || i == 0 && filepath.Base(word) != word {
			p.argv[i] = plan.Expand(word, p.dir)
		}
	}
	if p.launch.Tool == "" {
		p.reads = m.programFolders(p)
	}
	if !trusted && s.Cwd == "" && p.loadsFromFolder() && len(m.scripts(p)) == 0 {
		p.dir = "/tmp"
		if p.kind == sandbox.Local {
			p.dir, _ = os.UserHomeDir()
		}
	}
}

// planLaunch starts the installed copy of a package if there is one.
func (m *Manager) planLaunch(p *startPlan) {
	s, l := p.server, p.launch
	installed, err := m.installRecord(l).Load()
	switch {
	case err != nil:
		p.block(err.Error(), "")
	case installed.Hash != "" && l.Registry == mcpconfig.Images:
		m.planContainer(p, installed.Hash)
	case installed.Hash != "":
		program, err := installed.program(l)
		if err != nil {
			p.block(err.Error(), "run "+s.command("install"))
		}
		p.argv, p.reads, p.installed = append(program, l.Args...), []string{installed.Dir}, installed
	case !m.Config().MCP.AllowRegistrySpawns:
		need := "run a local copy"
		if l.Package != "" {
			need = "run " + s.command("install")
		}
		p.block(l.Tool+" would fetch and run a public package ["+mcpconfig.RuleRegistryLauncher+"]", need+", or set mcp.allowRegistrySpawns in your own config")
	case l.Registry == mcpconfig.Images:
		m.planContainer(p, l.Package)
	}
}
