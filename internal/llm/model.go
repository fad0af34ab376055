package llm

import (
	"context"
	"encoding/json"
	"errors"
	"time"
)

// Model streams replies for one conversation, one request at a time.
type Model interface {
	Info() Info
	// Stream retries what waiting can mend. After an error nothing of the
	// reply may be used. Call ids in a reply are unique within the history.
	Stream(ctx context.Context, req *Request, watch Watcher) (*Reply, error)
}

// ErrOverflow is wrapped by the error for a history that exceeds the window.
var ErrOverflow = errors.New("the conversation exceeds the model's context window")

// Info describes a model. Price is nil where it is not known.
type Info struct {
	Provider, Name string
	Window         int
	Price          *Price
}

// ID is the model as users name it.
func (i Info) ID() string { return i.Provider + ":" + i.Name }

// Price is in USD per million tokens.
type Price struct{ Input, Output, CacheRead, CacheWrite float64 }

// ToolSpec offers a tool to the model. Schema is a JSON Schema for an object.
type ToolSpec struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Schema      json.RawMessage `json:"schema"`
}

// Request is a whole conversation. Every call in Messages has its result in
// the Tool messages that directly follow it, one or several, in any order.
type Request struct {
	System   string
	Tools    []ToolSpec
	Messages []*Message
	Effort   string // one of Efforts, or "" for the provider's default
	CacheKey string // stable within a conversation
}

// Efforts lists the reasoning efforts that users can ask for.
var Efforts = []string{"low", "medium", "high", "max"}

// Watcher sees a reply as it arrives. Retry voids the deltas seen so far.
type Watcher interface {
	Text(delta string)
	Reasoning(delta string)
	Retry(attempt int, wait time.Duration, cause error)
}

// Stop says why a reply ended.
type Stop string

// The reasons. A StopLength reply holds no calls: a cut reply's never run.
const (
	StopEnd     Stop = "end"
	StopCalls   Stop = "tool_calls"
	StopLength  Stop = "length"
	StopRefusal Stop = "refusal"
)

// Reply is a complete answer. Cost is in USD, and 0 where no price is known.
type Reply struct {
	Message *Message
	Stop    Stop
	Usage   Usage
	Cost    float64
}

// Usage counts tokens. Input includes Cached and CacheWrite; Output includes reasoning.
type Usage struct {
	Input      int `json:"input"`
	Output     int `json:"output"`
	Cached     int `json:"cached"`
	CacheWrite int `json:"cacheWrite,omitempty"`
}

// Add returns the sum of two counts.
func (u Usage) Add(v Usage) Usage {
	return Usage{u.Input + v.Input, u.Output + v.Output, u.Cached + v.Cached, u.CacheWrite + v.CacheWrite}
}

// Cost is what u costs in USD, or 0 if the price is nil.
func (p *Price) Cost(u Usage) float64 {
	if p == nil {
		return 0
	}
	fresh := max(u.Input-u.Cached-u.CacheWrite, 0)
	return (float64(fresh)*p.Input + float64(u.Cached)*p.CacheRead +
		float64(u.CacheWrite)*p.CacheWrite + float64(u.Output)*p.Output) / 1e6
}
