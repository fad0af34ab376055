//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"image"
	"image/png"
	"os"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"polycode/internal/polytest"
)

func TestPrintMakesTheTestsPass(t *testing.T) {
	asEachUser(t, func(t *testing.T, become func(*polytest.Project)) {
		p, m := scripted(t, fileSet{"n": "1\n", "test.sh": "grep -q 2 n && echo PASS", "AGENTS.md": "\ufeffUse tabs.\r\n", "CLAUDE.md": "Use spaces."},
			polytest.Bash("sh test.sh"), polytest.Call("read", `{"path":"n"}`), polytest.Call("edit", `{"path":"n","old":"1","new":"2"}`),
			polytest.Bash("sh test.sh"), polytest.Say("It \x1b]0;title\apasses."))
		become(p)
		p.Stdin = "piped words"
		out := p.Succeed("-p", "make the tests pass", "--mode", "auto")
		if results := m.Results(); out.Stdout != "It passes.\n" || results[0] != "[exit code 1]" || results[3] != "PASS\n" {
			t.Errorf("stdout %q, results %q", out.Stdout, results)
		}
		polytest.Contains(t, out.Stderr, "bash sh test.sh", "edit n")
		polytest.Contains(t, everythingSent(m), `make the tests pass\n\npiped words`, `\n\nUse tabs.`, p.Dir)
		polytest.Lacks(t, everythingSent(m), "Use spaces.")
	})
}

func TestOnlyTheAnswerIsPiped(t *testing.T) {
	p, _ := scripted(t, nil, polytest.Together(polytest.Say("Let me look."), polytest.Bash("ls")), polytest.Step{Text: "One.", Truncated: true}, polytest.Say("Two."))
	out := p.Succeed("-p", "go")
	if polytest.Contains(t, out.Stderr, "Let me look.\n"); out.Stdout != "One.\nTwo.\n" {
		t.Errorf("stdout: %q", out.Stdout)
	}
	rescript(t, p, polytest.Together(polytest.Say("All is well."), polytest.Bash("ls")), polytest.Step{Reasoning: "Nothing to add."})
	if out := p.Succeed("-p", "go"); out.Stdout != "All is well.\n" {
		t.Errorf("stdout: %q", out.Stdout)
	}
}

func TestPromptThatNamesASubcommand(t *testing.T) {
	p, m := scripted(t, nil)
	p.Succeed("--mode", "plan", "-p", "review")
	polytest.Contains(t, everythingSent(m), `"content":"review"`)
	p.Succeed("exec", "mkdir", "-p", "a/b")
}

func TestNohupIsObeyed(t *testing.T) {
	p, _ := scripted(t, nil, polytest.Bash("touch started; until [ -e resume ]; do sleep .01; done"))
	cmd := p.Command("-p", "go", "--mode", "auto")
	cmd.Path, cmd.Args = polytest.NeedProgram(t, "nohup"), append([]string{"nohup"}, cmd.Args...)
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	polytest.Eventually(t, "the command", func() bool { return p.Has("started") })
	_ = cmd.Process.Signal(syscall.SIGHUP)
	p.Write("resume", "")
	if err := cmd.Wait(); err != nil {
		t.Error(err)
	}
}

func TestPrintJSON(t *testing.T) {
	p, _ := scripted(t, nil, polytest.Step{Reasoning: "Hm.", Calls: []polytest.ToolCall{{Name: "nope", Input: `{broken`}}},
		polytest.Bash("ls"), polytest.Say("Done \u009b."))
	out := p.Succeed("-p", "go", "--json")
	const want = "reasoning_delta step_complete tool_call tool_result step_complete tool_call tool_denied"
	polytest.Contains(t, eventTypes(t, out.Stdout), want, "text_delta step_complete turn_complete")
	polytest.Contains(t, out.Stdout, `"name":"nope","input":"{broken"`, `unknown tool`, `\u009b`, `"usage":{"input":300,"output":30`)
}

func TestUsageErrors(t *testing.T) {
	p := polytest.NewProject(t, nil)
	for want, args := range map[string][]string{
		"unknown flag":      {"--nope"},
		"acceptEdits":       {"-p", "x", "--mode", "edits"},
		"native, docker":    {"-p", "x", "--sandbox", "none"},
		"cheap, strong":     {"-p", "x", "--tier", "best"},
		"above 0":           {"-p", "x", "--max-steps", "0"},
		"needs a prompt":    {"-p"},
		"poly keys set":     {"-p", "x", "--sandbox", "local"},
		"provider:model":    {"-p", "x", "--sandbox", "local", "--model", "gpt"},
		"see poly sessions": {"-p", "x", "--continue"},
		"did you mean":      {"sesions"},
		"at least 1 arg":    {"exec"},
	} {
		wantExit(t, p.Run(args...), exitUsage, want)
	}
	if out := p.Succeed("--version"); !regexp.MustCompile(`^poly \d+\.\d+\.\d+`).MatchString(out.Stdout) {
		t.Errorf("version: %q", out.Stdout)
	}
	p.Dir = p.Home
	wantExit(t, p.Run("exec", "--", "true"), exitUsage, "cannot be a project")
}

func TestCapsEndTheTurn(t *testing.T) {
	steps := []polytest.Step{polytest.Call("glob", `{"pattern":"a"}`), polytest.Call("glob", `{"pattern":"b"}`), polytest.Say("Done.")}
	p, m := scripted(t, nil, steps...)
	wantExit(t, p.Run("-p", "go", "--max-steps", "2"), exitFailed, "--max-steps")
	if n := len(m.Requests()); n != 2 {
		t.Errorf("%d requests, want 2", n)
	}
	rescript(t, p, steps...)
	p.Succeed("-p", "go", "--max-steps", "3")
	rescript(t, p, steps...)
	wantExit(t, p.Run("-p", "go", "--max-cost", "1"), exitFailed, "price of openai-compatible:test is not known")

	p.Config(`{"providers":{"custom":[{"id":"openai-compatible","models":[{"id":"test","price":{"input":10000}}]}]}}`) // $1 a step
	rescript(t, p, steps...)
	wantExit(t, p.Run("-p", "go", "--max-cost", "1.5"), exitFailed, "stopped at $2.0")
	rescript(t, p, steps...)
	p.Succeed("-p", "go", "--max-cost", "2.5")
}

func TestRepeatedFailureIsToldThenStopped(t *testing.T) {
	failing := polytest.Call("read", `{"path":"missing"}`)
	p, m := scripted(t, nil, slices.Repeat([]polytest.Step{failing}, 20)...)
	wantExit(t, p.Run("-p", "go"), exitFailed, "repeated one failing read call")
	if results := m.Results(); len(results) != 4 || strings.Contains(results[1], "repeated") || !strings.Contains(results[2], "repeated") {
		t.Errorf("results: %q", results)
	}
	rescript(t, p, slices.Repeat([]polytest.Step{polytest.Bash("false"), polytest.Bash("echo fix >> a")}, 6)...)
	p.Succeed("-p", "go", "--mode", "auto")
}

func TestSignalsInterrupt(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		p, _ := scripted(t, nil, polytest.Bash("touch started; sleep 913.1"))
		var stdout bytes.Buffer
		cmd := p.Command("-p", "go", "--mode", "auto", "--json")
		cmd.Stdout = &stdout
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		polytest.Eventually(t, "the command", func() bool { return p.Has("started") })
		_ = cmd.Process.Signal(signal)
		if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != exitInterrupted || running("913.1") {
			t.Errorf("%v: %v", signal, cmd.ProcessState)
		}
		polytest.Contains(t, stdout.String(), `"stop":"interrupted"`)
	}
}

func TestClosedStdoutStopsTheRun(t *testing.T) {
	p, _ := scripted(t, nil, polytest.Together(polytest.Say("Now."), polytest.Bash("touch ran")))
	reader, writer, _ := os.Pipe()
	reader.Close()
	defer writer.Close()
	var stderr bytes.Buffer
	cmd := p.Command("-p", "go", "--mode", "auto", "--json")
	cmd.Stdout, cmd.Stderr = writer, &stderr
	if _ = cmd.Run(); cmd.ProcessState.ExitCode() != exitFailed || p.Has("ran") {
		t.Errorf("%v, ran: %v", cmd.ProcessState, p.Has("ran"))
	}
	polytest.Contains(t, stderr.String(), "cannot write the answer")
}

func TestImagesByPathStayOutOfTheLog(t *testing.T) {
	var picture bytes.Buffer
	_ = png.Encode(&picture, image.NewGray(image.Rect(0, 0, 2, 2)))
	p, m := scripted(t, fileSet{"../home/my shot.png": picture.String(), "fake.png": "text"})
	p.Succeed("-p", `what is ~/my\ shot.png, and other.png?`)
	polytest.Contains(t, everythingSent(m), "data:image/png;base64,iVBOR")
	log, _ := os.ReadFile(storedFiles(t, p, "log.jsonl")[0])
	polytest.Lacks(t, string(log), "iVBOR")
	m = rescript(t, p)
	p.Succeed("-p", "again", "--continue")
	polytest.Contains(t, everythingSent(m), "data:image/png;base64,iVBOR")
	wantExit(t, p.Run("-p", "see @fake.png"), exitUsage, "cannot attach fake.png")
}

func TestPromptAndToolsFitTheirBudget(t *testing.T) {
	p, m := scripted(t, nil)
	p.Succeed("-p", "go")
	var request struct {
		Messages []struct{ Content json.RawMessage }
		Tools    json.RawMessage
	}
	if err := json.Unmarshal(m.Requests()[0], &request); err != nil {
		t.Fatal(err)
	}
	size := len(request.Messages[0].Content) + len(request.Tools)
	if t.Logf("%d bytes", size); size > 6400 {
		t.Error("the budget is 6400")
	}
}

func TestExecPassesStreamsAndCode(t *testing.T) {
	asEachUser(t, func(t *testing.T, become func(*polytest.Project)) {
		p, _ := scripted(t, fileSet{".env": "hidden"})
		become(p)
		p.Stdin = "in\n"
		out := p.Run("exec", "--", "sh", "-c", "cat; cat .env; echo $POLYCODE_API_KEY; echo err >&2; exit 7")
		if wantExit(t, out, 7, "err"); out.Stdout != "in\n\n" {
			t.Errorf("stdout: %q", out.Stdout)
		}
	})
}

func TestDemo(t *testing.T) {
	p := polytest.NewProject(t, nil)
	p.Config(`{"broken`)
	without := p.Succeed("demo", "--sandbox", "local").Stdout
	polytest.Contains(t, without, "cannot show", "+\techo", "outside the project")
	polytest.Sandbox(t)
	asEachUser(t, func(t *testing.T, become func(*polytest.Project)) {
		become(p)
		polytest.Contains(t, p.Succeed("demo").Stdout, "scripted", "FAIL", "+\techo", "PASS", ".env is protected", "No such file", "poly keys set")
	})
}
