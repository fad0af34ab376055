package app

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"polycode/internal/agent"
	"polycode/internal/event"
	"polycode/internal/hook"
	"polycode/internal/mcp"
	"polycode/internal/session"
	"polycode/internal/tool"
)

// maxStopBlocks is how often in one turn Stop hooks may send the model back to work.
const maxStopBlocks = 8

func init() { integrations = append(integrations, withHooks) }

func withHooks(c *Conversation) {
	h := &hooks{c: c, runners: map[hookSite]hook.Runner{}}
	h.transcript.Dir = filepath.Join(c.app.Dirs.Cache, "transcripts", c.ID())
	save := c.agent.Save
	c.agent.Save = func(r session.Record) error {
		if r.Message != nil && !r.Note {
			h.transcript.Add(r.Message)
		}
		return save(r)
	}
	c.beforeTurn = append(c.beforeTurn, h.beginTurn)
	c.onMessage = append(c.onMessage, h.checkPrompt)
	c.guards.Checks = append(c.guards.Checks, h.checkUse)
	c.guards.Addenda = append(c.guards.Addenda, h.afterUse)
	c.subagentEvents = append(c.subagentEvents, h.subagent)
	c.atStop = append(c.atStop, h.atStop)
	c.resters = append(c.resters, func() { h.release(func(string) bool { return true }) })
	c.closers = append(c.closers, h.end)
}

func (h *hooks) beginTurn(ctx context.Context, _ *Input) error {
	if h.blocks = 0; h.started {
		return nil
	}
	in := hook.Input{Event: hook.SessionStart, Source: "startup"}
	if len(h.c.log.Records()) > 0 {
		in.Source = "resume"
	}
	for o := range h.run(ctx, h.c.app.Workspace, in) {
		if h.passed(ctx, in, o) && o.Context != "" {
			h.c.tell(from(in, o.Context))
		}
	}
	h.started = ctx.Err() == nil
	return ctx.Err()
}

func (h *hooks) checkPrompt(ctx context.Context, message Input) error {
	in := hook.Input{Event: hook.UserPromptSubmit, Prompt: message.Text}
	var said []string
	for o := range h.run(ctx, h.c.app.Workspace, in) {
		if o.Verdict != hook.Passed {
			return fmt.Errorf("a %s hook denied the message: %s", in.Event, o.Reason)
		}
		said = append(said, o.Context)
	}
	if text := hook.Join(said...); text != "" {
		h.c.tell(from(in, text))
	}
	return nil
}

// toolInput names the tool as rules do. It fails only if a hook would hear of the call.
func (h *hooks) toolInput(name string, use agent.Use) (in hook.Input, file string, err error) {
	in = hook.Input{Event: name, Tool: use.Effects.Tool, ToolUseID: use.Call.ID, AgentID: use.Agent}
	if len(hook.Matching(h.c.app.Config().Hooks, in)) == 0 {
		return in, "", nil
	}
	if files := slices.Concat(use.Effects.Writes, use.Effects.Reads); len(files) > 0 && use.Effects.Command == nil {
		file = use.Workspace.Abs(files[0])
	}
	in.ToolInput, err = hook.ToolInput(in.Tool, mcp.Arguments(use.Call), file)
	return in, file, err
}

func (h *hooks) checkUse(ctx context.Context, use agent.Use) error {
	in, _, err := h.toolInput(hook.PreToolUse, use)
	if err != nil {
		return err
	}
	if _, _, err := h.toolInput(hook.PostToolUse, use); err != nil {
		return err
	}
	var said []string
	for o := range h.run(ctx, use.Workspace, in) {
		switch o.Verdict {
		case hook.Passed:
		case hook.Asks:
			if err := h.confirm(ctx, use, o.Reason); err != nil {
				return err
			}
		default:
			return fmt.Errorf("a %s hook denied it: %s", in.Event, o.Reason)
		}
		if o.JSON {
			said = append(said, o.Context)
		}
	}
	if text := hook.Join(said...); text != "" {
		h.pending.Store(use.Agent+" "+use.Call.ID, from(in, text))
	}
	return nil
}

func (h *hooks) confirm(ctx context.Context, use agent.Use, reason string) error {
	if h.c.ask == nil {
		return errors.New("a PreToolUse hook wants approval, and nobody can be asked in this run: " + reason)
	}
	answer := h.c.ask(ctx, event.Question{
		Topic: event.TopicOther, Title: "A hook wants your approval. Use " + use.Effects.Tool + "?",
		Detail: string(use.Call.Input) + "\n\n" + reason, CallID: use.Call.ID,
	})
	if answer.Choice != event.Once {
		return errors.New(hook.Join("the user said no", answer.Note))
	}
	return nil
}

func (h *hooks) afterUse(ctx context.Context, use agent.Use, result tool.Result) string {
	pending, _ := h.pending.LoadAndDelete(use.Agent + " " + use.Call.ID)
	text, _ := pending.(string)
	in, file, _ := h.toolInput(hook.PostToolUse, use) // checkUse has refused what would fail
	if in.ToolInput == nil {
		return text
	}
	in.Response = &hook.Response{Success: !result.IsError, Output: h.c.app.Redactor.String(result.Text), FilePath: file}
	if use.Effects.Command != nil {
		in.Response.Stdout = in.Response.Output
	}
	for o := range h.run(ctx, use.Workspace, in) {
		said := hook.Join(o.Context, o.Stderr)
		if o.Verdict != hook.Passed {
			said = hook.Join(o.Context, o.Reason)
		}
		if said != "" {
			text = hook.Join(text, from(in, said))
		}
	}
	return text
}

func (h *hooks) subagent(ctx context.Context, e SubagentEvent) {
	in := hook.Input{Event: hook.SubagentStart, AgentID: e.ID, AgentType: e.Kind}
	if e.Done {
		in.Event, in.Last, in.Active = hook.SubagentStop, e.Report, new(false)
		h.release(func(agent string) bool { return agent == e.ID })
	}
	for o := range h.run(ctx, h.c.app.Workspace, in) {
		if h.passed(ctx, in, o) && !e.Done && o.Context != "" {
			e.Tell(from(in, o.Context))
		}
	}
}

func (h *hooks) atStop(ctx context.Context) (text string) {
	history := h.c.agent.Request.Messages
	in := hook.Input{Event: hook.Stop, Active: new(h.blocks > 0), Last: history[len(history)-1].Text()}
	for o := range h.run(ctx, h.c.app.Workspace, in) {
		if o.Verdict == hook.Blocked {
			text = hook.Join(text, from(in, o.Reason))
		} else if h.passed(ctx, in, o); o.Verdict == hook.Halted {
			return ""
		}
	}
	if text == "" {
		return ""
	}
	if h.blocks++; h.blocks > maxStopBlocks {
		h.c.emit(event.Notice{Message: fmt.Sprintf("a Stop hook has sent the model back %d times, so the turn ends anyway. %s", maxStopBlocks, text)})
		return ""
	}
	h.c.emit(event.Notice{Message: text})
	return text
}

func (h *hooks) end() {
	if h.started {
		ctx, in := context.Background(), hook.Input{Event: hook.SessionEnd, Reason: "other"}
		for o := range h.run(ctx, h.c.app.Workspace, in) {
			h.passed(ctx, in, o)
		}
	}
	h.release(func(string) bool { return true })
	h.transcript.Remove()
}

// passed tells the user of a hook that did not, where that stops nothing.
func (h *hooks) passed(ctx context.Context, in hook.Input, o hook.Outcome) bool {
	if o.Verdict != hook.Passed && ctx.Err() == nil {
		h.c.emit(event.Notice{Message: fmt.Sprintf("a %s hook did not pass: %s", in.Event, o.Reason)})
	}
	return o.Verdict == hook.Passed
}

func from(in hook.Input, text string) string { return "A " + in.Event + " hook says:\n" + text }
