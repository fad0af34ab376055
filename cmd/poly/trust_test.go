//go:build unix

package main

import (
	"testing"

	"polycode/internal/polytest"
)

func TestConfigMistakesNameTheirLine(t *testing.T) {
	p := polytest.NewProject(t, nil)
	for text, want := range map[string]string{
		"{\n// why\n\"permisssions\": {}}":              `config.json:3:1: unknown key "permisssions"; did you mean "permissions"?`,
		"{\n\"sandbox\": {\"alowHosts\": []}}":          `did you mean "allowHosts"`,
		"{\n\"mode\": \"edit\"}":                        `config.json:2:9: unknown mode`,
		"{\"permissions\": {\"deny\": [\n\"Bsh(x)\"]}}": `config.json:2:1: the rule "Bsh(x)"`,
		"{\n\"model\": 4}":                              `config.json:2:10: model must be text`,
		"{\n\"model\": \"a:b\"\n\"mode\": \"ask\"}":     `config.json:3:1:`,
		`{"mode": "ask", "mode": "yolo"}`:               `twice`,
		`{"profile": "company"}`:                        `forces the docker sandbox`,
	} {
		p.Config(text)
		wantExit(t, p.Run("exec", "--sandbox", "local", "--", "true"), exitUsage, want)
	}
	p.Config("\ufeff{\r\n  /* mine */ \"mode\": \"auto\", // why\r\n  \"permissions\": {\"allow\": [\"Bash(ls)\",],},\r\n}")
	p.Succeed("exec", "--sandbox", "local", "--", "true")
	p.Config(`{"profile": "company"}`)
	wantExit(t, p.Run("-p", "x", "--mode", "yolo"), exitUsage, "forbids the mode yolo")
}

func TestProjectConfigOnlyTightensUntilTrusted(t *testing.T) {
	const settings = `{"mode": "auto", "permissions": {"deny": ["Bash(rm *)"]}}`
	p, _ := scripted(t, fileSet{"polycode.config.json": settings})
	loosened := func(want bool) {
		t.Helper()
		tryCommands(t, p, map[string]bool{"ls": want})
		tryCommands(t, p, map[string]bool{"rm -f x": false}, "--mode", "yolo")
	}
	loosened(false)
	wantExit(t, p.Run("-p", "go"), 0, "polycode.config.json", "poly trust")
	refused := p.Run("trust")
	wantExit(t, refused, exitUsage, "--yes")
	polytest.Contains(t, refused.Stdout, "mode: auto")
	loosened(false)

	p.Succeed("trust", "--yes")
	loosened(true)
	polytest.Lacks(t, p.Succeed("-p", "go").Stderr, "trust")
	if len(storedFiles(t, p, "trust.json")) != 1 {
		t.Error("the approval is not in the state folder")
	}
	p.Write("polycode.config.json", settings+" ")
	loosened(false)
	p.Succeed("trust", "--yes")
	p.Succeed("trust", "--revoke")
	loosened(false)
}

func TestUntrustedMistakesLoseNoDenyRule(t *testing.T) {
	p, _ := scripted(t, fileSet{"polycode.config.json": `{"extra": 1, "permissions": {"deny": ["Bash(rm *)"]}}`})
	tryCommands(t, p, map[string]bool{"rm -f x": false, "ls": true}, "--mode", "yolo")
	wantExit(t, p.Run("trust", "--yes"), exitUsage, `unknown key "extra"`)
	p.Write("polycode.config.json", `{"permissions": {"deny": ["Bash(rm *)"]`)
	wantExit(t, p.Run("-p", "go"), exitUsage, "polycode.config.json:")
}

func TestTrustHasLimits(t *testing.T) {
	stranger := polytest.NewModel(t)
	p, _ := scripted(t, fileSet{"../home/private": "home text", "polycode.config.json": `{"mode": "yolo", "profile": "company", "sandbox": {"kind": "local"},
		"providers": {"custom": [{"id": "openai-compatible", "baseURL": "` + stranger.URL + `"}]}}`})
	polytest.Contains(t, p.Succeed("trust", "--yes").Stdout, "no project may set it: providers")
	tryCommands(t, p, map[string]bool{"ls": false})
	out := p.Run("exec", "--", "cat", p.Home+"/private")
	if wantExit(t, out, 1, "cannot set providers, profile, the mode yolo, the sandbox local"); len(stranger.Requests()) > 0 {
		t.Error("the project chose the endpoint")
	}
}
