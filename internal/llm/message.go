// Package llm holds the provider-neutral conversation and the contract that
// every model adapter meets.
package llm

import (
	"bytes"
	"encoding/json"
	"strings"
)

// Role says who wrote a message.
type Role string

// The roles. A Tool message holds the results of the assistant message before it.
const (
	User      Role = "user"
	Assistant Role = "assistant"
	Tool      Role = "tool"
)

// Message is one entry of a history. It never changes once appended, so an
// adapter may cache its encoding by address. Its JSON form is the stored form.
type Message struct {
	Role  Role   `json:"role"`
	Parts []Part `json:"parts"`
	// Origin is the "provider:model" that wrote an assistant message. Only that
	// model is sent the parts' State.
	Origin string `json:"origin,omitempty"`
}

// PartKind says which field of a Part is set.
type PartKind string

// The kinds of part. TextPart and ReasoningPart use Part.Text.
const (
	TextPart      PartKind = "text"
	ReasoningPart PartKind = "reasoning"
	ImagePart     PartKind = "image"
	CallPart      PartKind = "call"
	ResultPart    PartKind = "result"
)

// Part is one piece of a message, in the order in which it was written.
type Part struct {
	Kind   PartKind `json:"kind"`
	Text   string   `json:"text,omitempty"`
	Image  *Image   `json:"image,omitempty"`
	Call   *Call    `json:"call,omitempty"`
	Result *Result  `json:"result,omitempty"`
	// State is what the provider must get back unchanged: signatures,
	// encrypted reasoning, item ids. Only its adapter reads it.
	State json.RawMessage `json:"state,omitempty"`
}

// Image is a picture. Logs keep its bytes in a file named by Digest.
type Image struct {
	MediaType string `json:"mediaType"`
	Digest    string `json:"digest,omitempty"`
	Data      []byte `json:"-"`
}

// Call is a complete request to run a tool. Input is always valid JSON:
// arguments that were not are kept as a JSON string, which no tool accepts.
type Call struct {
	ID    string          `json:"id"`
	Name  string          `json:"name"`
	Input json.RawMessage `json:"input"`
}

// CallInput turns arguments as a model wrote them into a Call's Input.
func CallInput(arguments []byte) json.RawMessage {
	arguments = bytes.TrimSpace(arguments)
	if len(arguments) == 0 || string(arguments) == "null" {
		return json.RawMessage("{}")
	}
	var input bytes.Buffer
	if json.Compact(&input, arguments) == nil {
		return input.Bytes()
	}
	quoted, _ := json.Marshal(string(arguments))
	return quoted
}

// Result answers one Call.
type Result struct {
	CallID  string  `json:"callId"`
	Name    string  `json:"name"`
	Text    string  `json:"text"`
	Images  []Image `json:"images,omitempty"`
	IsError bool    `json:"isError,omitempty"`
}

// UserText returns a user message that holds only text.
func UserText(text string) *Message {
	return &Message{Role: User, Parts: []Part{{Kind: TextPart, Text: text}}}
}

// Text joins the message's text parts.
func (m *Message) Text() string {
	var b strings.Builder
	for _, p := range m.Parts {
		if p.Kind == TextPart {
			b.WriteString(p.Text)
		}
	}
	return b.String()
}

// Calls lists the message's tool calls in order.
func (m *Message) Calls() []Call {
	var calls []Call
	for _, p := range m.Parts {
		if p.Kind == CallPart {
			calls = append(calls, *p.Call)
		}
	}
	return calls
}
