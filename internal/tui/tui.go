// Package tui is poly's terminal interface. It runs inline: what is finished
// is printed once into the scrollback, and only the rows below it are redrawn.
//
// One goroutine owns the state and never waits. Slow work runs in a job, which
// reaches the state through post.
package tui

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"polycode/internal/app"
	"polycode/internal/session"
	"polycode/internal/tui/editor"
	"polycode/internal/tui/screen"
	"polycode/internal/tui/styled"
)

const (
	frameEvery = 16 * time.Millisecond // at most, for all but keys
	tickEvery  = 100 * time.Millisecond
)

// Options says how the interface opens.
type Options struct {
	Version string
	Prompt  string      // sent at once
	Log     session.Log // resumed, if not nil
}

type ui struct {
	app          *app.App
	options      Options
	conversation atomic.Pointer[app.Conversation] // nil at first
	ready        readiness                        // belongs to the running job

	ctx     context.Context
	quit    context.CancelFunc
	workers sync.WaitGroup
	inbox   inbox

	// The rest belongs to the loop.
	screen     *screen.Screen
	transcript transcript
	live       live
	job        *job
	queue      []string // typed during a job, for after it
	steering   []string // accepted by the turn, not yet read by the model
	draft      editor.Editor
	history    editor.History
	completion completion
	question   *question
	picker     *picker
	pager      *pager
	status     statusLine
	holding    bool // typing waits in held for the next picker
	held       []func()
	lastTyped  time.Time
	exitUntil  time.Time // a second Ctrl+C before then exits
	unfocused  bool
	stored     bool // the conversation has something to resume
	failure    error
}

// Run shows the interface until the user leaves or ctx ends.
func Run(ctx context.Context, a *app.App, o Options) (err error) {
	u := &ui{app: a, options: o, inbox: inbox{wake: make(chan struct{}, 1)}}
	u.ctx, u.quit = context.WithCancel(ctx)
	defer u.quit()
	if u.screen, err = screen.Open(); err != nil {
		return err
	}
	defer u.screen.Close() // after a panic too
	u.transcript.width = u.screen.Width
	u.transcript.print(u.banner())
	u.paint()

	u.loadHistory()
	u.start("Starting", u.open)
	if o.Prompt != "" {
		u.queue = append(u.queue, o.Prompt)
	}
	u.loop()
	return u.leave()
}

// leave gives the terminal back first, so that Ctrl+C can end a job that hangs.
func (u *ui) leave() error {
	err := u.screen.Close()
	u.workers.Wait()
	u.holding, u.held = false, nil
	u.inbox.run()
	if c := u.conversation.Load(); c != nil {
		if err = errors.Join(err, c.Close()); u.stored {
			u.transcript.print(note(styled.Muted, "", "To go on with this conversation: poly --resume "+c.ID()))
		}
	}
	u.screen.Draw(u.transcript.take(), screen.Frame{Cursor: true})
	return errors.Join(u.failure, err)
}

// loop draws a key at once, and other changes no more often than they are cheap to draw.
func (u *ui) loop() {
	timer := time.NewTimer(tickEvery)
	defer timer.Stop()
	var notBefore time.Time
	for {
		select {
		case <-u.ctx.Done():
			return
		case e := <-u.screen.Events:
			u.input(e)
		case <-u.screen.Resized:
			u.screen.Measure()
			u.transcript.width = u.screen.Width
		case <-timer.C:
		case <-u.inbox.wake:
			u.inbox.run()
			if wait := time.Until(notBefore); wait > 0 {
				timer.Reset(wait)
				continue
			}
		}
		for range len(u.screen.Events) {
			if len(u.screen.Events) > 0 { // lending the terminal empties it
				u.input(<-u.screen.Events)
			}
		}
		began := time.Now()
		u.paint()
		notBefore = time.Now().Add(max(frameEvery, min(3*time.Since(began), tickEvery)))
		if timer.Stop(); u.moving() {
			timer.Reset(tickEvery)
		}
	}
}

// moving reports whether the screen changes with time alone.
func (u *ui) moving() bool {
	if u.pager != nil {
		return false
	}
	if u.question != nil {
		return !u.question.armed || u.question.letter != ""
	}
	return u.picker == nil && (u.job != nil || !u.exitUntil.IsZero())
}

func (u *ui) paint() {
	if u.pager != nil {
		u.screen.Draw(nil, u.pager.frame(u.screen.Width, u.screen.Height))
		return
	}
	now := time.Now()
	u.timeQuestion(now)
	// Nothing comes between a question and what it is about.
	frozen := u.question != nil && u.question.printed
	frame := u.frame(now)
	var lines []styled.Line
	if !frozen {
		lines = u.transcript.take()
	}
	u.screen.Draw(lines, frame)
}

// post runs f on the loop, soon. It never waits.
func (u *ui) post(f func()) { u.inbox.add(f) }

// show prints a block, from any goroutine.
func (u *ui) show(b block) { u.post(func() { u.transcript.print(b) }) }

// inbox has no limit, so that the agent never waits for the terminal.
type inbox struct {
	mu      sync.Mutex
	waiting []func()
	wake    chan struct{}
}

func (in *inbox) add(f func()) {
	in.mu.Lock()
	in.waiting = append(in.waiting, f)
	in.mu.Unlock()
	select {
	case in.wake <- struct{}{}:
	default:
	}
}

func (in *inbox) run() {
	in.mu.Lock()
	waiting := in.waiting
	in.waiting = nil
	in.mu.Unlock()
	for _, f := range waiting {
		f()
	}
}
