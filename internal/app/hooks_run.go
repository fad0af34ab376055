package app

import (
	"context"
	"iter"
	"sync"

	"polycode/internal/event"
	"polycode/internal/hook"
	"polycode/internal/sandbox"
	"polycode/internal/workspace"
)

// hooks runs one conversation's hooks in sandboxes of their own, so that the
// model's commands can neither read a script of the user's nor tamper with it.
type hooks struct {
	c       *Conversation
	started bool
	blocks  int      // by Stop hooks, in this turn
	pending sync.Map // by call: what PreToolUse hooks add to its result

	mu    sync.Mutex
	boxes map[string]sandbox.Sandbox // "" for the project's, else by the subagent whose worktree it holds
}

// run runs the hooks that match, in order, for as long as the caller goes on.
func (h *hooks) run(ctx context.Context, ws *workspace.Workspace, in hook.Input) iter.Seq[hook.Outcome] {
	return func(yield func(hook.Outcome) bool) {
		a := h.c.app
		matching := hook.Matching(a.Config().Hooks, in)
		if len(matching) == 0 {
			return
		}
		box, err := h.box(ws, in.AgentID)
		if err != nil {
			yield(hook.Outcome{Verdict: hook.Failed, Reason: err.Error()})
			return
		}
		a.learnSecrets(ctx, ws)
		in.SessionID, in.Cwd, in.Mode, in.Prompt = h.c.ID(), ws.Dir(), string(h.c.Status().Mode), a.Redactor.String(in.Prompt)
		runner := hook.Runner{Box: box, Dir: ws.Root(), Redactor: a.Redactor, Env: []string{
			"POLYCODE_PROJECT_DIR=" + ws.Root(), "CLAUDE_PROJECT_DIR=" + ws.Root(), "POLYCODE_CONFIG_DIR=" + a.Dirs.Config,
		}}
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

func (h *hooks) box(ws *workspace.Workspace, agent string) (sandbox.Sandbox, error) {
	a := h.c.app
	if ws == a.Workspace {
		agent = ""
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if box, ok := h.boxes[agent]; ok {
		return box, nil
	}
	policy := hook.ShowScripts(a.Policy(), a.Dirs.Config, a.user.Hooks)
	policy.Workspace, policy.Net.Ports = ws, nil
	policy.Notify = func(message string) { h.c.emit(event.Notice{Message: message}) }
	box, err := sandbox.Open(h.c.Status().Sandbox, policy)
	if err != nil {
		return nil, err
	}
	if h.boxes == nil {
		h.boxes = map[string]sandbox.Sandbox{}
	}
	h.boxes[agent] = box
	return box, nil
}

// release closes the chosen sandboxes. The next hook opens another.
func (h *hooks) release(chosen func(agent string) bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for agent, box := range h.boxes {
		if chosen(agent) {
			_ = box.Close()
			delete(h.boxes, agent)
		}
	}
}
