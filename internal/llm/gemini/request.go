// Package gemini speaks Google's generateContent API.
package gemini

import (
	"encoding/json"
	"net/url"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"polycode/internal/llm"
	"polycode/internal/llm/wire"
)

// unsignedCall stands in for the signature of a call that another model made.
const unsignedCall = "skip_thought_signature_validator"

// Format is a wire.Format.
type Format struct {
	Model     string
	MaxOutput int // 0 leaves it to the server
}

type request struct {
	GenerationConfig struct {
		MaxOutputTokens int `json:"maxOutputTokens,omitzero"`
		Thinking        struct {
			IncludeThoughts bool   `json:"includeThoughts,omitzero"`
			Level           string `json:"thinkingLevel,omitzero"`
			Budget          int    `json:"thinkingBudget,omitzero"`
		} `json:"thinkingConfig,omitzero"`
	} `json:"generationConfig,omitzero"`
	SystemInstruction content   `json:"systemInstruction,omitzero"`
	Tools             []tools   `json:"tools,omitempty"`
	Contents          []content `json:"contents"`
}

type tools struct {
	Declarations []declaration `json:"functionDeclarations"`
}

type declaration struct {
	Name        string         `json:"name"`
	Description string         `json:"description"`
	Parameters  jsontext.Value `json:"parametersJsonSchema"`
}

type content struct {
	Role  string `json:"role,omitzero"`
	Parts []part `json:"parts"`
}

type part struct {
	Text      *string           `json:"text,omitzero"`
	Thought   bool              `json:"thought,omitzero"`
	Image     *blob             `json:"inlineData,omitzero"`
	Call      *functionCall     `json:"functionCall,omitzero"`
	Response  *functionResponse `json:"functionResponse,omitzero"`
	Signature string            `json:"thoughtSignature,omitzero"`
}

type blob struct {
	MIMEType string `json:"mimeType"`
	Data     []byte `json:"data"`
}

type functionCall struct {
	ID   string          `json:"id,omitzero"`
	Name string          `json:"name"`
	Args json.RawMessage `json:"args"`
}

type functionResponse struct {
	ID       string `json:"id,omitzero"`
	Name     string `json:"name"`
	Response struct {
		Output string `json:"output,omitzero"`
		Error  string `json:"error,omitzero"`
	} `json:"response"`
	Parts []part `json:"parts,omitempty"`
}

// state is the State of every kind of part. ID is set only if the server gave the call one.
type state struct {
	ID        string `json:"id,omitzero"`
	Signature string `json:"signature,omitzero"`
}

func (f Format) name() string { return strings.TrimPrefix(f.Model, "models/") }

// old models take a budget for a level, no images in results, and unsigned calls.
func (f Format) old() bool { return strings.HasPrefix(f.name(), "gemini-2") }

// Path implements wire.Format.
func (f Format) Path() string {
	return "models/" + url.PathEscape(f.name()) + ":streamGenerateContent?alt=sse"
}

// Head implements wire.Format.
func (f Format) Head(s wire.Settings) ([]byte, error) {
	var r request
	r.GenerationConfig.MaxOutputTokens = f.MaxOutput
	if thinking := &r.GenerationConfig.Thinking; s.Allows(wire.Reasoning) {
		thinking.IncludeThoughts = true
		switch {
		case f.old():
			thinking.Budget = wire.ThinkingBudget(s.Effort)
		case s.Effort == "max":
			thinking.Level = "XHIGH"
		default:
			thinking.Level = strings.ToUpper(s.Effort)
		}
	}
	if s.System != "" {
		r.SystemInstruction.Parts = []part{{Text: &s.System}}
	}
	var offered tools
	for _, spec := range s.Tools {
		schema, err := plainSchema(jsontext.Value(spec.Schema), 0)
		if err != nil {
			return nil, err
		}
		offered.Declarations = append(offered.Declarations, declaration{spec.Name, spec.Description, schema})
	}
	if len(s.Tools) > 0 {
		r.Tools = []tools{offered}
	}
	return wire.Marshal(r)
}

// Turn implements wire.Format.
func (f Format) Turn(t wire.Turn) ([]byte, error) {
	if t.Assistant {
		return wire.Marshal([]content{{"model", f.parts(t.Parts)}})
	}
	var contents []content
	var results []part
	for _, answer := range t.Answers {
		r := &functionResponse{ID: wire.StateOf[state](answer.CallState).ID, Name: answer.Name}
		if answer.IsError {
			r.Response.Error = answer.Text
		} else {
			r.Response.Output = answer.Text
		}
		if !f.old() {
			r.Parts = f.parts(answer.Parts()[1:])
		}
		results = append(results, part{Response: r})
	}
	if results != nil {
		contents = append(contents, content{"user", results})
	}
	if f.old() {
		t.Parts = append(t.ResultImages(), t.Parts...)
	}
	if len(t.Parts) > 0 {
		contents = append(contents, content{"user", f.parts(t.Parts)})
	}
	return wire.Marshal(contents)
}

func (f Format) parts(parts []llm.Part) []part {
	var list []part
	needsSignature := !f.old() // only the first call does
	for _, p := range parts {
		switch s := wire.StateOf[state](p.State); {
		case p.Kind == llm.ImagePart:
			list = append(list, part{Image: &blob{p.Image.MediaType, p.Image.Data}})
		case p.Kind == llm.CallPart:
			if needsSignature && s.Signature == "" {
				s.Signature = unsignedCall
			}
			needsSignature = false
			list = append(list, part{Call: &functionCall{s.ID, p.Call.Name, p.Call.Input}, Signature: s.Signature})
		case s.Signature != "" || p.Kind == llm.TextPart && p.Text != "":
			list = append(list, part{Text: &p.Text, Thought: p.Kind == llm.ReasoningPart, Signature: s.Signature})
		}
	}
	return list
}
