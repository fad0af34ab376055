//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"polycode/internal/polytest"
)

type chatMessage struct {
	Role       string
	ToolCallID string                `json:"tool_call_id"`
	ToolCalls  []struct{ ID string } `json:"tool_calls"`
}

// wantOneResultEach checks the model's last request, and returns how many calls it holds.
func wantOneResultEach(t *testing.T, m *polytest.Model) int {
	t.Helper()
	var request struct{ Messages []chatMessage }
	if err := json.Unmarshal(m.Requests()[len(m.Requests())-1], &request); err != nil {
		t.Fatal(err)
	}
	var calls, results []string
	for _, message := range request.Messages {
		for _, call := range message.ToolCalls {
			calls = append(calls, call.ID)
		}
		if message.Role == "tool" {
			results = append(results, message.ToolCallID)
		}
	}
	if !slices.Equal(calls, results) {
		t.Errorf("calls %q, results %q", calls, results)
	}
	return len(calls)
}

func TestSessionsResumeForkExportDelete(t *testing.T) {
	p, first := scripted(t, fileSet{"a": "<é>"}, polytest.Call("read", `{"path": "a"}`), polytest.Say("First answer."))
	p.Succeed("-p", "first question")
	id := strings.Fields(p.Succeed("sessions").Stdout)[0]
	if info, err := os.Stat(storedFiles(t, p, "log.jsonl")[0]); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the log: %v, %v", info, err)
	}

	p.Write("AGENTS.md", "A later instruction.")
	second := rescript(t, p, polytest.Say("Second answer."))
	p.Succeed("-p", "second question", "--resume", id[:6])
	before := first.Requests()[1]
	if before = before[:bytes.Index(before, []byte("é"))]; !bytes.HasPrefix(second.Requests()[0], before) {
		t.Errorf("the resumed request begins differently:\n%s\n%s", before, second.Requests()[0])
	}

	third := rescript(t, p)
	p.Succeed("-p", "third question", "--continue", "--fork")
	polytest.Contains(t, everythingSent(third), "Second answer.")
	export := p.Succeed("sessions", "export", id).Stdout
	polytest.Contains(t, export, "# first question", "<é>", "Second answer.")
	polytest.Lacks(t, export, "third")
	p.Succeed("sessions", "delete", id)
	if list := p.Succeed("sessions", "list").Stdout; strings.Count(list, "\n") != 1 || strings.Contains(list, id) {
		t.Errorf("list: %s", list)
	}
}

func TestOneWriterForEachLog(t *testing.T) {
	p, _ := scripted(t, nil, polytest.Together(polytest.Bash("echo 1 >> count; sleep 921"), polytest.Bash("echo 2 >> count")))
	holder := p.Command("-p", "go", "--mode", "auto")
	if err := holder.Start(); err != nil {
		t.Fatal(err)
	}
	polytest.Eventually(t, "the first call", func() bool { return p.Has("count") && p.Read("count") != "" })
	m := rescript(t, p)
	wantExit(t, p.Run("-p", "too", "--continue"), exitUsage, "open in another poly")
	_ = holder.Process.Kill()
	_ = holder.Wait()
	p.Succeed("-p", "now", "--continue", "--mode", "auto")
	if wantOneResultEach(t, m) != 2 || p.Read("count") != "1\n" {
		t.Errorf("count: %q", p.Read("count"))
	}
}

func TestDamagedLogLoadsTheRest(t *testing.T) {
	for name, damage := range map[string]func(lines []string){
		"last line cut":  func(lines []string) { lines[4] = lines[4][:30] },
		"call damaged":   func(lines []string) { lines[2] = "\x00\x00garbage\n" },
		"result damaged": func(lines []string) { lines[3] = `{"v":1,"type":"message"}` + "\n" },
		"start damaged":  func(lines []string) { lines[0] = "{\n" },
	} {
		t.Run(name, func(t *testing.T) {
			p, _ := scripted(t, nil, polytest.Call("glob", `{"pattern":"*"}`), polytest.Say("Answer."))
			p.Succeed("-p", "the question")
			path := storedFiles(t, p, "log.jsonl")[0]
			log, _ := os.ReadFile(path)
			lines := strings.SplitAfter(string(log), "\n")
			damage(lines)
			_ = os.WriteFile(path, []byte(strings.Join(lines, "")), 0o600)
			m := rescript(t, p)
			wantExit(t, p.Run("-p", "more", "--continue"), 0, "damaged")
			polytest.Contains(t, everythingSent(m), "the question", "You are poly")
			wantOneResultEach(t, m)
			polytest.Lacks(t, p.Succeed("-p", "again", "--continue").Stderr, "damaged")
		})
	}
}

func TestKilledAtRandomPoints(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	p, _ := scripted(t, fileSet{"ran": ""})
	p.Succeed("-p", "begin")
	for round := range 12 {
		var steps []polytest.Step
		for step := range 8 {
			steps = append(steps, polytest.Together(polytest.Bash(fmt.Sprintf("echo %d.%d.a >> ran", round, step)), polytest.Bash(fmt.Sprintf("echo %d.%d.b >> ran", round, step))))
		}
		m := rescript(t, p, steps...)
		cmd := p.Command("-p", "go on", "--continue", "--mode", "auto")
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		for requests, deadline := random.IntN(8), time.Now().Add(time.Minute); len(m.Requests()) < requests && time.Now().Before(deadline); {
			time.Sleep(100 * time.Microsecond)
		}
		time.Sleep(time.Duration(random.IntN(5000)) * time.Microsecond)
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
	m := rescript(t, p)
	p.Succeed("-p", "finish", "--continue")
	wantOneResultEach(t, m)
	ran := strings.Fields(p.Read("ran"))
	if len(ran) == 0 || len(slices.Compact(slices.Sorted(slices.Values(ran)))) != len(ran) {
		t.Errorf("a call ran twice, or none did: %q", ran)
	}
	for _, mark := range ran {
		polytest.Contains(t, string(m.Requests()[0]), "echo "+mark)
	}
}

func TestUnwritableLogRunsNothing(t *testing.T) {
	p, m := scripted(t, fileSet{"../home/file": ""}, polytest.Bash("touch ran"))
	p.Env = append(p.Env, "XDG_STATE_HOME="+filepath.Join(p.Home, "state"))
	if err := os.Mkdir(filepath.Join(p.Home, "state"), 0o500); err != nil {
		t.Fatal(err)
	}
	p.Unprivileged()
	if wantExit(t, p.Run("-p", "go", "--mode", "auto"), exitFailed, "XDG_STATE_HOME"); len(m.Requests()) > 0 {
		t.Error("a request was sent")
	}
	p.Succeed("exec", "--", "true")
}

func TestCompaction(t *testing.T) {
	read := func(name string, tokens int) polytest.Step {
		step := polytest.Call("read", `{"path":"`+name+`"}`)
		step.InputTokens = tokens
		return step
	}
	overflow := polytest.Step{Handler: func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, `{"error":{"code":"context_length_exceeded","message":"maximum context length"}}`, http.StatusBadRequest)
	}}
	plan := polytest.Call("todo", `{"items":[{"text":"the plan","status":"active"}]}`)
	p, _ := scripted(t, fileSet{"old": strings.Repeat("old text\n", 300), "new": "new text"})
	p.Config(`{"providers":{"custom":[{"id":"openai-compatible","window":10000}]}}`)
	for name, steps := range map[string][]polytest.Step{
		// The usage stays high, and still there is one summary.
		"threshold": {plan, read("old", 8400), read("new", 8500), polytest.Say("THE SUMMARY"), read("new", 9000), polytest.Say("Done.")},
		"overflow":  {plan, read("old", 100), read("new", 100), overflow, polytest.Say("THE SUMMARY"), polytest.Say("Done.")},
	} {
		rescript(t, p, steps...)
		if out := p.Succeed("-p", "the task"); out.Stdout != "Done.\n" {
			t.Errorf("%s: %q", name, out.Stdout)
		}
		m := rescript(t, p)
		p.Succeed("-p", "more", "--continue")
		polytest.Contains(t, everythingSent(m), "the task", "THE SUMMARY", "the plan", "new text")
		polytest.Lacks(t, everythingSent(m), "old text")
		wantOneResultEach(t, m)
		polytest.Contains(t, p.Succeed("sessions", "export").Stdout, "old text")
	}
	m := rescript(t, p, append([]polytest.Step{read("old", 100), read("new", 100)}, slices.Repeat([]polytest.Step{overflow}, 50)...)...)
	if wantExit(t, p.Run("-p", "the task"), exitFailed, "cannot compact"); len(m.Requests()) > 7 {
		t.Errorf("%d requests", len(m.Requests()))
	}
}
