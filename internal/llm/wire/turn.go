package wire

import (
	"cmp"
	"crypto/sha256"
	"encoding/base32"
	"encoding/json"
	"slices"
	"strings"

	"polycode/internal/llm"
)

const imageLeftOut = "[An image was left out: it is no longer stored, or the provider refused it.]"

// speaks is false for an assistant message with nothing that providers accept alone.
func speaks(m *llm.Message) bool {
	return m.Role == llm.Assistant && slices.ContainsFunc(m.Parts, func(p llm.Part) bool {
		return p.Kind == llm.CallPart || p.Kind == llm.TextPart && strings.TrimSpace(p.Text) != ""
	})
}

// turnEnd returns the index after the turn that starts at history[start].
func turnEnd(history []*llm.Message, start int) int {
	if next := slices.IndexFunc(history[start:], speaks); next >= 0 {
		return start + max(next, 1)
	}
	return len(history)
}

// replayed returns the parts of the assistant message at history[i] as this model may be sent them.
func (e *encoder) replayed(history []*llm.Message, i int) []llm.Part {
	m := history[i]
	own := m.Origin == e.origin
	bare := !own || i < e.unsignedBelow
	if bare {
		m = llm.WithoutReasoning(history[i : i+1])[0]
	}
	parts := slices.Clone(m.Parts)
	for i, p := range parts {
		if bare {
			parts[i].State = nil
		}
		if p.Kind != llm.CallPart {
			continue
		}
		call := *p.Call
		if !own {
			call.ID = portableID(call.ID)
		}
		call.Name = portableName(call.Name)
		if !strings.HasPrefix(strings.TrimSpace(string(call.Input)), "{") {
			call.Input = json.RawMessage("{}") // servers refuse a history with any other arguments
		}
		parts[i].Call = &call
	}
	return parts
}

// turn prepares history[start:end].
func (e *encoder) turn(history []*llm.Message, start, end int) Turn {
	if speaks(history[start]) {
		return Turn{Assistant: true, Parts: e.replayed(history, start)}
	}
	var t Turn
	cannotSend := func(image llm.Image) bool {
		return len(image.Data) == 0 || e.refused&Images != 0 || end <= e.blindBelow
	}
	results := map[string]*llm.Result{}
	for _, m := range history[start:end] {
		for _, p := range m.Parts {
			switch {
			case m.Role == llm.Assistant:
			case p.Kind == llm.ResultPart:
				results[p.Result.CallID] = p.Result
			case p.Kind == llm.ImagePart && cannotSend(*p.Image):
				t.Parts = append(t.Parts, llm.Part{Kind: llm.TextPart, Text: imageLeftOut})
			case p.Kind == llm.ImagePart || strings.TrimSpace(p.Text) != "":
				t.Parts = append(t.Parts, p)
			}
		}
	}
	if start > 0 {
		sent := slices.DeleteFunc(e.replayed(history, start-1), func(p llm.Part) bool { return p.Kind != llm.CallPart })
		for i, call := range history[start-1].Calls() {
			if result := results[call.ID]; result != nil {
				t.Answers = append(t.Answers, answer(*result, sent[i], cannotSend))
			}
		}
	}
	if len(t.Parts)+len(t.Answers) == 0 {
		t.Parts = []llm.Part{{Kind: llm.TextPart, Text: "(empty message)"}}
	}
	return t
}

func answer(result llm.Result, call llm.Part, cannotSend func(llm.Image) bool) Answer {
	result.CallID, result.Name = call.Call.ID, call.Call.Name
	if strings.TrimSpace(result.Text) == "" {
		result.Text = "(no output)"
	}
	if slices.ContainsFunc(result.Images, cannotSend) {
		result.Images = slices.DeleteFunc(slices.Clone(result.Images), cannotSend)
		result.Text += "\n" + imageLeftOut
	}
	return Answer{result, call.State}
}

// unsigned computes Settings.Unsigned.
func (e *encoder) unsigned(history []*llm.Message) bool {
	first := -1
	for i := len(history) - 1; i >= 0; i-- {
		if m := history[i]; speaks(m) {
			if !slices.ContainsFunc(m.Parts, func(p llm.Part) bool { return p.Kind == llm.CallPart }) {
				break
			}
			first = i
		}
	}
	if first < 0 {
		return false
	}
	opening := e.replayed(history, first)[0]
	return opening.Kind != llm.ReasoningPart || opening.State == nil
}

// portableID respells another model's call id in a form that every provider accepts.
func portableID(id string) string {
	sum := sha256.Sum256([]byte(id))
	return base32.StdEncoding.EncodeToString(sum[:])[:llm.CallIDLength]
}

// portableName mends a name that a model made up, for which servers would refuse the whole history.
func portableName(name string) string {
	name = strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '-' {
			return r
		}
		return '_'
	}, name)
	return cmp.Or(name[:min(len(name), 64)], "_")
}
