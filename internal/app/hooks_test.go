package app

import (
	"context"
	"path/filepath"
	"slices"
	"testing"

	"polycode/internal/dirs"
	"polycode/internal/event"
	"polycode/internal/gate"
	"polycode/internal/polytest"
	"polycode/internal/sandbox"
)

// converse starts a conversation with the model that the project's script.json plays.
func converse(t *testing.T, p *polytest.Project, ask event.Approver) *Conversation {
	a, err := Open(Options{
		Dir: p.Dir, Model: "script:" + filepath.Join(p.Dir, "script.json"), Mode: gate.Yolo, Sandbox: sandbox.Local,
		Dirs: dirs.Dirs{Config: filepath.Join(p.Home, ".config/polycode"), State: t.TempDir(), Cache: t.TempDir()},
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(a.Close)
	c, err := a.Start(Front{Emit: func(event.Event) {}, Ask: ask})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = c.Close() })
	return c
}

func TestAHookThatAsksReachesTheUser(t *testing.T) {
	p := polytest.NewProject(t, map[string]string{"script.json": `[{"calls": [
		{"name": "write", "input": {"path": "no", "content": ""}}, {"name": "write", "input": {"path": "yes", "content": ""}}]}, {"text": "Done."}]`})
	p.Config(`{"hooks": {"PreToolUse": [{"command": "echo '{\"hookSpecificOutput\": {\"permissionDecision\": \"ask\", \"permissionDecisionReason\": \"sure?\"}}'"}]}}`)
	answers := []event.Answer{{}, {Choice: event.Once}}
	c := converse(t, p, func(_ context.Context, q event.Question) (answer event.Answer) {
		polytest.Contains(t, q.Detail, `"path"`, "sure?")
		answer, answers = answers[0], answers[1:]
		return answer
	})
	if err := c.Send(t.Context(), Input{Text: "go"}); err != nil || p.Has("no") || !p.Has("yes") {
		t.Errorf("%v; no: %t, yes: %t", err, p.Has("no"), p.Has("yes"))
	}
}

func TestMemoryCommandShowsTheFileAsItIsNow(t *testing.T) {
	const secret = "kq7Zp2mV9xLr4Tn8Wb3Yc6Hd"
	p := polytest.NewProject(t, map[string]string{"api/.env": "DB_PASS=" + secret})
	commands := converse(t, p, nil).Commands()
	show := commands[slices.IndexFunc(commands, func(c Command) bool { return c.Name == "memory" })].Run
	out, _ := show(t.Context(), "")
	polytest.Contains(t, out.Text, "Nothing is remembered")
	p.Write(memoryFile, "\ufeffUse tabs.\r\n"+secret)
	out, _ = show(t.Context(), "")
	polytest.Contains(t, out.Text, "Use tabs.\n[REDACTED")
}
