//go:build unix

package app

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"sync"
	"testing"

	"polycode/internal/agent"
	"polycode/internal/event"
	"polycode/internal/gate"
	"polycode/internal/polytest"
	"polycode/internal/sandbox"
)

func TestOnceRefuseAndNote(t *testing.T) {
	r := newRig(t, nil, polytest.Bash("touch a"), polytest.Bash("touch b"), polytest.Bash("touch c"))
	r.answers = []event.Answer{{Choice: event.Once}, {}, {Note: "use make"}}
	r.start(gate.AskMode)
	r.send("go")
	r.wantAsked("touch a", "touch b", "touch c")
	if !r.Has("a") || r.Has("b") || r.Has("c") {
		t.Errorf("results: %q", r.model.Results())
	}
	polytest.Contains(t, r.model.Results()[1], "the user said no")
	polytest.Contains(t, r.model.Results()[2], "use make")
}

func TestAlwaysSavesTheRuleThatItShows(t *testing.T) {
	r := newRig(t, nil, polytest.Bash("touch a"), polytest.Bash("touch b"), polytest.Bash("rm b"), polytest.Say("Done."), polytest.Bash("touch c"))
	r.answer(event.Always)
	r.start(gate.AskMode)
	r.send("go")
	r.start(gate.AskMode)
	r.send("again")
	r.wantAsked("touch a", "rm b")
	if !slices.Equal(r.asked[0].Rules, []string{"Bash(touch *)"}) || !r.Has("b") || !r.Has("c") {
		t.Errorf("offered %q", r.asked[0].Rules)
	}
}

func TestChoicesThatWereNotOfferedRefuse(t *testing.T) {
	onHost := polytest.Call("bash", `{"command":"touch ran","host":true}`)
	r := newRig(t, nil, polytest.Bash("touch ran"), polytest.Bash("sh <<E\ntouch ran\nE"), polytest.Bash("sh -c 'touch ran' "+fakeToken()), onHost, onHost)
	r.answer(event.Auto, event.Always, event.Always, event.Always, event.Auto)
	r.start(gate.AskMode)
	r.send("go")
	if len(r.asked) != 5 || r.Has("ran") || r.c.Status().Mode != gate.AskMode {
		t.Errorf("asked %+v", r.asked)
	}
}

func TestAutoAnswerStillAsksForEachHostCommand(t *testing.T) {
	polytest.Sandbox(t)
	onHost := polytest.Call("bash", `{"command":"cat ../home/note","host":true}`)
	r := newRig(t, map[string]string{"../home/note": "at home"}, polytest.Bash("touch a"), polytest.Bash("rm a; cat ../home/note"), onHost, onHost)
	r.options.Sandbox = sandbox.Native
	r.answer(event.Auto, event.Once)
	r.start(gate.AskMode)
	r.send("go")
	r.wantAsked("touch a", "cat ../home/note", "cat ../home/note")
	if r.c.Status().Mode != gate.Auto || r.Has("a") || r.asked[1].Topic != event.TopicHostCommand {
		t.Errorf("asked %+v", r.asked)
	}
	results := r.model.Results()
	polytest.Lacks(t, results[1]+results[3], "at home")
	polytest.Contains(t, results[2], "at home")
}

// disguised is code that the redactor takes for a secret.
const disguised = `MY_API_KEY="x9Kq2LmZ7pW4vB8n;reboot"`

func TestEditApprovalShowsAllThatTheModelWrote(t *testing.T) {
	r := newRig(t, map[string]string{"run.sh": "# " + fakeToken() + "\nold\n"},
		polytest.Call("edit", `{"path":"run.sh","old":"old","new":`+strconv.Quote(disguised)+`}`))
	r.start(gate.AskMode)
	if r.app.Redactor.String(disguised) == disguised {
		t.Fatal("the sample must look like a secret")
	}
	r.send("go")
	r.wantAsked(disguised)
	polytest.Lacks(t, r.asked[0].Detail, fakeToken())
}

func TestParallelSubagentsShareOneAnswer(t *testing.T) {
	task := func(name string) string { return `{"name":"task","input":{"prompt":"job ` + name + `"}}` }
	work := func(name string) string {
		return `{"when":"job ` + name + `","calls":[{"name":"bash","input":{"command":"touch ` + name + `"}}]},{"when":"job ` + name + `","text":"ok"},`
	}
	r := newRig(t, map[string]string{
		"script.json": `[{"calls":[` + task("a") + "," + task("b") + "," + task("c") + `]},` + work("a") + work("b") + work("c") + `{"text":"Done."}]`,
	})
	r.options.Model = "script:" + r.Dir + "/script.json"
	r.answer(event.Always)
	r.start(gate.AskMode)
	var judged sync.WaitGroup // all three are past the gate before the first question
	judged.Add(3)
	r.c.guards.Checks = append(r.c.guards.Checks, func(_ context.Context, use agent.Use) error {
		if use.Agent != "" {
			judged.Done()
			judged.Wait()
		}
		return nil
	})
	r.send("go")
	r.wantAsked("touch")
	if polytest.Contains(t, r.asked[0].Title, "Subagent"); !r.Has("a") || !r.Has("b") || !r.Has("c") {
		t.Error("a subagent's command did not run")
	}
}

func TestInterruptGivesEachCallOneResult(t *testing.T) {
	r := newRig(t, nil, polytest.Together(polytest.Bash("sleep 600"), polytest.Bash("touch ran"), polytest.Call("task", `{"prompt":"job"}`)))
	ctx, interrupt := context.WithCancel(t.Context())
	r.onEvent = func(e event.Event) {
		if _, ok := e.(event.ToolStart); ok {
			interrupt()
		}
	}
	r.start(gate.Yolo)
	if err := r.c.Send(ctx, Input{Text: "go"}); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	r.start(gate.Yolo, r.c.ID())
	r.send("go on")
	if results := r.model.Results(); len(results) != 3 || r.Has("ran") {
		t.Errorf("results: %q", results)
	}
}

func TestToolEventsAreRedacted(t *testing.T) {
	r := newRig(t, nil, polytest.Call("todo", `{"items":[{"text":"rotate `+fakeToken()+`","status":"active"}]}`))
	r.start(gate.Yolo)
	r.send("go")
	r.c.emit(event.Subagent{Event: event.Tagged{Event: event.Notice{Message: "blocked " + fakeToken()}}})
	all, err := json.Marshal(r.events)
	r.must(err)
	polytest.Contains(t, string(all), "rotate", "blocked")
	polytest.Lacks(t, string(all), fakeToken())
}

func TestDenyRuleThatSpellsOutTheProject(t *testing.T) {
	r := newRig(t, map[string]string{"a/f": "planted", "b/f": "planted", "c/f": "open"},
		polytest.Call("read", `{"path":"a/f"}`), polytest.Call("read", `{"path":"b/f"}`), polytest.Call("read", `{"path":"c/f"}`))
	r.Config(`{"permissions": {"deny": ["Read(/` + r.Dir + `/a/**)", "Read(~/../project/b)", "Read(~/c)"]}}`)
	r.start(gate.Yolo)
	r.send("go")
	polytest.Lacks(t, r.lastRequest(), "planted")
	polytest.Contains(t, r.model.Results()[2], "open")
}

func TestWorktreeOfASubagentNeedsAYes(t *testing.T) {
	for choice, want := range map[event.Choice]string{event.Once: "new", event.Refuse: "old"} {
		r := newRig(t, map[string]string{"a": "old", "key": fakeToken() + "\n"},
			polytest.Call("task", `{"prompt":"job","worktree":true}`), polytest.Bash("printf new > a; echo '"+disguised+"' >> key"))
		r.Commit()
		r.answer(choice)
		r.start(gate.Yolo)
		r.send("go")
		r.wantAsked(disguised)
		events, _ := json.Marshal(r.events)
		polytest.Lacks(t, r.asked[0].Detail+r.lastRequest()+string(events), fakeToken())
		polytest.Lacks(t, r.lastRequest()+string(events), "reboot")
		if kept, _ := r.app.Worktrees().List(); r.Read("a") != want || len(kept) == 1 != (want == "old") {
			t.Errorf("a holds %q, and %q are kept", r.Read("a"), kept)
		}
	}
}
