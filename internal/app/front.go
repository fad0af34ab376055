package app

import (
	"context"
	"slices"
	"sync"

	"polycode/internal/agent"
	"polycode/internal/event"
	"polycode/internal/gate"
	"polycode/internal/session"
)

// Front is how a front end takes part in a conversation.
type Front struct {
	Emit event.Sink
	Ask  event.Approver // nil: every prompt is a refusal
	Log  session.Log    // nil for a new one; one with records is resumed. The conversation closes it
	Mode gate.Mode      // "" for the configured one, else ask
	// Audit hears of every call before it runs or is refused, with Send's context. An error refuses it.
	Audit func(ctx context.Context, d agent.Decision) error
}

// relay passes events on one at a time, and keeps the status current.
func (c *Conversation) relay(front event.Sink) event.Sink {
	var inOrder sync.Mutex
	return func(e event.Event) {
		if step, ok := e.(event.StepComplete); ok {
			c.update(func(s *Status) { s.Context = step.Context })
		}
		e = c.app.redactEvent(e)
		inOrder.Lock()
		defer inOrder.Unlock()
		front(e)
	}
}

// redactEvent covers the events that tools and integrations make themselves. The agent redacts its own.
func (a *App) redactEvent(e event.Event) event.Event {
	switch v := e.(type) {
	case event.Notice:
		return event.Notice{Message: a.Redactor.String(v.Message)}
	case event.Todo:
		v.Items = slices.Clone(v.Items)
		for i := range v.Items {
			v.Items[i].Text = a.Redactor.String(v.Items[i].Text)
		}
		return v
	case event.Subagent:
		v.Event.Event = a.redactEvent(v.Event.Event)
		return v
	}
	return e
}

func oneAtATime(ask event.Approver) event.Approver {
	if ask == nil {
		return nil
	}
	asking := make(chan struct{}, 1)
	return func(ctx context.Context, q event.Question) event.Answer {
		select {
		case asking <- struct{}{}:
			defer func() { <-asking }()
			return ask(ctx, q)
		case <-ctx.Done():
			return event.Answer{}
		}
	}
}
