package app

import (
	"sync"

	"polycode/internal/event"
	"polycode/internal/gate"
	"polycode/internal/skill"
)

// reported holds the notices about definitions that were given already.
type reported struct{ sync.Map }

// definitions is where skills, commands and kinds of subagent are read from.
func (c *Conversation) definitions() skill.Sources {
	return skill.Sources{
		Config: c.app.Dirs.Config, Project: c.app.Workspace, Deny: gate.ReadGlobs(c.app.Config().Permissions.Deny),
		Skipped: func(message string) {
			said := shared(c.app, func() (*reported, func()) { return &reported{}, nil })
			if _, before := said.LoadOrStore(message, true); !before {
				c.emit(event.Notice{Message: message})
			}
		},
	}
}
