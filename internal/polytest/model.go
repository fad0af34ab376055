package polytest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// ModelKey is the API key that a Model demands.
const ModelKey = "polytest-model-key-7f3a9c1e5b"

// Step is one reply of a Model.
type Step struct {
	Text, Reasoning string
	Calls           []ToolCall
	// Signature is the reasoning state that the model wants back.
	Signature string
	// Cut closes the stream before its last events. Truncated ends it at the token limit.
	Cut, Truncated bool
	// InputTokens is the prompt size to report; 100 if zero.
	InputTokens int
	// Handler, if set, answers in place of the fields above: an error, a cut stream.
	Handler http.HandlerFunc
}

// ToolCall is a call of a Step. Input is sent as it is, valid JSON or not.
type ToolCall struct{ Name, Input string }

// Say returns a step that answers with text.
func Say(text string) Step { return Step{Text: text} }

// Call returns a step that calls one tool.
func Call(name, inputJSON string) Step { return Step{Calls: []ToolCall{{name, inputJSON}}} }

// Together returns one step with the text and calls of all.
func Together(steps ...Step) Step {
	var all Step
	for _, step := range steps {
		all.Text += step.Text
		all.Calls = append(all.Calls, step.Calls...)
	}
	return all
}

// Model is a server on loopback that plays one step for each request, in any of
// the Wires. Name it with --model openai-compatible:test, or see Config.
type Model struct {
	URL string // the base URL

	mu       sync.Mutex
	steps    []Step
	requests [][]byte
}

// NewModel starts a Model that stops with the test.
func NewModel(t testing.TB, steps ...Step) *Model {
	m := &Model{steps: steps}
	server := httptest.NewServer(http.HandlerFunc(m.serve))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	m.URL = server.URL + "/v1"
	return m
}

// Env returns the variables that point poly at the model.
func (m *Model) Env() []string {
	return []string{"POLYCODE_BASE_URL=" + m.URL, "POLYCODE_API_KEY=" + ModelKey}
}

// Config returns a config.json in which, given Env, each WIRE-wire:test names the model.
func (m *Model) Config() string {
	var entries []string
	for _, wire := range Wires {
		entries = append(entries, fmt.Sprintf(`{"id": "%s-wire", "wire": %[1]q, "baseURL": %q, "envKey": "POLYCODE_API_KEY"}`, wire, m.URL))
	}
	return `{"providers": {"custom": [` + strings.Join(entries, ", ") + "]}}"
}

// Requests returns the bodies received so far.
func (m *Model) Requests() [][]byte {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

// Results returns the tool results in the last request, which must be of the chat wire.
func (m *Model) Results() []string {
	requests := m.Requests()
	if len(requests) == 0 {
		return nil
	}
	var last struct {
		Messages []struct {
			Role    string
			Content any
		}
	}
	_ = json.Unmarshal(requests[len(requests)-1], &last) // serve took only valid JSON
	var results []string
	for _, message := range last.Messages {
		if message.Role == "tool" {
			results = append(results, fmt.Sprint(message.Content))
		}
	}
	return results
}

func (m *Model) serve(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	protocol := protocolAt(r.URL.Path)
	if err != nil || !json.Valid(body) || protocol.play == nil {
		http.Error(w, `{"error":"not a request for a model"}`, http.StatusBadRequest)
		return
	}
	if r.Header.Get(protocol.keyHeader) != protocol.keyPrefix+ModelKey {
		http.Error(w, `{"error":"wrong key"}`, http.StatusUnauthorized)
		return
	}
	step := Say("The script has ended.")
	m.mu.Lock()
	m.requests = append(m.requests, body)
	serial := len(m.requests)
	if serial <= len(m.steps) {
		step = m.steps[serial-1]
	}
	m.mu.Unlock()

	w.Header().Set("Content-Type", "text/event-stream")
	if step.Handler != nil {
		step.Handler(w, r)
		return
	}
	protocol.play(reply{step, w, serial})
}
