package provider

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"polycode/internal/config"
	"polycode/internal/keys"
	"polycode/internal/llm"
	"polycode/internal/polytest"
)

const testKey = polytest.ModelKey

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// newRegistry knows nothing of the environment that the tests run in.
func newRegistry(t testing.TB, custom ...config.CustomProvider) *Registry {
	t.Helper()
	for _, p := range builtins() {
		for _, name := range append(p.keyVars, p.baseVar) {
			if name != "" {
				t.Setenv(name, "")
			}
		}
	}
	t.Setenv("POLYCODE_KEYCHAIN", "off")
	t.Setenv("POLYCODE_MAX_RETRIES", "")
	t.Setenv("POLYCODE_STALL_SECONDS", "")
	r, err := New(Options{Custom: custom, Keys: keys.New(keys.Options{ConfigDir: t.TempDir()})})
	check(t, err)
	return r
}

// gateways returns a registry with a provider WIRE-wire for each wire.
func gateways(t testing.TB, baseURL string) *Registry {
	var custom []config.CustomProvider
	for _, wire := range polytest.Wires {
		custom = append(custom, config.CustomProvider{ID: wire + "-wire", Wire: wire, BaseURL: baseURL, EnvKey: "GATEWAY_KEY"})
	}
	t.Setenv("GATEWAY_KEY", testKey)
	return newRegistry(t, custom...)
}

// answer is an HTTP response, in the form of the *.error.json files.
type answer struct {
	Status  int
	Headers map[string]string
	Body    string
	hang    string // sent each minute after Body, for ever
}

func stream(path string) answer {
	return answer{Status: http.StatusOK, Body: string(must(os.ReadFile(path)))}
}

func turn(wire string) answer { return stream("testdata/" + wire + "/turn.sse") }

// server is a transport that gives its answers in turn, and repeats the last.
type server struct {
	answers  []answer
	requests []*http.Request
	bodies   []string
}

func serve(r *Registry, answers ...answer) *server {
	s := &server{answers: answers}
	r.transport = s
	return s
}

func (s *server) last() string { return s.bodies[len(s.bodies)-1] }

func (s *server) RoundTrip(request *http.Request) (*http.Response, error) {
	a := s.answers[min(len(s.requests), len(s.answers)-1)]
	body := must(io.ReadAll(request.Body))
	if !json.Valid(body) || int64(len(body)) != request.ContentLength {
		return nil, errors.New("the request is not JSON of the stated length")
	}
	s.requests, s.bodies = append(s.requests, request), append(s.bodies, string(body))
	response := &http.Response{StatusCode: a.Status, Header: http.Header{}, Request: request, Body: io.NopCloser(strings.NewReader(a.Body))}
	for name, value := range a.Headers {
		response.Header.Set(name, value)
	}
	if a.hang != "" {
		reader, writer := io.Pipe()
		response.Body = reader
		go func() {
			for text := a.Body; ; text = a.hang {
				_, _ = io.WriteString(writer, text)
				select {
				case <-time.After(time.Minute):
				case <-request.Context().Done():
					writer.CloseWithError(request.Context().Err())
					return
				}
			}
		}()
	}
	return response, nil
}

// outcome is a llm.Watcher, and then all that came of a request.
type outcome struct {
	text, reasoning string
	waits           []time.Duration
	*llm.Reply
	err error
}

func (o *outcome) Text(delta string)      { o.text += delta }
func (o *outcome) Reasoning(delta string) { o.reasoning += delta }
func (o *outcome) Retry(_ int, wait time.Duration, _ error) {
	o.text, o.reasoning, o.waits = "", "", append(o.waits, wait)
}

func (o *outcome) failure(t testing.TB) string {
	t.Helper()
	if o.err == nil || o.Reply != nil {
		t.Fatalf("want only an error, got %+v", o.Reply)
	}
	return o.err.Error()
}

func open(t testing.TB, r *Registry, id string) llm.Model {
	t.Helper()
	model, err := r.Open(t.Context(), id)
	check(t, err)
	return model
}

func send(t testing.TB, model llm.Model, req *llm.Request) *outcome {
	o := &outcome{}
	o.Reply, o.err = model.Stream(t.Context(), req, o)
	return o
}

func hello() *llm.Request { return &llm.Request{Messages: []*llm.Message{llm.UserText("Hello")}} }

func result(call llm.Call, text string) *llm.Message {
	return &llm.Message{Role: llm.Tool, Parts: []llm.Part{{Kind: llm.ResultPart, Result: &llm.Result{CallID: call.ID, Name: call.Name, Text: text}}}}
}

// step sends req, and appends the reply and a result for each call.
func step(t testing.TB, model llm.Model, req *llm.Request) {
	t.Helper()
	o := send(t, model, req)
	check(t, o.err)
	req.Messages = append(req.Messages, o.Message)
	for _, call := range o.Message.Calls() {
		req.Messages = append(req.Messages, result(call, "result of "+call.Name))
	}
}

// at decodes JSON and follows a path of names and indexes.
func at(data string, path ...any) (value any) {
	if err := json.Unmarshal([]byte(data), &value); err != nil {
		panic(err)
	}
	for _, step := range path {
		if name, ok := step.(string); ok {
			value = value.(map[string]any)[name]
		} else {
			value = value.([]any)[step.(int)]
		}
	}
	return value
}

func same(t testing.TB, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %s\nwant %s", must(json.Marshal(got)), must(json.Marshal(want)))
	}
}

func indent(data string) string {
	var out bytes.Buffer
	_ = json.Indent(&out, []byte(data), "", "  ")
	return out.String() + "\n"
}
