package tui

import (
	"fmt"
	"strings"

	"polycode/internal/llm"
	"polycode/internal/session"
	"polycode/internal/tool"
	"polycode/internal/tui/styled"
)

// replayed is how many messages of a resumed conversation are drawn.
const replayed = 300

// replay draws a stored conversation, from a job.
func (u *ui) replay(log session.Log) {
	messages := session.Transcript(log.Records())
	title := "Resumed " + log.ID() + dot + count(len(messages), "message")
	if len(messages) > replayed {
		title += fmt.Sprintf(". The last %d follow; poly sessions export %s has them all.", replayed, log.ID())
		messages = messages[len(messages)-replayed:]
	}
	blocks := append([]block{note(styled.Muted, "↺ ", title)}, replayBlocks(messages)...)
	u.post(func() {
		for _, b := range blocks {
			u.transcript.print(b)
		}
	})
}

func replayBlocks(messages []*llm.Message) (blocks []block) {
	calls := map[string]*card{}
	for _, m := range messages {
		images := 0
		for _, part := range m.Parts {
			switch {
			case part.Image != nil:
				images++
			case part.Kind == llm.ReasoningPart && part.Text != "":
				blocks = append(blocks, thought(part.Text, 0))
			case part.Kind == llm.TextPart && m.Role == llm.Assistant:
				blocks = append(blocks, answered(part.Text))
			case part.Call != nil && part.Call.Name != tool.TodoName:
				calls[part.Call.ID] = newCard(part.Call.ID, part.Call.Name, part.Call.Input)
			case part.Result != nil && calls[part.Result.CallID] != nil:
				c := calls[part.Result.CallID]
				c.end(succeeded, part.Result.Text)
				if reason, denied := strings.CutPrefix(c.output, "Refused: "); denied && part.Result.IsError {
					c.end(refused, reason)
				} else if part.Result.IsError {
					c.outcome = failed
				}
				blocks = append(blocks, c.block())
			}
		}
		if m.Role == llm.User {
			blocks = append(blocks, said(m.Text(), images))
		}
	}
	return blocks
}
