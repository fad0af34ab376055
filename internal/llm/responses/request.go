// Package responses speaks OpenAI's Responses API, with nothing stored on the server.
package responses

import (
	"encoding/json"
	"slices"
	"strings"

	"polycode/internal/llm"
	"polycode/internal/llm/wire"
)

// Format is a wire.Format.
type Format struct {
	Model     string
	MaxOutput int // 0 leaves it to the server
}

type request struct {
	Model           string   `json:"model"`
	Stream          bool     `json:"stream"`
	Store           bool     `json:"store"`
	Include         []string `json:"include,omitempty"`
	MaxOutputTokens int      `json:"max_output_tokens,omitzero"`
	PromptCacheKey  string   `json:"prompt_cache_key,omitzero"`
	Reasoning       struct {
		Effort  string `json:"effort,omitzero"`
		Summary string `json:"summary,omitzero"`
	} `json:"reasoning,omitzero"`
	Instructions string `json:"instructions,omitzero"`
	Tools        []tool `json:"tools,omitempty"`
	Input        []item `json:"input"`
}

type tool struct {
	Type        string          `json:"type"`
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"`
	Strict      bool            `json:"strict"` // left out, it means true
}

type item struct {
	Type      string              `json:"type,omitzero"`
	ID        string              `json:"id,omitzero"`
	Role      string              `json:"role,omitzero"`
	Status    string              `json:"status,omitzero"`
	Phase     string              `json:"phase,omitzero"`
	Summary   []block             `json:"summary,omitzero"`
	Encrypted string              `json:"encrypted_content,omitzero"`
	Content   wire.Content[block] `json:"content,omitzero"`
	CallID    string              `json:"call_id,omitzero"`
	Name      string              `json:"name,omitzero"`
	Arguments string              `json:"arguments,omitzero"`
	Output    wire.Content[block] `json:"output,omitzero"`
}

type block struct {
	Type        string     `json:"type"`
	Text        *string    `json:"text,omitzero"`
	Annotations []struct{} `json:"annotations,omitzero"`
	ImageURL    string     `json:"image_url,omitzero"`
	Detail      string     `json:"detail,omitzero"`
}

// state is the State of every kind of part.
type state struct {
	ID        string `json:"id,omitzero"`
	Phase     string `json:"phase,omitzero"`
	Encrypted string `json:"encrypted,omitzero"`
	// Raw says that the text is the reasoning itself, not a summary.
	Raw bool `json:"raw,omitzero"`
	// Breaks are the offsets at which a sectionBreak joins the sections of the text.
	Breaks []int `json:"breaks,omitempty"`
}

const sectionBreak = "\n\n"

// Path implements wire.Format.
func (Format) Path() string { return "responses" }

// Head implements wire.Format.
func (f Format) Head(s wire.Settings) ([]byte, error) {
	r := request{Model: f.Model, Stream: true, MaxOutputTokens: f.MaxOutput, PromptCacheKey: s.CacheKey, Instructions: s.System}
	if s.Allows(wire.Reasoning) && !strings.HasPrefix(f.Model, "gpt-4") {
		r.Include, r.Reasoning.Effort = []string{"reasoning.encrypted_content"}, s.Effort
		if s.Allows(wire.Summaries) {
			r.Reasoning.Summary = "auto"
		}
	}
	for _, spec := range s.Tools {
		r.Tools = append(r.Tools, tool{Type: "function", Name: spec.Name, Description: spec.Description, Parameters: spec.Schema})
	}
	return wire.Marshal(r)
}

// Turn implements wire.Format.
func (Format) Turn(t wire.Turn) ([]byte, error) {
	if t.Assistant {
		return assistant(t.Parts)
	}
	var items []item
	for _, answer := range t.Answers {
		items = append(items, item{Type: "function_call_output", CallID: answer.CallID, Output: input(answer.Parts())})
	}
	if len(t.Parts) > 0 {
		items = append(items, item{Role: "user", Content: input(t.Parts)})
	}
	return wire.Marshal(items)
}

func input(parts []llm.Part) (c wire.Content[block]) {
	if len(parts) == 1 && parts[0].Kind == llm.TextPart {
		c.Text = parts[0].Text
		return c
	}
	for _, p := range parts {
		b := block{Type: "input_text", Text: &p.Text}
		if p.Kind == llm.ImagePart {
			b = block{Type: "input_image", ImageURL: wire.DataURL(p.Image), Detail: "auto"}
		}
		c.Blocks = append(c.Blocks, b)
	}
	return c
}

// assistant sends item ids only after encrypted reasoning: an id ties an item
// to its reasoning, and the server refuses either without the other.
func assistant(parts []llm.Part) ([]byte, error) {
	var items []item
	tied := false
	for _, p := range parts {
		s := wire.StateOf[state](p.State)
		if tied = tied || s.Encrypted != ""; !tied {
			s.ID = ""
		}
		switch {
		case p.Kind == llm.ReasoningPart && (s.Raw || s.Encrypted == ""):
			content := wire.Content[block]{Blocks: sections("reasoning_text", p.Text, s.Breaks)}
			items = append(items, item{Type: "reasoning", ID: s.ID, Encrypted: s.Encrypted, Summary: []block{}, Content: content})
		case p.Kind == llm.ReasoningPart:
			items = append(items, item{Type: "reasoning", ID: s.ID, Encrypted: s.Encrypted, Summary: sections("summary_text", p.Text, s.Breaks)})
		case p.Kind == llm.TextPart && s.ID != "":
			content := wire.Content[block]{Blocks: []block{{Type: "output_text", Text: &p.Text, Annotations: []struct{}{}}}}
			items = append(items, item{Type: "message", ID: s.ID, Role: "assistant", Status: "completed", Phase: s.Phase, Content: content})
		case p.Kind == llm.TextPart && p.Text != "":
			items = append(items, item{Role: "assistant", Phase: s.Phase, Content: wire.Content[block]{Text: p.Text}})
		case p.Kind == llm.CallPart:
			arguments, err := wire.Arguments(p.Call)
			if err != nil {
				return nil, err
			}
			items = append(items, item{Type: "function_call", ID: s.ID, CallID: p.Call.ID, Name: p.Call.Name, Arguments: arguments})
		}
	}
	for items[len(items)-1].Type == "reasoning" { // what followed it was cut off
		items = items[:len(items)-1]
	}
	return wire.Marshal(items)
}

// sections splits text where it was joined, unless redaction has moved the place.
func sections(kind, text string, breaks []int) []block {
	blocks := []block{}
	for _, at := range slices.Backward(breaks) {
		if section, ok := strings.CutPrefix(text[min(max(at, 0), len(text)):], sectionBreak); ok && at > 0 {
			blocks, text = append(blocks, block{Type: kind, Text: &section}), text[:at]
		}
	}
	if text != "" {
		blocks = append(blocks, block{Type: kind, Text: &text})
	}
	slices.Reverse(blocks)
	return blocks
}
