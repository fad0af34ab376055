// Package agent is the loop between a model and its tools.
package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"polycode/internal/llm"
	"polycode/internal/session"
)

// maxCutReplies is how many replies in a row may end at the model's output limit.
const maxCutReplies = 3

// NoteHead starts what poly itself says to the model.
const NoteHead = "[Note from poly]\n"

const cutNote = "Your reply was cut off at the output limit, and none of its calls ran. Go on from there, in smaller pieces."

// The errors of a turn that reached a limit wrap these.
var (
	ErrMaxSteps = errors.New("stopped")
	ErrCutOff   = errors.New("cut off at the output limit")
)

// Agent holds one history. It runs one turn at a time.
type Agent struct {
	Model      llm.Model
	Request    llm.Request // its Messages are the history
	Dispatcher *Dispatcher
	Meter      *Meter
	Save       func(session.Record) error
	MaxSteps   int // for a turn; 0 for no limit
	// Between runs after each step, and may add messages. last says that the
	// model is done; the turn then goes on only if Between returns true.
	Between func(ctx context.Context, last bool) (bool, error)
	// Compacting, if set, runs before older messages go, and returns a note that must outlast them.
	Compacting func() string

	Context   int  // tokens filled at the last reply
	compacted bool // or failed to be; no reply has been below the threshold since
}

// Say adds a message from the user.
func (a *Agent) Say(text string, images ...llm.Image) error {
	m := llm.UserText(a.Dispatcher.Redactor.String(cmp.Or(text, "[an image]")))
	for i := range images {
		m.Parts = append(m.Parts, llm.Part{Kind: llm.ImagePart, Image: &images[i]})
	}
	return a.add(session.Record{Message: m})
}

// Note adds a message from poly itself.
func (a *Agent) Note(text string) error {
	return a.add(session.Record{Message: llm.UserText(NoteHead + a.Dispatcher.Redactor.String(text)), Note: true})
}

// add puts a message in the history once it is in the log.
func (a *Agent) add(r session.Record) error {
	r.Kind = session.KindMessage
	if err := a.Save(r); err != nil {
		return err
	}
	a.Request.Messages = append(a.Request.Messages, r.Message)
	return nil
}

// Run takes steps until the model is done, and returns its last text. After
// an error each call in the history still has its one result.
func (a *Agent) Run(ctx context.Context) (answer string, err error) {
	defer func() {
		if err != nil {
			a.Request.Messages = llm.Repair(a.Request.Messages)
		}
	}()
	var failures repeats
	for step, cut := 1, 0; ; step++ {
		if a.MaxSteps > 0 && step > a.MaxSteps {
			return "", fmt.Errorf("%w after %d steps; raise --max-steps, or go on with --continue", ErrMaxSteps, a.MaxSteps)
		}
		reply, err := a.reply(ctx)
		if err != nil {
			return "", err
		}
		calls := reply.Message.Calls()
		switch reply.Stop {
		case llm.StopLength:
			if cut++; cut == maxCutReplies {
				return "", fmt.Errorf("%d replies in a row were %w of %s; ask for less at once, or use another model", cut, ErrCutOff, a.Model.Info().ID())
			}
			err = a.Note(cutNote)
		case llm.StopRefusal:
			err = fmt.Errorf("%s refused to answer; put it another way, or use another model", a.Model.Info().ID())
		default:
			cut, err = 0, a.runCalls(ctx, calls, &failures)
		}
		if err = errors.Join(err, context.Cause(ctx)); err != nil {
			return "", err
		}
		last, more := len(calls) == 0 && cut == 0, false
		if a.Between != nil {
			if more, err = a.Between(ctx, last); err != nil {
				return "", err
			}
		}
		if last && !more {
			return reply.Message.Text(), nil
		}
	}
}
