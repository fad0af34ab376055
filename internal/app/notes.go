package app

import (
	"slices"
	"strings"

	"polycode/internal/gate"
	"polycode/internal/session"
)

// The system prompt never changes, so the model hears of changes in notes.
const (
	planNote    = "Plan mode is on: read and search, but edit and run nothing. Answer with a plan."
	planEndNote = "Plan mode is off."
	movedNote   = "This conversation now goes on elsewhere.\n"
)

// tell leaves a note that the model gets before its next step.
func (c *Conversation) tell(text string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.notes = append(c.notes, text)
}

func (c *Conversation) passNotes() error {
	if planning := c.perms.Policy().Mode == gate.Plan; planning != c.planning {
		c.planning = planning
		c.tell(c.modeNote())
	}
	c.mu.Lock()
	notes := c.notes
	c.notes = nil
	c.mu.Unlock()
	if len(notes) == 0 {
		return nil
	}
	return c.agent.Note(strings.Join(notes, "\n\n"))
}

func (c *Conversation) modeNote() string {
	if c.planning {
		return planNote
	}
	return planEndNote
}

// compacting returns the notes that say where the system prompt no longer holds.
func (c *Conversation) compacting() (text string) {
	system := c.agent.Request.System
	if here := folderLine(c.site.ws); !strings.Contains(system, here) {
		text = movedNote + here
	}
	if c.planning != strings.Contains(system, planNote) {
		text += c.modeNote()
	}
	return text
}

// recallNotes works out what the model of a resumed conversation believes.
func (c *Conversation) recallNotes(records []session.Record) {
	c.planning = strings.Contains(lastTold(records, planNote, planEndNote), planNote)
	if told, here := lastTold(records, movedNote), folderLine(c.site.ws); told != "" && !strings.Contains(told, here) {
		c.tell(movedNote + here)
	}
}

// lastTold returns the last note that holds one of the texts, or else the system prompt.
func lastTold(records []session.Record, texts ...string) string {
	for _, r := range slices.Backward(records) {
		if r.Kind == session.KindStart {
			return r.System
		}
		if r.Note && slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(r.Message.Text(), text) }) {
			return r.Message.Text()
		}
	}
	return ""
}
