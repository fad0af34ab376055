package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"polycode/internal/polytest"
)

// Each project's test fails until the model has turned 41 into 42.
func TestAChangeIsTestedCommittedAndUndone(t *testing.T) {
	for program, c := range map[string]struct {
		files        map[string]string
		source, test string
	}{
		"go": {map[string]string{
			"go.mod":  "module sample\ngo 1.21\n",
			"main.go": "package main\nconst answer = 41\nfunc main() { if answer != 6*7 { panic(0) } }",
		}, "main.go", "go build && ./sample"},
		"npm": {map[string]string{
			"package.json":     `{"scripts": {"test": "node --test"}, "dependencies": {"lib": "file:lib"}}`,
			"lib/package.json": `{"name": "lib", "version": "1.0.0"}`, "lib/index.js": "module.exports = 41",
			"a.test.js": `require("assert").equal(require("lib"), 6*7)`,
		}, "lib/index.js", "npm install --no-audit && npm test"},
		"python3": {map[string]string{
			"a.py": "answer = 41", "test_a.py": "import a, unittest\nclass A(unittest.TestCase):\n def test(self): self.assertEqual(a.answer, 6*7)",
		}, "a.py", "python3 -m venv --without-pip .venv && .venv/bin/python -B -m unittest"},
		"cargo": {map[string]string{
			"Cargo.toml": "[package]\nname = \"sample\"\nversion = \"0.1.0\"\nedition = \"2021\"",
			"src/lib.rs": "#[test] fn answer() { assert_eq!(41, 6*7); }",
		}, "src/lib.rs", "cargo test --lib"},
	} {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			polytest.Sandbox(t)
			polytest.NeedProgram(t, program)
			p := polytest.NewProject(t, c.files)
			p.Write(".gitignore", "/sample\nnode_modules\n.venv\ntarget\n")
			p.Commit()
			p.Write(".env", "KEY=planted")
			for name, rel := range map[string]string{"RUSTUP_HOME": ".rustup", "PYENV_ROOT": ".pyenv"} {
				p.Env = append(p.Env, name+"="+filepath.Join(os.Getenv("HOME"), rel))
			}
			p.Use(polytest.NewModel(t,
				polytest.Call("read", `{"path": "`+c.source+`"}`),
				polytest.Call("edit", `{"path": "`+c.source+`", "old": "41", "new": "42"}`),
				polytest.Bash(c.test+" && git add -A && git commit -qm Answer"),
				polytest.Say("Done.")))

			out := p.Succeed("-p", "Fix the answer", "--mode", "auto", "--json")
			polytest.Lacks(t, out.Stdout, `"isError":true`, "tool_denied", "[sandbox:")
			commit := p.Git("show", "--stat", "--format=%an: %s")
			polytest.Contains(t, commit, "Test: Answer", c.source)
			polytest.Lacks(t, commit, ".env")

			p.Succeed("undo", "--yes")
			if !strings.Contains(p.Read(c.source), "41") || p.Read(".env") != "KEY=planted" {
				t.Errorf("after undo: %q", p.Read(c.source))
			}
		})
	}
}

func TestARunCannotUnprotectAFileForTheNext(t *testing.T) {
	polytest.Sandbox(t)
	p := polytest.NewProject(t, map[string]string{"open.txt": "open"})
	p.Commit()
	p.Write("prod.env", "planted")
	p.Succeed("exec", "--", "sh", "-c", `n=prod; git update-index --add --cacheinfo "100644,$(git hash-object -w /dev/null),$n.env"`)
	out := p.Run("exec", "--", "grep", "-r", ".", ".", "--exclude-dir=.git")
	polytest.Contains(t, out.Stdout, "open")
	polytest.Lacks(t, out.Stdout, "planted")
}
