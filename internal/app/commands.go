package app

import (
	"context"
	"fmt"
	"slices"
)

// Command is a slash command that works the same in every front end. It runs
// between turns, and may emit events and ask questions.
type Command struct {
	Name, Args, Help string // Name has no slash
	Run              func(ctx context.Context, args string) (Output, error)
}

// Output is what a front end does with a command's outcome: it shows Text and
// Diff, and then sends Prompt.
type Output struct {
	Text, Diff, Prompt string
}

// Commands lists the built-in commands and the user's own. It may read the disk.
func (c *Conversation) Commands() []Command {
	commands := []Command{
		{Name: "compact", Args: "[what to keep]", Help: "Replace the older messages with a summary", Run: c.compact},
		{Name: "context", Help: "Show how full the model's window is", Run: c.describeContext},
		{Name: "cost", Help: "Show the tokens and money spent", Run: c.describeCost},
		{Name: "settings", Help: "Show the settings and where each key comes from", Run: func(ctx context.Context, _ string) (Output, error) {
			return Output{Text: c.app.Settings(ctx)}, nil
		}},
	}
	for _, source := range c.commandSources {
		commands = append(commands, source()...)
	}
	// A repository's command cannot take the place of one of poly's.
	for _, source := range c.userCommandSources {
		for _, command := range source() {
			if !slices.ContainsFunc(commands, func(known Command) bool { return known.Name == command.Name }) {
				commands = append(commands, command)
			}
		}
	}
	return commands
}

func (c *Conversation) compact(ctx context.Context, focus string) (Output, error) {
	if !c.turn.TryLock() {
		return Output{}, errBusy
	}
	defer c.turn.Unlock()
	if len(c.agent.Request.Messages) == 0 {
		return Output{Text: "There is nothing to compact yet."}, nil
	}
	if err := c.begin(ctx); err != nil {
		return Output{}, err
	}
	if err := c.agent.Compact(ctx, focus); err != nil {
		return Output{}, err
	}
	c.update(func(s *Status) { s.Context = c.agent.Context })
	return Output{Text: fmt.Sprintf("Compacted to about %d tokens. The full log is still on disk.", c.agent.Context)}, nil
}

func (c *Conversation) describeContext(context.Context, string) (Output, error) {
	s := c.Status()
	if s.Window == 0 {
		return Output{Text: fmt.Sprintf("%d tokens so far. The window is known from the first message on.", s.Context)}, nil
	}
	return Output{Text: fmt.Sprintf("%d of %d tokens (%d%%). Compaction starts at 85%%, or now with /compact.", s.Context, s.Window, s.Context*100/s.Window)}, nil
}

func (c *Conversation) describeCost(context.Context, string) (Output, error) {
	s := c.Status()
	cost := fmt.Sprintf("$%.4f", s.Cost)
	if s.Cost == 0 && s.Usage.Input > 0 {
		cost = "No price is known for this model"
	}
	return Output{Text: fmt.Sprintf("%s: %d tokens in (%d from the cache), %d out.", cost, s.Usage.Input, s.Usage.Cached, s.Usage.Output)}, nil
}
