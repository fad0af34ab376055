// Package chat speaks Chat Completions, as the many compatible servers do.
package chat

import (
	"encoding/json"
	"slices"
	"strings"

	"polycode/internal/llm"
	"polycode/internal/llm/wire"
)

// Quirks are the ways in which servers differ.
type Quirks struct {
	// ReasoningContent: every assistant message needs reasoning_content, even if empty (DeepSeek).
	ReasoningContent bool
	// NoReasoningReplay: the server refuses its own reasoning in a request (Groq).
	NoReasoningReplay bool
	// ReasoningObject: effort goes in reasoning.effort (OpenRouter).
	ReasoningObject bool
	// Mistral refuses stream_options, and a user message right after a result.
	NoStreamOptions, NoUserAfterTool bool
	// MaxEffort: the server knows the effort "max".
	MaxEffort bool
}

// Format is a wire.Format.
type Format struct {
	Model     string
	MaxOutput int // 0 leaves it to the server
	// Breakpoints sends content as lists of blocks, which can carry cache_control.
	Breakpoints bool
	Quirks
}

type request struct {
	Model         string `json:"model"`
	Stream        bool   `json:"stream"`
	StreamOptions struct {
		IncludeUsage bool `json:"include_usage"`
	} `json:"stream_options,omitzero"`
	MaxTokens       int    `json:"max_tokens,omitzero"`
	MaxCompletion   int    `json:"max_completion_tokens,omitzero"`
	ReasoningEffort string `json:"reasoning_effort,omitzero"`
	Reasoning       struct {
		Effort string `json:"effort"`
	} `json:"reasoning,omitzero"`
	Tools    []tool    `json:"tools,omitempty"`
	Messages []message `json:"messages"`
}

type tool struct {
	Type     string `json:"type"`
	Function struct {
		Name        string          `json:"name"`
		Description string          `json:"description"`
		Parameters  json.RawMessage `json:"parameters"`
	} `json:"function"`
}

// message has Content last, where wire puts cache marks.
type message struct {
	Role             string     `json:"role"`
	ToolCallID       string     `json:"tool_call_id,omitzero"`
	ReasoningContent *string    `json:"reasoning_content,omitzero"`
	ReasoningDetails []detail   `json:"reasoning_details,omitempty"`
	ToolCalls        []toolCall `json:"tool_calls,omitempty"`
	Content          content    `json:"content"`
}

type content = wire.Content[block]

type block struct {
	Type     string `json:"type"`
	Text     string `json:"text,omitzero"`
	ImageURL struct {
		URL string `json:"url"`
	} `json:"image_url,omitzero"`
	Cache wire.CacheMark `json:"cache_control,omitzero"`
}

type toolCall struct {
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	} `json:"function"`
	ExtraContent json.RawMessage `json:"extra_content,omitzero"` // Gemini's signature; a call's State
}

// detail is an entry of OpenRouter's reasoning_details. Without Text and Summary, it is a reasoning part's State.
type detail struct {
	Type      string `json:"type"`
	Text      string `json:"text,omitzero"`
	Summary   string `json:"summary,omitzero"`
	Data      string `json:"data,omitzero"`
	ID        string `json:"id,omitzero"`
	Format    string `json:"format,omitzero"`
	Index     int    `json:"index"`
	Signature string `json:"signature,omitzero"`
}

// Path implements wire.Format.
func (Format) Path() string { return "chat/completions" }

// Head implements wire.Format.
func (f Format) Head(s wire.Settings) ([]byte, error) {
	r := request{Model: f.Model, Stream: true, MaxTokens: f.MaxOutput}
	if !s.Allows(wire.MaxTokens) {
		r.MaxTokens, r.MaxCompletion = 0, f.MaxOutput
	}
	r.StreamOptions.IncludeUsage = !f.NoStreamOptions && s.Allows(wire.StreamOptions)
	if s.Effort == "max" && !f.MaxEffort {
		s.Effort = "high"
	}
	switch {
	case !s.Allows(wire.Reasoning):
	case f.ReasoningObject:
		r.Reasoning.Effort = s.Effort
	default:
		r.ReasoningEffort = s.Effort
	}
	for _, spec := range s.Tools {
		t := tool{Type: "function"}
		t.Function.Name, t.Function.Description, t.Function.Parameters = spec.Name, spec.Description, spec.Schema
		r.Tools = append(r.Tools, t)
	}
	if s.System != "" {
		system := message{Role: "system", Content: content{Text: s.System}}
		if f.Breakpoints {
			system.Content.Blocks = []block{{Type: "text", Text: s.System, Cache: true}}
		}
		r.Messages = []message{system}
	}
	return wire.Marshal(r)
}

// Turn implements wire.Format.
func (f Format) Turn(t wire.Turn) ([]byte, error) {
	if t.Assistant {
		m, err := f.assistant(t.Parts)
		if err != nil {
			return nil, err
		}
		return wire.Marshal([]message{m})
	}
	var messages []message
	for _, answer := range t.Answers {
		messages = append(messages, message{Role: "tool", ToolCallID: answer.CallID, Content: f.content(answer.Parts()[:1])})
	}
	if parts := append(t.ResultImages(), t.Parts...); len(parts) > 0 {
		if f.NoUserAfterTool && len(messages) > 0 {
			messages = append(messages, message{Role: "assistant", Content: content{Text: "I have the results."}})
		}
		messages = append(messages, message{Role: "user", Content: f.content(parts)})
	}
	return wire.Marshal(messages)
}

// content is a string where it can be, since some servers take nothing else.
func (f Format) content(parts []llm.Part) content {
	if !f.Breakpoints && !slices.ContainsFunc(parts, func(p llm.Part) bool { return p.Kind == llm.ImagePart }) {
		texts := make([]string, len(parts))
		for i, p := range parts {
			texts[i] = p.Text
		}
		return content{Text: strings.Join(texts, "\n\n")}
	}
	blocks := make([]block, len(parts))
	for i, p := range parts {
		blocks[i] = block{Type: "text", Text: p.Text}
		if p.Kind == llm.ImagePart {
			blocks[i].Type, blocks[i].ImageURL.URL = "image_url", wire.DataURL(p.Image)
		}
	}
	return content{Blocks: blocks}
}

func (f Format) assistant(parts []llm.Part) (message, error) {
	m := message{Role: "assistant"}
	var text, reasoning string
	for _, p := range parts {
		switch {
		case p.Kind == llm.TextPart:
			text += p.Text
		case p.Kind == llm.ReasoningPart && p.State == nil:
			reasoning += p.Text
		case p.Kind == llm.ReasoningPart:
			d := wire.StateOf[detail](p.State)
			if d.Type == "reasoning.summary" {
				d.Summary = p.Text
			} else {
				d.Text = p.Text
			}
			m.ReasoningDetails = append(m.ReasoningDetails, d)
		case p.Kind == llm.CallPart:
			arguments, err := wire.Arguments(p.Call)
			if err != nil {
				return m, err
			}
			call := toolCall{ID: p.Call.ID, Type: "function", ExtraContent: p.State}
			call.Function.Name, call.Function.Arguments = p.Call.Name, arguments
			m.ToolCalls = append(m.ToolCalls, call)
		}
	}
	if f.ReasoningContent || reasoning != "" && len(m.ToolCalls) > 0 && !f.NoReasoningReplay {
		m.ReasoningContent = &reasoning
	}
	m.Content.Text = text
	return m, nil
}
