package app

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"polycode/internal/event"
	"polycode/internal/gate"
	"polycode/internal/undo"
)

func init() { integrations = append(integrations, withUndo) }

func withUndo(c *Conversation) {
	current := new(currentTurn)
	c.guards.Checkpoints = current
	c.beforeTurn = append(c.beforeTurn, func(_ context.Context, in *Input) error {
		store := c.app.checkpoints()
		current.Store(store.Begin(c.ID(), c.app.turnLabel(in.Text)))
		if c.Status().Mode != gate.Plan {
			store.Prepare()
		}
		return nil
	})
	c.commandSources = append(c.commandSources, func() []Command {
		return []Command{
			{Name: "diff", Help: "Show what this conversation has changed", Run: c.diff},
			{Name: "undo", Help: "Take back the last turn's file changes", Run: c.reverter(false)},
			{Name: "redo", Help: "Reverse the last undo", Run: c.reverter(true)},
		}
	})
}

// currentTurn hands each call to the latest turn.
type currentTurn struct{ atomic.Pointer[undo.Turn] }

func (t *currentTurn) Before(ctx context.Context, e gate.Effects) error {
	if turn := t.Load(); turn != nil {
		return turn.Before(ctx, e)
	}
	return nil
}

func (t *currentTurn) After(ctx context.Context, e gate.Effects) error {
	if turn := t.Load(); turn != nil {
		return turn.After(ctx, e)
	}
	return nil
}

func (a *App) checkpoints() *undo.Store {
	return shared(a, func() (*undo.Store, func()) {
		store := undo.New(a.Workspace, filepath.Join(a.treeState, "undo"))
		expiry := time.AfterFunc(time.Second, a.expireCheckpoints) // a short run is spared the work
		return store, func() {
			expiry.Stop()
			store.Close()
		}
	})
}

// expireCheckpoints looks after the other projects' stores, in which poly may never run again.
func (a *App) expireCheckpoints() {
	projects, own := filepath.Split(a.stateDir())
	entries, _ := os.ReadDir(projects) // unreadable is nothing to delete
	for _, e := range entries {
		if e.Name() != own {
			undo.Expire(filepath.Join(projects, e.Name(), "undo"))
		}
	}
}

// turnLabel is the start of a message. It is cut after it is redacted, so that no part of a secret is left.
func (a *App) turnLabel(message string) string {
	if a.options.Hosted { // a deleted conversation must leave no text behind
		return "a hosted turn"
	}
	const maxLabel, maxRead = 60, 16 << 10
	message = strings.TrimSpace(message)
	line, _, _ := strings.Cut(a.Redactor.String(message[:min(len(message), maxRead)]), "\n")
	if runes := []rune(strings.TrimSpace(line)); len(runes) > maxLabel {
		return string(runes[:maxLabel]) + "…"
	}
	return strings.TrimSpace(line)
}

// Revert undoes or redoes a turn of the project's. If git's HEAD has moved
// since, it goes ahead only if confirm agrees to the question.
func (a *App) Revert(ctx context.Context, r undo.Request, confirm func(event.Question) bool) (text string, err error) {
	verb := "undo"
	if r.Redo {
		verb = "redo"
	}
	report, err := a.checkpoints().Revert(ctx, r)
	if errors.Is(err, undo.ErrHeadMoved) {
		if !confirm(event.Question{
			Topic: event.TopicOther, Title: "Git's HEAD has moved. Change the files and " + verb + " all the same?",
			Detail: "Turn: " + report.Label + "\nOnly files change; commits and branches stay as they are.",
		}) {
			return "", errors.New("git's HEAD has moved, so nothing was changed; to go ahead, run poly " + verb + " --yes")
		}
		r.HeadMayMove = true
		report, err = a.checkpoints().Revert(ctx, r)
	}
	if errors.Is(err, undo.ErrNothing) {
		return "", errors.New("there is nothing to " + verb)
	}
	if err != nil {
		return "", err
	}
	return a.Redactor.String(report.String()), nil
}

func (c *Conversation) reverter(redo bool) func(context.Context, string) (Output, error) {
	return func(ctx context.Context, args string) (Output, error) {
		if strings.TrimSpace(args) != "" {
			return Output{}, errors.New("this command takes no arguments; repeat it for more turns")
		}
		if !c.turn.TryLock() {
			return Output{}, errBusy
		}
		defer c.turn.Unlock()
		text, err := c.app.Revert(ctx, undo.Request{Conversation: c.ID(), Redo: redo}, func(q event.Question) bool {
			return c.ask != nil && c.ask(ctx, q).Choice != event.Refuse
		})
		if err == nil {
			c.tell("The user had poly change files. " + text)
		}
		return Output{Text: text}, err
	}
}

func (c *Conversation) diff(ctx context.Context, _ string) (Output, error) {
	diff, err := c.app.checkpoints().Diff(ctx, c.ID())
	if err == nil && diff == "" {
		return Output{Text: "This conversation has changed no file that undo covers."}, nil
	}
	c.app.learnSecrets(ctx, c.app.Workspace)
	return Output{Diff: c.app.Redactor.String(diff)}, err
}
