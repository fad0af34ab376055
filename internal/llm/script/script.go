// Package script is a model that plays prepared steps, for demos and for
// trying rules and hooks without a key.
package script

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"polycode/internal/jsonc"
	"polycode/internal/llm"
)

const (
	window = 200_000
	ended  = "The script has ended."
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
	data, err := io.ReadAll(io.LimitReader(file, jsonc.MaxSize+1))
	if err != nil {
		return nil, fmt.Errorf("script: %w", err)
	}
	steps, err := parse(path, data)
	if err != nil {
		return nil, fmt.Errorf("script: %w", err)
	}
	return &Model{name: path, steps: steps}, nil
}

// parse reads a JSON list of steps, with comments and trailing commas.
func parse(name string, data []byte) ([]Step, error) {
	var steps []Step
	doc, err := jsonc.Decode(name, data, &steps)
	if err != nil {
		return nil, err
	}
	if len(steps) == 0 {
		return nil, fmt.Errorf(`%s has no steps; write a list such as [{"text": "Hello"}]`, name)
	}
	for i, step := range steps {
		if at := slices.IndexFunc(step.Calls, func(c Call) bool { return c.Name == "" }); at >= 0 {
			return nil, doc.At(fmt.Sprintf("/%d/calls/%d", i, at), errors.New(`a call has no "name"`))
		}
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
