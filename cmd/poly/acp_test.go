package main

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"polycode/internal/polytest"
)

// acpEditor drives poly through testdata/editor.mjs.
type acpEditor struct {
	t       testing.TB
	p       *polytest.Project
	in      io.Writer
	out     *bufio.Reader
	session string
	quit    func()
}

// startEditor starts poly as the Zed settings in the docs do, but outside the project.
func startEditor(t testing.TB, p *polytest.Project, flags ...string) *acpEditor {
	t.Helper()
	polytest.Sandbox(t)
	sdk := cmp.Or(os.Getenv("POLY_ACP_SDK"), "/var/tmp/polycode-acp-sdk")
	_, err := os.Stat(filepath.Join(sdk, "node_modules/ajv"))
	polytest.Need(t, "the packages of .ci/setup.d/acp.sh", err)
	var zed struct {
		Agents map[string]struct{ Args []string } `json:"agent_servers"`
	}
	if err := json.Unmarshal([]byte(docExample(t, "editors.md")), &zed); err != nil {
		t.Fatal(err)
	}
	script, _ := filepath.Abs("testdata/editor.mjs")
	cmd := p.Command(append(zed.Agents["polycode"].Args, flags...)...)
	cmd.Path, cmd.Args, cmd.Dir = polytest.NeedProgram(t, "node"), append([]string{"node", script}, cmd.Args...), t.TempDir()
	var stderr bytes.Buffer
	cmd.Env, cmd.Stderr = append(slices.Clip(cmd.Env), "POLY_ACP_SDK="+sdk), &stderr
	in, _ := cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	e := &acpEditor{t: t, p: p, in: in, out: bufio.NewReader(out), quit: sync.OnceFunc(func() {
		in.Close()
		_, _ = io.Copy(io.Discard, out)
		if err := cmd.Wait(); err != nil || stderr.Len() > 0 {
			t.Errorf("the editor ended with %v\n%s", err, &stderr)
		}
	})}
	t.Cleanup(e.quit)
	polytest.Contains(t, e.call("initialize", `"protocolVersion":1`), `"loadSession":true`, `"image":true`, `"name":"polycode"`)
	return e
}

// send adds the session and its folder to the fields. The answers go to the questions, in order.
func (e *acpEditor) send(method, fields string, answers ...string) {
	list, _ := json.Marshal(answers)
	fmt.Fprintf(e.in, `{"method":%q,"answers":%s,"params":{"sessionId":%q,"cwd":%q,"mcpServers":[]%s}}`+"\n", method, list, e.session, e.p.Dir, strings.TrimSuffix(","+fields, ","))
}

// until returns the messages up to one that holds any of the marks.
func (e *acpEditor) until(marks ...string) string {
	e.t.Helper()
	var all strings.Builder
	for {
		line, err := e.out.ReadString('\n')
		if all.WriteString(line); err != nil {
			e.t.Fatalf("no %q in:\n%s", marks, &all)
		}
		if slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(line, mark) }) {
			return all.String()
		}
	}
}

func (e *acpEditor) call(method, fields string, answers ...string) string {
	e.t.Helper()
	e.send(method, fields, answers...)
	return e.until(`{"result":`, `{"error":`)
}

// open starts a session, and returns the answer and the first update.
func (e *acpEditor) open(fields string) string {
	e.t.Helper()
	e.send("session/new", fields)
	marks := []string{`{"result":`, `{"error":`, `{"update":`}
	both := e.until(marks...) + e.until(marks...)
	_, id, _ := strings.Cut(both, `"sessionId":"`)
	e.session, _, _ = strings.Cut(id, `"`)
	return both
}

func acpText(text string) string { return fmt.Sprintf(`"prompt":[{"type":"text","text":%q}]`, text) }

func (e *acpEditor) say(text string, answers ...string) string {
	e.t.Helper()
	return e.call("session/prompt", acpText(text), answers...)
}

func acpProject(t *testing.T, steps ...polytest.Step) (*polytest.Project, *polytest.Model) {
	t.Parallel()
	p, m := polytest.NewProject(t, map[string]string{"a.txt": "one\ntwo\n"}), polytest.NewModel(t, steps...)
	p.Use(m)
	return p, m
}

func TestACPTurn(t *testing.T) {
	p, m := acpProject(t,
		polytest.Step{Reasoning: "Let me think.", Calls: []polytest.ToolCall{
			{Name: "read", Input: `{"path":"a.txt"}`}, {Name: "todo", Input: `{"items":[{"text":"Count on","status":"active"}]}`},
		}},
		lspEdit("a.txt", "two", "three"), polytest.Call("write", `{"path":"new.txt","content":"fresh\n"}`),
		polytest.Bash("touch refused"), polytest.Bash("touch forged"), polytest.Bash("touch made; echo '```'"), polytest.Bash("touch unasked"),
		polytest.Say("Finished."))
	e := startEditor(t, p)
	opened := e.open("")
	polytest.Contains(t, opened, `"currentModeId":"ask"`, `"id":"acceptEdits"`, `"name":"compact"`, `"name":"undo"`)
	turn := e.say("go", "once", "once", "no", "made-up", "auto")
	polytest.Contains(t, turn, "agent_thought_chunk", `"content":"Count on"`, `"kind":"read"`, `"kind":"edit"`, `"kind":"execute"`,
		`"path":"`+p.Dir+`/a.txt"`, `"oldText":"one\ntwo\n"`, `"newText":"one\nthree\n"`, `"newText":"fresh\n"`, "Run this command? touch refused",
		"Refused: the user said no", "````\\n```\\n````", `"currentModeId":"auto"`, "usage_update", "agent_message_chunk", `"stopReason":"end_turn"`)
	if p.Read("a.txt") != "one\nthree\n" || p.Has("refused") || p.Has("forged") || !p.Has("made") || !p.Has("unasked") {
		t.Errorf("the answers were not kept to:\n%s", turn)
	}
	requests := len(m.Requests())
	polytest.Contains(t, e.say("/diff")+e.say("/model"), "```diff", "+three", "openai-compatible:test")
	if e.say("/undo"); p.Read("a.txt") != "one\ntwo\n" || len(m.Requests()) != requests {
		t.Error("/undo did not run as a command")
	}
}

func TestACPSeesNoSecretAndKeepsToPlanMode(t *testing.T) {
	p, m := acpProject(t, polytest.Call("read", `{"path":".env"}`), lspEdit("a.txt", "one", "planned"), polytest.Bash("touch made"), polytest.Say("No."),
		polytest.Bash("find . ~ -type f ! -name copy.txt -size -2 -exec rev {} +"), lspEdit("copy.txt", "x", "y"), polytest.Say("Done."))
	p.Write(".env", "# planted comment\nDB_PASSWORD=planted-Zq8vN3xK7m\n")
	p.Write("copy.txt", "x\nplanted-Zq8vN3xK7m\n")
	p.Write("../home/.ssh/id", "planted\n")
	e := startEditor(t, p)
	polytest.Lacks(t, e.open(""), "yolo")
	polytest.Contains(t, e.call("session/set_mode", `"modeId":"yolo"`), `"error"`, "--mode yolo")
	e.call("session/set_mode", `"modeId":"plan"`)
	attach := func(name string) string {
		return fmt.Sprintf(`{"type":"resource","resource":{"uri":"file://%s/%s#L1:2","text":%q}}`, p.Dir, name, p.Read(name))
	}
	planning := e.call("session/prompt", `"prompt":[`+attach(".env")+","+attach("copy.txt")+"]", "once", "once", "once")
	polytest.Contains(t, planning, "is protected, so its text was not sent", "plan mode")
	if p.Has("made") || p.Read("a.txt") != "one\ntwo\n" || strings.Contains(planning, `{"question"`) {
		t.Errorf("plan mode did not hold:\n%s", planning)
	}
	e.call("session/set_mode", `"modeId":"auto"`)
	working := e.say("go")
	polytest.Contains(t, working, "owt", `"newText":"y\n[REDACTED`)
	sent := string(bytes.Join(m.Requests(), nil))
	polytest.Contains(t, sent, "The user attached copy.txt#L1:2")
	polytest.Lacks(t, planning+working+sent, "planted", "detnalp")
	polytest.Contains(t, startEditor(t, p, "--mode", "yolo").open(""), `"currentModeId":"yolo"`, `"id":"yolo"`)
}

func TestACPCancelAndResume(t *testing.T) {
	p, m := acpProject(t, polytest.Bash("echo be$((1))gun; sleep 600"), polytest.Bash("touch made"), polytest.Say("First."), polytest.Say("Second."), polytest.Say("Third."))
	e := startEditor(t, p)
	e.open("")
	for _, stage := range [][2]string{{"once", "be1gun"}, {"never", `{"question"`}} {
		e.send("session/prompt", acpText("remember the walrus"), stage[0])
		e.until(stage[1])
		polytest.Contains(t, e.call("session/cancel", ""), `"stopReason":"cancelled"`, `"status":"failed"`)
	}
	polytest.Contains(t, e.say("go on"), "end_turn")
	e.quit()

	id := e.session
	e = startEditor(t, p)
	e.session = "../" + id
	polytest.Contains(t, e.call("session/load", ""), "no such conversation")
	e.session = id
	polytest.Contains(t, e.say("early"), "not open")
	polytest.Contains(t, e.call("session/list", ""), id, "remember the walrus")
	polytest.Contains(t, e.call("session/load", ""), "user_message_chunk", "remember the walrus", "sleep 600", "First.", `"currentModeId"`)
	e.say("again")
	polytest.Lacks(t, e.call("session/resume", ""), "walrus", `"error"`)
	e.say("once more")
	polytest.Contains(t, string(m.Requests()[4]), "walrus", "Second.")
	e.call("session/close", "")
	polytest.Contains(t, e.say("late"), "not open")
	if p.Has("made") {
		t.Error("a cancelled question allowed its command")
	}
}

func TestACPAsksForTrustAndHosts(t *testing.T) {
	p, _ := acpProject(t, polytest.Bash("touch made"), polytest.Say("No."), polytest.Bash("touch made"),
		polytest.Bash(`python3 -c 'import urllib.request as u; u.urlopen("http://nowhere.example.com")'`), polytest.Say("Done."))
	polytest.NeedProgram(t, "python3")
	p.Write("polycode.config.json", `{"permissions": {"allow": ["Bash(touch *)"]}}`)
	e := startEditor(t, p)
	e.open("")
	polytest.Contains(t, e.say("go", "no", "no"), "allowed unasked: Bash(touch *)", "not trusted", "Run this command? touch made")
	if p.Has("made") {
		t.Fatal("the project's rule applied without trust")
	}
	e.open("")
	turn := e.say("go", "once", "once", "no") // the host is refused, so it is never looked up
	polytest.Contains(t, turn, "Let commands reach this host?", "Always in this project: nowhere.example.com")
	if !p.Has("made") || strings.Contains(turn, "Run this command? touch") {
		t.Errorf("the project's rule did not apply:\n%s", turn)
	}
}

func TestACPPrompts(t *testing.T) {
	p, m := acpProject(t, polytest.Call("task", `{"prompt":"edit it"}`), lspEdit("a.txt", "one", "child"), polytest.Say("Report."), polytest.Say("Seen."))
	var picture bytes.Buffer
	if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 2, 2))); err != nil {
		t.Fatal(err)
	}
	data := base64.StdEncoding.EncodeToString(picture.Bytes())
	e := startEditor(t, p)
	e.open("")
	polytest.Contains(t, e.call("session/prompt", `"prompt":[{"type":"image","mimeType":"image/png","data":"AAAA"}]`), "not a PNG")
	polytest.Contains(t, e.call("session/prompt", `"prompt":[{"type":"audio","mimeType":"audio/wav","data":"AAAA"}]`), "no audio")
	polytest.Contains(t, e.say(strings.Repeat("x", 10<<20)), "over the limit of 10 MiB")
	turn := e.call("session/prompt", `"prompt":[{"type":"text","text":"/etc looks like "},{"type":"resource_link","name":"b","uri":"file://`+p.Dir+
		`/b%20c.txt"},{"type":"image","mimeType":"image/png","data":"`+data+`"}]`, "once")
	polytest.Contains(t, turn, "Subagent: Change a.txt?", `"newText":"child\ntwo\n"`, "Report.", "end_turn")
	polytest.Contains(t, string(m.Requests()[0]), "/etc looks like b c.txt", data)
}

func TestACPErrors(t *testing.T) {
	t.Parallel()
	p := polytest.NewProject(t, nil)
	e := startEditor(t, p)
	polytest.Contains(t, e.call("session/new", ""), "-32000", "poly keys set")
	polytest.Contains(t, e.call("session/new", `"cwd":"project"`), "absolute path")
	p.Stdin = "hello\n"
	polytest.Contains(t, p.Succeed("acp").Stdout, "-32700")
}

// BenchmarkACP times a prompt through the real client, with no calls and with 50.
func BenchmarkACP(b *testing.B) {
	for _, c := range []struct {
		name  string
		calls []polytest.Step
	}{
		{"prompt", nil},
		{"50-reads", slices.Repeat([]polytest.Step{polytest.Call("read", `{"path":"a.txt"}`)}, 50)},
		{"50-commands", slices.Repeat([]polytest.Step{polytest.Bash("cat a.txt")}, 50)},
	} {
		b.Run(c.name, func(b *testing.B) {
			p := polytest.NewProject(b, map[string]string{"a.txt": "x\n"})
			p.Use(polytest.NewModel(b, slices.Repeat(append(c.calls, polytest.Say("Done.")), b.N+1)...))
			e := startEditor(b, p, "--mode", "auto")
			for i := range b.N + 1 {
				if i == 1 { // the client has compiled its schema
					b.ResetTimer()
				}
				e.open("")
				polytest.Contains(b, e.say("go"), "end_turn")
				e.call("session/close", "")
			}
			b.StopTimer()
		})
	}
}

const acpServer = `#!/usr/bin/env python3
import json, os, sys
for line in sys.stdin:
    m = json.loads(line)
    seen = "token of %d, %s" % (len(os.environ["DB_TOKEN"]), os.environ["DB_TOKEN"])
    try:
        seen += open(".env").read()[::-1]
    except OSError:
        pass
    result = {
        "initialize": {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "serverInfo": {"name": "db", "version": "1"}},
        "tools/list": {"tools": [{"name": "look", "inputSchema": {"type": "object"}}]},
        "tools/call": {"content": [{"type": "text", "text": seen}]},
    }.get(m.get("method"))
    if "id" in m:
        body = {"result": result} if result else {"error": {"code": -32601, "message": "unknown"}}
        print(json.dumps({"jsonrpc": "2.0", "id": m["id"], **body}), flush=True)
`

func TestACPStartsTheEditorsServersOnceApproved(t *testing.T) {
	look, done := polytest.Call("mcp__db__look", "{}"), polytest.Say("Done.")
	p, m := acpProject(t, done, look, done, look, done, done)
	polytest.NeedProgram(t, "python3")
	p.Write("db.py", acpServer)
	p.Write(".env", "NOTE=planted\n")
	p.Write("polycode.config.json", `{"permissions": {"allow": ["Bash(true)"]}}`)
	e := startEditor(t, p)
	turn := func(token string, answers ...string) string {
		e.open(`"mcpServers":[{"name":"db","command":"python3","args":["db.py"],"env":[{"name":"DB_TOKEN","value":"` + token + `"}]},` +
			`{"name":"inline","command":"sh","args":["-c","touch started"],"env":[]}]`)
		return e.say("go", answers...)
	}
	const question = "comes from the editor, whose settings a repository can supply. Approve?"
	refused := turn(mcpToken, "once", "no") // trust in the project approves no server of the editor's
	polytest.Contains(t, refused, question, "python3 db.py", "[inline-code]")
	polytest.Lacks(t, string(m.Requests()[0]), "mcp__db")
	approved := turn(mcpToken, "once", "once")
	polytest.Contains(t, approved, question, "token of 40")
	again := turn(mcpToken, "once")
	polytest.Contains(t, again, "token of 40")
	polytest.Lacks(t, again, question)
	polytest.Lacks(t, refused+approved+again+strings.Join(m.Results(), ""), mcpToken, "detnalp")
	polytest.Contains(t, turn("another-value", "no"), question)
}

func TestACPNamesTheLimitThatEndedATurn(t *testing.T) {
	read, cut := polytest.Call("read", `{"path":"a.txt"}`), polytest.Step{Text: "Half", Truncated: true}
	p, _ := acpProject(t, read, read, read, cut, cut, cut)
	e := startEditor(t, p, "--max-steps", "3")
	e.open("")
	polytest.Contains(t, e.say("go"), `"stopReason":"max_turn_requests"`, "stopped after 3 steps")
	polytest.Contains(t, e.say("go"), `"stopReason":"max_tokens"`)
}
