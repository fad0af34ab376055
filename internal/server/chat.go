package server

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"polycode/internal/agent"
	"polycode/internal/app"
	"polycode/internal/event"
	"polycode/internal/gate"
	"polycode/internal/server/state"
	"polycode/internal/session"
)

type chatRequest struct {
	Message   string `json:"message"`
	SessionID string `json:"sessionId"`
}

type metaFrame struct {
	RequestID string    `json:"requestId"`
	SessionID string    `json:"sessionId"`
	Model     string    `json:"model"`
	Mode      gate.Mode `json:"mode"`
}

type doneFrame struct {
	RequestID string `json:"requestId"`
	SessionID string `json:"sessionId"`
	Stop      string `json:"stop"`
}

// turn is one request's use of a conversation.
type turn struct {
	s      *Server
	x      *exchange
	log    session.Log // holds the turn lock
	stream *stream
	cancel context.CancelCauseFunc

	overCap  atomic.Bool
	streamed int    // bytes of the reply in progress
	calling  bool   // a reply's calls are running, so the model is not
	stop     string // set by the last event
}

func (s *Server) chat(x *exchange) error {
	var in chatRequest
	if err := x.decode(&in, `{"message": "...", "sessionId": "optional"}`); err != nil {
		return err
	}
	if strings.TrimSpace(in.Message) == "" {
		return refuse(http.StatusBadRequest, "The message is empty.")
	}
	if n := utf8.RuneCountInString(in.Message); n > maxMessage {
		return refuse(http.StatusBadRequest, "The message has %d characters, and the limit is %d.", n, maxMessage)
	}
	t := &turn{s: s, x: x, stream: &stream{w: x.w}}
	defer t.stream.close()
	if err := t.run(in); err != nil {
		return err
	}
	// The lock and the slot are free by now, so a client may answer at once.
	t.stream.send("done", doneFrame{x.id, t.log.ID(), t.stop})
	return nil
}

// run returns an error only before the stream has begun.
func (t *turn) run(in chatRequest) (err error) {
	s, x := t.s, t.x
	ctx, cancel := context.WithTimeoutCause(x.Context(), seconds(s.TurnSeconds),
		fmt.Errorf("the turn was stopped at its limit of %d seconds; send a message to go on", s.TurnSeconds))
	defer cancel()
	ctx, t.cancel = context.WithCancelCause(ctx)

	if err := t.checkCap(ctx); err != nil {
		return err
	}
	if t.log, err = s.lock(x, in.SessionID); err != nil {
		return err
	}
	defer s.unlock(x, t.log)
	free, err := s.store.Occupy(ctx, rateKey(x.client), s.RateLimit.Concurrent)
	if errors.Is(err, state.ErrNoSlot) {
		s.auditRefusal(x, state.Entry{Type: "rate_limited", Reason: "concurrent"})
		x.retryAfter(time.Second)
		return refuse(http.StatusTooManyRequests, "This address already has %d turns running, which is the limit. Wait for one to end.", s.RateLimit.Concurrent)
	} else if err != nil {
		return storeDown(err)
	}
	defer free()
	s.running.Add(1)
	defer s.running.Add(-1)
	if err := s.project.refresh(ctx); err != nil {
		return storeDown(err)
	}
	c, err := t.conversation(ctx)
	if err != nil {
		return err
	}
	defer s.pool.park(c)
	if err := s.audit(x, state.Entry{Type: "chat", Decision: "allowed", SessionID: t.log.ID()}); err != nil {
		return err
	}

	began := time.Now()
	t.stream.open(func() { t.cancel(nil) })
	t.stream.send("meta", metaFrame{x.id, t.log.ID(), c.model.ID(), s.mode})
	c.turn.Store(t)
	// The events tell the client of a failure.
	if c.Send(ctx, app.Input{Text: in.Message}) != nil && (t.streamed > 0 || !t.calling && x.Context().Err() != nil) {
		t.chargeCutReply(c, in.Message)
	}
	c.turn.Store(nil)
	s.metrics.add(turnSeconds, "", time.Since(began).Seconds())
	return nil
}

// lock takes a conversation for one turn, or begins one.
func (s *Server) lock(x *exchange, id string) (log session.Log, err error) {
	if id == "" {
		log = s.store.Create(x.caller.id)
	} else if s.pool.isBusy(x.caller, id) {
		return nil, sessionProblem(session.ErrBusy)
	} else if log, err = s.store.Open(x.Context(), x.caller.id, id); err != nil {
		return nil, sessionProblem(err)
	}
	s.pool.setBusy(x.caller, log.ID(), true)
	return log, nil
}

func (s *Server) unlock(x *exchange, log session.Log) {
	s.pool.setBusy(x.caller, log.ID(), false)
	if err := log.Close(); err != nil {
		s.report(x, err)
	}
}

// conversation returns the one that this replica kept, unless another replica
// has added to it or the config has changed since. Then it starts from the log.
func (t *turn) conversation(ctx context.Context) (*live, error) {
	s, project := t.s, t.s.app.Project()
	if c := s.pool.take(t.log.ID()); c != nil {
		if c.length == len(t.log.Records()) && c.project == project {
			return c, nil
		}
		s.pool.discard(c)
	}
	model, err := s.model(ctx)
	if err != nil {
		return nil, refuse(http.StatusServiceUnavailable, "The server has no model to use: %v", err)
	}
	c := &live{s: s, id: t.log.ID(), past: t.log.Records(), length: len(t.log.Records()), project: project, model: model}
	if c.Conversation, err = s.app.Start(app.Front{Emit: c.emit, Log: (*liveLog)(c), Mode: s.mode, Audit: c.audit}); err != nil {
		return nil, err
	}
	return c, nil
}

func (t *turn) emit(e event.Event) {
	switch e := e.(type) {
	case event.TextDelta:
		t.streamed += len(e.Text)
	case event.ReasoningDelta:
		t.streamed += len(e.Text)
	case event.StepComplete:
		t.streamed, t.calling = 0, true
	case event.ToolResult, event.ToolDenied:
		t.calling = t.calling && t.x.Context().Err() != nil
	case event.TurnComplete:
		t.stop = e.Stop
		t.s.metrics.count(e)
	}
	t.stream.send("event", event.Tagged{Event: e})
}

// audit hears of each call. A turn that may run no more tools ends here,
// rather than pay for replies that can do nothing.
func (t *turn) audit(d agent.Decision) (err error) {
	e := state.Entry{Type: "tool", Decision: "denied", SessionID: t.log.ID(), Tool: d.Tool, Subagent: d.Subagent}
	if t.overCap.Load() {
		e.Reason, err = "spending", t.s.capReached()
	} else if d.Allowed {
		e.Decision = "allowed"
	}
	if err = errors.Join(err, t.s.audit(t.x, e)); err != nil {
		t.cancel(err)
		return err
	}
	t.s.metrics.add(toolCallsTotal, fmt.Sprintf("decision=%q", e.Decision), 1)
	return nil
}

func (t *turn) save(r session.Record) error {
	err := t.log.Append(r)
	if r.Cost > 0 {
		err = errors.Join(err, t.spend(context.Background(), r.Cost))
	}
	if err != nil {
		t.s.report(t.x, err)
		return errors.New("the turn was stopped, since the server's database or disk could not save it; earlier turns are kept, so send the message again shortly")
	}
	return nil
}
