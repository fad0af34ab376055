package chat

import (
	"cmp"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"polycode/internal/llm"
	"polycode/internal/llm/wire"
)

type chunk struct {
	Error   jsontext.Value `json:"error"`
	Choices []struct {
		Delta              delta          `json:"delta"`
		FinishReason       string         `json:"finish_reason"`
		NativeFinishReason string         `json:"native_finish_reason"`
		Error              jsontext.Value `json:"error"`
	} `json:"choices"`
	Usage *usage `json:"usage"`
}

type delta struct {
	Content          jsontext.Value `json:"content"`
	Refusal          string         `json:"refusal"`
	Reasoning        string         `json:"reasoning"`
	ReasoningContent string         `json:"reasoning_content"`
	ReasoningDetails []detail       `json:"reasoning_details"`
	ToolCalls        []callDelta    `json:"tool_calls"`
}

type callDelta struct {
	Index    *int   `json:"index"`
	ID       string `json:"id"`
	Function struct {
		Name      string         `json:"name"`
		Arguments jsontext.Value `json:"arguments"`
	} `json:"function"`
	ExtraContent jsontext.Value `json:"extra_content"`
}

type usage struct {
	Prompt        int     `json:"prompt_tokens"`
	Completion    int     `json:"completion_tokens"`
	Total         int     `json:"total_tokens"`
	Cost          float64 `json:"cost"`
	PromptDetails struct {
		Cached     int `json:"cached_tokens"`
		CacheWrite int `json:"cache_write_tokens"`
	} `json:"prompt_tokens_details"`
}

type decoder struct {
	b               *wire.Builder
	text, reasoning *wire.Piece
	details         []openDetail
	calls           []openCall
	refused         bool
}

type openDetail struct {
	detail
	piece *wire.Piece
}

type openCall struct {
	index *int
	piece *wire.Piece
}

// NewDecoder implements wire.Format.
func (Format) NewDecoder(b *wire.Builder) wire.Decoder { return &decoder{b: b} }

func (d *decoder) Event(data []byte) error {
	var c chunk
	if err := wire.Unmarshal(data, &c); err != nil {
		return err
	}
	if wire.IsSet(c.Error) {
		return wire.StreamError(data)
	}
	if u := c.Usage; u != nil {
		// The total has the reasoning that xAI and Gemini leave out of the completion.
		output := max(u.Completion, u.Total-u.Prompt)
		d.b.Usage = llm.Usage{Input: u.Prompt, Output: output, Cached: u.PromptDetails.Cached, CacheWrite: u.PromptDetails.CacheWrite}
		d.b.Cost = u.Cost
	}
	if len(c.Choices) == 0 {
		return nil
	}
	choice := &c.Choices[0]
	if wire.IsSet(choice.Error) {
		return wire.StreamError(choice.Error)
	}
	if err := d.delta(&choice.Delta); err != nil {
		return err
	}
	switch choice.NativeFinishReason {
	case "length", "max_tokens", "MAX_TOKENS", "max_output_tokens":
		choice.FinishReason = "length"
	}
	switch choice.FinishReason {
	case "":
	case "length", "model_length":
		d.b.Stop = llm.StopLength
	case "content_filter":
		d.b.Stop = llm.StopRefusal
	case "error", "insufficient_system_resource", "network_error", "abort":
		return wire.Broken("the server ended the reply with " + choice.FinishReason)
	default:
		d.b.Stop = cmp.Or(d.b.Stop, llm.StopEnd)
	}
	return nil
}

func (d *decoder) delta(delta *delta) error {
	for _, fragment := range delta.ReasoningDetails {
		d.detail(fragment)
	}
	if len(delta.ReasoningDetails) == 0 { // else they repeat the details
		d.b.Extend(&d.reasoning, llm.ReasoningPart, cmp.Or(delta.ReasoningContent, delta.Reasoning))
	}
	if err := d.content(delta.Content, &d.text, llm.TextPart); err != nil {
		return err
	}
	d.b.Extend(&d.text, llm.TextPart, delta.Refusal)
	d.refused = d.refused || delta.Refusal != ""
	for _, fragment := range delta.ToolCalls {
		if err := d.call(fragment); err != nil {
			return err
		}
	}
	return nil
}

// content reads a string, or Mistral's list of text and thinking blocks.
func (d *decoder) content(content jsontext.Value, piece **wire.Piece, kind llm.PartKind) error {
	if !wire.IsSet(content) {
		return nil
	}
	if content.Kind() == '"' {
		var text string
		err := wire.Unmarshal(content, &text)
		d.b.Extend(piece, kind, text)
		return err
	}
	var blocks []struct {
		Text     string         `json:"text"`
		Thinking jsontext.Value `json:"thinking"`
	}
	if err := wire.Unmarshal(content, &blocks); err != nil {
		return err
	}
	for _, block := range blocks {
		d.b.Extend(piece, kind, block.Text)
		if kind == llm.TextPart {
			if err := d.content(block.Thinking, &d.reasoning, llm.ReasoningPart); err != nil {
				return err
			}
		}
	}
	return nil
}

// detail merges the fragments of one entry. Encrypted entries come whole.
func (d *decoder) detail(f detail) {
	last := len(d.details) - 1
	if last < 0 || d.details[last].Type != f.Type || d.details[last].Index != f.Index || f.Data != "" {
		d.details = append(d.details, openDetail{detail{Type: f.Type, Index: f.Index, Data: f.Data}, d.b.Open(llm.ReasoningPart)})
		last++
	}
	open := &d.details[last]
	open.ID, open.Format, open.Signature = cmp.Or(f.ID, open.ID), cmp.Or(f.Format, open.Format), cmp.Or(f.Signature, open.Signature)
	d.b.Count(len(f.Data) + len(f.Signature))
	d.b.Append(open.piece, f.Text+f.Summary)
}

// call finds the call that a fragment continues. Servers omit indexes, repeat
// them, and omit or repeat ids, so no one field can decide.
func (d *decoder) call(f callDelta) error {
	arguments := string(f.Function.Arguments) // some servers send the object itself
	if f.Function.Arguments.Kind() != '{' && arguments != "" {
		if err := wire.Unmarshal(f.Function.Arguments, &arguments); err != nil {
			return err
		}
	}
	var piece *wire.Piece
	for _, open := range slices.Backward(d.calls) {
		sameIndex := f.Index == nil || open.index == nil || *f.Index == *open.index
		sameID := f.ID == "" || open.piece.ID == "" || f.ID == open.piece.ID || f.Function.Name == "" && f.Index != nil
		if sameIndex && sameID {
			piece = open.piece
			break
		}
	}
	if piece == nil || f.Function.Name != "" && arguments != "" && jsontext.Value(piece.Content).IsValid() {
		piece = d.b.Open(llm.CallPart)
		d.calls = append(d.calls, openCall{f.Index, piece})
	}
	if piece.Name == "" || piece.ID == "" {
		d.b.Count(len(f.ID) + len(f.Function.Name))
	}
	piece.ID, piece.Name = cmp.Or(piece.ID, f.ID), cmp.Or(piece.Name, f.Function.Name)
	d.b.Append(piece, arguments)
	if wire.IsSet(f.ExtraContent) {
		return d.b.SetState(piece, f.ExtraContent)
	}
	return nil
}

func (d *decoder) Finish() error {
	if d.b.Stop == "" { // [DONE] with no reason: only whole arguments show that nothing was cut
		for _, call := range d.calls {
			if !jsontext.Value(call.piece.Content).IsValid() {
				return wire.Broken("the stream ended within a call's arguments")
			}
		}
		d.b.Stop = llm.StopEnd
	}
	if d.refused && d.b.Stop == llm.StopEnd {
		d.b.Stop = llm.StopRefusal
	}
	// Details that nothing signs stay plain reasoning, which the agent may redact.
	if slices.ContainsFunc(d.details, func(o openDetail) bool { return o.Signature+o.Data != "" }) {
		for _, open := range d.details {
			if err := d.b.SetState(open.piece, open.detail); err != nil {
				return err
			}
		}
	}
	return nil
}
