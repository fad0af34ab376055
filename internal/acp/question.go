package acp

import (
	"cmp"
	"context"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"polycode/internal/event"
	"polycode/internal/gate"
	"polycode/internal/llm"
	"polycode/internal/plain"
)

// ask puts a question through the editor. Any answer but an option that was offered refuses.
func (t *thread) ask(ctx context.Context, q event.Question) (answer event.Answer) {
	id, title := sdk.ToolCallId(cmp.Or(q.CallID, llm.NewCallID())), plain.Exact(q.Title)
	content := text(block("", plain.Exact(q.Detail)))
	if diffs, _ := t.diffs(plain.Exact(q.Detail)); q.Topic == event.TopicEdit && diffs != nil {
		content = diffs
	}
	if q.CallID == "" { // every question needs a call to stand on
		t.send(sdk.StartToolCall(id, title, sdk.WithStartStatus(sdk.ToolCallStatusPending)))
		defer func() { t.send(sdk.UpdateToolCall(id, ended(answer.Choice == event.Refuse))) }()
	}
	if q.Topic == event.TopicCommand || q.Topic == event.TopicHostCommand {
		// Editors may show only the title of a command.
		title += " " + strings.ReplaceAll(plain.Exact(q.Detail), "\n", `\n`)
	}
	request := sdk.RequestPermissionRequest{SessionId: t.id, ToolCall: sdk.ToolCallUpdate{ToolCallId: id, Title: sdk.PatchSet(title), Content: sdk.PatchSet(content)}}
	choices := map[sdk.PermissionOptionId]event.Choice{}
	offer := func(choice event.Choice, id sdk.PermissionOptionId, kind sdk.PermissionOptionKind, name string) {
		choices[id], request.Options = choice, append(request.Options, sdk.PermissionOption{OptionId: id, Kind: kind, Name: name})
	}
	yes := map[event.Topic]string{event.TopicTrust: "Yes, until these files change", event.TopicHost: "Yes, for this conversation"}[q.Topic]
	offer(event.Once, "once", sdk.PermissionOptionKindAllowOnce, cmp.Or(yes, "Yes"))
	if len(q.Rules) > 0 {
		offer(event.Always, "always", sdk.PermissionOptionKindAllowAlways, "Always in this project: "+plain.Exact(strings.Join(q.Rules, ", ")))
	}
	if q.OfferAuto {
		offer(event.Auto, "auto", sdk.PermissionOptionKindAllowAlways, "Yes, and switch to auto mode")
	}
	offer(event.Refuse, "no", sdk.PermissionOptionKindRejectOnce, "No")
	response, err := t.conn.RequestPermission(ctx, request)
	if err == nil && response.Outcome.Selected != nil {
		answer.Choice = choices[response.Outcome.Selected.OptionId]
	}
	if answer.Choice == event.Auto {
		t.announceMode(gate.Auto)
	}
	return answer
}
