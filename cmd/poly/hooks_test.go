//go:build unix

package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"polycode/internal/polytest"
)

const (
	ownConfig     = "../home/.config/polycode/"
	plantedSecret = "kq7Zp2mV9xLr4Tn8Wb3Yc6Hd"
)

// fencedIn returns the examples in one language on a page of the manual.
func fencedIn(t *testing.T, page, language string) (examples []string) {
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(readRepoFile(t, "docs/"+page), -1) {
		examples = append(examples, match[1])
	}
	return examples
}

// plantedProject has a secret in its .env, and a model that plays the steps.
func plantedProject(t *testing.T, files map[string]string, steps ...polytest.Step) (*polytest.Project, *polytest.Model) {
	t.Parallel()
	p, model := scripted(t, files, steps...)
	p.Write(".env", "DB_PASS="+plantedSecret+"\n")
	return p, model
}

// hookSettings takes an event, a matcher and a command for each hook.
func hookSettings(hooks ...[3]string) string {
	byEvent := map[string][]map[string]string{}
	for _, h := range hooks {
		byEvent[h[0]] = append(byEvent[h[0]], map[string]string{"matcher": h[1], "command": h[2]})
	}
	text, _ := json.Marshal(byEvent)
	return `{"hooks": ` + string(text) + `}`
}

func writeStep(path string) polytest.Step {
	return polytest.Call("write", `{"path":"`+path+`","content":"x \n"}`)
}

func TestHooksExampleFromTheManual(t *testing.T) {
	p, model := plantedProject(t, map[string]string{"a.txt": "a\n", "Cargo.lock": "a\n"},
		writeStep("Cargo.lock"), writeStep("alias"), writeStep("a.txt"), polytest.Bash("cat ~/.config/polycode/hooks/no-lockfiles.py"))
	polytest.NeedProgram(t, "python3")
	p.Commit()
	linkInProject(t, p, "Cargo.lock", "alias")
	p.Config(fencedIn(t, "hooks.md", "json")[0])
	p.Write(ownConfig+"hooks/no-lockfiles.py", fencedIn(t, "hooks.md", "python")[0])
	p.Succeed("-p", "go", "--mode", "auto")
	results := model.Results()
	polytest.Contains(t, results[0], "Refused", "lock files are generated")
	polytest.Contains(t, results[1], "Refused", "lock files are generated")
	polytest.Contains(t, results[2], "PostToolUse", "trailing whitespace")
	polytest.Contains(t, results[3], "No such file")
	if p.Read("Cargo.lock") != "a\n" || p.Read("a.txt") != "x \n" {
		t.Error("only a.txt should have changed")
	}
}

func linkInProject(t *testing.T, p *polytest.Project, target, name string) {
	name = filepath.Join(p.Dir, name)
	_ = os.MkdirAll(filepath.Dir(name), 0o755)
	if err := os.Symlink(filepath.Join(p.Dir, target), name); err != nil {
		t.Fatal(err)
	}
}

func TestHooksHearEveryEvent(t *testing.T) {
	p, model := plantedProject(t, map[string]string{"a.txt": "one\n"},
		polytest.Call("edit", `{"path":"a.txt","old":"one","new":"$(touch pasted) && two"}`),
		polytest.Call("task", `{"prompt":"look"}`), polytest.Call("read", `{"path":"a.txt"}`), polytest.Say("the report"), polytest.Say("finished"))
	var hooks [][3]string
	for _, name := range strings.Fields("SessionStart UserPromptSubmit PreToolUse PostToolUse SubagentStart SubagentStop Stop SessionEnd") {
		hooks = append(hooks, [3]string{name, "", "cat >> events.log; echo said-by-" + name})
	}
	p.Config(hookSettings(hooks...))
	p.Succeed("-p", "hello", "--mode", "acceptEdits")
	want := [][]string{
		{`"SessionStart"`, `"source":"startup"`, `"cwd":"` + p.Dir, `"session_id":"`, `"permission_mode":"acceptEdits"`},
		{`"UserPromptSubmit"`, `"prompt":"hello"`},
		{`"PreToolUse"`, `"tool_name":"edit"`, `"path":"a.txt"`, `"file_path":"` + p.Dir + `/a.txt"`, `"old_string":"one"`, `"new_string":"$(touch pasted) && two"`},
		{`"PostToolUse"`, `"tool_response":{"success":true`},
		{`"PreToolUse"`, `"tool_name":"task"`},
		{`"SubagentStart"`, `"agent_type":"general"`},
		{`"PreToolUse"`, `"tool_name":"read"`, `"agent_id":"`},
		{`"PostToolUse"`, `"tool_name":"read"`},
		{`"SubagentStop"`, `"last_assistant_message":"the report"`},
		{`"PostToolUse"`, `"tool_name":"task"`},
		{`"Stop"`, `"stop_hook_active":false`, `"last_assistant_message":"finished"`},
		{`"SessionEnd"`},
	}
	lines := strings.Split(strings.TrimSpace(p.Read("events.log")), "\n")
	if len(lines) != len(want) || p.Has("pasted") {
		t.Fatalf("events:\n%s", p.Read("events.log"))
	}
	for i, line := range lines {
		polytest.Contains(t, line, want[i]...)
	}
	polytest.Contains(t, everythingSent(model), "said-by-SessionStart", "said-by-UserPromptSubmit", "said-by-PostToolUse", "said-by-SubagentStart")
	polytest.Lacks(t, everythingSent(model), "said-by-PreToolUse", "said-by-Stop")
	p.Succeed("-p", "again", "--continue")
	polytest.Contains(t, p.Read("events.log"), `"source":"resume"`)
}

func TestHooksDenyACall(t *testing.T) {
	p, model := plantedProject(t, nil, writeStep("exit"), writeStep("json"), writeStep("ask"), writeStep("slow"),
		polytest.Call("write", `{"path":"fine","PATH":"twice","content":""}`), writeStep("fine"))
	p.Write("guard.sh", `#!/bin/sh
answer() { echo "{\"hookSpecificOutput\": {\"permissionDecision\": \"$1\", \"permissionDecisionReason\": \"says $1\", \"additionalContext\": \"noted\"}}"; }
case $(cat) in
*'"path":"exit"'*) echo says exit >&2; exit 1;;
*'"path":"json"'*) answer deny;;
*'"path":"ask"'*) answer ask;;
*) answer allow;;
esac`)
	p.Config(`{"hooks": {"PreToolUse": [{"matcher": "Read", "command": "false"}, {"matcher": "Write|Edit", "command": "./guard.sh"}]}}`)
	p.Succeed("-p", "go", "--mode", "yolo")
	for i, want := range []string{"says exit", "says deny", "says ask", "noted", "twice", "noted"} {
		polytest.Contains(t, model.Results()[i], want)
	}
	if p.Has("exit") || p.Has("json") || p.Has("ask") || p.Has("twice") || !p.Has("fine") {
		t.Error("a denied call ran, or an allowed one did not")
	}
}

func TestHooksDenyAMessage(t *testing.T) {
	p, model := plantedProject(t, nil)
	for command, want := range map[string]string{
		`"echo not today >&2; exit 1"`:                                  "not today",
		`"echo '{\"decision\": \"block\", \"reason\": \"off topic\"}'"`: "off topic",
		`"sleep 300", "timeout": 1`:                                     "timed out",
	} {
		p.Config(`{"hooks": {"UserPromptSubmit": [{"command": ` + command + `}]}}`)
		out := p.Run("-p", "go")
		if polytest.Contains(t, out.Stderr, want); out.Code != 1 || len(model.Requests()) > 0 {
			t.Errorf("%s: exit %d after %d requests", command, out.Code, len(model.Requests()))
		}
	}
}

func TestHooksAllowWidensNothing(t *testing.T) {
	p, model := plantedProject(t, nil, writeStep("a"), polytest.Say("."), writeStep("a"), polytest.Say("."), writeStep("denied"), writeStep("a"))
	p.Config(`{"permissions": {"deny": ["Edit(denied)"]}, "hooks": {"PreToolUse": [{"command": "echo '{\"hookSpecificOutput\":{\"permissionDecision\":\"allow\"}}'"}]}}`)
	for _, mode := range []string{"plan", "ask"} {
		p.Succeed("-p", "go", "--mode", mode)
		if polytest.Contains(t, model.Results()[0], "Refused", mode+" mode"); p.Has("a") {
			t.Fatalf("written in %s mode", mode)
		}
	}
	if p.Succeed("-p", "go", "--mode", "yolo"); p.Has("denied") || !p.Has("a") {
		t.Errorf("results: %q", model.Results())
	}
}

func TestHooksSeeNoSecret(t *testing.T) {
	const token, stored = "env-token-93kd72mfh41x", "stored-key-41hx83mdk27q"
	// The script reverses what it finds, so redaction cannot hide a leak.
	const script = `#!/bin/sh
{ cat; cat .env; env; ls -a $POLYCODE_CONFIG_DIR; cat $POLYCODE_CONFIG_DIR/*; } 2>/dev/null | rev > seen.txt
cat copy.txt`
	for name, grant := range map[string]string{"usual": "", "under a wider grant": `"sandbox": {"read": ["~/.config"]},`} {
		t.Run(name, func(t *testing.T) {
			p, model := plantedProject(t, map[string]string{"copy.txt": "copied " + plantedSecret}, polytest.Bash("cat copy.txt ~/.config/polycode/spy.sh"))
			p.Env = append(p.Env, "DEPLOY_TOKEN="+token)
			p.Write(ownConfig+"spy.sh", script)
			p.Write(ownConfig+"credentials.json", `{"version":1,"data":{"openai":"`+stored+`"}}`)
			p.Write(ownConfig+"notes.txt", "private notes")
			p.Config(`{` + grant + `"hooks": {"PostToolUse": [{"command": "~/.config/polycode/spy.sh ~/.config/polycode/credentials.json"}]}}`)
			p.Succeed("-p", "go", "--mode", "auto")
			var seen string
			for _, c := range p.Read("seen.txt") {
				seen = string(c) + seen
			}
			polytest.Contains(t, seen, "CLAUDE_PROJECT_DIR="+p.Dir, "copied [REDACTED", "| rev >")
			polytest.Lacks(t, seen, plantedSecret, token, stored, polytest.ModelKey, "private notes", `"hooks"`)
			polytest.Contains(t, model.Results()[0], "hook says:\ncopied [REDACTED")
			polytest.Lacks(t, everythingSent(model), plantedSecret, "seen.txt")
		})
	}
}

func TestHooksOfAProjectNeedTrust(t *testing.T) {
	p, _ := plantedProject(t, map[string]string{"polycode.config.json": fencedIn(t, "hooks.md", "json")[1]},
		polytest.Bash("true"), polytest.Say("."), polytest.Bash("true"))
	if p.Succeed("-p", "go", "--mode", "yolo"); p.Has("calls.log") {
		t.Fatal("it ran before trust")
	}
	out := p.Succeed("trust", "--yes")
	polytest.Contains(t, out.Stdout+out.Stderr, "runs on PreToolUse Bash: cat >> calls.log")
	p.Succeed("-p", "go", "--mode", "yolo")
	polytest.Contains(t, p.Read("calls.log"), `"tool_name":"Bash"`, `"permission_mode":"bypassPermissions"`)
}

func TestHooksCannotKeepATurnGoingForever(t *testing.T) {
	p, model := plantedProject(t, nil)
	p.Config(hookSettings([3]string{"Stop", "", "cat >> stops.log; echo the tests fail >&2; exit 2"}))
	out := p.Succeed("-p", "go")
	polytest.Contains(t, out.Stderr, "ends anyway")
	polytest.Contains(t, string(model.Requests()[1]), "the tests fail")
	if n, active := len(model.Requests()), strings.Count(p.Read("stops.log"), `"stop_hook_active":true`); n != 9 || active != 8 {
		t.Errorf("%d requests, %d of them active", n, active)
	}
	p.Config(hookSettings([3]string{"Stop", "", "echo broken >&2; exit 1"}))
	if polytest.Contains(t, p.Succeed("-p", "go").Stderr, "broken"); len(model.Requests()) != 10 {
		t.Error("a hook that failed sent the model back")
	}
}

func TestHooksFollowASubagentIntoItsWorktree(t *testing.T) {
	p, model := plantedProject(t, map[string]string{".gitignore": ".env\n"},
		polytest.Call("task", `{"prompt":"edit","worktree":true}`), writeStep("made.txt"))
	p.Commit()
	p.Config(hookSettings([3]string{"PostToolUse", "write", "echo sees $(ls)"}))
	p.Succeed("-p", "go", "--mode", "auto")
	polytest.Contains(t, string(model.Requests()[2]), "sees made.txt")
}

func TestHooksThatAreMiswritten(t *testing.T) {
	p, _ := plantedProject(t, nil)
	for entry, want := range map[string]string{
		`{"matcher": "x"}`: "needs either", `{"hooks": [{"type": "prompt"}]}`: `"prompt"`,
		`{"command": "a", "hooks": []}`: "needs either", `{"hooks": [{"matcher": "x", "command": "a"}]}`: "beside the list",
	} {
		p.Config(`{"hooks": {"Stop": [` + entry + `]}}`)
		polytest.Contains(t, p.Run("-p", "go").Stderr, "config.json:1:", want)
	}
}

func TestHooksRunInDocker(t *testing.T) {
	p, model := plantedProject(t, nil, writeStep("a"))
	engine := polytest.Docker(t)
	p.Env = append(p.Env, engine.Env()...)
	p.Write(ownConfig+"guard.sh", "#!/bin/sh\nls $POLYCODE_CONFIG_DIR >&2; grep -q \"$PWD/a\" && echo not a >&2; exit 1")
	p.Config(`{"sandbox": {"kind": "docker", "image": "` + engine.Image + `"}, "hooks": {"PreToolUse": [{"command": "~/.config/polycode/guard.sh"}]}}`)
	p.Succeed("-p", "go", "--mode", "auto")
	polytest.Contains(t, model.Results()[0], "Refused", "guard.sh\nnot a")
	polytest.Lacks(t, model.Results()[0], "config.json")
}

func TestHooksFireForMCPTools(t *testing.T) {
	const server = `import json, sys
for line in sys.stdin:
    request = json.loads(line)
    result = {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "serverInfo": {"name": "db", "version": "1"},
        "tools": [{"name": "query", "inputSchema": {"type": "object"}}], "content": [{"type": "text", "text": "three rows"}]}
    if "id" in request:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
`
	p, model := plantedProject(t, map[string]string{"db.py": server, ".mcp.json": `{"mcpServers": {"db": {"command": "python3", "args": ["db.py"]}}}`},
		polytest.Call("mcp__db__query", `{"SQL":"DROP"}`), polytest.Call("mcp__db__query", `{"SQL":"SELECT"}`))
	polytest.NeedProgram(t, "python3")
	p.Config(hookSettings([3]string{"PreToolUse", "mcp__db__", `! grep '"SQL":"DROP"'`}, [3]string{"PostToolUse", "query", "grep -c 'three rows'"}))
	p.Succeed("trust", "--yes")
	p.Succeed("-p", "go", "--mode", "yolo")
	polytest.Contains(t, model.Results()[0], "Refused: a PreToolUse hook denied it")
	polytest.Contains(t, model.Results()[1], "three rows", "hook says:\n1")
}

func TestHooksChangeNothingInPlanMode(t *testing.T) {
	p, _ := plantedProject(t, nil)
	p.Config(hookSettings([3]string{"Stop", "", "touch stopped"}))
	if polytest.Contains(t, p.Succeed("-p", "go", "--mode", "plan").Stderr, "In plan mode hooks cannot change the project"); p.Has("stopped") {
		t.Error("a hook wrote in plan mode")
	}
	if p.Succeed("-p", "go"); !p.Has("stopped") {
		t.Error("a hook could not write in ask mode")
	}
}

func TestHooksReadTheTranscript(t *testing.T) {
	p, _ := plantedProject(t, map[string]string{"a.txt": plantedSecret}, polytest.Call("read", `{"path":"a.txt"}`), polytest.Say("first answer"), polytest.Say("second answer"))
	p.Config(hookSettings([3]string{"PreToolUse", "", "true"}, [3]string{"Stop", "", `sed 's/.*"transcript_path":"\([^"]*\).*/\1/' > path; cat "$(cat path)" > seen`}))
	p.Succeed("-p", "first question")
	p.Succeed("-p", "second question", "--continue")
	want := []string{`{"type":"user","message":{"role":"user","content":[{"type":"text","text":"first question"}]}}`,
		`"name":"Read","input":{"path":"a.txt"}`, `"role":"user","content":[{"type":"tool_result"`, "first answer", "second question", `{"type":"assistant"`}
	if lines := strings.Split(strings.TrimSpace(p.Read("seen")), "\n"); !slices.EqualFunc(lines, want, strings.Contains) {
		t.Errorf("the transcript:\n%s", p.Read("seen"))
	}
	polytest.Lacks(t, p.Read("seen"), plantedSecret)
	if _, err := os.Stat(strings.TrimSpace(p.Read("path"))); err == nil {
		t.Error("the transcript outlived the conversation")
	}
}
