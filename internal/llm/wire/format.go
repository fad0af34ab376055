// Package wire does what every provider protocol shares: it sends a history
// encoded once, reads the event stream, retries, and explains failures.
package wire

import (
	"encoding/base64"
	stdjson "encoding/json"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"polycode/internal/llm"
)

// Format is one protocol, set up for one model.
type Format interface {
	// Path is added to the base URL. It may end in a query.
	Path() string
	// Head returns a request whose last member is the list that turns are added to.
	Head(Settings) ([]byte, error)
	// Turn returns a JSON list of the entries that stand for t.
	Turn(t Turn) ([]byte, error)
	NewDecoder(*Builder) Decoder
}

// Decoder reads the events of one reply into a Builder.
type Decoder interface {
	// Event must not keep data.
	Event(data []byte) error
	// Finish runs after the last event. The reply is complete only if Stop is then set.
	Finish() error
}

// Settings is all of a request but its messages.
type Settings struct {
	System, Effort, CacheKey string
	Tools                    []llm.ToolSpec
	Refused                  Feature
	// Unsigned says that a tool turn is under way which did not start with this model's reasoning.
	Unsigned bool
}

// Feature is a set of optional things that poly sends until a server refuses them.
type Feature uint8

// The features.
const (
	Images Feature = 1 << iota
	Reasoning
	Summaries
	StreamOptions
	MaxTokens // the older name of max_completion_tokens
	topEffort // the effort "max", for which the encoder then asks "high"
)

// Allows says whether the server has not refused f.
func (s Settings) Allows(f Feature) bool { return s.Refused&f == 0 }

// Turn is an assistant message, or everything between two of them. It is ready
// to send: ids and inputs are valid everywhere, and only a model's own
// messages have reasoning and State.
type Turn struct {
	Assistant bool
	Answers   []Answer // in the order of the calls
	Parts     []llm.Part
}

// Answer is a result, with the State of its call. Its Text is never empty.
type Answer struct {
	llm.Result
	CallState stdjson.RawMessage
}

// Parts returns the answer's text, then its images.
func (a Answer) Parts() []llm.Part {
	parts := []llm.Part{{Kind: llm.TextPart, Text: a.Text}}
	for i := range a.Images {
		parts = append(parts, llm.Part{Kind: llm.ImagePart, Image: &a.Images[i]})
	}
	return parts
}

// ResultImages returns the answers' images as user content, for protocols whose results hold only text.
func (t Turn) ResultImages() []llm.Part {
	var parts []llm.Part
	for _, answer := range t.Answers {
		if len(answer.Images) > 0 {
			parts = append(parts, llm.Part{Kind: llm.TextPart, Text: "Images in the result of " + answer.Name + ":"})
			parts = append(parts, answer.Parts()[1:]...)
		}
	}
	return parts
}

// ThinkingBudget is an effort in tokens, for the models that take nothing else. It is 0 for no effort.
func ThinkingBudget(effort string) int {
	return map[string]int{"low": 2048, "medium": 8192, "high": 16_384, "max": 24_576}[effort]
}

// Content is spelled as its Blocks if it has any, else as its Text.
type Content[B any] struct {
	Text   string
	Blocks []B
}

// MarshalJSONTo writes a list or a string.
func (c Content[B]) MarshalJSONTo(e *jsontext.Encoder) error {
	if c.Blocks != nil {
		return json.MarshalEncode(e, c.Blocks)
	}
	return e.WriteToken(jsontext.String(c.Text))
}

// CacheMark, if true, asks the server to cache the request up to its block.
type CacheMark bool

const cacheMark = `{"type":"ephemeral"}`

// MarshalJSON writes the value of cache_control.
func (CacheMark) MarshalJSON() ([]byte, error) { return []byte(cacheMark), nil }

// Arguments spells a call's input for the protocols that want it in a string.
func Arguments(call *llm.Call) (string, error) {
	arguments, err := Marshal(jsontext.Value(call.Input))
	return string(arguments), err
}

// Marshal respells embedded JSON and bad UTF-8 in one way, so that a history
// gives the same bytes before and after it is stored.
func Marshal(v any) ([]byte, error) {
	return json.Marshal(v, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true), json.Deterministic(true))
}

// Unmarshal reads what a server sent.
func Unmarshal(data []byte, v any) error {
	return json.Unmarshal(data, v, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

// StateOf reads a part's State. It is the zero T if there is none or it is damaged.
func StateOf[T any](raw []byte) T {
	var state T
	if raw == nil || Unmarshal(raw, &state) != nil {
		return *new(T)
	}
	return state
}

// IsSet says whether a member is present and not null.
func IsSet(v jsontext.Value) bool { return len(v) > 0 && v.Kind() != 'n' }

// DataURL spells an image as a data: URL.
func DataURL(image *llm.Image) string {
	return "data:" + image.MediaType + ";base64," + base64.StdEncoding.EncodeToString(image.Data)
}
