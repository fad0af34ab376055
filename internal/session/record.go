// Package session stores conversations as append-only logs.
package session

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"polycode/internal/llm"
)

// Version is the log format that this build writes.
const Version = 1

// Kind says which fields of a Record are set.
type Kind string

// The kinds of record.
const (
	KindStart   Kind = "start"   // System and Tools; the first record
	KindMessage Kind = "message" // Message, and Usage and Cost for a reply
	KindHistory Kind = "history" // History replaces all earlier messages
	KindSpend   Kind = "spend"   // Usage and Cost of a subagent or a summary
	KindGap     Kind = "gap"     // stands for a damaged line
)

// Record is one line of a log.
type Record struct {
	Version int            `json:"v"`
	Kind    Kind           `json:"type"`
	Time    time.Time      `json:"time"`
	System  string         `json:"system,omitempty"`
	Tools   []llm.ToolSpec `json:"tools,omitempty"`
	Message *llm.Message   `json:"message,omitempty"`
	Note    bool           `json:"note,omitempty"` // poly wrote Message, not the user
	History []*llm.Message `json:"history,omitempty"`
	Usage   llm.Usage      `json:"usage,omitzero"`
	Cost    float64        `json:"cost,omitempty"`
}

// Log is one conversation, held by one writer.
type Log interface {
	ID() string
	// Records returns what the log held when it was opened.
	Records() []Record
	// Append stores the record whole or not at all.
	Append(Record) error
	Close() error
}

// NewID returns an unguessable id of 16 lower-case letters and digits.
func NewID() string { return strings.ToLower(rand.Text()[:16]) }

// Transcript lists every message but poly's own notes, those before a compaction too.
func Transcript(records []Record) []*llm.Message {
	var messages []*llm.Message
	for _, r := range records {
		if r.Kind == KindMessage && !r.Note {
			messages = append(messages, r.Message)
		}
	}
	return messages
}

// Title is the start of the first thing that the user said.
func Title(records []Record) string {
	const maxTitle = 80
	for _, m := range Transcript(records) {
		if m.Role == llm.User {
			line, _, _ := strings.Cut(strings.TrimSpace(m.Text()), "\n")
			return cutRunes(strings.TrimSpace(line), maxTitle)
		}
	}
	return ""
}

func cutRunes(s string, n int) string {
	for i := range s {
		if n--; n < 0 {
			return s[:i] + "…"
		}
	}
	return s
}

// Decode reads one line of a log. A damaged one is a gap; the error is for a newer format.
func Decode(line []byte) (Record, error) {
	var record Record
	err := json.Unmarshal(line, &record)
	if record.Version > Version {
		return Record{}, fmt.Errorf("the conversation has format version %d, from a newer poly; upgrade poly", record.Version)
	}
	if err != nil || !record.wellFormed() {
		return Record{Kind: KindGap}, nil
	}
	return record, nil
}

// Images lists the record's pictures, by address.
func (r Record) Images() []*llm.Image { return images(r.messages()...) }

func (r Record) messages() []*llm.Message {
	if r.Kind == KindMessage {
		return []*llm.Message{r.Message}
	}
	return r.History
}

// wellFormed reports whether the record can be used without further checks.
func (r Record) wellFormed() bool {
	if r.Note && r.Kind != KindMessage || !slices.Contains([]Kind{KindStart, KindMessage, KindHistory, KindSpend}, r.Kind) {
		return false
	}
	if r.Kind == KindStart && r.System == "" || r.Kind == KindHistory && len(r.History) == 0 {
		return false
	}
	for _, m := range r.messages() {
		if m == nil || len(m.Parts) == 0 || !slices.Contains([]llm.Role{llm.User, llm.Assistant, llm.Tool}, m.Role) {
			return false
		}
		for _, p := range m.Parts {
			if (p.Kind == llm.CallPart) != (p.Call != nil) || (p.Kind == llm.ResultPart) != (p.Result != nil) ||
				(p.Kind == llm.ImagePart) != (p.Image != nil) || (m.Role == llm.Tool) != (p.Result != nil) ||
				p.Call != nil && (m.Role != llm.Assistant || len(p.Call.Input) == 0) {
				return false
			}
		}
	}
	return true
}

// images lists the pictures in messages, by address.
func images(messages ...*llm.Message) []*llm.Image {
	var all []*llm.Image
	for _, m := range messages {
		for _, p := range m.Parts {
			if p.Image != nil {
				all = append(all, p.Image)
			}
			if p.Result != nil {
				for i := range p.Result.Images {
					all = append(all, &p.Result.Images[i])
				}
			}
		}
	}
	return all
}
