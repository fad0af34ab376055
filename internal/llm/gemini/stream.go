package gemini

import (
	"github.com/go-json-experiment/json/jsontext"

	"polycode/internal/llm"
	"polycode/internal/llm/wire"
)

type chunk struct {
	Error      jsontext.Value `json:"error"`
	Candidates []struct {
		Content      content        `json:"content"`
		FinishReason string         `json:"finishReason"`
		Continuation jsontext.Value `json:"continuationToken"`
	} `json:"candidates"`
	PromptFeedback struct {
		BlockReason string `json:"blockReason"`
	} `json:"promptFeedback"`
	Usage usage `json:"usageMetadata"`
}

type usage struct {
	Prompt     int `json:"promptTokenCount"`
	Cached     int `json:"cachedContentTokenCount"`
	Candidates int `json:"candidatesTokenCount"`
	Thoughts   int `json:"thoughtsTokenCount"`
}

type decoder struct {
	b      *wire.Builder
	text   *wire.Piece // the text or thought that the next chunk may continue
	signed bool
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
	if u := c.Usage; u != (usage{}) {
		d.b.Usage = llm.Usage{Input: u.Prompt, Output: u.Candidates + u.Thoughts, Cached: u.Cached}
	}
	if c.PromptFeedback.BlockReason != "" {
		d.b.Stop = llm.StopRefusal
	}
	if len(c.Candidates) == 0 {
		return nil
	}
	for _, p := range c.Candidates[0].Content.Parts {
		if err := d.part(p); err != nil {
			return err
		}
	}
	if token := c.Candidates[0].Continuation; wire.IsSet(token) {
		d.b.Resume = append([]byte(`"continuationToken":`), token...)
	}
	switch reason := c.Candidates[0].FinishReason; reason {
	case "", "FINISH_REASON_UNSPECIFIED":
	case "STOP":
		d.b.Stop = llm.StopEnd
	case "MAX_TOKENS":
		d.b.Stop = llm.StopLength
	case "CONTINUATION":
		d.b.Stop, d.b.Paused = llm.StopLength, d.b.Resume != nil
	case "MISSING_THOUGHT_SIGNATURE":
		return wire.StreamError([]byte(reason))
	case "MALFORMED_FUNCTION_CALL", "MALFORMED_RESPONSE", "UNEXPECTED_TOOL_CALL", "TOO_MANY_TOOL_CALLS", "OTHER":
		return wire.Broken("the server ended the reply with " + reason)
	default: // one of many filters
		d.b.Stop = llm.StopRefusal
	}
	return nil
}

func (d *decoder) part(p part) error {
	if p.Call != nil {
		d.text = nil
		call := d.b.Open(llm.CallPart)
		call.ID, call.Name = p.Call.ID, p.Call.Name
		d.b.Count(len(call.Name))
		d.b.Append(call, string(p.Call.Args))
		return d.b.SetState(call, state{p.Call.ID, p.Signature})
	}
	var text string
	if p.Text != nil {
		text = *p.Text
	}
	if text == "" && p.Signature == "" {
		return nil
	}
	kind := llm.TextPart
	if p.Thought {
		kind = llm.ReasoningPart
	}
	if d.text == nil || d.text.Kind != kind || d.signed && p.Signature != "" {
		d.text, d.signed = d.b.Open(kind), false
	}
	d.b.Append(d.text, text)
	if p.Signature == "" {
		return nil
	}
	d.signed = true
	return d.b.SetState(d.text, state{Signature: p.Signature})
}

func (*decoder) Finish() error { return nil }
