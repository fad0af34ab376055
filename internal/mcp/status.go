package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"polycode/internal/keys"
	"polycode/mcpconfig"
)

// State is where a server stands.
type State string

// The states.
const (
	Ready    State = "ready" // it may start
	Running  State = "running"
	Failed   State = "failed"
	Withheld State = "withheld"
	Disabled State = "disabled"
)

// Status describes one server, and holds no secret.
type Status struct {
	Name      string              `json:"name"`
	Source    string              `json:"source"`
	Transport mcpconfig.Transport `json:"transport,omitempty"`
	State     State               `json:"state"`
	Reason    string              `json:"reason,omitempty"`
	// Needs lists the steps that would let it start, or offer all its tools.
	Needs []string `json:"needs,omitempty"`
	// Tools counts those that are pinned.
	Tools  int    `json:"tools"`
	Grants string `json:"grants,omitempty"`
}

// track notes how a client's last start or call went.
func (m *Manager) track(c *client, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.clients == nil {
		m.clients, m.faults = map[*client]bool{}, map[string]string{}
	}
	m.clients[c] = true
	delete(m.faults, c.server.id)
	if _, refused := errors.AsType[withheld](err); err != nil && !refused {
		m.faults[c.server.id] = c.public(err).Error()
	}
}

func (m *Manager) forget(c *client) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.clients, c)
}

// live says what this process knows of a server that may start.
func (m *Manager) live(s *Server) (State, string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for c := range m.clients {
		c.mu.Lock()
		running := c.server.id == s.id && c.link != nil && c.link.ctx.Err() == nil
		c.mu.Unlock()
		if running {
			return Running, ""
		}
	}
	if fault := m.faults[s.id]; fault != "" {
		return Failed, fault
	}
	return Ready, ""
}

// Statuses describes every server, and as a withheld one each file that cannot
// be read. It starts nothing.
func (m *Manager) Statuses(ctx context.Context) []Status {
	servers, problems := m.Load(ctx)
	statuses := []Status{}
	for _, s := range servers {
		statuses = append(statuses, m.Status(ctx, s))
	}
	for _, problem := range problems {
		statuses = append(statuses, Status{State: Withheld, Reason: problem})
	}
	return statuses
}

// Status describes one server.
func (m *Manager) Status(ctx context.Context, s *Server) Status {
	status := Status{Name: s.Label, Source: s.Source, Transport: s.Transport, State: Disabled}
	if s.Disabled {
		return status
	}
	p := m.plan(ctx, s).sealed()
	status.Tools, status.Grants, status.State = len(p.Tools), p.Grant.String(), Withheld
	blocked := len(p.obstacles) > 0
	for _, ch := range []*change{p.pendingScripts(), pendingTools(p.Tools, p.Offered)} {
		if ch != nil {
			p.block(ch.reason, "run "+s.command("approve"))
			blocked = blocked || ch.blocks
		}
	}
	var reasons []string
	if !blocked {
		var fault string
		if status.State, fault = m.live(s); fault != "" {
			reasons = append(reasons, fault)
		}
	}
	for _, o := range p.obstacles {
		reasons = append(reasons, o.reason)
		if need := m.Redactor.String(o.need); need != "" && !slices.Contains(status.Needs, need) {
			status.Needs = append(status.Needs, need)
		}
	}
	status.Reason = m.Redactor.String(strings.Join(reasons, "\n"))
	return status
}

// String gives a line, with any reasons and needs indented below it.
func (s Status) String() string {
	if s.Name == "" {
		return s.Reason
	}
	facts := []string{cmp.Or(string(s.Transport), "invalid"), s.Source}
	if s.Tools > 0 {
		facts = append(facts, fmt.Sprint(s.Tools, " tool(s)"))
	}
	lines := []string{fmt.Sprintf("%s: %s (%s)", shellWord(s.Name), s.State, strings.Join(facts, ", "))}
	if s.Grants != "" {
		lines = append(lines, "may "+s.Grants)
	}
	if s.Reason != "" {
		lines = append(lines, strings.Split(s.Reason, "\n")...)
	}
	for _, need := range s.Needs {
		lines = append(lines, "next: "+need)
	}
	return strings.Join(lines, "\n  ")
}

// Describe says what trust in one of the project's files would start, and which secret goes where.
func (m *Manager) Describe(ctx context.Context, source string, content []byte) (lines []string) {
	servers, problem := m.parse(ctx, source, content)
	if problem != "" {
		return []string{"cannot be read: " + problem}
	}
	own, _ := ReadConfig(m.UserPath())
	owned, _ := m.parse(ctx, m.UserPath(), own)
	for i, s := range servers {
		if i == maxEntries {
			return append(lines, fmt.Sprintf("and %d more, which will not start", len(servers)-i))
		}
		if s.Disabled {
			lines = append(lines, "server "+s.word()+" is disabled")
			continue
		}
		p := m.plan(ctx, s)
		lines = append(lines, p.describe()...)
		if slices.ContainsFunc(owned, func(o *Server) bool { return o.prefix() == s.prefix() }) {
			lines = append(lines, "  takes the place, and the rules, of your own server of that name")
		}
		if len(p.changed) > 0 {
			lines = append(lines, "  has changed since it was approved: "+strings.Join(p.changed, ", "))
		}
		for _, o := range p.obstacles {
			lines = append(lines, strings.TrimSuffix("  withheld for now: "+o.reason+"; "+o.need, "; "))
		}
	}
	for i, line := range lines {
		lines[i] = m.Redactor.String(line)
	}
	return lines
}

// describe shows the entry as written, so with no secret's value.
func (p *startPlan) describe() []string {
	s := p.server
	if slices.ContainsFunc(s.errors, func(f mcpconfig.Finding) bool { return !loopbackRule(f) }) {
		return []string{"server " + s.word() + " is invalid"}
	}
	lines := []string{"server " + s.word() + " connects to " + s.URL}
	if s.URL == "" {
		lines[0] = "server " + s.word() + " runs:"
		for _, word := range append([]string{s.Command}, s.Args...) {
			lines[0] += " " + shellWord(word)
		}
	} else if u, err := url.Parse(p.final.URL); err == nil && u.Host != "" && !strings.HasPrefix(s.URL, origin(u)) {
		lines[0] += ", now at " + origin(u)
	}
	if s.Cwd != "" {
		lines = append(lines, "  in "+s.Cwd)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Env)) {
		lines = append(lines, "  env "+name+"="+s.Env[name])
	}
	for _, name := range slices.Sorted(maps.Keys(s.Headers)) {
		lines = append(lines, "  header "+name+": "+s.Headers[name])
	}
	for _, v := range p.variables {
		what, from := "variable", map[string]string{"": "once it is set", keys.FromDotenv: "from .env", keys.FromFile: "from the key file"}[v.source]
		if v.secret {
			what = "secret"
		}
		lines = append(lines, fmt.Sprintf("  gets the %s %s %s", what, v.name, cmp.Or(from, "from the "+v.source)))
	}
	if p.launch.Registry == mcpconfig.Images {
		lines = append(lines, "  on your Docker engine, with the engine's network")
	}
	if p.launch.Tool == "" && len(p.reads) > 0 {
		lines = append(lines, "  reads its program from "+strings.Join(p.reads, ", "))
	}
	if granted := p.Grant.String(); granted != "" {
		lines = append(lines, "  may "+granted)
	}
	return lines
}

// List gives the statuses as text.
func List(statuses []Status) string {
	lines := make([]string, len(statuses))
	for i, s := range statuses {
		lines[i] = s.String()
	}
	return cmp.Or(strings.Join(lines, "\n"), "No MCP server is configured; add one with poly mcp add or poly mcp import.")
}

// ListTools gives each tool's name in rules, and the start of its description.
func (s *Server) ListTools(tools []Tool) string {
	text := fmt.Sprintf("%s has %d tool(s).", s.word(), len(tools))
	for _, t := range tools {
		summary, _, _ := strings.Cut(strings.TrimSpace(t.Description), "\n")
		text += fmt.Sprintf("\n  %s  %.80s", s.ToolName(t.Name), summary)
	}
	return text
}
