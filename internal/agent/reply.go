package agent

import (
	"context"
	"errors"
	"time"

	"polycode/internal/event"
	"polycode/internal/llm"
	"polycode/internal/session"
	"polycode/redact"
)

// reply asks the model, compacting first if need be, and adds its answer to the
// history. The returned message is not redacted: calls run as they were written.
func (a *Agent) reply(ctx context.Context) (*llm.Reply, error) {
	if a.nearlyFull() {
		// There is still room, so a failure need not end the turn.
		if err := a.Compact(ctx, ""); ctx.Err() != nil {
			return nil, context.Cause(ctx)
		} else if err != nil && !errors.Is(err, ErrNothingToCompact) {
			a.compacted = true
			a.Dispatcher.Emit(event.Notice{Message: err.Error()})
		}
	}
	reply, err := a.stream(ctx)
	if errors.Is(err, llm.ErrOverflow) {
		if failure := a.Compact(ctx, ""); failure != nil {
			return nil, errors.Join(err, failure)
		}
		reply, err = a.stream(ctx)
	}
	if err != nil {
		return nil, err
	}
	a.Context = reply.Usage.Input + reply.Usage.Output
	a.compacted = a.compacted && a.overThreshold()
	record := session.Record{Kind: session.KindSpend, Usage: reply.Usage, Cost: reply.Cost}
	if len(reply.Message.Parts) == 0 { // providers refuse an empty message
		err = a.Save(record)
	} else {
		record.Message = redactMessage(a.Dispatcher.Redactor, reply.Message)
		err = a.add(record)
	}
	a.Dispatcher.Emit(event.StepComplete{Usage: reply.Usage, Cost: reply.Cost, Context: a.Context, Window: a.Model.Info().Window})
	return reply, err
}

func (a *Agent) stream(ctx context.Context) (*llm.Reply, error) {
	w := newWatcher(a.Dispatcher.Redactor, a.Dispatcher.Emit)
	reply, err := a.metered(ctx, &a.Request, w)
	if err == nil { // else the end may be half a secret
		w.flush()
	}
	return reply, err
}

func (a *Agent) metered(ctx context.Context, req *llm.Request, w llm.Watcher) (*llm.Reply, error) {
	if err := a.Meter.check(); err != nil {
		return nil, err
	}
	reply, err := a.Model.Stream(ctx, req, w)
	if err == nil {
		a.Meter.add(a.Model.Info(), reply)
	}
	return reply, err
}

// watcher turns a stream into redacted events.
type watcher struct {
	redactor        *redact.Redactor
	emit            event.Sink
	text, reasoning *redact.Writer
}

func newWatcher(r *redact.Redactor, emit event.Sink) *watcher {
	w := &watcher{redactor: r, emit: emit}
	w.begin()
	return w
}

func (w *watcher) begin() {
	w.text = w.redactor.Writer(deltas(func(s string) { w.emit(event.TextDelta{Text: s}) }))
	w.reasoning = w.redactor.Writer(deltas(func(s string) { w.emit(event.ReasoningDelta{Text: s}) }))
}

func (w *watcher) Text(delta string) {
	_ = w.reasoning.Close()
	_, _ = w.text.Write([]byte(delta))
}

func (w *watcher) Reasoning(delta string) { _, _ = w.reasoning.Write([]byte(delta)) }

func (w *watcher) Retry(attempt int, wait time.Duration, cause error) {
	w.begin()
	w.emit(event.Retry{Attempt: attempt, WaitMS: wait.Milliseconds(), Reason: w.redactor.String(cause.Error())})
}

func (w *watcher) flush() { _, _ = w.reasoning.Close(), w.text.Close() }

// deltas is a writer that cannot fail.
type deltas func(string)

func (d deltas) Write(p []byte) (int, error) {
	if len(p) > 0 {
		d(string(p))
	}
	return len(p), nil
}
