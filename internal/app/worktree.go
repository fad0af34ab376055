package app

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"polycode/internal/agent"
	"polycode/internal/event"
	"polycode/internal/gate"
	"polycode/internal/tool"
	"polycode/internal/worktree"
)

// Worktrees returns the project's.
func (a *App) Worktrees() worktree.Store {
	return worktree.Store{Project: a.Workspace, Dir: filepath.Join(a.treeState, "worktrees"), Protections: a.protections(a.Config())}
}

// OpenWorktree returns an App with this one's settings, trust and
// conversations, which works on the worktree's files.
func (a *App) OpenWorktree(w *worktree.Worktree) (*App, error) {
	inner, err := open(a.options, w.Workspace.Dir())
	if err == nil {
		inner.treeState = w.Dir
	}
	return inner, err
}

// WorktreeDiff returns a worktree's changes and their redacted diff. For a person
// who is to approve it, the added lines are as written: a placeholder could hide code.
func (a *App) WorktreeDiff(ctx context.Context, w *worktree.Worktree, forPerson bool) ([]worktree.Change, string, error) {
	changes, err := w.Changes(ctx)
	if err != nil {
		return nil, "", err
	}
	diff, err := w.Diff(changes)
	a.learnSecrets(ctx, a.Workspace)
	var shown, quoted strings.Builder
	for line := range strings.Lines(diff) {
		if forPerson && line[0] == '+' {
			shown.WriteString(a.Redactor.String(quoted.String()) + line)
			quoted.Reset()
		} else {
			quoted.WriteString(line)
		}
	}
	return changes, shown.String() + a.Redactor.String(quoted.String()), err
}

// ApplyWorktree makes a worktree's changes in the project, as a turn that undo can take back.
func (a *App) ApplyWorktree(ctx context.Context, w *worktree.Worktree, changes []worktree.Change) error {
	return applyWorktree(ctx, w, changes, a.checkpoints().Begin("", "apply the worktree "+w.ID))
}

func applyWorktree(ctx context.Context, w *worktree.Worktree, changes []worktree.Change, checkpoints agent.Checkpoints) error {
	effects := gate.Effects{Class: gate.Mutating}
	for _, change := range changes {
		effects.Writes = append(effects.Writes, change.Path)
	}
	if err := checkpoints.Before(ctx, effects); err != nil {
		return err
	}
	return errors.Join(w.Apply(changes), checkpoints.After(ctx, effects))
}

// FinishWorktree deletes a worktree whose work is all applied. Of any other it says how to go on.
func FinishWorktree(ctx context.Context, w *worktree.Worktree) (advice string, err error) {
	tree := w.Workspace.Root()
	holds, err := w.Finish(context.WithoutCancel(ctx))
	if holds == "" && err == nil {
		return "", nil
	}
	return fmt.Sprintf("The worktree is kept in %s, since it holds %s. Use poly worktree diff|apply|discard %s.", tree, holds, w.ID), err
}

// inWorktree runs a subagent's work in a new worktree. Only a person can let its changes into the project.
func (c *Conversation) inWorktree(ctx context.Context, live tool.Live, work func(*site) (string, error)) (tool.Result, error) {
	if c.Status().Mode == gate.Plan {
		return tool.Result{}, errors.New("plan mode makes no worktree; leave worktree out")
	}
	c.app.learnSecrets(ctx, c.app.Workspace)
	w, err := c.app.Worktrees().Create(ctx)
	if err != nil {
		return tool.Result{}, err
	}
	s := c.newSite(w.Workspace, c.Status().Sandbox)
	report, err := work(s)
	err = errors.Join(err, s.close())
	changes, diff, errDiff := c.app.WorktreeDiff(context.WithoutCancel(ctx), w, c.ask != nil)
	if err = errors.Join(err, errDiff); err == nil && len(changes) > 0 {
		outcome := "Its changes are not in the project; only the user can apply them."
		question := event.Question{Topic: event.TopicEdit, Title: "Apply the subagent's changes to the project?", Detail: diff, CallID: live.ID}
		if c.ask != nil && c.ask(ctx, question).Choice != event.Refuse {
			if err = applyWorktree(ctx, w, changes, c.guards.Checkpoints); err == nil {
				outcome = "The user applied its changes to the project."
			}
		}
		report += "\n\n" + outcome + "\n" + diff
	}
	advice, errFinish := FinishWorktree(ctx, w)
	if advice != "" {
		live.Emit(event.Notice{Message: advice})
	}
	if err = errors.Join(err, errFinish); err != nil {
		report += "\n\n" + err.Error()
	}
	return tool.Result{Text: report + "\n" + advice, Diff: diff, IsError: err != nil}, nil
}
