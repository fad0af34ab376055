// Package anthropic speaks Anthropic's Messages API.
package anthropic

import (
	"cmp"
	"encoding/json"
	"strings"

	"polycode/internal/llm"
	"polycode/internal/llm/wire"
)

// Version is the value of the anthropic-version header. Gateways know no later one.
const Version = "2023-06-01"

// Format is a wire.Format. It needs wire.Config.Breakpoints.
type Format struct {
	Model     string
	MaxOutput int // 0 chooses by the model's generation
}

type request struct {
	Model        string   `json:"model"`
	Stream       bool     `json:"stream"`
	MaxTokens    int      `json:"max_tokens"`
	Thinking     thinking `json:"thinking,omitzero"`
	OutputConfig struct {
		Effort string `json:"effort"`
	} `json:"output_config,omitzero"`
	Tools    []tool    `json:"tools,omitempty"`
	System   []block   `json:"system,omitempty"`
	Messages []message `json:"messages"`
}

type thinking struct {
	Type    string `json:"type"`
	Budget  int    `json:"budget_tokens,omitzero"`
	Display string `json:"display,omitzero"`
}

type tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	InputSchema json.RawMessage `json:"input_schema"`
	// Without Eager a long argument arrives in one piece, after a silence that looks like a stall.
	Eager bool `json:"eager_input_streaming,omitzero"`
}

// message has Content last, where wire puts cache marks.
type message struct {
	Role    string  `json:"role"`
	Content []block `json:"content"`
}

type block struct {
	Type      string          `json:"type"`
	Text      string          `json:"text,omitzero"`
	Thinking  *string         `json:"thinking,omitzero"`
	Signature string          `json:"signature,omitzero"`
	Data      string          `json:"data,omitzero"`
	ID        string          `json:"id,omitzero"`
	Name      string          `json:"name,omitzero"`
	Input     json.RawMessage `json:"input,omitzero"`
	ToolUseID string          `json:"tool_use_id,omitzero"`
	IsError   bool            `json:"is_error,omitzero"`
	Content   []block         `json:"content,omitempty"`
	Source    source          `json:"source,omitzero"`
	Cache     wire.CacheMark  `json:"cache_control,omitzero"`
}

type source struct {
	Type      string `json:"type"`
	MediaType string `json:"media_type"`
	Data      []byte `json:"data"`
}

// state is a reasoning part's State: a signature, or the Data of a redacted block.
type state struct {
	Signature string `json:"signature,omitzero"`
	Data      string `json:"data,omitzero"`
}

// Path implements wire.Format.
func (Format) Path() string { return "messages" }

// generation is 45 for Claude 4.5, however it is spelled, and 0 for a model that is not Claude.
func generation(model string) int {
	_, name, isClaude := strings.Cut(strings.ToLower(model), "claude")
	if !isClaude {
		return 0
	}
	numbers := strings.FieldsFunc(name, func(r rune) bool { return r < '0' || r > '9' })
	if len(numbers) == 0 || len(numbers[0]) > 1 {
		return 99
	}
	n := int(numbers[0][0]-'0') * 10
	if len(numbers) > 1 && len(numbers[1]) == 1 { // not a date
		n += int(numbers[1][0] - '0')
	}
	return n
}

// Head implements wire.Format.
func (f Format) Head(s wire.Settings) ([]byte, error) {
	generation, limit := generation(f.Model), 32_000
	switch {
	case generation >= 45:
		limit = 64_000
	case generation > 0 && generation < 37:
		limit = 4096
	}
	r := request{Model: f.Model, Stream: true, MaxTokens: cmp.Or(f.MaxOutput, limit)}
	switch budget := min(wire.ThinkingBudget(s.Effort), r.MaxTokens*3/4); {
	case !s.Allows(wire.Reasoning):
	case generation >= 46:
		r.Thinking.Type, r.OutputConfig.Effort = "adaptive", s.Effort
		if s.Allows(wire.Summaries) {
			r.Thinking.Display = "summarized"
		}
	case budget >= 1024 && !s.Unsigned:
		r.Thinking = thinking{Type: "enabled", Budget: budget}
	}
	for _, spec := range s.Tools {
		r.Tools = append(r.Tools, tool{spec.Name, spec.Description, spec.Schema, generation > 0 && s.Allows(wire.StreamOptions)})
	}
	if s.System != "" {
		r.System = []block{{Type: "text", Text: s.System, Cache: true}}
	}
	return wire.Marshal(r)
}

// Turn implements wire.Format.
func (Format) Turn(t wire.Turn) ([]byte, error) {
	m := message{Role: "user"}
	for _, answer := range t.Answers {
		m.Content = append(m.Content, block{Type: "tool_result", ToolUseID: answer.CallID, IsError: answer.IsError, Content: blocks(answer.Parts())})
	}
	m.Content = append(m.Content, blocks(t.Parts)...)
	if t.Assistant {
		m.Role = "assistant"
		for last := len(m.Content) - 1; strings.HasSuffix(m.Content[last].Type, "thinking"); last-- {
			m.Content = m.Content[:last] // no message may end in thinking, as a cut one can
		}
	}
	return wire.Marshal([]message{m})
}

func blocks(parts []llm.Part) []block {
	var list []block
	for _, p := range parts {
		switch s := wire.StateOf[state](p.State); {
		case p.Kind == llm.TextPart && strings.TrimSpace(p.Text) != "":
			list = append(list, block{Type: "text", Text: p.Text})
		case p.Kind == llm.ImagePart:
			list = append(list, block{Type: "image", Source: source{"base64", p.Image.MediaType, p.Image.Data}})
		case p.Kind == llm.CallPart:
			list = append(list, block{Type: "tool_use", ID: p.Call.ID, Name: p.Call.Name, Input: p.Call.Input})
		case s.Data != "":
			list = append(list, block{Type: "redacted_thinking", Data: s.Data})
		case s.Signature != "":
			list = append(list, block{Type: "thinking", Thinking: &p.Text, Signature: s.Signature})
		}
	}
	return list
}
