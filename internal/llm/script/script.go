// Package script is a model that plays prepared steps, for demos and for
// trying rules and hooks without a key.
package script

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tailscale/hujson"

	"polycode/internal/llm"
)

const (
	maxSize = 64 << 20
	window  = 200_000
	ended   = "The script has ended."
)

// Step is one reply. With When, it is played only in a conversation whose
// first user message contains that text, which then plays no step without one.
type Step struct {
	Text      string    `json:"text,omitempty"`
	Reasoning string    `json:"reasoning,omitempty"`
	Calls     []Call    `json:"calls,omitempty"`
	DelayMs   int       `json:"delayMs,omitempty"`
	Usage     llm.Usage `json:"usage,omitzero"`
	When      string    `json:"when,omitempty"`
}

// Call is a tool call of a Step.
type Call struct {
	Name  string          `json:"name"`
	Input json.RawMessage `json:"input,omitempty"`
}

// Model plays one step for each request.
type Model struct {
	name    string
	steps   []Step
	started bool
}

// New returns a Model named script:demo.
func New(steps []Step) *Model { return &Model{name: "demo", steps: steps} }

// Load returns a Model that plays a file.
func Load(path string) (*Model, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("script: %w", err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxSize+1))
	if err != nil {
		return nil, fmt.Errorf("script: %w", err)
	}
	steps, err := Parse(data)
	if err != nil {
		return nil, fmt.Errorf("script %s: %w", path, err)
	}
	return &Model{name: path, steps: steps}, nil
}

// Parse reads a JSON list of steps, with comments and trailing commas.
func Parse(data []byte) ([]Step, error) {
	if len(data) > maxSize {
		return nil, fmt.Errorf("the file is larger than %d MiB", maxSize>>20)
	}
	if bytes.IndexByte(data, 0) >= 0 || !utf8.Valid(data) {
		return nil, errors.New("the file is in UTF-16 or another encoding; save it as UTF-8")
	}
	// The newline ends a comment on the last line.
	data, err := hujson.Standardize(slices.Concat(bytes.TrimPrefix(data, []byte("\ufeff")), []byte("\n")))
	if err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if open, _ := decoder.Token(); open != json.Delim('[') {
		return nil, errors.New(`expected a list of steps, such as [{"text": "Hello"}]`)
	}
	var steps []Step
	for decoder.More() {
		start := len(data) - len(bytes.TrimLeft(data[decoder.InputOffset():], ", \t\r\n"))
		var step Step
		err := decoder.Decode(&step)
		if err == nil && slices.ContainsFunc(step.Calls, func(c Call) bool { return c.Name == "" }) {
			err = errors.New(`a call has no "name"`)
		}
		if err != nil {
			line := 1 + bytes.Count(data[:start], []byte("\n"))
			return nil, fmt.Errorf("line %d, step %d: %s", line, len(steps)+1, strings.TrimPrefix(err.Error(), "json: "))
		}
		steps = append(steps, step)
	}
	return steps, nil
}

// Info reports a price of zero.
func (m *Model) Info() llm.Info {
	return llm.Info{Provider: "script", Name: m.name, Window: window, Price: &llm.Price{}}
}

// Stream plays the next step.
func (m *Model) Stream(ctx context.Context, req *llm.Request, watch llm.Watcher) (*llm.Reply, error) {
	if !m.started {
		m.started, m.steps = true, stepsFor(req.Messages, m.steps)
	}
	step := Step{Text: ended}
	if len(m.steps) > 0 {
		step, m.steps = m.steps[0], m.steps[1:]
	}
	if step.DelayMs > 0 {
		select {
		case <-time.After(time.Duration(step.DelayMs) * time.Millisecond):
		case <-ctx.Done():
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}

	message := &llm.Message{Role: llm.Assistant, Origin: m.Info().ID()}
	reply := &llm.Reply{Message: message, Stop: llm.StopEnd, Usage: step.Usage}
	if step.Reasoning != "" {
		watch.Reasoning(step.Reasoning)
		message.Parts = append(message.Parts, llm.Part{Kind: llm.ReasoningPart, Text: step.Reasoning})
	}
	if step.Text != "" {
		watch.Text(step.Text)
		message.Parts = append(message.Parts, llm.Part{Kind: llm.TextPart, Text: step.Text})
	}
	for _, c := range step.Calls {
		call := &llm.Call{ID: llm.NewCallID(), Name: c.Name, Input: llm.CallInput(c.Input)}
		message.Parts = append(message.Parts, llm.Part{Kind: llm.CallPart, Call: call})
		reply.Stop = llm.StopCalls
	}
	return reply, nil
}

func stepsFor(history []*llm.Message, steps []Step) []Step {
	var first string
	if at := slices.IndexFunc(history, func(m *llm.Message) bool { return m.Role == llm.User }); at >= 0 {
		first = history[at].Text()
	}
	var general, matched []Step
	for _, step := range steps {
		if step.When == "" {
			general = append(general, step)
		} else if strings.Contains(first, step.When) {
			matched = append(matched, step)
		}
	}
	if matched != nil {
		return matched
	}
	return general
}
