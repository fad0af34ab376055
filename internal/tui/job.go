package tui

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"time"

	"polycode/internal/app"
	"polycode/internal/tui/editor"
	"polycode/internal/tui/styled"
)

// working is the label of a turn.
const working = "Working"

// job is the one slow thing that runs: starting up, a turn or a command.
type job struct {
	label   string
	began   time.Time
	cancel  context.CancelFunc
	stopped bool
}

// errDeclined ends a job whose question the user backed out of.
var errDeclined = errors.New("declined")

func (u *ui) start(label string, work func(context.Context) error) {
	ctx, cancel := context.WithCancel(u.ctx)
	u.job = &job{label: label, began: time.Now(), cancel: cancel}
	u.workers.Go(func() {
		defer cancel()
		err := work(ctx)
		u.post(func() { u.finish(err) })
	})
}

func (u *ui) finish(err error) {
	u.live.settle(&u.transcript)
	switch {
	case u.job.stopped:
		u.transcript.print(note(styled.Yellow, "■ ", "Interrupted"))
	case err != nil && !errors.Is(err, errDeclined) && u.ctx.Err() == nil:
		u.transcript.print(failure(u.app.Redactor.String(err.Error())))
	}
	for _, text := range u.steering {
		u.transcript.print(note(styled.Muted, "› ", text+"\nThis goes to the model with your next message."))
	}
	if u.unfocused && u.job.label == working {
		u.screen.Bell()
	}
	u.job, u.steering = nil, nil
	u.refreshStatus()
	if err != nil {
		u.unqueue()
	}
	for u.job == nil && len(u.queue) > 0 && u.ctx.Err() == nil {
		text := u.queue[0]
		u.queue = u.queue[1:]
		u.dispatch(text)
	}
}

func (u *ui) interrupt() {
	u.job.stopped = true
	u.job.cancel()
	u.unqueue()
}

// unqueue hands what was waiting back to the user.
func (u *ui) unqueue() {
	if len(u.queue) > 0 {
		u.giveBack(strings.Join(u.queue, "\n"))
		u.queue = nil
	}
}

func (u *ui) giveBack(text string) {
	u.draft.Set(strings.TrimSpace(text + "\n" + u.draft.Text()))
	u.completion.dismiss(u.draft.Before())
}

// submit takes the draft.
func (u *ui) submit() {
	text := strings.TrimRight(strings.TrimLeft(u.draft.Text(), "\n"), " \t\n")
	if text == "" || text == "!" {
		return
	}
	u.draft.Reset()
	u.remember(text)
	u.dispatch(text)
}

func (u *ui) dispatch(text string) {
	name, args, isCommand := parseCommand(text)
	line, isShell := strings.CutPrefix(text, "!")
	switch {
	case isCommand && u.runAtOnce(name, args):
	case u.job != nil && !isCommand && !isShell && u.steer(text):
		u.steering = append(u.steering, text)
	case u.job != nil:
		u.queue = append(u.queue, text)
	case isCommand:
		u.transcript.print(said(text, 0))
		u.start("Running /"+name, func(ctx context.Context) error { return u.runCommand(ctx, name, args) })
	case isShell:
		u.live.direct = true
		u.start("Running", func(ctx context.Context) error {
			if err := u.needSandbox(ctx); err != nil {
				return err
			}
			return u.conversation.Load().Shell(ctx, strings.TrimSpace(line))
		})
	default:
		u.start(working, func(ctx context.Context) error {
			in, err := u.app.Attach(text)
			if err == nil {
				err = u.prepare(ctx)
			}
			if err != nil {
				u.post(func() { u.giveBack(text) })
				return err
			}
			u.show(said(text, len(in.Images)))
			return u.send(ctx, in)
		})
	}
}

// steer declines text with images, which only a turn of its own can carry.
func (u *ui) steer(text string) bool {
	c := u.conversation.Load()
	if c == nil || u.job.stopped {
		return false
	}
	in, err := u.app.Attach(text)
	return err == nil && len(in.Images) == 0 && c.Steer(text)
}

func (u *ui) send(ctx context.Context, in app.Input) error {
	u.post(func() { u.job.label = working })
	if u.conversation.Load().Send(ctx, in) != nil && ctx.Err() == nil {
		return errDeclined // the turn's events have told why
	}
	return nil
}

func (u *ui) historyFile() editor.HistoryFile {
	return editor.HistoryFile(filepath.Join(u.app.Dirs.ProjectState(u.app.Workspace.Root()), "history.json"))
}

func (u *ui) loadHistory() {
	u.workers.Go(func() {
		entries, err := u.historyFile().Load()
		if err != nil {
			u.show(notice("the input history is not kept: " + err.Error()))
		}
		u.post(func() { u.history.Entries = append(entries, u.history.Entries...) })
	})
}

func (u *ui) remember(text string) {
	u.history.Add(text)
	u.workers.Go(func() {
		// Losing an entry is not worth an interruption; the next start names a damaged file.
		_ = u.historyFile().Add(u.app.Redactor.String(text))
	})
}
