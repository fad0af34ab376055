//go:build unix

package tui_test

import (
	"fmt"
	"strings"
	"testing"

	"polycode/internal/polytest"
)

func TestApproveOnce(t *testing.T) {
	t.Parallel()
	p, _ := project(t, polytest.Bash("touch made"), polytest.Bash("touch made"), polytest.Say("All done."))
	term := open(t, p, "go")
	term.see("Run this command?", "touch made", asking)
	if p.Has("made") {
		t.Fatal("the command ran before the answer")
	}
	term.press("y")
	term.see("✓ bash touch made", asking) // once is not twice
	if !p.Has("made") {
		t.Error("the command did not run")
	}
	term.press("\x1b[B\r")
	term.see("All done.")
}

func TestRefuse(t *testing.T) {
	t.Parallel()
	edit := polytest.Call("edit", `{"path":"notes.txt","old":"two","new":"three"}`)
	p, model := project(t, polytest.Bash("touch made"), edit, polytest.Say("I give up."))
	term := open(t, p, "go")
	term.answer("n")
	term.see("⊘ bash touch made", "Change notes.txt?", "2 - two", "2 + three")
	term.answer("\tkeep it as it is\r")
	term.see("I give up.")
	polytest.Contains(t, model.Results()[1], "keep it as it is")
	if p.Has("made") || p.Read("notes.txt") != "one\ntwo\n" {
		t.Error("a refused call ran")
	}
}

func TestAlwaysSavesTheRuleThatItShows(t *testing.T) {
	t.Parallel()
	p, _ := project(t, polytest.Bash("touch a"), polytest.Say("First done."), polytest.Bash("touch a"), polytest.Bash("rm a"))
	term := open(t, p, "go")
	_, rule, _ := strings.Cut(term.see(asking), "saves ")
	rule, _, _ = strings.Cut(rule, "\n")
	term.press("a")
	term.see("First done.")
	term.say("/exit")
	term.exitCode()

	term = open(t, p, "again")
	polytest.Contains(t, term.see(asking), "✓ bash touch a", "│ rm a")
	polytest.Contains(t, savedFile(t, p, "grants.json"), fmt.Sprintf("%q", strings.TrimSpace(rule)))
}

func TestCommandOffersAutoMode(t *testing.T) {
	t.Parallel()
	polytest.Sandbox(t)
	p, _ := project(t, polytest.Bash("touch a"), polytest.Bash("touch b"), polytest.Say("Both done."))
	term := openSandboxed(t, p, "go")
	term.see("switch to auto mode")
	term.answer("m")
	term.see("Both done.", "auto · native sandbox")
	if !p.Has("b") {
		t.Error("the second command did not run")
	}
}

func TestKeysTypedAheadDoNotAnswer(t *testing.T) {
	t.Parallel()
	step, release := slowly("One moment.", "bash", `{"command":"touch made"}`)
	p, _ := project(t, step, polytest.Say("All done."))
	term := open(t, p, "go")
	term.see("One moment.")
	term.press("y")
	term.see("› y")
	release()
	term.see(asking, "› y")
	term.press("and more") // a word that starts like an answer
	term.see("› yand more", asking)
	if p.Has("made") {
		t.Fatal("typing answered the question")
	}
	term.press("y")
	term.see("✓ bash touch made", "All done.", "› yand more")
}

func TestEscapeAtAQuestionStopsTheTurn(t *testing.T) {
	t.Parallel()
	p, model := project(t, polytest.Bash("touch made"))
	term := open(t, p, "go")
	term.answer("\x1b")
	term.see("Interrupted", idle)
	if p.Has("made") || len(model.Requests()) != 1 {
		t.Error("the turn went on")
	}
}

func TestApprovalShowsAllOfALongCommand(t *testing.T) {
	t.Parallel()
	var lines []string
	for i := range 60 {
		lines = append(lines, fmt.Sprintf("echo line-%02d", i))
	}
	p, _ := project(t, polytest.Bash(strings.Join(lines, "\n")+"\ntouch a\u202eb\x1b[8m"))
	text := open(t, p, "go").see(asking)
	polytest.Contains(t, text, append(lines, `touch a\u202eb\x1b[8m`, "scroll up")...)
}

func TestSubagentShowsItsProgressAndAsks(t *testing.T) {
	t.Parallel()
	report, release := slowly("The child's report.", "", "")
	p, _ := project(t, polytest.Call("task", `{"prompt":"look around"}`), polytest.Bash("touch made"), report, polytest.Say("All done."))
	term := open(t, p, "go")
	term.see("Subagent: Run this command?")
	term.answer("y")
	term.see("look around · 1 call · 110 tokens", "│ bash touch made")
	release()
	term.see("✓ task", "│ The child's report.", "All done.")
}

func TestWordsAfterNAreANote(t *testing.T) {
	t.Parallel()
	p, model := project(t, polytest.Bash("touch made"), polytest.Say("All done."))
	term := open(t, p, "go")
	term.answer("no, use make\r")
	term.see("All done.", idle)
	polytest.Contains(t, string(model.Requests()[1]), "the user said no: no, use make")
}

func TestARefusedHostStaysBlocked(t *testing.T) {
	t.Parallel()
	polytest.Sandbox(t)
	polytest.NeedProgram(t, "curl")
	p, model := project(t, polytest.Bash("curl -sS http://host.invalid/"), polytest.Say("All done."))
	term := openSandboxed(t, p, "--mode", "auto", "go")
	term.see("Let commands reach this host?", "│ host.invalid", "Yes, for this conversation", "saves host.invalid")
	term.answer("n")
	term.see("All done.")
	polytest.Contains(t, lastRequest(model), "blocked network access to host.invalid")
}

func TestTrust(t *testing.T) {
	t.Parallel()
	p, _ := project(t, polytest.Bash("touch made"), polytest.Bash("touch made"), polytest.Say("All done."))
	p.Write("polycode.config.json", `{"permissions": {"allow": ["Bash(touch *)"]}, "statusLine": {"command": "touch ran; echo mine"}}`)
	term := open(t, p, "go")
	term.see("Trust ", "allowed unasked: Bash(touch *)", "touch ran")
	term.answer("n")
	term.see("not trusted", "Run this command?")
	term.answer("\x1b")
	term.say("/exit")
	if term.exitCode(); p.Has("made") || p.Has("ran") {
		t.Fatal("the project's settings applied without trust")
	}

	term = open(t, p, "go")
	term.answer("y")
	term.see("✓ bash touch made", "All done.", "· mine")
	term.say("/exit")
	term.exitCode()
	polytest.Lacks(t, open(t, p).see("· mine"), "Trust ")
}
