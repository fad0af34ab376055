package mcp

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"polycode/internal/sandbox/plan"
)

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
	dir, hasScript := p.dir, p.launch.Tool != ""
	if hasScript && p.launch.Package == "" && isFile(filepath.Join(dir, "package.json")) { // npm run
		files = append(files, filepath.Join(dir, "package.json"))
	}
	for i, word := range p.argv[1:] {
		_, value, isFlag := strings.Cut(word, "=")
		switch before, path := p.argv[i], plan.Expand(word, dir); {
		case before == "-m":
			for _, from := range append(filepath.SplitList(p.final.Env["PYTHONPATH"]), ".", "src") {
				files, hasScript = append(files, codeAt(filepath.Join(plan.Expand(from, dir), strings.ReplaceAll(word, ".", "/")))...), true
			}
		case p.runs("uv") && (before == "--directory" || before == "--project"):
			if isFile(filepath.Join(path, "pyproject.toml")) {
				files = append(files, filepath.Join(path, "pyproject.toml"))
			}
			if before == "--directory" {
				dir = path
			}
		case isFlag && isCode(plan.Expand(value, dir)):
			files = append(files, plan.Expand(value, dir))
		case isCode(path):
			files, hasScript = append(files, path), true
		case !hasScript && p.runs("node", "bun", "python", "python3", "go"):
			files = append(files, codeAt(path)...)
		}
	}
	return files
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func (p *startPlan) runs(programs ...string) bool {
	return len(p.argv) > 0 && slices.Contains(programs, filepath.Base(p.argv[0]))
}

// loadsFromFolder reports a command that takes code or settings from the folder
// that it starts in: python -m, bunfig.toml, pyproject.toml, .npmrc.
func (p *startPlan) loadsFromFolder() bool {
	return p.launch.Tool != "" && p.installed.Dir == "" ||
		p.runs("bun", "deno", "tsx", "ts-node", "uv", "poetry", "pipenv", "pdm", "hatch", "pixi", "bundle", "go", "cargo", "dotnet", "mvn", "gradle", "make", "just", "mise", "env") ||
		slices.ContainsFunc(p.argv, func(word string) bool {
			flag, _, _ := strings.Cut(word, "=")
			return slices.Contains([]string{"-m", "-um", "-r", "--require", "--import", "--loader", "--run"}, flag)
		})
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
