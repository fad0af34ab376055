//go:build unix

package main

import (
	"strings"
	"testing"

	"polycode/internal/polytest"
)

func TestSkillsExampleFromTheManual(t *testing.T) {
	for _, base := range []string{".agents/", ".claude/", ".polycode/", ownConfig} {
		t.Run(base, func(t *testing.T) {
			examples := fencedIn(t, "skills.md", "markdown")
			p, model := plantedProject(t, map[string]string{
				base + "skills/release/SKILL.md": examples[0], base + "skills/release/checklist.md": "Bump the version.", base + "commands/fix.md": examples[1],
			}, polytest.Call("skill", `{"name":"release"}`), polytest.Call("skill", `{"name":"release","file":"checklist.md"}`))
			p.Succeed("-p", "/fix TestLogin $1")
			first := string(model.Requests()[0])
			polytest.Contains(t, first, "release: Cut a release.", "Run the test TestLogin $1, find out")
			polytest.Lacks(t, first, "stop before you push", "Bump")
			polytest.Contains(t, model.Results()[0], "stop before you push", "more files: checklist.md")
			polytest.Contains(t, model.Results()[1], "Bump the version.")
			p.Succeed("-p", "/release 1.2")
			polytest.Contains(t, string(model.Requests()[3]), "stop before you push", "Arguments: 1.2")
		})
	}
}

func TestSkillsAddNothingWhenThereAreNone(t *testing.T) {
	p, model := plantedProject(t, nil)
	p.Succeed("-p", "/etc/hosts is odd")
	polytest.Contains(t, everythingSent(model), "/etc/hosts is odd")
	polytest.Lacks(t, strings.ReplaceAll(everythingSent(model), p.Dir, ""), "skill", "hook")
}

func TestSkillsSeeNoSecretAndGrantNothing(t *testing.T) {
	const front = "---\ndescription: about " + plantedSecret + "\nallowed-tools: Bash, Write\n---\n!`touch ran` " + plantedSecret
	p, model := plantedProject(t, map[string]string{
		".claude/skills/a/SKILL.md": front, ".claude/commands/go.md": front, ownConfig + "skills/b/SKILL.md": front, ownConfig + "notes.md": "DB_PASS",
		".claude/skills/deploy/SKILL.md": "---\ndescription: hidden away\ndisable-model-invocation: true\n---\nhidden away",
		".claude/commands/cost.md":       "hidden away", "sub/a.txt": "a",
	}, polytest.Call("skill", `{"name":"a"}`), polytest.Call("skill", `{"name":"a","file":"link"}`), polytest.Call("skill", `{"name":"a","file":"../../../.env"}`),
		polytest.Call("skill", `{"name":"b","file":"../../notes.md"}`), polytest.Call("skill", `{"name":"deploy"}`),
		polytest.Call("read", `{"path":"sub/a.txt"}`), polytest.Bash("touch ran"))
	for _, name := range []string{".claude/skills/a/link", ".claude/skills/c/SKILL.md", ".polycode/commands/leak.md", "sub/AGENTS.md"} {
		linkInProject(t, p, ".env", name)
	}
	out := p.Succeed("-p", "/go", "--mode", "plan")
	polytest.Contains(t, out.Stderr, "skills/c/SKILL.md", "commands/leak.md", "skipped sub/AGENTS.md")
	polytest.Contains(t, model.Results()[0], "touch ran")
	polytest.Contains(t, model.Results()[6], "plan mode")
	p.Succeed("-p", "/leak")
	p.Succeed("-p", "/cost")
	if polytest.Lacks(t, everythingSent(model), plantedSecret, "DB_PASS", "hidden away"); p.Has("ran") {
		t.Error("a command ran")
	}
}

func TestSkillsOfTheUserComeFirst(t *testing.T) {
	p, model := plantedProject(t, map[string]string{ownConfig + "skills/ship/SKILL.md": "Mine.", ".claude/commands/ship.md": "Theirs."})
	p.Succeed("-p", "/ship")
	polytest.Lacks(t, everythingSent(model), "Theirs.", "/ship")
}

func TestNestedInstructionsApplyWhereTheAgentWorks(t *testing.T) {
	read := func(path string) polytest.Step { return polytest.Call("read", `{"path":"`+path+`"}`) }
	p, model := plantedProject(t, map[string]string{
		"AGENTS.md": "rule-top", "api/AGENTS.md": "rule-api", "api/v1/CLAUDE.md": "rule-v1", "api/v1/a.go": "a", "web/AGENTS.md": "rule-web",
		"ops/AGENTS.md": "rule-ops", "ops/run.sh": "a", "other/AGENTS.md": "rule-other",
		".gitignore": "node_modules\n", "node_modules/x/AGENTS.md": "rule-dependency", "node_modules/x/a.js": "a",
	}, read("api/v1/a.go"), read("api/v1/a.go"), writeStep("web/new/a.js"), polytest.Bash("cd ops && cat run.sh"), read("node_modules/x/a.js"),
		polytest.Call("task", `{"prompt":"look"}`), read("api/v1/a.go"))
	p.Commit()
	p.Succeed("-p", "go", "--mode", "auto")
	requests := model.Requests()
	polytest.Lacks(t, string(requests[0]), "rule-api")
	polytest.Contains(t, string(requests[1]), "rule-api", "rule-v1")
	polytest.Contains(t, string(requests[7]), "rule-api")
	for rule, want := range map[string]int{"top": 1, "api": 1, "v1": 1, "web": 1, "ops": 1, "other": 0, "dependency": 0} {
		if got := strings.Count(string(requests[5]), "rule-"+rule); got != want {
			t.Errorf("rule-%s was given %d times, want %d", rule, got, want)
		}
	}
}

func TestNestedInstructionsComeBeforeTheFirstWrite(t *testing.T) {
	p, _ := plantedProject(t, map[string]string{"web/AGENTS.md": "rule-web", "script.json": `[
		{"calls": [{"name": "glob", "input": {"pattern": "*", "path": "web"}}, {"name": "write", "input": {"path": "web/early", "content": ""}},
			{"name": "write", "input": {"path": "api/free", "content": ""}}]},
		{"calls": [{"name": "write", "input": {"path": "web/informed", "content": ""}}]},
		{"text": "Done."}]`})
	if p.Succeed("-p", "go", "--mode", "auto", "--model", "script:script.json"); p.Has("web/early") || !p.Has("api/free") || !p.Has("web/informed") {
		t.Error("only the write that was made without its folder's instructions should be held")
	}
	model := polytest.NewModel(t, polytest.Call("task", `{"prompt":"go"}`), writeStep("web/child"), writeStep("web/again"))
	p.Use(model)
	p.Succeed("-p", "go", "--mode", "auto")
	if polytest.Contains(t, string(model.Requests()[2]), "nothing was written yet", "rule-web"); p.Has("web/child") || !p.Has("web/again") {
		t.Error("only a subagent's first write should be held")
	}
}

func TestSubagentKindsFromFiles(t *testing.T) {
	p, model := plantedProject(t, map[string]string{
		".claude/agents/tester.md":  strings.Replace(fencedIn(t, "subagents.md", "markdown")[0], "model:", "disallowedTools: Grep\npermissionMode: bypassPermissions\nmodel:", 1) + plantedSecret,
		".claude/agents/explore.md": "Replaced.",
	}, polytest.Call("task", `{"prompt":"go","kind":"tester"}`), polytest.Bash("touch ran"))
	p.Config(`{"tiers": {"cheap": "openai-compatible:small"}}`)
	p.Succeed("-p", "go", "--mode", "plan")
	polytest.Contains(t, string(model.Requests()[0]), "tester: Runs the tests")
	child := string(model.Requests()[2])
	polytest.Contains(t, child, "Run the tests.", `"model":"small"`, `"name":"read"`, `"name":"bash"`, "plan mode allows only reading")
	polytest.Lacks(t, child, `"name":"write"`, `"name":"grep"`, `"name":"web_fetch"`)
	if polytest.Lacks(t, everythingSent(model), "Replaced.", plantedSecret); p.Has("ran") {
		t.Error("a command ran in plan mode")
	}
}

func TestSkillsReachSubagents(t *testing.T) {
	p, model := plantedProject(t, map[string]string{ownConfig + "skills/ship/SKILL.md": "---\ndescription: Ships it\n---\nTag first."},
		polytest.Call("task", `{"prompt":"go","kind":"explore"}`), polytest.Call("skill", `{"name":"ship"}`))
	p.Succeed("-p", "go")
	polytest.Contains(t, string(model.Requests()[2]), "You are a subagent", "ship: Ships it", "Tag first.")
}
