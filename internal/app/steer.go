package app

import (
	"context"
	"strings"

	"polycode/internal/event"
)

// Steer adds text at the turn's next step. It returns false if no turn will take it.
func (c *Conversation) Steer(text string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.steering && strings.TrimSpace(text) != "" {
		c.steered = append(c.steered, text)
	}
	return c.steering
}

// allowSteering returns how many texts are waiting.
func (c *Conversation) allowSteering(allow bool) int {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.steering = allow
	return len(c.steered)
}

// nextSteering takes the oldest waiting text. With none, and if the turn is
// ending, no more is accepted.
func (c *Conversation) nextSteering(ending bool) (text string, ok bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.steered) == 0 {
		c.steering = !ending
		return "", false
	}
	text, c.steered = c.steered[0], c.steered[1:]
	return text, true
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
	for {
		text, ok := c.nextSteering(last && !more)
		if !ok {
			break
		}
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

// sayLate adds the texts that the last turn accepted and ended without.
func (c *Conversation) sayLate(ctx context.Context, count int) error {
	for range count {
		text, _ := c.nextSteering(false)
		if err := c.say(ctx, Input{Text: text}); err != nil {
			return err
		}
	}
	return nil
}
