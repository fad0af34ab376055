package app

import (
	"cmp"
	"context"
	"slices"

	"polycode/internal/agent"
	"polycode/internal/event"
	"polycode/internal/llm"
	"polycode/internal/session"
	"polycode/internal/tool"
)

// maxSubagents is how many run side by side. More wait their turn.
const maxSubagents = 8

// SubagentEvent says that a subagent starts or, if Done, has stopped.
type SubagentEvent struct {
	ID, Kind string
	Done     bool
	Report   string
	Tools    []tool.Tool
	Tell     func(text string) // at the start, adds to its system prompt
}

func init() { integrations = append(integrations, withSubagents) }

func withSubagents(c *Conversation) {
	c.toolSources = append(c.toolSources, func(context.Context) []tool.Tool {
		kinds := c.subagentKinds()
		offered := make([]tool.TaskKind, len(kinds))
		for i, kind := range kinds {
			offered[i] = kind.TaskKind
		}
		slots := make(chan struct{}, maxSubagents)
		return []tool.Tool{tool.Task(offered, func(ctx context.Context, live tool.Live, args tool.TaskArgs) (tool.Result, error) {
			select {
			case slots <- struct{}{}:
				defer func() { <-slots }()
			case <-ctx.Done():
				return tool.Result{}, ctx.Err()
			}
			kind := kinds[slices.IndexFunc(offered, func(k tool.TaskKind) bool { return k.Name == args.Kind })]
			work := func(s *site) (string, error) { return c.runSubagent(ctx, live, s, kind, args.Prompt) }
			if args.Worktree && !kind.readOnly {
				return c.inWorktree(ctx, live, work)
			}
			report, err := work(c.site)
			return tool.Result{Text: report}, err
		})}
	})
}

// runSubagent shares the parent's permissions, guards and budget. Only its
// report and its cost reach the parent's log.
func (c *Conversation) runSubagent(ctx context.Context, live tool.Live, s *site, kind subagentKind, prompt string) (report string, err error) {
	model, err := c.app.openModel(ctx, c.app.modelOfTier(kind.tier, c.Status().Model))
	if err != nil {
		return "", err
	}
	tools := slices.DeleteFunc(slices.Concat(c.siteTools(s), c.added), func(t tool.Tool) bool { return !kind.gets(t.Spec.Name, s != c.site) })
	d := c.dispatcher(s, tools)
	d.Agent, d.ReadOnly = live.ID, kind.readOnly
	d.Emit = func(e event.Event) { live.Emit(event.Subagent{ID: live.ID, Event: event.Tagged{Event: e}}) }
	if s != c.site {
		d.Checkpoints = nil
	}
	child := agent.Agent{
		Model: model, Dispatcher: d, Meter: c.agent.Meter, MaxSteps: c.agent.MaxSteps,
		Request: llm.Request{
			System: c.app.Redactor.String(c.sitePrompt(s) + "\n\n" + subagentPrompt + kind.prompt),
			Tools:  tool.Specs(tools), Effort: c.agent.Request.Effort, CacheKey: c.ID() + live.ID,
		},
		Save: func(r session.Record) error {
			if r.Usage == (llm.Usage{}) && r.Cost == 0 {
				return nil
			}
			return c.save(session.Record{Kind: session.KindSpend, Usage: r.Usage, Cost: r.Cost})
		},
	}
	tell := func(text string) { child.Request.System += "\n\n" + c.app.Redactor.String(text) }
	announce := func(done bool) {
		for _, hear := range c.subagentEvents {
			hear(ctx, SubagentEvent{ID: live.ID, Kind: kind.Name, Done: done, Report: c.app.Redactor.String(report), Tools: tools, Tell: tell})
		}
	}
	announce(false)
	defer announce(true)
	if err := child.Say(prompt); err != nil {
		return "", err
	}
	report, err = child.Run(ctx)
	return cmp.Or(report, "The subagent gave no report."), err
}
