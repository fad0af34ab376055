package polytest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
)

// Wires names the protocols that a Model speaks.
var Wires = []string{"chat", "responses", "anthropic", "gemini"}

type protocol struct {
	keyHeader, keyPrefix string
	play                 func(reply)
}

// protocolAt returns the protocol that a path serves, or the zero one.
func protocolAt(path string) protocol {
	return map[string]protocol{
		"/v1/chat/completions":                  {"Authorization", "Bearer ", reply.chat},
		"/v1/responses":                         {"Authorization", "Bearer ", reply.responses},
		"/v1/messages":                          {"X-Api-Key", "", reply.anthropic},
		"/v1/models/test:streamGenerateContent": {"X-Goog-Api-Key", "", reply.gemini},
	}[path]
}

// reply writes a step as events.
type reply struct {
	Step
	w      io.Writer
	serial int
}

func quote(s string) string {
	quoted, _ := json.Marshal(s)
	return string(quoted)
}

func (r reply) send(format string, args ...any) { fmt.Fprintf(r.w, "data: "+format+"\n\n", args...) }

// end sends an event that a cut stream lacks.
func (r reply) end(format string, args ...any) {
	if !r.Cut {
		r.send(format, args...)
	}
}

func (r reply) callID(i int) string { return fmt.Sprintf(`"call_%d_%d"`, r.serial, i) }
func (r reply) inputTokens() int    { return cmp.Or(r.InputTokens, 100) }

func (r reply) chat() {
	delta := func(format string, args ...any) { r.send(`{"choices":[{"delta":{`+format+"}}]}", args...) }
	if r.Signature != "" {
		delta(`"reasoning_details":[{"type":"reasoning.text","text":%s,"signature":%s}]`, quote(r.Reasoning), quote(r.Signature))
	} else {
		delta(`"reasoning_content":%s`, quote(r.Reasoning))
	}
	delta(`"content":%s`, quote(r.Text))
	finish := "stop"
	for i, call := range r.Calls {
		finish = "tool_calls"
		delta(`"tool_calls":[{"index":%d,"id":%s,"type":"function","function":{"name":%s,"arguments":%s}}]`,
			i, r.callID(i), quote(call.Name), quote(call.Input))
	}
	if r.Truncated {
		finish = "length"
	}
	r.end(`{"choices":[{"delta":{},"finish_reason":%q}],"usage":{"prompt_tokens":%d,"completion_tokens":10}}`, finish, r.inputTokens())
	r.end("[DONE]")
}

func (r reply) responses() {
	index := 0
	item := func(format string, args ...any) {
		r.send(`{"type":"response.output_item.done","output_index":%d,"item":{%s}}`, index, fmt.Sprintf(format, args...))
		index++
	}
	if r.Reasoning+r.Signature != "" {
		item(`"type":"reasoning","id":"rs_%d","summary":[{"type":"summary_text","text":%s}],"encrypted_content":%s`,
			r.serial, quote(r.Reasoning), quote(r.Signature))
	}
	if r.Text != "" {
		item(`"type":"message","id":"msg_%d","content":[{"type":"output_text","text":%s}]`, r.serial, quote(r.Text))
	}
	for i, call := range r.Calls {
		item(`"type":"function_call","id":"fc_%d_%d","call_id":%s,"name":%s,"arguments":%s`, r.serial, i, r.callID(i), quote(call.Name), quote(call.Input))
	}
	status := "completed"
	if r.Truncated {
		status = "incomplete"
	}
	r.end(`{"type":"response.%s","response":{"usage":{"input_tokens":%d,"output_tokens":10}}}`, status, r.inputTokens())
}

func (r reply) anthropic() {
	r.send(`{"type":"message_start","message":{"usage":{"input_tokens":%d}}}`, r.inputTokens())
	index := 0
	block := func(start string, deltas ...string) {
		r.send(`{"type":"content_block_start","index":%d,"content_block":{%s}}`, index, start)
		for _, delta := range deltas {
			r.send(`{"type":"content_block_delta","index":%d,"delta":{%s}}`, index, delta)
		}
		r.send(`{"type":"content_block_stop","index":%d}`, index)
		index++
	}
	if r.Reasoning+r.Signature != "" {
		block(`"type":"thinking"`, `"type":"thinking_delta","thinking":`+quote(r.Reasoning), `"type":"signature_delta","signature":`+quote(r.Signature))
	}
	if r.Text != "" {
		block(`"type":"text"`, `"type":"text_delta","text":`+quote(r.Text))
	}
	stop := "end_turn"
	for i, call := range r.Calls {
		stop = "tool_use"
		block(`"type":"tool_use","input":{},"id":`+r.callID(i)+`,"name":`+quote(call.Name), `"type":"input_json_delta","partial_json":`+quote(call.Input))
	}
	if r.Truncated {
		stop = "max_tokens"
	}
	r.end(`{"type":"message_delta","delta":{"stop_reason":%q},"usage":{"output_tokens":10}}`, stop)
	r.end(`{"type":"message_stop"}`)
}

func (r reply) gemini() {
	part := func(format string, args ...any) {
		r.send(`{"candidates":[{"content":{"role":"model","parts":[{`+format+"}]}}]}", args...)
	}
	part(`"thought":true,"text":%s`, quote(r.Reasoning))
	part(`"text":%s`, quote(r.Text))
	for i, call := range r.Calls {
		part(`"functionCall":{"id":%s,"name":%s,"args":%s},"thoughtSignature":%s`, r.callID(i), quote(call.Name), call.Input, quote(r.Signature))
		r.Signature = ""
	}
	part(`"text":"","thoughtSignature":%s`, quote(r.Signature))
	finish := "STOP"
	if r.Truncated {
		finish = "MAX_TOKENS"
	}
	r.end(`{"candidates":[{"finishReason":%q}],"usageMetadata":{"promptTokenCount":%d,"candidatesTokenCount":10}}`, finish, r.inputTokens())
}
