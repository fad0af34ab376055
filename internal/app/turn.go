package app

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"polycode/internal/event"
	"polycode/internal/llm"
	"polycode/internal/sandbox"
	"polycode/internal/session"
	"polycode/internal/tool"
)

// MaxInput is the longest message, in bytes.
const MaxInput = 10 << 20

// Input is one message from the user.
type Input struct {
	Text   string
	Images []llm.Image
}

var errBusy = errors.New("a turn is running; wait for it, or interrupt it")

// Send runs one turn, which ends with TurnComplete, after Error if it failed.
// Cancel ctx to interrupt it; any other cause that ends ctx fails the turn.
func (c *Conversation) Send(ctx context.Context, in Input) error {
	err, before := errBusy, c.Status()
	if c.turn.TryLock() {
		err = c.send(ctx, in)
		c.turn.Unlock()
	}
	after := c.Status()
	done := event.TurnComplete{Stop: "done", SessionID: c.ID(), Cost: after.Cost - before.Cost, Usage: llm.Usage{
		Input: after.Usage.Input - before.Usage.Input, Output: after.Usage.Output - before.Usage.Output,
		Cached: after.Usage.Cached - before.Usage.Cached, CacheWrite: after.Usage.CacheWrite - before.Usage.CacheWrite,
	}}
	switch {
	case err != nil && errors.Is(context.Cause(ctx), context.Canceled):
		done.Stop, err = "interrupted", ctx.Err()
	case err != nil:
		err = cmp.Or(context.Cause(ctx), err)
		done.Stop, err = "failed", redacted{c.app.Redactor.String(err.Error()), err}
		c.emit(event.Error{Message: err.Error()})
	}
	c.emit(done)
	return err
}

type redacted struct {
	text  string
	cause error
}

func (e redacted) Error() string { return e.text }
func (e redacted) Unwrap() error { return e.cause }

func (c *Conversation) send(ctx context.Context, in Input) (err error) {
	if len(in.Text) > MaxInput {
		return usageError{fmt.Errorf("the message is over the limit of %d MiB; save it in the project and name the file", MaxInput>>20)}
	}
	if strings.TrimSpace(in.Text) == "" && len(in.Images) == 0 {
		return usageError{errors.New("the message is empty; say what to do")}
	}
	late := c.allowSteering(true)
	defer c.allowSteering(false)
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	started := c.startSandbox(ctx, stop)
	err = c.begin(ctx)
	if c.Status().Sandbox == sandbox.Docker { // without Docker, no request is sent
		err = cmp.Or(started(), err)
	}
	if err != nil {
		return err
	}
	defer func() {
		for _, after := range c.afterTurn {
			after(context.WithoutCancel(ctx))
		}
	}()
	if err = c.accept(ctx, in, late); err == nil {
		_, err = c.agent.Run(ctx)
	}
	if err == nil || ctx.Err() != nil {
		return cmp.Or(started(), err)
	}
	return err
}

// startSandbox starts it while the first request is in flight, and stops the
// turn if it fails. It returns a function that waits for the outcome.
func (c *Conversation) startSandbox(ctx context.Context, stop context.CancelCauseFunc) (wait func() error) {
	if c.app.options.Hosted {
		return func() error { return nil }
	}
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		if err = c.Ready(ctx); err != nil {
			stop(err)
		}
	}()
	return func() error {
		<-done
		return err
	}
}

// accept adds the user's message, after those that came too late to steer the last turn, and then poly's notes.
func (c *Conversation) accept(ctx context.Context, in Input, late int) error {
	for _, before := range c.beforeTurn {
		if err := before(ctx, &in); err != nil {
			return err
		}
	}
	if err := c.sayLate(ctx, late); err != nil {
		return err
	}
	if err := c.say(ctx, in); err != nil {
		return err
	}
	return c.passNotes()
}

func (c *Conversation) say(ctx context.Context, in Input) error {
	for _, check := range c.onMessage {
		if err := check(ctx, in); err != nil {
			return err
		}
	}
	return c.agent.Say(in.Text, in.Images...)
}

// begin readies the agent for a request. The system prompt and the tools are
// fixed at the first one, and come from the log ever after.
func (c *Conversation) begin(ctx context.Context) error {
	if err := c.needModel(ctx); err != nil {
		return err
	}
	c.needTools(ctx)
	request := &c.agent.Request
	if request.System == "" {
		start := session.Record{Kind: session.KindStart, System: c.systemPrompt(ctx), Tools: tool.Specs(c.agent.Dispatcher.Tools)}
		if err := c.save(start); err != nil {
			return err
		}
		request.System, request.Tools = start.System, start.Tools
	}
	if c.damaged > 0 {
		c.emit(event.Notice{Message: fmt.Sprintf("warning: %d damaged record(s) of this conversation could not be read; the rest is loaded", c.damaged)})
		// Signed reasoning no longer fits what is left before it.
		history := llm.WithoutReasoning(request.Messages)
		if len(history) == 0 || history[0].Role != llm.User {
			history = slices.Insert(history, 0, llm.UserText("[The start of this conversation was lost.]"))
		}
		if err := c.save(session.Record{Kind: session.KindHistory, History: history}); err != nil {
			return err
		}
		request.Messages, c.damaged = history, 0
	}
	return nil
}

func (c *Conversation) needModel(ctx context.Context) (err error) {
	if c.agent.Model != nil {
		return nil
	}
	id := c.Status().Model
	if id == "" {
		if id, err = c.app.ModelID(ctx); err != nil {
			return err
		}
	}
	return c.useModel(ctx, id)
}

func (c *Conversation) needTools(ctx context.Context) {
	if c.agent.Dispatcher != nil {
		return
	}
	for _, source := range c.toolSources {
		c.added = append(c.added, source(ctx)...)
	}
	c.agent.Dispatcher = c.dispatcher(c.site, slices.Concat(c.siteTools(c.site, session.Transcript(c.log.Records())...), []tool.Tool{tool.Todo()}, c.added))
}

// Shell runs a command that the user typed. The model learns of it with the next message.
func (c *Conversation) Shell(ctx context.Context, line string) error {
	if !c.turn.TryLock() {
		return errBusy
	}
	defer c.turn.Unlock()
	quoted, _ := json.Marshal(line)
	d := c.dispatcher(c.site, c.siteTools(c.site))
	d.Checkpoints = nil // undo takes back the agent's work, not the user's
	result, err := d.Direct(ctx, llm.Call{ID: llm.NewCallID(), Name: "bash", Input: fmt.Appendf(nil, `{"command":%s,"timeout":86400}`, quoted)})
	if err == nil {
		c.tell("The user ran `" + line + "`, which gave:\n" + result.Text)
	}
	return err
}
