//go:build unix

package app

import (
	"context"
	"errors"
	"strings"
	"testing"

	"polycode/internal/event"
	"polycode/internal/gate"
	"polycode/internal/polytest"
)

// onNext runs do at the next event of type E.
func onNext[E event.Event](r *rig, do func()) {
	r.onEvent = func(e event.Event) {
		if _, ok := e.(E); ok {
			r.onEvent = func(event.Event) {}
			do()
		}
	}
}

func TestSteeringJoinsTheNextStep(t *testing.T) {
	for name, first := range map[string]polytest.Step{"a call": polytest.Bash("true"), "the last reply": polytest.Say("Done.")} {
		r := newRig(t, nil, first)
		r.start(gate.Yolo)
		onNext[event.StepComplete](r, func() { _, _ = r.c.Steer("first aside"), r.c.Steer("second aside") })
		r.send("go")
		_, after, _ := strings.Cut(r.lastRequest(), "first aside")
		if polytest.Contains(t, after, "second aside"); len(r.model.Requests()) != 2 || r.c.Steer("too late") {
			t.Errorf("during %s: %d requests", name, len(r.model.Requests()))
		}
	}
}

func TestLateSteeringIsCheckedAndKept(t *testing.T) {
	for text, allowed := range map[string]bool{"an aside": true, "a forbidden aside": false} {
		r := newRig(t, nil, polytest.Bash("true"))
		r.start(gate.Yolo)
		r.c.onMessage = append(r.c.onMessage, func(_ context.Context, in Input) error {
			if strings.Contains(in.Text, "forbidden") {
				return errors.New("denied")
			}
			return nil
		})
		ctx, interrupt := context.WithCancel(t.Context())
		onNext[event.StepComplete](r, func() { r.c.Steer(text); interrupt() })
		if err := r.c.Send(ctx, Input{Text: "go"}); !errors.Is(err, context.Canceled) {
			t.Fatal(err)
		}
		if err := r.c.Send(t.Context(), Input{Text: "next"}); (err == nil) != allowed {
			t.Errorf("%s: %v", text, err)
		}
		if r.send("more"); strings.Contains(r.lastRequest(), text) != allowed {
			t.Errorf("%s: %s", text, r.lastRequest())
		}
	}
}

func TestOneTurnAtATime(t *testing.T) {
	r := newRig(t, nil)
	r.start(gate.Yolo)
	var errs []error
	onNext[event.StepComplete](r, func() { errs = append(errs, r.c.Shell(t.Context(), "touch ran"), r.c.SetModel(t.Context(), "a:b")) })
	if r.send("go"); !errors.Is(errs[0], errBusy) || !errors.Is(errs[1], errBusy) || r.Has("ran") {
		t.Error(errs)
	}
}

func TestResumeTellsWhatHasChanged(t *testing.T) {
	r := newRig(t, map[string]string{"sub/a": ""})
	r.Commit()
	r.start(gate.Plan)
	r.send("plan")
	for i, run := range []struct {
		dir            string
		mode           gate.Mode
		moves, endings int
	}{{"", gate.Plan, 0, 0}, {"/sub", gate.Auto, 1, 1}, {"/sub", gate.Auto, 1, 1}, {"", gate.Auto, 2, 1}} {
		r.options.Dir = r.Dir + run.dir
		r.start(run.mode, r.c.ID())
		r.send("go")
		if sent := r.lastRequest(); strings.Count(sent, "goes on elsewhere") != run.moves || strings.Count(sent, planEndNote) != run.endings {
			t.Errorf("run %d: %s", i, sent)
		}
	}
}
