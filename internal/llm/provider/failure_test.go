package provider

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"polycode/internal/llm"
	"polycode/internal/polytest"
)

func refusal(status int, message string, headers ...string) answer {
	a := answer{Status: status, Body: `{"error":{"message":"` + message + `"}}`, Headers: map[string]string{}}
	for i := 0; i < len(headers); i += 2 {
		a.Headers[headers[i]] = headers[i+1]
	}
	return a
}

// simulate runs a subtest on a fake clock, which starts in the year 2000.
func simulate(t *testing.T, name string, test func(t *testing.T)) {
	t.Run(name, func(t *testing.T) { synctest.Test(t, test) })
}

func TestFailures(t *testing.T) {
	const text = `data: {"choices":[{"delta":{"content":"So"}}]}` + "\n\n"
	for name, c := range map[string]struct {
		answer answer
		tries  int
		want   string
	}{
		"busy":           {refusal(529, "Overloaded"), 6, "chat-wire: HTTP 529: Overloaded (after 6 tries); try again later"},
		"told to stop":   {refusal(500, "No", "X-Should-Retry", "false"), 1, "HTTP 500: No"},
		"told to retry":  {refusal(400, "No", "X-Should-Retry", "true"), 6, "HTTP 400: No"},
		"long wait":      {refusal(429, "Slow down", "Retry-After", "3600"), 1, "try again in 1h0m0s"},
		"no credit":      {refusal(429, "insufficient_quota"), 1, "add credit"},
		"bad key":        {refusal(401, "No"), 1, "check GATEWAY_KEY (from the environment)"},
		"bad key, 400":   {answer{Status: 400, Body: `{"error":"Incorrect API key provided"}`}, 1, "check GATEWAY_KEY"},
		"unknown model":  {refusal(404, "unknown model a-reasoning"), 1, `check the model id "test"`},
		"overflow":       {refusal(400, "prompt is too long"), 1, "run /compact"},
		"permanent 500":  {refusal(500, "tools param requires --jinja flag"), 1, "--jinja"},
		"web page":       {answer{Status: 200, Body: "<html>Sign in</html>"}, 1, "not an event stream: <html>Sign in</html>; check the base URL"},
		"empty":          {answer{Status: 200}, 6, "ended before the reply was complete"},
		"cut":            {answer{Status: 200, Body: text}, 6, "ended before the reply was complete"},
		"keep-alives":    {answer{Status: 200, Body: text, hang: ": ping\n\n"}, 3, "no progress for 5m0s"},
		"empty deltas":   {answer{Status: 200, Body: text, hang: strings.Replace(text, "So", "", 1)}, 3, "POLYCODE_STALL_SECONDS"},
		"huge event":     {answer{Status: 200, Body: "data: " + strings.Repeat("x", 17<<20)}, 1, "larger than 16 MiB"},
		"endless parts":  {answer{Status: 200, Body: strings.Repeat(`data: {"choices":[{"delta":{"tool_calls":[{"function":{"name":"a","arguments":"{}"}}]}}]}`+"\n\n", 4097)}, 1, "more than 4096 parts"},
		"echoed key":     {refusal(400, "bad token "+testKey), 1, "bad token [key]"},
		"key at the cut": {refusal(400, strings.Repeat("x", 975)+testKey+strings.Repeat("x", 100)), 1, "x[key]x"},
	} {
		simulate(t, name, func(t *testing.T) {
			r := gateways(t, nowhere)
			s := serve(r, c.answer)
			o := send(t, open(t, r, "chat-wire:test"), hello())
			polytest.Contains(t, o.failure(t), c.want)
			polytest.Lacks(t, o.failure(t), testKey[:12])
			same(t, len(s.requests), c.tries)
			same(t, errors.Is(o.err, llm.ErrOverflow), name == "overflow")
		})
	}
}

func TestRetryAfter(t *testing.T) {
	for name, a := range map[string]answer{
		"seconds":      refusal(429, "", "Retry-After", "7", "Retry-After-Ms", "0"),
		"milliseconds": refusal(503, "", "Retry-After-Ms", "7000"),
		"date":         refusal(429, "", "Retry-After", "Sat, 01 Jan 2000 00:00:07 GMT"),
		"body":         {Status: 429, Body: `{"error":{"details":[{},{"retryDelay":"7s"}]}}`},
	} {
		simulate(t, name, func(t *testing.T) {
			r, start := gateways(t, nowhere), time.Now()
			s := serve(r, a, turn("chat"))
			o := send(t, open(t, r, "chat-wire:test"), hello())
			check(t, o.err)
			same(t, o.waits, []time.Duration{7 * time.Second})
			same(t, time.Since(start), 7*time.Second)
			same(t, s.bodies[1], s.bodies[0])
		})
	}
}

func TestSlowReplyIsNoStallAndCanBeInterrupted(t *testing.T) {
	for name, a := range map[string]answer{
		"streaming": {Status: 200, Body: "\n", hang: `data: {"choices":[{"delta":{"content":"."}}]}` + "\n\n"},
		"waiting":   refusal(429, "", "Retry-After", "299"),
	} {
		simulate(t, name, func(t *testing.T) {
			r := gateways(t, nowhere)
			serve(r, a)
			ctx, cancel := context.WithTimeout(t.Context(), 20*time.Minute+time.Second)
			defer cancel()
			o := &outcome{}
			if _, err := open(t, r, "chat-wire:test").Stream(ctx, hello(), o); !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("got %v", err)
			}
			same(t, len(o.text) == 20, name == "streaming")
		})
	}
}

// What a server refuses is given up, at once and for the rest of the conversation.
func TestRefusedExtras(t *testing.T) {
	for _, c := range []struct{ id, message, extra, kept string }{
		{"responses:test", "Your organization must be verified to generate reasoning summaries", `"summary":"auto"`, "SIG"},
		{"responses:test", "Unsupported value: 'max' is not supported for reasoning.effort", `"max"`, `"effort":"high"`},
		{"responses:test", "invalid_encrypted_content", "_1", "Voilà"},
		{"anthropic:claude-opus-5-5", "The block is bound to a different conversation", "SIG", "adaptive"},
		{"anthropic:claude-opus-5-5", "tools.0.eager_input_streaming: Extra inputs are not permitted", "eager", "SIG"},
		{"anthropic:claude-opus-5-5", "image exceeds 5 MB maximum", "UE5H", "left out"},
		{"gemini:test", "Corrupted thought signature.", "LAST", "skip_thought"},
		{"chat:test", "This model does not support image input", "UE5H", "left out"},
		{"chat:test", "Unknown field stream_options", "stream_options", "UE5H"},
	} {
		simulate(t, c.message, func(t *testing.T) {
			wire, name, _ := strings.Cut(c.id, ":")
			r := gateways(t, nowhere)
			s := serve(r, turn(wire), refusal(400, c.message), turn(wire))
			model := open(t, r, wire+"-wire:"+name)
			req := conversation(t, model)
			req.Effort = "max"
			check(t, send(t, model, req).err)
			check(t, send(t, model, req).err)
			polytest.Contains(t, s.bodies[1], c.extra)
			polytest.Lacks(t, s.bodies[2], c.extra)
			polytest.Contains(t, s.bodies[2], c.kept)
			same(t, s.bodies[3:], s.bodies[2:3])

			serve(r, refusal(400, c.message))
			polytest.Contains(t, send(t, open(t, r, wire+"-wire:"+name), req).failure(t), strings.TrimSuffix(c.message, "."))
		})
	}
}

func TestKeyCrossesNoRedirect(t *testing.T) {
	var reached atomic.Bool
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Store(true) }))
	defer other.Close()
	for _, status := range []int{301, 302, 307, 308} {
		server := httptest.NewServer(http.RedirectHandler(other.URL+"/"+testKey, status))
		defer server.Close()
		for _, wire := range polytest.Wires {
			o := send(t, open(t, gateways(t, server.URL), wire+"-wire:test"), hello())
			polytest.Contains(t, o.failure(t), "redirected to "+other.URL+"/[key]", "follows no redirects")
		}
	}
	same(t, reached.Load(), false)
}
