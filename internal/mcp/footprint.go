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

// isCode reports a file that is run rather than read, by its name or its mode.
func isCode(path string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	endings := []string{".js", ".mjs", ".cjs", ".ts", ".mts", ".cts", ".tsx", ".py", ".pyz", ".rb", ".sh", ".php", ".pl", ".jar", ".dll", ".go", ".ps1", ".exe", ".cmd", ".bat"}
	return slices.Contains(endings, filepath.Ext(path)) || filepath.Ext(path) == "" && (info.Mode()&0o111 != 0 || hasShebang(path))
}

func hasShebang(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	var start [2]byte
	_, _ = file.Read(start[:])
	return string(start[:]) == "#!"
}

// codeAt returns the files that a runtime would load for a path.
func codeAt(path string) []string {
	var found []string
	for _, ending := range []string{"", ".js", ".ts", ".py", "/index.js", "/index.ts", "/__init__.py", "/__main__.py", "/main.go"} {
		if file := filepath.FromSlash(path + ending); isCode(file) {
			found = append(found, file)
		}
	}
	if stem, ok := strings.CutSuffix(path, ".js"); ok && found == nil && isCode(stem+".ts") {
		return []string{stem + ".ts"}
	}
	return found
}

// code returns the files that the command line names as its program.
func (p *startPlan) code() (files []string) {
	if p.engine || len(p.argv) == 0 {
		return nil
	}
	if command := p.argv[0]; filepath.IsAbs(command) {
		files = append(files, command)
	} else {
		for _, dir := range filepath.SplitList(p.final.Env["PATH"]) {
			files = append(files, codeAt(filepath.Join(plan.Expand(dir, p.dir), command))...)
		}
	}
	hasScript := p.launch.Tool != ""
	for i, word := range p.argv[1:] {
		_, value, isFlag := strings.Cut(word, "=")
		switch path := plan.Expand(word, p.dir); {
		case p.argv[i] == "-m":
			for _, dir := range append(filepath.SplitList(p.final.Env["PYTHONPATH"]), ".", "src") {
				files, hasScript = append(files, codeAt(filepath.Join(plan.Expand(dir, p.dir), strings.ReplaceAll(word, ".", "/")))...), true
			}
		case isFlag && isCode(plan.Expand(value, p.dir)):
			files = append(files, plan.Expand(value, p.dir))
		case isCode(path):
			files, hasScript = append(files, path), true
		case !hasScript && slices.Contains([]string{"node", "bun", "python", "python3", "go"}, filepath.Base(p.argv[0])):
			files = append(files, codeAt(path)...)
		}
	}
	return files
}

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
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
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

// programFolders returns what the sandbox must show of a program that lives
// outside the project: its command and script, each with its package around it.
func (m *Manager) programFolders(p *startPlan) (folders []string) {
	home, _ := os.UserHomeDir()
	files, shown := p.code(), 2
	if !p.server.own && len(m.scripts(p)) > 0 { // a project's script must not read a folder by naming a file in it
		if shown = 0; filepath.IsAbs(p.argv[0]) {
			shown = 1
		}
	}
	private := []string{home, m.Workspace.Root(), m.Dirs.Config, m.Dirs.State, m.Dirs.Cache}
	for _, file := range files[:min(len(files), shown)] {
		real, links := plan.Trace(file)
		if slices.ContainsFunc(append(links, file), func(path string) bool { return plan.Within(m.Workspace.Root(), path) }) {
			continue // a link in the project must not choose what is shown
		}
		for _, path := range []string{file, real} {
			if folder := packageOf(path); !slices.ContainsFunc(private, func(dir string) bool { return plan.Within(folder, dir) }) {
				path = folder
			}
			folders = append(folders, path)
		}
	}
	return slices.Compact(folders)
}

// packageOf returns the folder that a program needs. A lone binary needs
// none, and a folder such as .ssh is no package.
func packageOf(file string) string {
	modules := string(filepath.Separator) + "node_modules"
	if before, _, ok := strings.Cut(file, modules+string(filepath.Separator)); ok {
		return before + modules
	}
	dir := filepath.Dir(file)
	for _, candidate := range []string{dir, filepath.Dir(dir), filepath.Dir(filepath.Dir(dir))} {
		for _, mark := range []string{"package.json", "pyvenv.cfg", "pyproject.toml"} {
			if _, err := os.Stat(filepath.Join(candidate, mark)); err == nil {
				return candidate
			}
		}
	}
	if filepath.Ext(file) == "" || strings.HasPrefix(filepath.Base(dir), ".") {
		return file
	}
	return dir
}
