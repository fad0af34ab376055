package llm

import (
	"crypto/rand"
	"slices"
)

const lostResult = "The call was interrupted and has no result. It may have run in part or not at all; check before repeating it."

// Repair returns a history in which every call is followed by exactly one
// result and no result lacks its call. Unchanged messages keep their address.
func Repair(history []*Message) []*Message {
	repaired := make([]*Message, 0, len(history))
	for len(history) > 0 {
		var open []Call
		if history[0].Role == Assistant {
			open = history[0].Calls()
			repaired, history = append(repaired, history[0]), history[1:]
		}
		var users []*Message // wait until the results are in
		for ; len(history) > 0 && history[0].Role != Assistant; history = history[1:] {
			if history[0].Role != Tool {
				users = append(users, history[0])
				continue
			}
			answers := without(history[0], func(p Part) bool {
				at := slices.IndexFunc(open, func(c Call) bool { return p.Result != nil && c.ID == p.Result.CallID })
				if at >= 0 {
					open = slices.Delete(open, at, at+1)
				}
				return at < 0
			})
			if len(answers.Parts) > 0 {
				repaired = append(repaired, answers)
			}
		}
		for _, call := range open {
			result := &Result{CallID: call.ID, Name: call.Name, Text: lostResult, IsError: true}
			repaired = append(repaired, &Message{Role: Tool, Parts: []Part{{Kind: ResultPart, Result: result}}})
		}
		repaired = append(repaired, users...)
	}
	return repaired
}

// WithoutReasoning drops reasoning, and the signatures on calls, which
// providers bind to all that came before. Unchanged messages keep their address.
func WithoutReasoning(history []*Message) []*Message {
	signed := func(p Part) bool { return p.Kind == CallPart && p.State != nil }
	kept := make([]*Message, 0, len(history))
	for _, m := range history {
		m = without(m, func(p Part) bool { return p.Kind == ReasoningPart })
		if slices.ContainsFunc(m.Parts, signed) {
			m = &Message{Role: m.Role, Origin: m.Origin, Parts: slices.Clone(m.Parts)}
			for i, p := range m.Parts {
				if signed(p) {
					m.Parts[i].State = nil
				}
			}
		}
		if len(m.Parts) > 0 {
			kept = append(kept, m)
		}
	}
	return kept
}

// without returns m itself if drop, called once for each part, accepts none.
func without(m *Message, drop func(Part) bool) *Message {
	parts := slices.DeleteFunc(slices.Clone(m.Parts), drop)
	if len(parts) == len(m.Parts) {
		return m
	}
	return &Message{Role: m.Role, Origin: m.Origin, Parts: parts}
}

// CallIDLength is the one length of id that every provider accepts.
const CallIDLength = 9

// NewCallID returns a random id for a call that came without a usable one.
func NewCallID() string { return rand.Text()[:CallIDLength] }
