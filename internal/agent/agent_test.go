package agent

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"polycode/internal/event"
	"polycode/internal/gate"
	"polycode/internal/llm"
	"polycode/internal/llm/script"
	"polycode/internal/session"
	"polycode/internal/tool"
	"polycode/redact"
)

// trail records each stage that a call reaches, and fails at one of them.
type trail struct {
	stages []string
	failAt string
}

func (tr *trail) reach(stage string) error {
	if tr.stages = append(tr.stages, stage); stage == tr.failAt {
		return errors.New("failed at " + stage)
	}
	return nil
}

func (tr *trail) Before(context.Context, gate.Effects) error { return tr.reach("before") }
func (tr *trail) After(context.Context, gate.Effects) error  { return tr.reach("after") }

// agent returns one whose model makes the given number of calls in one reply.
func (tr *trail) agent(mode gate.Mode, calls int) *Agent {
	change := tool.New("change", "", "{}", func(struct{}) (tool.Call, error) {
		return tool.Call{Effects: gate.Effects{Class: gate.Mutating}, Run: func(context.Context, tool.Live) (tool.Result, error) {
			return tool.Result{Text: "changed"}, tr.reach("run")
		}}, nil
	})
	ask := func(context.Context, event.Question) event.Answer {
		if tr.reach("ask") != nil {
			return event.Answer{}
		}
		return event.Answer{Choice: event.Once}
	}
	return &Agent{
		Model: script.New([]script.Step{{Calls: slices.Repeat([]script.Call{{Name: "change", Input: json.RawMessage("{}")}}, calls)}, {Text: "Done."}}),
		Meter: &Meter{}, Request: llm.Request{Messages: []*llm.Message{llm.UserText("go")}},
		Save: func(r session.Record) error {
			if r.Message.Role == llm.Tool {
				return tr.reach("log")
			}
			return nil
		},
		Dispatcher: &Dispatcher{
			Tools: []tool.Tool{change}, Permissions: NewPermissions(gate.Policy{Mode: mode}, ask, nil),
			Redactor: redact.New([]byte("key")), Emit: func(event.Event) {}, Learn: func(context.Context) {},
			Guards: Guards{
				Checkpoints: tr, Audit: func(context.Context, Decision) error { return tr.reach("audit") },
				Checks: []func(context.Context, Use) error{func(context.Context, Use) error { return tr.reach("check") }},
			},
		},
	}
}

func TestEachStageCanStopACall(t *testing.T) {
	for _, c := range []struct {
		mode         gate.Mode
		readOnly     bool
		failAt, want string
	}{
		{gate.AskMode, false, "", "check ask audit before run after log"},
		{gate.Yolo, false, "run", "check audit before run after log"},
		{gate.Plan, false, "", "audit log"},
		{gate.Yolo, true, "", "audit log"},
		{gate.AskMode, false, "check", "check audit log"},
		{gate.AskMode, false, "ask", "check ask audit log"},
		{gate.Yolo, false, "audit", "check audit log"},
		{gate.Yolo, false, "before", "check audit before log"},
	} {
		tr := &trail{failAt: c.failAt}
		a := tr.agent(c.mode, 1)
		a.Dispatcher.ReadOnly = c.readOnly
		if answer, err := a.Run(t.Context()); answer != "Done." || strings.Join(tr.stages, " ") != c.want {
			t.Errorf("%+v: %q, %v", c, tr.stages, err)
		}
	}
}

func TestNothingRunsOnceTheLogFails(t *testing.T) {
	tr := &trail{failAt: "log"}
	a := tr.agent(gate.Yolo, 3)
	if _, err := a.Run(t.Context()); err == nil || tr.stages[len(tr.stages)-1] != "log" || strings.Count(strings.Join(tr.stages, " "), "run") != 1 {
		t.Errorf("%q, %v", tr.stages, err)
	}
	if got := len(a.Request.Messages); got != 5 {
		t.Errorf("%d messages; each call needs its result", got)
	}
}

func TestRedactedCallStaysJSON(t *testing.T) {
	token := "ghp_" + strings.Repeat("aB3dE6gH9", 4)
	input := `{"n": 1.50, "a": ["x\n\"` + token + `", "é"], "b": "\u0067` + token[1:] + `"}`
	got := redactCall(redact.New([]byte("key")), llm.Call{Input: json.RawMessage(input)}).Input
	if !json.Valid(got) || strings.Contains(string(got), token[4:]) || !strings.HasPrefix(string(got), `{"n": 1.50, "a": ["x\n\"`) {
		t.Errorf("%s", got)
	}
}
