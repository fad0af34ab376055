package provider

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"polycode/internal/llm"
	"polycode/internal/polytest"
)

var update = flag.Bool("update", false, "rewrite testdata/*/request.json")

var picture = llm.Image{MediaType: "image/png", Data: []byte("PNG")}

// stored returns a history as it is after a resume, but for its images' bytes.
func stored(history []*llm.Message) (loaded []*llm.Message) {
	if err := json.Unmarshal(must(json.Marshal(history)), &loaded); err != nil {
		panic(err)
	}
	return loaded
}

// conversation has images, signed reasoning, parallel calls with results out of order, and a steering message.
func conversation(t *testing.T, model llm.Model) *llm.Request {
	req := &llm.Request{
		System: "Be brief.", Effort: "high", CacheKey: "conversation-1",
		Tools:    []llm.ToolSpec{{Name: "read", Description: "Reads.", Schema: []byte(`{"type":"object","properties":{"path":{"type":"string"}}}`)}},
		Messages: []*llm.Message{{Role: llm.User, Parts: []llm.Part{{Kind: llm.TextPart, Text: "What is this?"}, {Kind: llm.ImagePart, Image: &picture}}}},
	}
	step(t, model, req)
	req.Messages[1].Parts[slices.IndexFunc(req.Messages[1].Parts, func(p llm.Part) bool { return p.Call != nil && p.Call.Name == "todo" })].Call.ID = "c2"
	read, todo := req.Messages[2].Parts[0].Result, req.Messages[3].Parts[0].Result
	read.Images, todo.IsError, todo.CallID = []llm.Image{picture}, true, "c2"
	req.Messages = append(req.Messages[:2:2], req.Messages[3], req.Messages[2], llm.UserText("Hurry."))
	return req
}

func TestRequests(t *testing.T) {
	models := map[string]string{"chat": "test", "responses": "gpt-6-luna", "anthropic": "claude-opus-5-5", "gemini": "gemini-3.8-flash"}
	for wire, name := range models {
		r := gateways(t, nowhere)
		s := serve(r, turn(wire))
		model := open(t, r, wire+"-wire:"+name)
		check(t, send(t, model, conversation(t, model)).err)
		path := "testdata/" + wire + "/request.json"
		if *update {
			check(t, os.WriteFile(path, []byte(indent(s.last())), 0o644))
		}
		same(t, at(s.last()), at(string(must(os.ReadFile(path)))))
	}
}

func TestRequestsOnlyGrowAndSurviveAResume(t *testing.T) {
	for _, wire := range polytest.Wires {
		r := gateways(t, nowhere)
		s := serve(r, turn(wire))
		model, req := open(t, r, wire+"-wire:test"), hello()
		req.Messages = append(req.Messages, llm.UserText("<&> \u2028 é \xff\xc3 \x00"))
		unmarked := func(body string) string { return strings.ReplaceAll(body, `,"cache_control":{"type":"ephemeral"}`, "") }
		for i := range 5 {
			step(t, model, req)
			if i > 0 && !strings.HasPrefix(unmarked(s.last()), strings.TrimSuffix(unmarked(s.bodies[i-1]), "]}")) {
				t.Errorf("%s: request %d changes what was sent before", wire, i)
			}
		}
		check(t, send(t, model, req).err)
		live := s.last()
		if marks := strings.Count(live, "cache_control"); wire == "anthropic" && marks != 2 {
			t.Errorf("%d cache marks, want one on each of the last two user turns", marks)
		}
		req.Messages = stored(req.Messages)
		check(t, send(t, open(t, r, wire+"-wire:test"), req).err)
		same(t, s.last(), live)

		req.Messages = append([]*llm.Message{llm.UserText("A summary")}, req.Messages[len(req.Messages)-3:]...)
		check(t, send(t, model, req).err)
		polytest.Contains(t, s.last(), "A summary")
		polytest.Lacks(t, s.last(), "Hello")
	}
}

func TestChangeOfProvider(t *testing.T) {
	for _, from := range polytest.Wires {
		for _, to := range polytest.Wires {
			r := gateways(t, nowhere)
			s := serve(r, turn(from), turn(to))
			req := conversation(t, open(t, r, from+"-wire:first"))
			check(t, send(t, open(t, r, to+"-wire:second"), req).err)
			polytest.Contains(t, s.last(), "Voilà.", "result of read", "result of todo", "Hurry.")
			polytest.Lacks(t, s.last(), "SIG", "HIDDEN", "LAST", "first.", "rs_1", "fc_1", "msg_1", `"c1"`, `"thinking"`)
			if to == "gemini" {
				same(t, strings.Count(s.last(), "skip_thought_signature_validator"), 1)
				continue
			}
			ids := regexp.MustCompile(`id":"[A-Z0-9]{9}"`).FindAllString(s.last(), -1)
			if len(ids) != 4 || ids[0] == ids[1] || !slices.Equal(ids[:2], ids[2:]) {
				t.Errorf("%s to %s: calls and results have the ids %q", from, to, ids)
			}
		}
	}
}

func TestRedactedTextLeavesNoCopy(t *testing.T) {
	for _, wire := range polytest.Wires {
		r := gateways(t, nowhere)
		s := serve(r, turn(wire))
		model, req := open(t, r, wire+"-wire:test"), hello()
		step(t, model, req)
		for i, p := range req.Messages[1].Parts {
			if req.Messages[1].Parts[i].Text = "x"; p.Call != nil {
				p.Call.Input = []byte("{}")
			}
		}
		check(t, send(t, model, req).err)
		polytest.Lacks(t, s.last()+string(must(json.Marshal(req.Messages))), "Look", "first.", "Voi", "b.go")
	}
}

// The server kept nothing, so no id can stand for the reasoning.
func TestReasoningThatNothingSigns(t *testing.T) {
	summarised := turn("responses")
	summarised.Body = strings.ReplaceAll(summarised.Body, "SIG", "")
	for want, a := range map[string]answer{
		`"Hello"},{"type":"reasoning","summary":[],"content":[{"type":"reasoning_text","text":"Hm."}]},{"role":"assistant"`: stream("testdata/responses/raw-reasoning.sse"),
		`"Hello"},{"role":"assistant","phase":"commentary"`:                                                                 summarised,
	} {
		r := gateways(t, nowhere)
		s := serve(r, a)
		model, req := open(t, r, "responses-wire:test"), hello()
		step(t, model, req)
		step(t, model, req)
		polytest.Contains(t, s.last(), want)
		polytest.Lacks(t, s.last(), `"id"`)
	}
}

// Servers refuse a whole conversation over any of these.
func TestOddHistories(t *testing.T) {
	for _, wire := range polytest.Wires {
		r := gateways(t, nowhere)
		s := serve(r, turn(wire))
		model, req := open(t, r, wire+"-wire:test"), hello()
		o := send(t, model, req)
		signed := o.Message.Parts[0]
		odd := llm.Call{ID: "c9", Name: "no such.tool", Input: llm.CallInput([]byte(`{"cut`))}
		assistant := func(parts ...llm.Part) *llm.Message {
			return &llm.Message{Role: llm.Assistant, Origin: o.Message.Origin, Parts: parts}
		}
		req.Messages = append(req.Messages, assistant(signed), assistant(), llm.UserText(" "),
			assistant(llm.Part{Kind: llm.TextPart, Text: "So"}, signed),
			&llm.Message{Role: llm.User, Parts: []llm.Part{{Kind: llm.ImagePart, Image: &llm.Image{Digest: "lost"}}}},
			assistant(llm.Part{Kind: llm.CallPart, Call: &odd}), result(odd, ""))
		check(t, send(t, model, req).err)
		polytest.Contains(t, s.last(), "no_such_tool", "(no output)", "image was left out")
		polytest.Lacks(t, s.last(), "cut", `"text":""`, `" "`)
		if wire != "chat" {
			polytest.Lacks(t, s.last(), "SIG")
		}
	}
}

func TestToolSchemas(t *testing.T) {
	for _, c := range []struct{ wire, schema, want string }{
		{"chat", ``, `{"type":"object","properties":{}}`},
		{"responses", `{"type":"object"}`, `{"type":"object","properties":{}}`},
		{"anthropic", `{"properties":{"z":{}},"oneOf":[{"properties":{"a":{},"z":{"type":"null"}}},true]}`, `{"properties":{"z":{},"a":{}},"type":"object"}`},
		{"gemini", `{"$schema":"s","type":"object","properties":{"title":{"title":"T","anyOf":[{"const":"a"},{"format":"uri"}]},"b":{"items":{"exclusiveMinimum":0},"default":{"title":1}}}}`,
			`{"type":"object","properties":{"title":{"anyOf":[{"enum":["a"]},{}]},"b":{"items":{},"default":{"title":1}}}}`},
	} {
		r := gateways(t, nowhere)
		s := serve(r, turn(c.wire))
		req := hello()
		req.Tools = []llm.ToolSpec{{Name: "t", Schema: []byte(c.schema)}}
		check(t, send(t, open(t, r, c.wire+"-wire:test"), req).err)
		polytest.Contains(t, s.last(), c.want)
	}
}

func TestModelSettings(t *testing.T) {
	for _, c := range []struct {
		id, effort, want, unwanted string
		midTurn                    bool // of another model
	}{
		{id: "anthropic:claude-opus-5-5", want: `"thinking":{"type":"adaptive","display":"summarized"}`, unwanted: "output_config"},
		{id: "anthropic:claude-new", effort: "max", midTurn: true, want: `"output_config":{"effort":"max"}`, unwanted: "budget"},
		{id: "anthropic:claude-haiku-4-5", want: `"max_tokens":64000`, unwanted: "thinking"},
		{id: "anthropic:claude-opus-4-20250514", effort: "max", want: `"max_tokens":32000,"thinking":{"type":"enabled","budget_tokens":24000}`, unwanted: "effort"},
		{id: "anthropic:claude-haiku-4-5", effort: "low", midTurn: true, want: "tool_result", unwanted: "thinking"},
		{id: "openai:gpt-4.1", effort: "low", want: `"store":false`, unwanted: "reasoning"},
		{id: "google:gemini-2.5-pro", effort: "low", want: `"thinkingBudget":2048`, unwanted: "thinkingLevel"},
		{id: "google:gemini-2.5-pro", midTurn: true, want: "Images in the result of read", unwanted: "thoughtSignature"},
		{id: "deepseek:m", effort: "max", midTurn: true, want: `"reasoning_content":""`, unwanted: `"high"`},
		{id: "groq:m", effort: "max", midTurn: true, want: `"reasoning_effort":"high"`, unwanted: "reasoning_content"},
		{id: "mistral:m", midTurn: true, want: `"I have the results."},{"role":"user"`, unwanted: "stream_options"},
		{id: "openrouter:anthropic/claude-opus-5.5", want: "cache_control", unwanted: "reasoning"},
		{id: "openrouter:qwen/qwen3", effort: "low", want: `"reasoning":{"effort":"low"}`, unwanted: "cache_control"},
	} {
		r, req := gateways(t, nowhere), hello()
		if c.midTurn {
			serve(r, turn("chat"))
			req = conversation(t, open(t, r, "chat-wire:other"))
		}
		p := r.find(strings.Split(c.id, ":")[0])
		t.Setenv(p.keyVars[0], testKey)
		s := serve(r, turn(p.wire))
		req.Effort = c.effort
		check(t, send(t, open(t, r, c.id), req).err)
		polytest.Contains(t, s.last(), c.want)
		polytest.Lacks(t, s.last(), c.unwanted)
	}
}

// longConversation makes 500 calls of 4 KB output each, over a real connection.
func longConversation(t testing.TB, wire string) (allocated uint64) {
	reply := turn(wire).Body
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		fmt.Fprint(w, reply)
	}))
	defer server.Close()
	model, req := open(t, gateways(t, server.URL), wire+"-wire:test"), hello()
	output := strings.Repeat("a line of the output, 32 bytes.\n", 128)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for range 500 {
		step(t, model, req)
		req.Messages[len(req.Messages)-1].Parts[0].Result.Text = output
	}
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

// The requests add up to 600 MB, which encoding or copying them again would allocate.
func TestEachMessageIsEncodedOnce(t *testing.T) {
	if allocated := longConversation(t, "anthropic"); allocated > 150<<20 {
		t.Errorf("allocated %d MiB", allocated>>20)
	}
}

func BenchmarkLongConversation(b *testing.B) {
	for _, wire := range polytest.Wires {
		b.Run(wire, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				longConversation(b, wire)
			}
		})
	}
}
