package llm

import (
	"strings"
	"testing"
)

// parse reads "u a12 t2" as a user message, an assistant's with the calls 1 and 2, and a result for 2.
func parse(text string) (history []*Message) {
	for word := range strings.FieldsSeq(text) {
		m := &Message{Role: map[byte]Role{'u': User, 'a': Assistant, 't': Tool}[word[0]]}
		for _, id := range word[1:] {
			part := Part{Kind: CallPart, Call: &Call{ID: string(id)}}
			if m.Role == Tool {
				part = Part{Kind: ResultPart, Result: &Result{CallID: string(id)}}
			}
			m.Parts = append(m.Parts, part)
		}
		history = append(history, m)
	}
	return history
}

// format is the reverse of parse. A result that Repair made up is followed by "!".
func format(history []*Message) string {
	var words []string
	for _, m := range history {
		word := string(m.Role[0])
		for _, p := range m.Parts {
			if p.Call != nil {
				word += p.Call.ID
			} else if word += p.Result.CallID; p.Result.IsError {
				word += "!"
			}
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func TestRepair(t *testing.T) {
	for history, want := range map[string]string{
		"u a12 t2 t1 a":  "u a12 t2 t1 a",
		"u a12 t2":       "u a12 t2 t1!",
		"u a1 u t1 a":    "u a1 t1 u a",
		"t1 u a1 t11 t2": "u a1 t1",
		"u a1 a2 t1":     "u a1 t1! a2 t2!",
	} {
		if got := format(Repair(parse(history))); got != want {
			t.Errorf("%s: got %s, want %s", history, got, want)
		}
	}
	sound := parse("u a1 t1 a")
	for i, m := range Repair(sound) {
		if m != sound[i] {
			t.Errorf("message %d was copied, so it would be encoded again", i)
		}
	}
}

func TestWithoutReasoning(t *testing.T) {
	thought, call := Part{Kind: ReasoningPart, State: []byte("1")}, Part{Kind: CallPart, Call: &Call{}, State: []byte("2")}
	history := []*Message{UserText("Hi"), {Role: Assistant, Parts: []Part{thought}}, {Role: Assistant, Parts: []Part{thought, call}}}
	got := WithoutReasoning(history)
	if len(got) != 2 || got[0] != history[0] || len(got[1].Parts) != 1 || got[1].Parts[0].State != nil {
		t.Errorf("got %+v", got)
	}
	if history[2].Parts[1].State == nil {
		t.Error("the original was changed")
	}
}

func TestCallInput(t *testing.T) {
	for arguments, want := range map[string]string{"": "{}", " null": "{}", `{ "a": 1 }`: `{"a":1}`, `{"a`: `"{\"a"`} {
		if got := string(CallInput([]byte(arguments))); got != want {
			t.Errorf("%q: got %s, want %s", arguments, got, want)
		}
	}
}
