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
	if manifest := filepath.Join(p.dir, "pyproject.toml"); trusted && p.runs("uv", "poetry", "pdm", "hatch") && plan.Within(m.Workspace.Root(), manifest) && isFile(manifest) {
		scripts = append(scripts, manifest) // it says what `uv run NAME` runs
	}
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
	case p.Footprint == nil && p.server.fromEditor():
		p.unapproved = append([]string{"this entry"}, differing...)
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

// imports matches JavaScript's relative imports, Python's two forms, and an entry point of pyproject.toml.
var imports = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)(?:from|import|require)[\s(]*["'](\.\.?/[^"'\n]+)["']` +
		`|^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+(\([^)]*\)|[\w., \t]+)` +
		`|^[\w"-]+[ \t]*=[ \t]*["']([\w.]+):[\w.]+["']`)
})

// importsOf returns every path in the project that a file's text may load, without an ending.
func (m *Manager) importsOf(file string, text []byte) (paths []string) {
	dir, modules := filepath.Dir(file), map[string]bool{}
	for _, match := range imports().FindAllStringSubmatch(string(text), -1) {
		if match[1] != "" {
			paths = append(paths, filepath.Join(dir, match[1]))
		} else if !slices.Contains([]string{"", ".py", ".toml"}, filepath.Ext(file)) {
			continue
		}
		// A name that is imported may be a module, and each package above a module runs too.
		for _, name := range strings.Fields(strings.NewReplacer(",", " ", "(", " ", ")", " ").Replace(match[3] + match[4])) {
			for module := filepath.Join(strings.Split(match[2]+"."+name, ".")...); module != "." && module != ""; module = filepath.Dir(module) {
				modules[module] = true
			}
		}
	}
	// Python may start its search at any folder above the file.
	for _, module := range slices.Sorted(maps.Keys(modules)) {
		for from := dir; plan.Within(m.Workspace.Root(), from) && from != filepath.Dir(from); from = filepath.Dir(from) {
			paths = append(paths, filepath.Join(from, module), filepath.Join(from, "src", module))
		}
	}
	return paths
}

// addScript adds a file and those of the project that it imports.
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
	for _, imported := range m.importsOf(path, start) {
		for _, next := range codeAt(imported) {
			if plan.Within(m.Workspace.Root(), next) {
				m.addScript(f, next)
			}
		}
	}
}
