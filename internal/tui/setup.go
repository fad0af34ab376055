package tui

import (
	"context"
	"errors"
	"runtime"

	"polycode/internal/app"
	"polycode/internal/config"
	"polycode/internal/event"
	"polycode/internal/sandbox"
	"polycode/internal/session"
)

// readiness says which steps of the set-up are done. One that the user backs
// out of comes again with the next message.
type readiness struct{ model, sandbox bool }

// open is the first job.
func (u *ui) open(ctx context.Context) error {
	if u.options.Log != nil {
		u.replay(u.options.Log)
	}
	if q, pending := u.app.TrustQuestion(); pending && u.ask(ctx, q).Choice == event.Once {
		if err := u.app.Trust(); err != nil {
			u.show(failure(err.Error()))
		} else {
			u.show(remark("The project is trusted until its settings change."))
		}
	}
	for _, line := range u.app.Notices() {
		u.show(notice(line))
	}
	if err := u.begin(u.options.Log); err != nil {
		u.post(func() { u.fail(err) })
		return errDeclined
	}
	err := u.prepare(ctx)
	if err == nil && u.options.Prompt == "" {
		// It works. Until it is needed it takes no memory; a turn starts it while the model thinks.
		u.conversation.Load().Rest()
	}
	return err
}

// begin replaces the conversation, keeping the mode.
func (u *ui) begin(log session.Log) error {
	front, old := app.Front{Emit: u.emit, Ask: u.ask, Log: log}, u.conversation.Load()
	if old != nil {
		front.Mode = old.Status().Mode
	}
	c, err := u.app.Start(front)
	if err != nil {
		return err
	}
	u.conversation.Store(c)
	u.ready = readiness{}
	u.post(func() { u.stored, u.status.enabled, u.completion.word = log != nil, false, "" })
	if old != nil {
		return old.Close()
	}
	return nil
}

func (u *ui) prepare(ctx context.Context) error {
	if err := u.needModel(ctx, u.currentStatus().Model); err != nil {
		return err
	}
	return u.needSandbox(ctx)
}

// needModel opens id, or else the default model.
func (u *ui) needModel(ctx context.Context, id string) (err error) {
	if u.ready.model {
		return nil
	}
	about := "poly works with any of these. Nothing is sent until you write a message."
	if id == "" {
		id, err = u.app.ModelID(ctx)
	}
	if err == nil {
		if err = u.conversation.Load().SetModel(ctx, id); err != nil {
			about = err.Error()
		}
	}
	if errors.Is(err, app.ErrNoKey) {
		if err = u.login(ctx, "Welcome. Choose a provider to begin", about); errors.Is(err, errDeclined) {
			u.show(notice("No model is set up yet. /login sets one up."))
		}
	}
	u.ready.model = err == nil
	return err
}

func (u *ui) needSandbox(ctx context.Context) error {
	for !u.ready.sandbox {
		err := u.conversation.Load().Ready(ctx)
		if u.ready.sandbox = err == nil; err != nil {
			if err := u.mendSandbox(ctx, err); err != nil {
				return err
			}
		}
	}
	u.post(func() { u.status.enabled = true })
	return nil
}

// mendSandbox shows the fix and offers the other backends.
func (u *ui) mendSandbox(ctx context.Context, cause error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	status := u.currentStatus()
	u.show(failure(cause.Error()))
	p := &picker{title: "The " + string(status.Sandbox) + " sandbox cannot start", about: "The cause and the fix are above.", items: []item{
		{string(status.Sandbox), "Try again", "after you have made the fix"},
	}}
	for _, other := range []item{
		{string(sandbox.Native), "Use native", "the system's own sandbox"},
		{string(sandbox.Docker), "Use docker", "a container; needs a running Docker"},
		{string(sandbox.Local), "Use local", "no sandbox at all"},
	} {
		kind := sandbox.Kind(other.value)
		if kind != status.Sandbox && u.app.Config().Profile != config.Company && (kind != sandbox.Native || runtime.GOOS != "windows") {
			p.items = append(p.items, other)
		}
	}
	choice, err := u.pick(ctx, p)
	if err != nil {
		return err
	}
	if kind := sandbox.Kind(choice); kind != sandbox.Local || u.ask(ctx, event.Question{
		Topic: event.TopicOther, Title: "Run commands with no sandbox?", Detail: "They can then read and change all that you can, your keys included, and reach any host.",
	}).Choice == event.Once {
		return u.restart(ctx, kind)
	}
	return nil
}

// restart takes the conversation to a new sandbox.
func (u *ui) restart(ctx context.Context, kind sandbox.Kind) error {
	if err := u.app.UseSandbox(kind); err != nil {
		return err
	}
	old, hadModel := u.conversation.Load(), u.ready.model
	if err := u.begin(nil); err != nil { // frees the log
		return err
	}
	log, err := u.app.Sessions.Open(old.ID())
	if err == nil {
		err = u.begin(log)
	}
	if err != nil && !errors.Is(err, session.ErrNotFound) {
		return err
	}
	if hadModel {
		return u.needModel(ctx, old.Status().Model)
	}
	return nil
}
