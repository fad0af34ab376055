// Package tool holds the tool contract and the built-in tools. A tool reaches
// files and processes only through the workspace and sandbox that it is given.
package tool

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"

	"polycode/internal/event"
	"polycode/internal/gate"
	"polycode/internal/llm"
)

// MaxOutput is the most text, in bytes, that one result brings into history.
// The dispatcher cuts the middle out of a longer one.
const MaxOutput = 50_000

// Tool is something that the model can call.
type Tool struct {
	Spec llm.ToolSpec
	// Prepare parses the arguments and declares the effects without causing
	// any. It runs after the earlier mutating calls of the same reply.
	Prepare func(args json.RawMessage) (Call, error)
}

// Specs returns what the model is told of the tools.
func Specs(tools []Tool) []llm.ToolSpec {
	specs := make([]llm.ToolSpec, len(tools))
	for i, t := range tools {
		specs[i] = t.Spec
	}
	return specs
}

// Call is a prepared call. An error, here or from Prepare, goes to the model,
// so it says how to recover.
type Call struct {
	Effects gate.Effects
	// Summary is the command, path or pattern, whole, for people to read.
	Summary string
	// Diff, if set, gives the unified diff that an approval shows. What it
	// quotes from a file is redacted; what the model wrote is not.
	Diff func() (string, error)
	Run  func(ctx context.Context, live Live) (Result, error)
}

// Live lets a running call report to the front end.
type Live struct {
	ID   string // the call's
	Emit event.Sink
}

// Result is a call's outcome, not yet redacted or cut to MaxOutput.
type Result struct {
	Text    string
	Images  []llm.Image
	Diff    string // shown to the user, not to the model
	IsError bool
}

// Refusal is an error that is reported as a denial rather than a failure.
type Refusal interface {
	error
	// Remedy names the setting that would allow the call, or is empty.
	Remedy() string
}

// New makes a tool whose arguments decode into A. Unknown ones are refused.
func New[A any](name, description, schema string, prepare func(A) (Call, error)) Tool {
	return Tool{
		Spec: llm.ToolSpec{Name: name, Description: description, Schema: json.RawMessage(schema)},
		Prepare: func(raw json.RawMessage) (Call, error) {
			var args A
			decoder := json.NewDecoder(bytes.NewReader(raw))
			decoder.DisallowUnknownFields()
			if err := decoder.Decode(&args); err != nil {
				return Call{}, fmt.Errorf("bad arguments (%w); call %s again with a JSON object that fits %s", err, name, schema)
			}
			return prepare(args)
		},
	}
}
