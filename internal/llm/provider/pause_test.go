package provider

import (
	"fmt"
	"net/http"
	"testing"

	"polycode/internal/llm"
)

func claudeSays(block, stop string) answer {
	return answer{Status: http.StatusOK, Body: fmt.Sprintf(`data: {"type":"content_block_start","content_block":%s}

data: {"type":"message_delta","delta":{"stop_reason":%q},"usage":{"input_tokens":1000000,"output_tokens":5}}

`, block, stop)}
}

func geminiSays(part, ending string) answer {
	return answer{Status: http.StatusOK, Body: `data: {"candidates":[{"content":{"parts":[` + part + `]},` + ending + "}]}\n\n"}
}

func TestPausedTurnIsSentBack(t *testing.T) {
	r := gateways(t, "https://gateway.example")
	paused, id := claudeSays(`{"type":"text","text":"One"}`, "pause_turn"), "anthropic-wire:claude-haiku-4-5"
	busy := answer{Status: 529, Headers: map[string]string{"Retry-After-Ms": "1"}}
	s := serve(r, paused, busy, claudeSays(`{"type":"text","text":" two."}`, "end_turn"))
	o := send(t, open(t, r, id), hello())
	check(t, o.err)
	same(t, []any{o.Stop, o.text, o.Message.Text(), o.Usage, int(o.Cost)}, []any{llm.StopEnd, "One two.", "One two.", llm.Usage{Input: 1e6, Output: 10}, 2})
	same(t, at(s.last(), "messages", 1), at(`{"role":"assistant","content":[{"type":"text","text":"One"}]}`))

	serve(r, paused, answer{Status: 400, Body: "This model does not support assistant message prefill"})
	o = send(t, open(t, r, id), hello())
	same(t, []any{o.Stop, o.Message.Text()}, []any{llm.StopLength, "One"})

	s = serve(r, paused)
	same(t, []any{send(t, open(t, r, id), hello()).Stop, len(s.bodies)}, []any{llm.StopLength, 17})

	s = serve(r, claudeSays(`{"type":"tool_use","id":"a","name":"read","input":{}}`, "pause_turn"))
	same(t, []any{send(t, open(t, r, id), hello()).Stop, len(s.bodies)}, []any{llm.StopCalls, 1})
}

func TestContinuationRepeatsTheRequestWithItsToken(t *testing.T) {
	r := gateways(t, "https://gateway.example")
	s := serve(r, geminiSays(`{"functionCall":{"name":"read","args":{}}}`, `"finishReason":"CONTINUATION","continuationToken":"dG9r"`),
		geminiSays(`{"text":"Done."}`, `"finishReason":"STOP"`))
	model := open(t, r, "gemini-wire:m")
	o := send(t, model, hello())
	check(t, o.err)
	same(t, []any{o.Stop, o.text, len(o.Message.Calls())}, []any{llm.StopCalls, "Done.", 1})
	same(t, []any{at(s.last(), "continuationToken"), at(s.last(), "contents")}, []any{"dG9r", at(s.bodies[0], "contents")})
	send(t, model, hello())
	same(t, s.last(), s.bodies[0])

	s = serve(r, geminiSays(`{"text":"Half"}`, `"finishReason":"CONTINUATION"`))
	same(t, []any{send(t, open(t, r, "gemini-wire:m"), hello()).Stop, len(s.bodies)}, []any{llm.StopLength, 1})
}
