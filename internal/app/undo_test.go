package app

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"polycode/internal/event"
	"polycode/internal/gate"
	"polycode/internal/polytest"
	"polycode/internal/sandbox"
)

func TestUndoCommands(t *testing.T) {
	token := "ghp_" + strings.Repeat("a1B2", 9)
	p := polytest.NewProject(t, map[string]string{"a.txt": "token " + token + "\none\n"})
	p.Commit()
	model := polytest.NewModel(t, polytest.Say("a plan"), polytest.Bash("echo two >>a.txt"), polytest.Say("done"), polytest.Say("noted"))
	for _, variable := range slices.Concat([]string{"XDG_STATE_HOME=", "XDG_CONFIG_HOME=", "POLYCODE_CONFIG_DIR="}, p.Env, model.Env()) {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	a, err := Open(Options{Dir: p.Dir, Model: "openai-compatible:test", Sandbox: sandbox.Local})
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	must(err)
	defer a.Close()
	answer := event.Refuse
	c, err := a.Start(Front{Emit: func(event.Event) {}, Mode: gate.Plan, Ask: func(context.Context, event.Question) event.Answer { return event.Answer{Choice: answer} }})
	must(err)
	defer c.Close()
	run := func(name string) (Output, error) {
		commands := c.Commands()
		return commands[slices.IndexFunc(commands, func(c Command) bool { return c.Name == name })].Run(t.Context(), "")
	}

	must(c.Send(t.Context(), Input{Text: "plan it"}))
	if _, err := os.Stat(filepath.Join(a.stateDir(), "undo")); err == nil {
		t.Error("a turn in plan mode took a checkpoint")
	}
	must(c.SetMode(gate.Yolo))
	must(c.Send(t.Context(), Input{Text: strings.Repeat("x ", 22) + token}))
	must(c.Shell(t.Context(), "echo mine >b.txt"))
	out, err := run("diff")
	must(err)
	polytest.Contains(t, out.Diff, "+++ b/a.txt", "\n one\n+two\n")
	polytest.Lacks(t, out.Diff, token, "b.txt")

	p.Commit()
	if _, err := run("undo"); err == nil || !strings.HasSuffix(p.Read("a.txt"), "two\n") {
		t.Errorf("after a no: %v", err)
	}
	answer = event.Once
	out, err = run("undo")
	must(err)
	polytest.Lacks(t, out.Text+p.Read("a.txt")[len(token):], "ghp_", "two")
	out, _ = run("diff")
	polytest.Contains(t, out.Text, "changed no file")
	must(c.Send(t.Context(), Input{Text: "go on"}))
	polytest.Contains(t, string(model.Requests()[3]), "Undid the file changes")
	_, err = run("redo")
	must(err)
	polytest.Contains(t, p.Read("a.txt"), "two")
}
