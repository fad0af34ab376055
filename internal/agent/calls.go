package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"polycode/internal/gate"
	"polycode/internal/llm"
	"polycode/internal/session"
)

const (
	// maxParallel is how many safe calls run side by side.
	maxParallel = 16
	// A call that fails in this many steps in a row earns a warning, and then ends the turn.
	warnAtRepeat, stopAtRepeat = 3, 5
)

// runCalls gives each call its result, in order. Safe calls that follow one
// another run side by side; any other call runs alone.
func (a *Agent) runCalls(ctx context.Context, calls []llm.Call, failures *repeats) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var running []chan outcome
	var fault error
	collect := func(leave int) {
		for ; len(running) > leave; running = running[1:] {
			done := <-running[0]
			failures.count(&done)
			if fault == nil {
				message := &llm.Message{Role: llm.Tool, Parts: []llm.Part{{Kind: llm.ResultPart, Result: &done.result}}}
				fault = errors.Join(a.add(session.Record{Message: message}), done.fatal)
			}
			if fault != nil {
				cancel() // nothing more may run that the log would not show
			}
		}
	}
	history := slices.Clip(a.Request.Messages)
	for _, call := range calls {
		prepared := a.Dispatcher.prepare(ctx, call)
		prepared.history = history
		done := make(chan outcome, 1)
		if prepared.err == nil && prepared.Effects.Class == gate.Safe && len(calls) > 1 {
			collect(maxParallel - 1)
			running = append(running, done)
			go func() { done <- a.Dispatcher.finish(ctx, prepared) }()
			continue
		}
		collect(0)
		done <- a.Dispatcher.finish(ctx, prepared)
		running = append(running, done)
		collect(0)
	}
	collect(0)
	return errors.Join(fault, failures.endStep())
}

// repeats counts the steps in a row in which a call failed, with nothing changed between them.
type repeats struct {
	before, now map[string]int
	stuck       string
}

func (r *repeats) count(o *outcome) {
	if !o.result.IsError {
		if o.class != gate.Safe {
			r.before, r.now = nil, nil
		}
		return
	}
	if r.now == nil {
		r.now = map[string]int{}
	}
	key := o.call.Name + string(o.call.Input)
	r.now[key] = r.before[key] + 1
	if r.now[key] >= warnAtRepeat {
		o.result.Text += fmt.Sprintf("\n[You have repeated this same call, and it has failed %d times in a row. Try another way, or the turn will be stopped.]", r.now[key])
	}
	if r.now[key] >= stopAtRepeat {
		r.stuck = o.call.Name
	}
}

func (r *repeats) endStep() error {
	r.before, r.now = r.now, nil
	if r.stuck != "" {
		return fmt.Errorf("stopped: the model repeated one failing %s call %d times; tell it another way, or use another model", r.stuck, stopAtRepeat)
	}
	return nil
}
