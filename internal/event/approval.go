package event

import "context"

// Approver puts a question to a person, one at a time, and returns the zero
// Answer if ctx ends first. It is nil where nobody can be asked.
type Approver func(ctx context.Context, q Question) Answer

// Topic says what a Question is about, and so how to draw its Detail.
type Topic string

// The topics.
const (
	TopicCommand     Topic = "command"      // Detail is a command line
	TopicHostCommand Topic = "host_command" // the same, to run outside the sandbox
	TopicEdit        Topic = "edit"         // Detail is a unified diff
	TopicHost        Topic = "host"         // Detail is a network host
	TopicTrust       Topic = "trust"        // Detail lists what would run
	TopicOther       Topic = "other"        // Detail is plain text
)

// Question asks for consent. Detail is shown whole.
type Question struct {
	Topic  Topic
	Title  string
	Detail string
	CallID string // the tool call in question, if any
	// Rules are what Always would save. With none, Always is not offered.
	Rules     []string
	OfferAuto bool
}

// Choice is a person's decision. The zero value refuses.
type Choice int

// The choices. Auto allows the call and switches to auto mode.
const (
	Refuse Choice = iota
	Once
	Always
	Auto
)

// Answer is a Choice and, with Refuse, an optional note for the model.
type Answer struct {
	Choice Choice
	Note   string
}
