//go:build unix

package tui_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"polycode/internal/polytest"
)

func TestAnswerStreamsAndEscapeInterrupts(t *testing.T) {
	t.Parallel()
	step, _ := slowly("A **first** part, and ", "", "")
	p, _ := project(t, step, polytest.Say("Second answer."))
	term := open(t, p)
	term.say("go")
	term.see("● A first part", "esc to interrupt")
	term.press("/cost\r")
	term.see("afterwards: /cost")
	term.press("\x1b")
	term.see("A first part", "Interrupted", "› /cost") // what was waiting is the draft again
	term.press("\x15again\r")
	term.see("Second answer.")
}

func TestCommandOutputIsLiveAndCanBeInterrupted(t *testing.T) {
	t.Parallel()
	p, _ := project(t, polytest.Bash("echo step $((1+1)); sleep 600"))
	term := open(t, p, "--mode", "yolo", "go")
	elapsed := regexp.MustCompile(`sleep 600 · \d+s\s+│ step 2`)
	term.until("output and a time", elapsed.MatchString)
	term.press("\x03")
	term.see("Interrupted", idle)
}

func TestTypingSteersTheNextStep(t *testing.T) {
	t.Parallel()
	step, release := slowly("Looking.", "read", `{"path":"notes.txt"}`)
	p, model := project(t, step, polytest.Say("All done."))
	term := open(t, p, "go")
	term.see("Looking.")
	term.press("use tabs\r")
	term.see("at the next step: use tabs")
	release()
	polytest.Lacks(t, term.see("› use tabs", "All done.", idle), "at the next step")
	if polytest.Contains(t, lastRequest(model), "use tabs"); len(model.Requests()) != 2 {
		t.Errorf("%d requests; the text must join the running turn", len(model.Requests()))
	}
}

func TestCardsExpand(t *testing.T) {
	t.Parallel()
	p, _ := project(t, polytest.Bash("seq -f 'row %g.' 12"), polytest.Step{Reasoning: "A private thought.", Text: "All done."})
	term := open(t, p, "--mode", "yolo", "go")
	polytest.Lacks(t, term.see("8 more lines", "row 12.", "All done.", idle), "row 1.", "private thought")
	term.press("\x0f")
	term.see("row 1.", "row 12.", "A private thought.")
	term.press("q")
	if text := term.see(idle); strings.Count(text, "All done.") != 1 || strings.Contains(text, "row 1.") {
		t.Errorf("the conversation is not as it was:\n%s", text)
	}
}

func TestLongAnswerIsPrintedOnce(t *testing.T) {
	t.Parallel()
	var answer strings.Builder
	for i := range 200 {
		fmt.Fprintf(&answer, "- item %03d 幅\n", i)
	}
	step, release := slowly(answer.String(), "", "")
	p, _ := project(t, step)
	term := open(t, p, "go")
	term.see("item 000", "item 199")
	release()
	text := term.see(idle)
	if got := strings.Count(text, "• item"); got != 200 || strings.Count(text, "›") != 2 {
		t.Errorf("%d items on:\n%s", got, text)
	}
}

func TestEscapeSequencesNeverReachTheTerminal(t *testing.T) {
	t.Parallel()
	const hostile = "\x1b]52;c;ZXZpbA==\a\x1b]0;evil\a\x1b[2J\x1b[31;45m\u009b6n\x1bP+q\x1b\\\u202e"
	quoted, _ := json.Marshal(hostile + "new")
	p, _ := project(t,
		polytest.Step{Reasoning: hostile, Text: "a" + hostile + "b &#27;[2J &#x9b;6n `" + hostile + "`\n```sh\n" + hostile + "\n```",
			Calls: []polytest.ToolCall{{Name: "read", Input: `{"path":"evil.txt"}`}, {Name: hostile, Input: "{}"}}},
		polytest.Call("todo", `{"items":[{"status":"active","text":`+string(quoted)+`}]}`),
		polytest.Call("write", `{"path":"new.txt","content":`+string(quoted)+`}`),
		polytest.Bash("cat evil.txt; sleep 0.3; : '"+hostile+"'"),
		polytest.Say("All done."))
	p.Write("evil.txt", hostile+"harmless\n")
	p.Write("name\x1b[2J\u202e.txt", "")
	p.Config(`{"statusLine": {"command": "cat evil.txt"}}`)
	term := open(t, p, "go")
	term.see("Change new.txt?")
	term.answer("y")
	term.see("Run this command?")
	term.answer("y")
	term.see("All done.", "│ 6nharmless", "· 6nharmless", idle)
	term.press("\x0f")
	term.see("q closes")
	term.press("q@name")
	term.see("▸ name")
	term.press("\t\x1b[200~" + hostile + "pasted\x1b[201~")
	term.see("pasted")
	polytest.Lacks(t, term.output(), "\x1b]52", "\x1b]0", "\x1b[2J", "\x1b[31;45m", "\u009b", "\x1bP", "\u202e")
}

func TestInput(t *testing.T) {
	t.Parallel()
	p, model := project(t, polytest.Say("First answer."), polytest.Say("Second answer."))
	var picture bytes.Buffer
	if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 2, 2))); err != nil {
		t.Fatal(err)
	}
	p.Write("docs/screen shot.png", picture.String())
	p.Write(".env", "X=1")
	p.Write("../home/editor", "#!/bin/sh\nsed -i.old s/draft/edited/ \"$1\"\n")
	p.Env = append(p.Env, "EDITOR="+p.Home+"/editor")
	term := open(t, p)
	term.see(idle)
	term.press("a draft\ntwo\\\rthree \x1b[200~" + strings.Repeat("\tpasted\r", 30) + "\x1b[201~ @")
	polytest.Lacks(t, term.see("› a draft", "  two", "three [paste 1: 30 lines]", "notes.txt"), ".env")
	term.press("scsh")
	term.see("▸ docs/screen shot.png")
	term.press("\r\x07")
	term.until("the edited draft", func(text string) bool { return strings.Contains(text, "pasted") })
	term.press("\r")
	term.see("1 image attached", "First answer.")
	polytest.Contains(t, lastRequest(model), `a edited\ntwo\nthree `+strings.Repeat(`\tpasted\n`, 30), "data:image/png")

	term.say("!echo from $((6*7))")
	term.see("│ from 42")
	term.say("what now")
	term.see("Second answer.")
	polytest.Contains(t, lastRequest(model), "from 42")
}

func TestHistoryIsKeptWithoutSecrets(t *testing.T) {
	t.Parallel()
	p, _ := project(t, polytest.Say("Noted."))
	term := open(t, p)
	term.say("my key is " + polytest.ModelKey)
	term.see("Noted.", idle)
	term.press("\x04")
	if code := term.exitCode(); code != 0 {
		t.Errorf("exit code %d", code)
	}
	polytest.Lacks(t, savedFile(t, p, "history.json"), polytest.ModelKey)

	term = open(t, p)
	term.see(idle)
	term.until("the last message", func(text string) bool {
		term.press("\x1b[A")
		return strings.Contains(text, "› my key is")
	})
}

func TestShiftTabNeverReachesYolo(t *testing.T) {
	t.Parallel()
	p, _ := project(t)
	term := open(t, p, "--mode", "yolo")
	term.see("yolo · ", "% context")
	for _, mode := range []string{"ask", "acceptEdits", "auto", "plan", "ask"} {
		term.press("\x1b[Z")
		term.see("  " + mode + " · ")
	}
}

func TestResume(t *testing.T) {
	t.Parallel()
	p, model := project(t, polytest.Call("read", `{"path":"notes.txt"}`), polytest.Say("Old answer."), polytest.Say("Fresh answer."), polytest.Say("Last answer."))
	term := open(t, p, "old question")
	term.see("Old answer.", idle)
	term.press("\x03\x03")
	term.exitCode()
	id := regexp.MustCompile(`poly --resume (\w+)`).FindStringSubmatch(term.text())[1]

	term = open(t, p, "--resume", id)
	term.see("› old question", "✓ read notes.txt", "● Old answer.")
	term.say("/clear")
	term.gone("Running")
	term.say("fresh question")
	term.see("Fresh answer.")
	polytest.Lacks(t, lastRequest(model), "old question")
	term.say("/resume")
	term.see("▸ old question")
	term.press("\r")
	term.say("last question")
	term.see("Last answer.")
	polytest.Contains(t, lastRequest(model), "old question", "Old answer.")
	polytest.Lacks(t, lastRequest(model), "fresh question")
}

func TestCommands(t *testing.T) {
	t.Parallel()
	p, model := project(t, polytest.Say("An answer."))
	term := open(t, p)
	for _, c := range [][2]string{
		{"/help", "/compact"}, {"/settings", "key from environment"}, {"/context", "Compaction starts"}, {"/cost", "tokens in"},
		{"/mode plan", "plan · "}, {"/mode wrong", "unknown mode"}, {"/nothing", "there is no command /nothing"},
		{"/model openai-compatible:other", "The model is"}, {"/etc/hosts is a path", "An answer."},
	} {
		term.say(c[0])
		term.see(c[1])
	}
	polytest.Contains(t, lastRequest(model), `"model":"other"`)
	polytest.Lacks(t, term.output(), polytest.ModelKey)
	term.say("/mode")
	term.see("▸ plan")
	term.press("acc\r")
	term.see("acceptEdits · ")
}

func TestDiffAndUndo(t *testing.T) {
	t.Parallel()
	p, _ := project(t, polytest.Bash("echo three >> notes.txt"), polytest.Say("All done."))
	term := open(t, p, "--mode", "yolo", "go")
	term.see("All done.")
	term.say("/diff")
	term.see("notes.txt\n", "3 + three")
	term.say("/undo")
	polytest.Eventually(t, "the undo", func() bool { return p.Read("notes.txt") == "one\ntwo\n" })
}

func TestTerminalIsRestored(t *testing.T) {
	t.Parallel()
	p, _ := project(t)
	p.Env = append(p.Env, "NO_COLOR=1")
	term := open(t, p)
	term.see("% context")
	if err := term.cmd.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	if code := term.exitCode(); code != 130 {
		t.Errorf("exit code %d", code)
	}
	output := term.output()
	for changed, restored := range map[string]string{"?25l": "?25h", "?7l": "?7h", "?2004h": "?2004l", "?1004h": "?1004l", ">1u": "<u"} {
		if strings.LastIndex(output, "\x1b["+restored) < strings.LastIndex(output, "\x1b["+changed) {
			t.Errorf("the terminal is left with %s", changed)
		}
	}
	polytest.Lacks(t, term.text(), idle)
	if color := regexp.MustCompile(`\x1b\[[0-9;]*;[349]\d[0-9;]*m`).FindString(output); color != "" {
		t.Errorf("a colour despite NO_COLOR: %q", color)
	}
}

func TestALineTypedBeforeTheStartIsSentAndAClosedTerminalEndsAll(t *testing.T) {
	t.Parallel()
	p, model := project(t, polytest.Bash("rm notes.txt; sleep 600"))
	cmd, master := openBare(t, p, "my first words\r", "--mode", "yolo")
	polytest.Eventually(t, "the command", func() bool { return !p.Has("notes.txt") })
	polytest.Contains(t, lastRequest(model), `"my first words"`)
	_ = master.Close()
	_ = cmd.Wait()
	polytest.Contains(t, p.Succeed("undo").Stdout, "Restored:\n  notes.txt")
}

func TestNeedsATerminal(t *testing.T) {
	t.Parallel()
	p, _ := project(t)
	if out := p.Run(); out.Code != 2 || !strings.Contains(out.Stderr, "-p") {
		t.Errorf("got %+v", out)
	}
}
