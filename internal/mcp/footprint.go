package mcp

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"polycode/internal/sandbox/plan"
	"polycode/mcpconfig"
)

const (
	maxScripts    = 500     // that a footprint follows imports to
	maxImportScan = 1 << 20 // of each
	maxScriptSize = 1 << 30
)

// footprint holds a digest of each thing in the project that decides what a
// server does and that its entry does not show: its scripts, by path, and what
// .env puts in its command line or address.
type footprint map[string]string

func (m *Manager) planFootprint(p *startPlan, withoutDotenv mcpconfig.Server, trusted bool) {
	p.footprint = footprint{}
	target := func(s mcpconfig.Server) string {
		if u, err := url.Parse(s.URL); err == nil {
			s.URL = origin(u)
		}
		s.Env, s.Headers = nil, nil
		return digestOf(s)
	}
	if now := target(p.final); now != target(withoutDotenv) {
		p.footprint["what .env puts in its command or url"] = now
	}
	scripts := m.scripts(p)
	for _, script := range scripts {
		m.addScript(p.footprint, script)
	}
	var differing []string
	for _, name := range slices.Sorted(maps.Keys(p.footprint)) {
		if p.Footprint[name] != p.footprint[name] {
			differing = append(differing, name)
		}
	}
	// A path that the user wrote out is their own choice, not the repository's.
	written := append([]string{p.server.Command}, p.server.Args...)
	chosen := !slices.ContainsFunc(scripts, func(script string) bool { return !slices.Contains(written, script) })
	switch {
	case p.Footprint == nil && !trusted && !chosen:
		p.unapproved = differing
	case p.Footprint != nil && (!trusted && !chosen || p.Grant.String() != "" || slices.ContainsFunc(p.variables, func(v variable) bool { return v.secret })):
		p.changed = differing
	}
}

func origin(u *url.URL) string { return u.Scheme + "://" + strings.ToLower(u.Host) }

// scripts returns the part of the program that is in the project.
func (m *Manager) scripts(p *startPlan) []string {
	return slices.DeleteFunc(p.code(), func(file string) bool {
		real, _ := plan.Trace(file)
		return !plan.Within(m.Workspace.Root(), file) && !plan.Within(m.Workspace.Root(), real)
	})
}

var imports = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)(?:from|import|require)[\s(]*["'](\.\.?/[^"'\n]+)["']|^[ \t]*(?:from|import)[ \t]+\.?([\w.]+)`)
})

// addScript adds a file and those that it imports by a relative name.
func (m *Manager) addScript(f footprint, path string) {
	name, err := filepath.Rel(m.Workspace.Root(), path)
	if name = filepath.ToSlash(name); err != nil || f[name] != "" || len(f) >= maxScripts {
		return
	}
	f[name] = "unreadable"
	if !isFile(path) {
		return
	}
	file, err := os.Open(path)
	if err != nil {
		return
	}
	defer file.Close()
	sum := sha256.New()
	start, _ := io.ReadAll(io.LimitReader(io.TeeReader(file, sum), maxImportScan))
	if _, err := io.Copy(sum, io.LimitReader(file, maxScriptSize)); err == nil {
		f[name] = hex.EncodeToString(sum.Sum(nil))
	}
	if filepath.Ext(path) == "" && !hasShebang(path) {
		return
	}
	for _, match := range imports().FindAllSubmatch(start, -1) {
		imported := string(match[1]) + strings.ReplaceAll(string(match[2]), ".", "/")
		for _, next := range codeAt(filepath.Join(filepath.Dir(path), imported)) {
			if plan.Within(m.Workspace.Root(), next) {
				m.addScript(f, next)
			}
		}
	}
}
