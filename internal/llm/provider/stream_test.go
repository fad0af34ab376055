package provider

import (
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"

	"polycode/internal/llm"
	"polycode/internal/polytest"
)

const nowhere = "https://gateway.test/v1"

// recordings is a folder of real traffic, laid out like testdata.
func recordings(t *testing.T) string {
	dir := os.Getenv("POLY_RECORDINGS")
	if dir == "" {
		t.Skip("POLY_RECORDINGS is not set")
	}
	return dir
}

func eachFile(t *testing.T, dir, suffix string, test func(t *testing.T, wire, stem string)) {
	paths := must(filepath.Glob(filepath.Join(dir, "*", "*"+suffix)))
	if len(paths) == 0 {
		t.Fatalf("no *%s in %s", suffix, dir)
	}
	for _, path := range paths {
		wire, stem := filepath.Base(filepath.Dir(path)), strings.TrimSuffix(path, suffix)
		t.Run(wire+"/"+filepath.Base(stem), func(t *testing.T) { test(t, wire, stem) })
	}
}

func TestStreams(t *testing.T)         { eachFile(t, "testdata", ".sse", testStream) }
func TestRecordedStreams(t *testing.T) { eachFile(t, recordings(t), ".sse", testStream) }

func testStream(t *testing.T, wire, stem string) {
	type call struct {
		Name      string
		Arguments any
	}
	var want struct {
		Text, Reasoning string
		Calls           []call `json:"tool_calls"`
		Stop            llm.Stop
		Usage           llm.Usage
	}
	check(t, json.Unmarshal(must(os.ReadFile(stem+".want.json")), &want))
	r := gateways(t, nowhere)
	t.Setenv("POLYCODE_MAX_RETRIES", "0")
	serve(r, stream(stem+".sse"))
	o := send(t, open(t, r, wire+"-wire:test"), hello())
	same(t, o.text, want.Text)
	same(t, o.reasoning, want.Reasoning)
	if want.Stop == "error" {
		polytest.Lacks(t, o.failure(t), "malformed", "not an event stream")
		return
	}
	check(t, o.err)
	same(t, o.Stop, want.Stop)
	same(t, o.Message.Text(), want.Text)
	o.Usage.CacheWrite = 0
	same(t, o.Usage, want.Usage)
	calls := []call{}
	for _, c := range o.Message.Calls() {
		calls = append(calls, call{c.Name, at(string(c.Input))})
	}
	if want.Stop == llm.StopLength {
		want.Calls = []call{}
	}
	same(t, calls, want.Calls)
}

// However a stream is cut, it gives an error or the whole reply.
func TestCutStreams(t *testing.T) {
	r := gateways(t, nowhere)
	t.Setenv("POLYCODE_MAX_RETRIES", "0")
	for _, wire := range polytest.Wires {
		whole := turn(wire).Body
		for size := 0; size < len(whole); size++ {
			serve(r, answer{Status: http.StatusOK, Body: whole[:size]})
			o := send(t, open(t, r, wire+"-wire:test"), hello())
			if o.err != nil {
				continue
			}
			if calls := o.Message.Calls(); len(calls) != 2 || string(calls[0].Input) != `{"path":"a<b.go"}` || !strings.Contains(strings.ToLower(whole[:size]), "stop") && wire != "responses" {
				t.Fatalf("%s cut at %d gave the calls %s", wire, size, must(json.Marshal(calls)))
			}
		}
	}
}

func TestRecordedErrors(t *testing.T) {
	eachFile(t, recordings(t), ".error.json", func(t *testing.T, wire, stem string) {
		var a answer
		check(t, json.Unmarshal(must(os.ReadFile(stem+".error.json")), &a))
		synctest.Test(t, func(t *testing.T) {
			r := gateways(t, nowhere)
			s := serve(r, a)
			o := send(t, open(t, r, wire+"-wire:test"), hello())
			polytest.Contains(t, o.failure(t), wire+"-wire: HTTP ", "; ")
			polytest.Lacks(t, o.failure(t), `{"`)
			same(t, errors.Is(o.err, llm.ErrOverflow), strings.HasSuffix(stem, "context-overflow"))
			same(t, strings.Contains(o.failure(t), "check GATEWAY_KEY"), strings.HasSuffix(stem, "bad-key"))
			same(t, len(s.requests) == 1+defaultRetries, strings.HasSuffix(stem, "rate-limit") || strings.HasSuffix(stem, "overloaded"))
		})
	})
}

// A recorded reply goes back as it did in the request that the provider accepted.
func TestRecordedReplay(t *testing.T) {
	eachFile(t, recordings(t), ".next-request.json", func(t *testing.T, wire, stem string) {
		r := gateways(t, nowhere)
		s := serve(r, stream(stem+".sse"))
		model, req := open(t, r, wire+"-wire:test"), hello()
		step(t, model, req)
		step(t, model, req)
		// What the recording's client chose for itself is left out of the comparison.
		var strip func(v any) any
		strip = func(v any) any {
			switch v := v.(type) {
			case []any:
				for _, entry := range v {
					strip(entry)
				}
			case map[string]any:
				for _, name := range []string{"cache_control", "output", "response"} {
					delete(v, name)
				}
				if v["type"] == "tool_result" || v["role"] == "tool" {
					delete(v, "content")
				}
				for _, member := range v {
					strip(member)
				}
			}
			return v
		}
		list := map[string]string{"chat": "messages", "anthropic": "messages", "responses": "input", "gemini": "contents"}[wire]
		// One recorder straightened the quotation marks in its request.
		sent := strings.NewReplacer("’", "'", "“", `\"`, "”", `\"`).Replace(s.last())
		accepted := string(must(os.ReadFile(stem + ".next-request.json")))
		same(t, strip(at(sent, list).([]any)[1:]), strip(at(accepted, list).([]any)[1:]))
	})
}

// Whatever a server sends, the reply can be stored and sent back.
func FuzzStream(f *testing.F) {
	for i, wire := range polytest.Wires {
		for _, path := range must(filepath.Glob("testdata/" + wire + "/*.sse")) {
			f.Add(uint8(i), stream(path).Body)
		}
	}
	r := gateways(f, nowhere)
	f.Setenv("POLYCODE_MAX_RETRIES", "0")
	f.Fuzz(func(t *testing.T, which uint8, body string) {
		wire := polytest.Wires[int(which)%len(polytest.Wires)]
		serve(r, answer{Status: http.StatusOK, Body: body})
		o, req := send(t, open(t, r, wire+"-wire:test"), hello()), hello()
		if o.err != nil {
			return
		}
		req.Messages = stored(llm.Repair(append(req.Messages, o.Message)))
		for _, next := range polytest.Wires {
			serve(r, turn(next))
			check(t, send(t, open(t, r, next+"-wire:test"), req).err)
		}
	})
}
