package tui

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	uv "github.com/charmbracelet/ultraviolet"

	"polycode/internal/gate"
	"polycode/internal/sandbox"
	"polycode/internal/store"
	"polycode/internal/tui/editor"
	"polycode/internal/tui/screen"
)

const exitWindow = 2 * time.Second

// key is a key press: its name, such as "ctrl+a", and the text that it types.
type key struct{ name, text string }

func (u *ui) input(e uv.Event) {
	switch e := e.(type) {
	case uv.KeyPressEvent:
		if k := (key{e.String(), e.Text}); k.name == "esc" || k.name == "ctrl+c" {
			u.key(k)
		} else {
			u.deliver(func() { u.key(k) })
		}
	case uv.PasteEvent:
		u.deliver(func() { u.paste(e.Content) })
	case uv.BackgroundColorEvent:
		u.screen.Theme.SetBackground(e.Color)
	case uv.FocusEvent:
		u.unfocused = false
	case uv.BlurEvent:
		u.unfocused = true
	case uv.WindowSizeEvent: // Windows has no signal for it
		u.screen.Measure()
		u.transcript.width = u.screen.Width
	case screen.Closed:
		u.quit()
	}
}

func (u *ui) deliver(typed func()) {
	u.held = append(u.held, typed)
	u.releaseInput()
}

func (u *ui) releaseInput() {
	for len(u.held) > 0 && (!u.holding || u.picker != nil) {
		typed := u.held[0]
		u.held = u.held[1:]
		typed()
	}
}

func (u *ui) paste(text string) {
	target := &u.draft
	switch {
	case u.pager != nil:
		return
	case u.question != nil && u.question.note != nil:
		target = u.question.note
	case u.question == nil && u.picker != nil:
		target, text = &u.picker.input, strings.TrimSpace(text)
	default:
		u.typing()
	}
	if err := target.Paste(text); err != nil {
		u.transcript.print(failure(err.Error()))
	}
}

func (u *ui) key(k key) {
	switch {
	case k.name == "ctrl+z":
		u.fail(u.screen.Suspend())
	case u.pager != nil:
		if !u.pager.key(k, u.screen.Height) {
			u.pager = nil
		}
	case k.name == "ctrl+o":
		u.pager = &pager{blocks: slices.Clone(u.transcript.blocks)}
	case u.question != nil:
		u.questionKey(k)
	case u.picker != nil:
		u.picker.key(k)
	case !u.completionKey(k):
		u.promptKey(k)
	}
}

// fail ends the interface if the terminal is lost.
func (u *ui) fail(err error) {
	if u.transcript.width = u.screen.Width; err != nil {
		u.failure = err
		u.quit()
	}
}

func (u *ui) promptKey(k key) {
	switch {
	case k.name == "enter" && strings.HasSuffix(u.draft.Before(), `\`):
		u.draft.Complete(1, "\n")
	case k.name == "enter":
		u.submit()
		u.lastTyped = time.Time{}
	case k.name == "ctrl+c" && !u.draft.Empty():
		u.draft.Set("")
	case (k.name == "esc" || k.name == "ctrl+c") && u.job != nil && !u.job.stopped:
		u.interrupt()
	case k.name == "ctrl+c" && time.Now().After(u.exitUntil):
		u.exitUntil = time.Now().Add(exitWindow)
	case k.name == "ctrl+c", k.name == "ctrl+d" && u.draft.Empty():
		u.quit()
	case k.name == "shift+tab":
		u.cycleMode()
	case k.name == "ctrl+l":
		u.screen.Clear()
		u.transcript.reprint()
	case k.name == "ctrl+g":
		if err := u.editDraft(); err != nil {
			u.transcript.print(failure(err.Error()))
		}
	case k.name == "ctrl+r":
		u.searchHistory()
	case u.draft.Key(k.name, k.text):
		u.typing()
	case k.name == "up", k.name == "ctrl+p":
		u.recall(1)
	case k.name == "down", k.name == "ctrl+n":
		u.recall(-1)
	}
}

func (u *ui) recall(by int) {
	u.history.Move(&u.draft, by)
	u.completion.dismiss(u.draft.Before())
}

func (u *ui) searchHistory() {
	p := &picker{title: "Earlier messages"}
	for _, entry := range slices.Backward(u.history.Entries) {
		p.items = append(p.items, item{value: entry, label: entry})
	}
	p.done = func(text string, chosen bool) {
		if u.picker = nil; chosen {
			u.draft.Set(text)
			u.completion.dismiss(u.draft.Before())
		}
	}
	u.picker = p
}

// cycleMode leads out of yolo, never into it.
func (u *ui) cycleMode() {
	cycle := []gate.Mode{gate.AskMode, gate.AcceptEdits, gate.Auto, gate.Plan}
	u.setMode(cycle[(slices.Index(cycle, u.currentStatus().Mode)+1)%len(cycle)])
}

func (u *ui) setMode(mode gate.Mode) {
	c := u.conversation.Load()
	if c == nil { // still starting
		u.queue = append(u.queue, "/mode "+string(mode))
		return
	}
	if err := c.SetMode(mode); err != nil {
		u.transcript.print(failure(err.Error()))
	}
	u.refreshStatus()
}

// editDraft keeps the file, and starts the editor, where no command can reach.
func (u *ui) editDraft() error {
	const name = "message.md"
	fallback := "vi"
	if runtime.GOOS == "windows" {
		fallback = "notepad"
	}
	program := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), fallback)
	dir := filepath.Join(u.app.Dirs.State, fmt.Sprint("draft-", os.Getpid()))
	defer os.RemoveAll(dir)
	if err := store.WriteFile(filepath.Join(dir, name), []byte(u.draft.Text())); err != nil {
		return err
	}
	var exit sandbox.Exit
	var err error
	u.fail(u.screen.Lend(func() {
		exit, err = sandbox.RunOnHost(context.WithoutCancel(u.ctx), sandbox.HostCommand{
			Command: sandbox.Command{Argv: sandbox.HostShell(program + " " + name), Dir: dir}, Project: u.app.Workspace.Root(), Terminal: true,
		})
	}))
	if err != nil {
		return err
	}
	if exit.Code != 0 {
		return fmt.Errorf("%s ended with exit code %d, so the draft is unchanged; $VISUAL or $EDITOR names the editor", program, exit.Code)
	}
	data, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		return err
	}
	if len(data) > editor.MaxSize {
		return editor.ErrTooLong
	}
	u.draft.Set(strings.TrimRight(strings.TrimPrefix(string(data), "\uFEFF"), "\r\n"))
	return nil
}
