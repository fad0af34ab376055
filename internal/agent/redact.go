package agent

import (
	"bytes"
	"encoding/json"
	"slices"

	"polycode/internal/llm"
	"polycode/redact"
)

// redactMessage returns a copy for the history. Signed reasoning is left as it is.
func redactMessage(r *redact.Redactor, m *llm.Message) *llm.Message {
	clean := *m
	clean.Parts = slices.Clone(m.Parts)
	for i := range clean.Parts {
		switch p := &clean.Parts[i]; {
		case p.Kind == llm.TextPart, p.Kind == llm.ReasoningPart && p.State == nil:
			p.Text = r.String(p.Text)
		case p.Kind == llm.CallPart:
			call := redactCall(r, *p.Call)
			p.Call = &call
		}
	}
	return &clean
}

// redactCall redacts each string of the input on its own, so it stays valid JSON.
func redactCall(r *redact.Redactor, call llm.Call) llm.Call {
	var clean json.RawMessage
	copied := 0
	tokens := json.NewDecoder(bytes.NewReader(call.Input))
	tokens.UseNumber()
	for {
		from := int(tokens.InputOffset())
		token, err := tokens.Token()
		if err != nil {
			break
		}
		text, _ := token.(string)
		if safe := r.String(text); safe != text {
			from += bytes.IndexByte(call.Input[from:], '"')
			quoted, _ := json.Marshal(safe)
			clean = append(append(clean, call.Input[copied:from]...), quoted...)
			copied = int(tokens.InputOffset())
		}
	}
	if clean != nil {
		call.Input = append(clean, call.Input[copied:]...)
	}
	return call
}
