// Package event is what the agent and its front ends say to each other.
// Text in an event is redacted but still untrusted: a front end escapes it.
package event

import (
	"encoding/json"

	"polycode/internal/llm"
)

// Event is one of the types in this file. Type is its name in JSON.
type Event interface{ Type() string }

// Sink receives a conversation's events, one at a time and in order.
type Sink func(Event)

// TextDelta is a piece of the answer.
type TextDelta struct {
	Text string `json:"text"`
}

// ReasoningDelta is a piece of the model's reasoning.
type ReasoningDelta struct {
	Text string `json:"text"`
}

// ToolCall is a complete call, to a known tool or not. Exactly one ToolResult
// or ToolDenied follows it.
type ToolCall struct {
	ID    string          `json:"id"`
	Name  string          `json:"name"`
	Input json.RawMessage `json:"input"`
}

// ToolStart says that a call was allowed and is running. Summary is its
// command, path or pattern.
type ToolStart struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Summary string `json:"summary"`
}

// ToolOutput is live output of a running call. Pieces may be left out.
type ToolOutput struct {
	ID   string `json:"id"`
	Text string `json:"text"`
}

// ToolResult is what the model is told. Diff is a unified diff of an edit.
type ToolResult struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Output  string `json:"output"`
	IsError bool   `json:"isError"`
	Diff    string `json:"diff,omitempty"`
}

// ToolDenied is a call that did not run. Remedy names the flag or rule that
// would allow it, if there is one.
type ToolDenied struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Summary string `json:"summary,omitempty"`
	Reason  string `json:"reason"`
	Remedy  string `json:"remedy,omitempty"`
}

// Retry voids the deltas of the reply in progress.
type Retry struct {
	Attempt int    `json:"attempt"`
	WaitMS  int64  `json:"waitMs"`
	Reason  string `json:"reason"`
}

// StepComplete ends one reply of the model, before its calls. Context is the
// number of tokens that the conversation now fills of Window.
type StepComplete struct {
	Usage   llm.Usage `json:"usage"`
	Cost    float64   `json:"cost"`
	Context int       `json:"context"`
	Window  int       `json:"window"`
}

// Steered says that text typed during the turn has joined the conversation.
type Steered struct {
	Text string `json:"text"`
}

// Notice is one thing for the user to know, such as a blocked host.
type Notice struct {
	Message string `json:"message"`
}

// Todo is the whole current plan.
type Todo struct {
	Items []TodoItem `json:"items"`
}

// TodoItem is a step of the plan. Status is "pending", "active" or "done".
type TodoItem struct {
	Text   string `json:"text"`
	Status string `json:"status"`
}

// Subagent wraps an event of the child that the call ID started.
type Subagent struct {
	ID    string `json:"id"`
	Event Tagged `json:"event"`
}

// Error is why a turn failed. TurnComplete still follows.
type Error struct {
	Message string `json:"message"`
}

// TurnComplete ends every turn. Stop is "done", "interrupted" or "failed".
// Usage and Cost (USD) cover the turn, subagents included.
type TurnComplete struct {
	Stop      string    `json:"stop"`
	Usage     llm.Usage `json:"usage"`
	Cost      float64   `json:"cost"`
	SessionID string    `json:"sessionId,omitempty"`
}

func (TextDelta) Type() string      { return "text_delta" }
func (ReasoningDelta) Type() string { return "reasoning_delta" }
func (ToolCall) Type() string       { return "tool_call" }
func (ToolStart) Type() string      { return "tool_start" }
func (ToolOutput) Type() string     { return "tool_output" }
func (ToolResult) Type() string     { return "tool_result" }
func (ToolDenied) Type() string     { return "tool_denied" }
func (Retry) Type() string          { return "retry" }
func (StepComplete) Type() string   { return "step_complete" }
func (Steered) Type() string        { return "steered" }
func (Notice) Type() string         { return "notice" }
func (Todo) Type() string           { return "todo" }
func (Subagent) Type() string       { return "subagent" }
func (Error) Type() string          { return "error" }
func (TurnComplete) Type() string   { return "turn_complete" }

// Tagged encodes an event as its fields beside a "type".
type Tagged struct{ Event }

// MarshalJSON implements [json.Marshaler].
func (t Tagged) MarshalJSON() ([]byte, error) {
	fields, err := json.Marshal(t.Event)
	if err != nil {
		return nil, err
	}
	return append([]byte(`{"type":"`+t.Type()+`",`), fields[1:]...), nil
}
