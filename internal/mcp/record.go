package mcp

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"polycode/internal/config"
	"polycode/internal/egress"
	"polycode/internal/sandbox"
	"polycode/internal/sandbox/plan"
	"polycode/internal/store"
)

// Grant is what the user allows one server beyond its sandbox.
type Grant struct {
	AllowHosts []string     `json:"allowHosts,omitempty"`
	Read       []string     `json:"read,omitempty"`
	Write      []string     `json:"write,omitempty"`
	Sandbox    sandbox.Kind `json:"sandbox,omitempty"`
	Loopback   bool         `json:"loopback,omitempty"`
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

func (g Grant) with(more Grant) Grant {
	if more.Sandbox != "" {
		g.Sandbox = more.Sandbox
	}
	return Grant{union(g.AllowHosts, more.AllowHosts), union(g.Read, more.Read), union(g.Write, more.Write), g.Sandbox, g.Loopback || more.Loopback}
}

// String is empty if nothing is granted.
func (g Grant) String() string {
	var parts []string
	add := func(what string, values []string) {
		if len(values) > 0 {
			parts = append(parts, what+" "+strings.Join(values, ", "))
		}
	}
	add("reach", g.AllowHosts)
	add("read", g.Read)
	add("write", g.Write)
	if g.Sandbox == sandbox.Local {
		parts = append(parts, "run without a sandbox")
	}
	if g.Loopback {
		parts = append(parts, "be reached on this machine")
	}
	return strings.Join(parts, "; ")
}

// record is what the user has approved of one entry's content.
type record struct {
	Grant Grant `json:"grant"`
	// Footprint is nil until the server is first approved.
	Footprint footprint `json:"footprint"`
	// Tools is nil until they are first listed.
	Tools []Tool `json:"tools"`
	// Offered is what the server last listed, if that needs approval.
	Offered []Tool `json:"offered,omitempty"`
}

func recordIn(stateDir string, s *Server) store.File[record] {
	return store.File[record]{Path: filepath.Join(stateDir, "mcp", s.id+".json"), Version: 1}
}

func (m *Manager) projectRecord(s *Server) store.File[record] {
	return recordIn(m.Dirs.ProjectState(m.Root), s)
}

// pinRecord holds the tools. Those of the user's own remote server are the same
// in every project, so a new project is no way around their pin.
func (m *Manager) pinRecord(s *Server) store.File[record] {
	if s.own && s.URL != "" {
		return recordIn(m.Dirs.State, s)
	}
	return m.projectRecord(s)
}

// recordOf adds to the project's record what holds in every project.
func (m *Manager) recordOf(s *Server) (record, error) {
	r, err := m.projectRecord(s).Load()
	if err != nil || !s.own {
		return r, err
	}
	everywhere, err := recordIn(m.Dirs.State, s).Load()
	r.Grant = r.Grant.with(everywhere.Grant)
	if s.URL != "" {
		r.Tools, r.Offered = everywhere.Tools, everywhere.Offered
	}
	return r, err
}

// Grant adds to what a server may do in this project, or for one of the user's
// own in every project.
func (m *Manager) Grant(ctx context.Context, s *Server, g Grant, everywhere bool) error {
	if err := m.checkGrant(s, &g); err != nil {
		return err
	}
	file := m.projectRecord(s)
	if everywhere && !s.own {
		return errors.New("only a server in your own mcp.json can have a grant in all projects")
	} else if everywhere {
		file = recordIn(m.Dirs.State, s)
	}
	before := m.plan(ctx, s)
	err := file.Update(func(r *record) error {
		r.Grant = r.Grant.with(g)
		return nil
	})
	if err == nil && len(before.changed) == 0 && len(before.unapproved) == 0 {
		err = m.approveFootprint(before)
	}
	return err
}

func (m *Manager) checkGrant(s *Server, g *Grant) error {
	switch {
	case s.untrusted:
		return errors.New(s.Source + " is not trusted; run poly trust first")
	case g.Sandbox != "" && g.Sandbox != sandbox.Local:
		return errors.New("the only sandbox that can be granted is local")
	case g.Sandbox != "" && m.Config().Profile == config.Company:
		return errors.New(`the profile "company" forces the docker sandbox`)
	case g.Loopback && s.URL == "":
		return errors.New("--loopback is for a server with a url; let a command reach this machine with --allow-host 127.0.0.1:PORT")
	case s.URL != "" && (g.Sandbox != "" || len(g.AllowHosts)+len(g.Read)+len(g.Write) > 0):
		return errors.New("a server with a url runs no command here, so only --loopback applies")
	}
	for _, host := range g.AllowHosts {
		if err := egress.CheckEntry(host); err != nil {
			return err
		}
	}
	for _, paths := range [][]string{g.Read, g.Write} {
		for i, path := range paths {
			if strings.HasPrefix(path, volumePrefix) {
				continue
			}
			// The real path, so that no link in the project can move the grant later.
			paths[i], _ = plan.Trace(plan.Expand(path, m.Workspace.Dir()))
			if _, err := os.Stat(paths[i]); err != nil {
				return err
			} else if filepath.Dir(paths[i]) == paths[i] {
				return fmt.Errorf("%s is the whole disk; name the folders that the server needs", path)
			}
		}
	}
	return nil
}

// Revoke ends a server's grants.
func (m *Manager) Revoke(s *Server) error {
	revoke := func(r *record) error {
		r.Grant = Grant{}
		return nil
	}
	if s.own {
		if err := recordIn(m.Dirs.State, s).Update(revoke); err != nil {
			return err
		}
	}
	return m.projectRecord(s).Update(revoke)
}

func (m *Manager) approveFootprint(p *startPlan) error {
	return m.projectRecord(p.server).Update(func(r *record) error {
		r.Footprint = p.footprint
		return nil
	})
}

// Trusted approves the project's servers as Describe has just shown them.
func (m *Manager) Trusted(ctx context.Context) (err error) {
	servers, _ := m.Load(ctx)
	for _, s := range servers {
		if !s.own && !s.fromEditor() && !s.untrusted && len(s.errors) == 0 {
			err = errors.Join(err, m.approveFootprint(m.plan(ctx, s)))
		}
	}
	return err
}
