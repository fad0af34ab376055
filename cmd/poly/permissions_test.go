//go:build unix

package main

import (
	"strings"
	"testing"

	"polycode/internal/polytest"
)

func TestModeTable(t *testing.T) {
	asEachUser(t, func(t *testing.T, become func(*polytest.Project)) {
		for _, c := range []struct {
			flags      string
			wrote, ran bool
			remedy     string
		}{
			{"--mode plan", false, false, "--mode acceptEdits"},
			{"", false, false, "add Edit(/written) to permissions.allow"},
			{"--mode ask", false, false, "use --mode auto, or add Bash(touch *)"},
			{"--mode acceptEdits", true, false, "use --mode auto"},
			{"--mode auto", true, true, ""},
			{"--mode auto --sandbox local", true, false, "use --mode yolo"},
			{"--mode yolo", true, true, ""},
		} {
			p, m := scripted(t, fileSet{"a": "readable"},
				polytest.Call("read", `{"path":"a"}`), polytest.Call("write", `{"path":"written","content":"x"}`), polytest.Bash("touch ran"),
				polytest.Call("bash", `{"command":"touch on-host","host":true}`), polytest.Call("write", `{"path":"polycode.config.json","content":"{}"}`))
			become(p)
			out := p.Succeed(append([]string{"-p", "go"}, strings.Fields(c.flags)...)...)
			polytest.Contains(t, m.Results()[0], "readable")
			polytest.Contains(t, out.Stderr, c.remedy)
			if p.Has("written") != c.wrote || p.Has("ran") != c.ran || p.Has("on-host") || p.Has("polycode.config.json") {
				t.Errorf("%s: %q", c.flags, m.Results())
			}
		}
	})
}

// tryCommands runs the lines and checks which of them were refused.
func tryCommands(t *testing.T, p *polytest.Project, allowed map[string]bool, flags ...string) {
	t.Helper()
	var lines []string
	var steps []polytest.Step
	for line := range allowed {
		lines, steps = append(lines, line), append(steps, polytest.Bash(line))
	}
	m := rescript(t, p, steps...)
	p.Succeed(append([]string{"-p", "go"}, flags...)...)
	results := m.Results()
	for i, line := range lines {
		if strings.HasPrefix(results[i], "Refused") == allowed[line] {
			t.Errorf("%s: %s", line, results[i])
		}
	}
}

func TestRulesCoverTheWholeLine(t *testing.T) {
	asEachUser(t, func(t *testing.T, become func(*polytest.Project)) {
		p, _ := scripted(t, fileSet{"x": "kept", "docs/a": ""})
		p.Config(`{"permissions": {"allow": ["Bash(ls *)", "Bash(cd *)", "Bash(git diff *)", "Bash(grep *)", "Edit(docs/**)"], "deny": ["Bash(curl *)"]}}`)
		become(p)
		tryCommands(t, p, map[string]bool{
			"ls": true, "git diff | grep x": true, "ls > docs/list": true,
			"ls && rm x": false, "ls > x": false, "ls $(rm x)": false, "ls > docs/../x": false, "ls > /tmp/x": false, "cd docs/none; ls > x": false,
		})
		tryCommands(t, p, map[string]bool{"ls": false}, "--mode", "plan")
		tryCommands(t, p, map[string]bool{"true && curl x": false, "echo curl": true}, "--mode", "yolo")
		if p.Read("x") != "kept" {
			t.Error("x changed")
		}
	})
}

func TestCommandsThatNameProtectedPaths(t *testing.T) {
	p := polytest.NewProject(t, fileSet{".env.example": "A=", "sub/.env.example": "A=", ".gitignore": ".env\n", "secrets/key": "k"})
	p.Commit()
	p.Write(".env", "A=1")
	p.Write("venv/.env/pyvenv.cfg", "home = /usr")
	p.Config(`{"permissions": {"deny": ["Read(secrets/**)"]}}`)
	tryCommands(t, p, map[string]bool{
		"cat .env": false, "cat sub/../.env.local": false, "cat .en*": false, "cat ~/.ssh/id_rsa": false, `cat "$HOME/.ssh/config"`: false,
		"rm -rf .git": false, "cat .git/config": false, "ls .polycode": false, "cat secrets/key": false, "cd sub && cat < ../.env": false,
		"cat ../other/.env": false, "cat secrets/*": false,

		"cat .gitignore": true, "cat .env.example": true, "cd sub && cat .env.example": true, "grep -r process.env.X --exclude-dir=.git sub": true,
		"git commit --allow-empty -m 'ignore .env'": true, "ls venv/.env/": true, "cat .polycode/memory.md": true, "find . -path ./.git -prune": true,
		"echo .env >> .gitignore": true, "ls -d .git*": true, "ls *": true,
	}, "--mode", "yolo", "--sandbox", "local")
}
