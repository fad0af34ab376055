package app

import (
	"context"
	"slices"
	"strings"

	"polycode/internal/event"
	"polycode/internal/gate"
	"polycode/internal/session"
)

const (
	planNote    = "Plan mode is on: read and search, but edit and run nothing. Answer with a plan."
	planEndNote = "Plan mode is off."
)

// Steer adds text at the turn's next step. It returns false if no turn will take it.
func (c *Conversation) Steer(text string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.steering {
		c.steered = append(c.steered, text)
	}
	return c.steering
}

// takeSteering returns the waiting texts, and says whether more are welcome.
func (c *Conversation) takeSteering(welcome bool) []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	texts := c.steered
	c.steered, c.steering = nil, welcome
	return texts
}

// between adds what has come in during a step.
func (c *Conversation) between(ctx context.Context, last bool) (more bool, err error) {
	if last {
		for _, atStop := range c.atStop {
			if text := atStop(ctx); text != "" {
				c.tell(text)
				more = true
			}
		}
	}
	texts := c.takeSteering(more || !last)
	if last && len(texts) > 0 {
		texts = append(texts, c.takeSteering(true)...)
	}
	for _, text := range texts {
		c.emit(event.Steered{Text: c.app.Redactor.String(text)})
		if err := c.say(ctx, Input{Text: text}); err != nil {
			return false, err
		}
		more = true
	}
	if last && !more {
		return false, nil
	}
	return more, c.passNotes()
}

// tell leaves a note that the model gets before its next step.
func (c *Conversation) tell(text string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.notes = append(c.notes, text)
}

func (c *Conversation) passNotes() error {
	if planning := c.perms.Policy().Mode == gate.Plan; planning != c.planning {
		if c.planning = planning; planning {
			c.tell(planNote)
		} else {
			c.tell(planEndNote)
		}
	}
	c.mu.Lock()
	notes := c.notes
	c.notes = nil
	c.mu.Unlock()
	if len(notes) == 0 {
		return nil
	}
	return c.agent.Note("[Note from poly]\n" + strings.Join(notes, "\n\n"))
}

// toldToPlan reports whether the model last heard that plan mode is on.
func toldToPlan(records []session.Record) bool {
	for _, r := range slices.Backward(records) {
		text := r.System
		if r.Note {
			text = r.Message.Text()
		}
		if strings.Contains(text, planNote) || strings.Contains(text, planEndNote) {
			return strings.Contains(text, planNote)
		}
	}
	return false
}
