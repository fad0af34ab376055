package app

import (
	"context"
	"iter"
	"slices"
	"sync"

	"polycode/internal/event"
	"polycode/internal/gate"
	"polycode/internal/hook"
	"polycode/internal/llm"
	"polycode/internal/sandbox"
	"polycode/internal/session"
	"polycode/internal/workspace"
)

// hooks runs one conversation's hooks in sandboxes of their own, so that the
// model's commands can neither read a script of the user's nor tamper with it.
type hooks struct {
	c       *Conversation
	started bool
	blocks  int      // by Stop hooks, in this turn
	pending sync.Map // by call: what PreToolUse hooks add to its result

	transcript hook.Transcript

	mu      sync.Mutex
	runners map[hookSite]hook.Runner
}

// hookSite is what a sandbox for hooks holds.
type hookSite struct {
	agent    string // "" for the project, else the subagent whose worktree it is
	readOnly bool
}

// run runs the hooks that match, in order, for as long as the caller goes on.
func (h *hooks) run(ctx context.Context, ws *workspace.Workspace, in hook.Input) iter.Seq[hook.Outcome] {
	return func(yield func(hook.Outcome) bool) {
		a := h.c.app
		matching := hook.Matching(a.Config().Hooks, in)
		if len(matching) == 0 {
			return
		}
		mode := h.c.Status().Mode
		transcript, err := h.transcript.Flush(func() []*llm.Message { return session.Transcript(h.c.log.Records()) })
		var runner hook.Runner
		if err == nil {
			runner, err = h.runner(ws, hookSite{in.AgentID, mode == gate.Plan})
		}
		if err != nil {
			yield(hook.Outcome{Verdict: hook.Failed, Reason: err.Error()})
			return
		}
		a.learnSecrets(ctx, ws)
		in.SessionID, in.Transcript, in.Cwd, in.Mode, in.Prompt = h.c.ID(), transcript, ws.Dir(), string(mode), a.Redactor.String(in.Prompt)
		for _, one := range matching {
			o := runner.Run(ctx, one, in)
			if o.Message != "" {
				h.c.emit(event.Notice{Message: from(in, o.Message)})
			}
			if !yield(o) {
				return
			}
		}
	}
}

func (h *hooks) runner(ws *workspace.Workspace, site hookSite) (hook.Runner, error) {
	a := h.c.app
	if ws == a.Workspace {
		site.agent = ""
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if runner, ok := h.runners[site]; ok {
		return runner, nil
	}
	policy := hook.ShowScripts(a.Policy(), a.Dirs.Config, a.user.Hooks)
	policy.Workspace, policy.ReadOnly, policy.Net.Ports = ws, site.readOnly, nil
	policy.Read = append(slices.Clip(policy.Read), h.transcript.Dir)
	policy.Notify = func(message string) { h.c.emit(event.Notice{Message: message}) }
	kind := h.c.Status().Sandbox
	box, err := sandbox.Open(kind, policy)
	if err != nil {
		return hook.Runner{}, err
	}
	runner := hook.Runner{Box: box, Policy: policy, Redactor: a.Redactor, Env: []string{
		"POLYCODE_PROJECT_DIR=" + ws.Root(), "CLAUDE_PROJECT_DIR=" + ws.Root(), "POLYCODE_CONFIG_DIR=" + a.Dirs.Config,
	}}
	if kind == sandbox.Docker {
		runner.Prologue = hook.LinkHome(policy.Read)
	}
	h.runners[site] = runner
	return runner, nil
}

// release closes the chosen sandboxes. The next hook opens another.
func (h *hooks) release(chosen func(agent string) bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for site, runner := range h.runners {
		if chosen(site.agent) {
			_ = runner.Box.Close()
			delete(h.runners, site)
		}
	}
}
