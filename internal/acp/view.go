package acp

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"sync"

	sdk "github.com/coder/acp-go-sdk"

	"polycode/internal/event"
	"polycode/internal/llm"
	"polycode/internal/plain"
	"polycode/internal/session"
	"polycode/internal/textfile"
	"polycode/internal/tool"
	"polycode/internal/unidiff"
	"polycode/internal/workspace"
)

// maxLive is how much of a running command's output is shown. Each update repeats all of it.
const maxLive = 4 << 10

// view turns a conversation's events into the editor's updates.
type view struct {
	conn *sdk.AgentSideConnection
	id   sdk.SessionId
	ws   *workspace.Workspace

	mu    sync.Mutex
	cards map[string]*card // the calls that have not ended
}

type card struct {
	name string
	kind sdk.ToolKind
	live tool.Excerpt
}

// send ignores failure, which means that the editor has gone and Serve is about to end.
func (v *view) send(update sdk.SessionUpdate) {
	_ = v.conn.SessionUpdate(context.Background(), sdk.SessionNotification{SessionId: v.id, Update: update})
}

// aside shows Markdown of poly's own, apart from the model's.
func (v *view) aside(markdown string) {
	if markdown != "" {
		v.send(sdk.UpdateAgentMessageText("\n\n" + markdown + "\n"))
	}
}

func (v *view) show(e event.Event) {
	switch e := e.(type) {
	case event.TextDelta:
		v.send(sdk.UpdateAgentMessageText(e.Text))
	case event.ReasoningDelta:
		v.send(sdk.UpdateAgentThoughtText(e.Text))
	case event.Notice:
		v.aside(block("", "poly: "+e.Message))
	case event.Retry:
		v.aside(block("", fmt.Sprintf("poly: %s; the reply starts again (attempt %d)", e.Reason, e.Attempt)))
	case event.StepComplete:
		v.send(sdk.SessionUpdate{UsageUpdate: &sdk.SessionUsageUpdate{Used: int64(e.Context), Size: int64(e.Window)}})
	case event.Todo:
		statuses := map[string]sdk.PlanEntryStatus{"pending": sdk.PlanEntryStatusPending, "active": sdk.PlanEntryStatusInProgress, "done": sdk.PlanEntryStatusCompleted}
		entries := make([]sdk.PlanEntry, len(e.Items))
		for i, item := range e.Items {
			entries[i] = sdk.PlanEntry{Content: item.Text, Priority: sdk.PlanEntryPriorityMedium, Status: statuses[item.Status]}
		}
		v.send(sdk.UpdatePlan(entries...))
	case event.Subagent: // its words come in its report
		v.showCall(e.Event.Event)
	default:
		v.showCall(e)
	}
}

func (v *view) showCall(e event.Event) {
	v.mu.Lock()
	defer v.mu.Unlock()
	switch e := e.(type) {
	case event.ToolCall:
		if v.cards == nil {
			v.cards = map[string]*card{}
		}
		var args struct{ Path, Command, Pattern, URL string }
		_ = json.Unmarshal(e.Input, &args) // the call's result tells of bad arguments
		c := &card{name: e.Name, kind: kindOf(e.Name), live: tool.Excerpt{Limit: maxLive}}
		v.cards[e.ID] = c
		var places []sdk.ToolCallLocation
		if rel, err := v.ws.Resolve(args.Path); err == nil && args.Path != "" && e.Name != "grep" {
			places = []sdk.ToolCallLocation{{Path: filepath.Join(v.ws.Root(), rel)}}
		}
		v.send(sdk.StartToolCall(sdk.ToolCallId(e.ID), c.title(cmp.Or(args.Command, args.Pattern, args.URL, args.Path)), sdk.WithStartKind(c.kind),
			sdk.WithStartStatus(sdk.ToolCallStatusPending), sdk.WithStartRawInput(e.Input), sdk.WithStartLocations(places)))
	case event.ToolStart:
		if c := v.cards[e.ID]; c != nil {
			v.send(sdk.UpdateToolCall(sdk.ToolCallId(e.ID), sdk.WithUpdateTitle(c.title(e.Summary)), sdk.WithUpdateStatus(sdk.ToolCallStatusInProgress)))
		}
	case event.ToolOutput:
		if c := v.cards[e.ID]; c != nil {
			_, _ = c.live.Write([]byte(e.Text))
			v.send(sdk.UpdateToolCall(sdk.ToolCallId(e.ID), sdk.WithUpdateContent(text(block("", c.live.String())))))
		}
	case event.ToolResult:
		delete(v.cards, e.ID)
		diffs, places := v.diffs(e.Diff)
		changes := []sdk.ToolCallUpdateOpt{ended(e.IsError), sdk.WithUpdateContent(append(diffs, text(block("", e.Output))...))}
		if places != nil {
			changes = append(changes, sdk.WithUpdateLocations(places))
		}
		v.send(sdk.UpdateToolCall(sdk.ToolCallId(e.ID), changes...))
	case event.ToolDenied:
		delete(v.cards, e.ID)
		if e.Remedy != "" {
			e.Reason += "\nTo allow it: " + e.Remedy
		}
		v.send(sdk.UpdateToolCall(sdk.ToolCallId(e.ID), ended(true), sdk.WithUpdateContent(text(block("", "Refused: "+e.Reason)))))
	}
}

func kindOf(name string) sdk.ToolKind {
	switch name {
	case "read", "skill":
		return sdk.ToolKindRead
	case "write", "edit":
		return sdk.ToolKindEdit
	case "grep", "glob", "lsp":
		return sdk.ToolKindSearch
	case "bash":
		return sdk.ToolKindExecute
	case "web_fetch":
		return sdk.ToolKindFetch
	case tool.TodoName, tool.TaskName:
		return sdk.ToolKindThink
	}
	return sdk.ToolKindOther
}

func (c *card) title(subject string) string {
	subject = strings.Join(strings.Fields(plain.Text(textfile.Clip(subject, 500))), " ")
	switch {
	case subject == "":
		return c.name
	case c.kind == sdk.ToolKindExecute: // editors draw this kind's title as code
		return subject
	}
	ticks := fence(subject, 1)
	return c.name + " " + ticks + " " + subject + " " + ticks
}

func ended(failed bool) sdk.ToolCallUpdateOpt {
	if failed {
		return sdk.WithUpdateStatus(sdk.ToolCallStatusFailed)
	}
	return sdk.WithUpdateStatus(sdk.ToolCallStatusCompleted)
}

// diffs gives each hunk as a diff of its own, since the whole file may hold secrets.
func (v *view) diffs(unified string) (diffs []sdk.ToolCallContent, places []sdk.ToolCallLocation) {
	for _, h := range unidiff.Hunks(unified) {
		path := filepath.Join(v.ws.Root(), h.File)
		diff := sdk.ToolDiffContent(path, h.After, h.Before)
		if strings.HasPrefix(unified, "--- /dev/null\n") && h.Before == "" {
			diff.Diff.OldText = nil
		}
		diffs, places = append(diffs, diff), append(places, sdk.ToolCallLocation{Path: path, Line: new(int64(h.Line))})
	}
	return diffs, places
}

// replay shows a stored conversation.
func (v *view) replay(records []session.Record) {
	for _, m := range session.Transcript(records) {
		for _, part := range m.Parts {
			switch {
			case part.Call != nil:
				v.show(event.ToolCall{ID: part.Call.ID, Name: part.Call.Name, Input: part.Call.Input})
				var plan event.Todo
				if part.Call.Name == tool.TodoName && json.Unmarshal(part.Call.Input, &plan) == nil {
					v.show(plan)
				}
			case part.Result != nil:
				v.show(event.ToolResult{ID: part.Result.CallID, Output: part.Result.Text, IsError: part.Result.IsError})
			case part.Image != nil && part.Image.Data != nil:
				v.send(sdk.UpdateUserMessage(sdk.ImageBlock(base64.StdEncoding.EncodeToString(part.Image.Data), part.Image.MediaType)))
			case part.Text == "":
			case m.Role == llm.User:
				v.send(sdk.UpdateUserMessageText(part.Text))
			case part.Kind == llm.ReasoningPart:
				v.show(event.ReasoningDelta{Text: part.Text})
			default:
				v.show(event.TextDelta{Text: part.Text})
			}
		}
	}
}

func text(markdown string) []sdk.ToolCallContent {
	return []sdk.ToolCallContent{sdk.ToolContent(sdk.TextBlock(markdown))}
}

// block keeps text from being read as Markdown.
func block(language, text string) string {
	if text == "" {
		return ""
	}
	text = strings.TrimSuffix(plain.Text(text), "\n")
	ticks := fence(text, 3)
	return ticks + language + "\n" + text + "\n" + ticks + "\n"
}

// fence returns more backticks than text has in a row.
func fence(text string, least int) string {
	run := 0
	for i := range len(text) {
		if run++; text[i] != '`' {
			run = 0
		}
		least = max(least, run+1)
	}
	return strings.Repeat("`", least)
}
