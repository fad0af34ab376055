package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"polycode/internal/event"
	"polycode/internal/gate"
	"polycode/internal/llm"
	"polycode/internal/tool"
	"polycode/internal/workspace"
	"polycode/redact"
)

// Dispatcher is the one way from a call to its effects:
// prepare, gate, checks, approval, audit, checkpoint, run, redact, truncate.
type Dispatcher struct {
	Guards
	Tools       []tool.Tool
	Permissions *Permissions
	Redactor    *redact.Redactor
	Emit        event.Sink
	Workspace   *workspace.Workspace
	Agent       string // the id of a subagent's task call
	// ReadOnly refuses every call that is not safe, whatever the mode.
	ReadOnly bool
	// Learn brings the redactor up to date with the project's secrets.
	Learn func(ctx context.Context)
}

// Guards is what integrations add to every call. Each part may be nil.
type Guards struct {
	// Audit hears of a call before it runs or is refused. An error refuses it.
	Audit func(ctx context.Context, d Decision) error
	// Checks run after the gate and before any approval. An error refuses the call.
	Checks []func(ctx context.Context, use Use) error
	// Addenda return text to add to the result of a call that ran.
	Addenda     []func(ctx context.Context, use Use, result tool.Result) string
	Checkpoints Checkpoints
}

// Checkpoints surrounds every call that is not safe. An error from Before refuses the call.
type Checkpoints interface {
	Before(ctx context.Context, e gate.Effects) error
	After(ctx context.Context, e gate.Effects) error
}

// Use is a prepared call. Its input is redacted.
type Use struct {
	Call      llm.Call
	Effects   gate.Effects
	Workspace *workspace.Workspace // a subagent's may be a worktree
	Agent     string               // "" for the main agent
	History   []*llm.Message       // the calling agent's, up to the reply that made the call; nil for a user's own
}

// Decision is what an audit records of a call.
type Decision struct {
	Tool              string
	Allowed, Subagent bool
}

// Fatal wraps a tool's error that ends the turn, as no other call could succeed.
type Fatal struct{ Cause error }

func (f Fatal) Error() string { return f.Cause.Error() }

// denial is a [tool.Refusal] of the dispatcher's own.
type denial struct{ reason, remedy string }

func (d denial) Error() string  { return d.reason }
func (d denial) Remedy() string { return d.remedy }

type prepared struct {
	tool.Call
	call llm.Call // redacted
	err  error
	// byUser means that a person typed the call, so only deny rules and the sandbox apply.
	byUser  bool
	history []*llm.Message
}

type outcome struct {
	call   llm.Call
	class  gate.Class
	result llm.Result
	fatal  error
}

// Direct runs a call that the user made.
func (d *Dispatcher) Direct(ctx context.Context, call llm.Call) (llm.Result, error) {
	p := d.prepare(ctx, call)
	p.byUser = true
	done := d.finish(ctx, p)
	return done.result, done.fatal
}

func (d *Dispatcher) prepare(ctx context.Context, call llm.Call) prepared {
	d.Learn(ctx)
	p := prepared{call: redactCall(d.Redactor, call)}
	d.Emit(event.ToolCall{ID: call.ID, Name: call.Name, Input: p.call.Input})
	at := slices.IndexFunc(d.Tools, func(t tool.Tool) bool { return t.Spec.Name == call.Name })
	if at < 0 {
		names := make([]string, len(d.Tools))
		for i, t := range d.Tools {
			names[i] = t.Spec.Name
		}
		p.err = fmt.Errorf("unknown tool %q; use one of %s", call.Name, strings.Join(names, ", "))
		p.Effects.Tool = "unknown"
		return p
	}
	p.Call, p.err = d.Tools[at].Prepare(call.Input)
	p.Effects.Tool = cmp.Or(p.Effects.Tool, call.Name)
	if refused, ok := errors.AsType[*workspace.Refused](p.err); ok && p.Summary == "" {
		p.Summary = refused.Path
	}
	return p
}

// finish emits exactly one ToolResult or ToolDenied.
func (d *Dispatcher) finish(ctx context.Context, p prepared) outcome {
	use := Use{Call: p.call, Effects: p.Effects, Workspace: d.Workspace, Agent: d.Agent, History: p.history}
	summary := d.Redactor.String(p.Summary)
	var result tool.Result
	err := d.admit(ctx, p, use)
	if err == nil {
		d.Emit(event.ToolStart{ID: p.call.ID, Name: p.call.Name, Summary: summary})
		result, err = d.run(ctx, p, use)
	}
	if errors.Is(err, context.Canceled) {
		err = errInterrupted
	}
	if err != nil {
		result = tool.Result{Text: err.Error(), IsError: true}
	}
	done := outcome{call: p.call, class: p.Effects.Class, result: llm.Result{
		CallID: p.call.ID, Name: p.call.Name, Images: result.Images, IsError: result.IsError,
		Text: tool.Shorten(d.Redactor.String(result.Text), tool.MaxOutput),
	}}
	if fatal, ok := errors.AsType[Fatal](err); ok && ctx.Err() == nil {
		done.fatal = fatal.Cause
	}
	if refusal, ok := errors.AsType[tool.Refusal](err); ok {
		d.Emit(event.ToolDenied{ID: p.call.ID, Name: p.call.Name, Summary: summary, Reason: done.result.Text, Remedy: d.Redactor.String(refusal.Remedy())})
		done.result.Text = "Refused: " + done.result.Text
	} else {
		d.Emit(event.ToolResult{ID: p.call.ID, Name: p.call.Name, Output: done.result.Text, IsError: result.IsError, Diff: d.Redactor.String(result.Diff)})
	}
	return done
}

var (
	errNotRun      = errors.New("the call did not run: the turn was interrupted")
	errInterrupted = errors.New("the call was interrupted, and may have run in part")
)

// admit returns why the call must not run.
func (d *Dispatcher) admit(ctx context.Context, p prepared, use Use) error {
	err := p.err
	if err == nil && ctx.Err() == nil {
		err = d.permit(ctx, p, use)
	}
	if ctx.Err() != nil {
		return errNotRun
	}
	if d.Audit != nil {
		if failure := d.Audit(ctx, Decision{Tool: p.Effects.Tool, Allowed: err == nil, Subagent: d.Agent != ""}); failure != nil {
			return denial{reason: failure.Error()}
		}
	}
	return err
}

func (d *Dispatcher) permit(ctx context.Context, p prepared, use Use) error {
	if d.ReadOnly && p.Effects.Class != gate.Safe {
		return denial{reason: "this subagent can only read"}
	}
	decide := func() gate.Decision {
		policy := d.Permissions.Policy()
		if p.byUser {
			policy.Mode = gate.Yolo
		}
		return gate.Decide(policy, p.Effects)
	}
	decision := decide()
	if decision.Verdict == gate.Deny {
		return denial{decision.Reason, decision.Remedy()}
	}
	for _, check := range d.Checks {
		if err := check(ctx, use); err != nil {
			return denial{reason: err.Error()}
		}
	}
	if decision.Verdict == gate.Allow || p.byUser {
		return nil
	}
	return d.approve(ctx, p, decide)
}

func (d *Dispatcher) run(ctx context.Context, p prepared, use Use) (tool.Result, error) {
	recorded := d.Checkpoints != nil && p.Effects.Class != gate.Safe
	if recorded {
		if err := d.Checkpoints.Before(ctx, p.Effects); err != nil {
			return tool.Result{}, err
		}
	}
	result, err := p.Run(ctx, tool.Live{ID: p.call.ID, Emit: d.Emit})
	d.Learn(ctx)
	if err == nil {
		ran := result
		for _, addendum := range d.Addenda {
			if text := addendum(ctx, use, ran); text != "" {
				result.Text += "\n\n" + text
			}
		}
	}
	if recorded { // after the addenda, since a hook may reformat the file
		if err := d.Checkpoints.After(context.WithoutCancel(ctx), p.Effects); err != nil {
			d.Emit(event.Notice{Message: err.Error()})
		}
	}
	return result, err
}
