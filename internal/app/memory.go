package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"polycode/internal/event"
	"polycode/internal/skill"
	"polycode/internal/textfile"
)

const (
	memoryFile = ".polycode/memory.md"
	// maxMemory is how much of it the model is given, in bytes.
	maxMemory = 32 << 10
)

func init() { integrations = append(integrations, withMemory) }

func withMemory(c *Conversation) {
	c.promptSources = append(c.promptSources, c.memoryPrompt)
	c.commandSources = append(c.commandSources, func() []Command {
		return []Command{{Name: "memory", Help: "Show the notes that each conversation starts with", Run: c.showMemory}}
	})
}

func (c *Conversation) memoryPrompt(ctx context.Context) string {
	prompt := "You may keep lasting notes in " + c.app.Workspace.Display(memoryFile)
	text, cut, err := c.app.memory(ctx)
	if err != nil {
		c.emit(event.Notice{Message: "skipped the memory: " + err.Error()})
	} else if cut {
		c.emit(event.Notice{Message: fmt.Sprintf("only the first %d KiB of %s are loaded; shorten it", maxMemory>>10, memoryFile)})
	}
	if text == "" {
		return prompt + "."
	}
	return prompt + ". It now holds:\n\n" + text
}

func (c *Conversation) showMemory(ctx context.Context, _ string) (Output, error) {
	text, _, err := c.app.memory(ctx)
	if text == "" && err == nil {
		text = "Nothing is remembered yet. Ask poly to remember something, or write " + memoryFile + "."
	}
	return Output{Text: text}, err
}

// memory returns the notes, redacted, and whether there is more than maxMemory.
func (a *App) memory(ctx context.Context) (text string, cut bool, err error) {
	if absent(a.Workspace, memoryFile) {
		return "", false, nil
	}
	file, err := a.Workspace.Open(a.Workspace.Abs(memoryFile))
	if errors.Is(err, fs.ErrNotExist) {
		return "", false, nil
	} else if err != nil {
		return "", false, err
	}
	defer file.Close()
	// Enough for UTF-16, and for the redactor to see the whole of a secret at the cut.
	const enough = 2 * (maxMemory + textfile.Margin)
	data, err := io.ReadAll(io.LimitReader(file, enough))
	a.learnSecrets(ctx, a.Workspace)
	text = a.Redactor.String(skill.Text(data))
	if cut = len(text) > maxMemory || len(data) == enough; cut {
		text = textfile.Clip(text, maxMemory) + "\n[The file goes on; the rest is not loaded.]"
	}
	return text, cut, err
}
