package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"polycode/internal/gate"
	"polycode/internal/llm"
	"polycode/internal/tool"
)

const (
	searchTool = "mcp_search"
	callTool   = "mcp_call"
	// A search gives the best tools whole, and the next ones by name.
	fullMatches  = 5
	namedMatches = 100
	maxQuery     = 32 // words
)

// indirect is the input of callTool.
type indirect struct {
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"`
}

func (c indirect) arguments() json.RawMessage {
	var encoded string // some models send the object as text
	if json.Unmarshal(c.Arguments, &encoded) == nil {
		return json.RawMessage(encoded)
	}
	return c.Arguments
}

// Arguments returns the input of the tool that a call ends at, also by way of mcp_call.
func Arguments(call llm.Call) json.RawMessage {
	var c indirect
	if call.Name != callTool || json.Unmarshal(call.Input, &c) != nil {
		return call.Input
	}
	return c.arguments()
}

// searchTools lets the model find and call the tools that are not in its prompt.
func searchTools(clients, searched []*client) []tool.Tool {
	all := func() (handles []handle) {
		for _, c := range clients {
			handles = append(handles, c.handles()...)
		}
		return handles
	}
	var servers []string
	for _, c := range searched {
		servers = append(servers, strings.TrimPrefix(c.server.prefix(), "mcp__"))
	}
	type query struct {
		Query string `json:"query"`
	}
	return []tool.Tool{
		tool.New(searchTool, "Find more tools, with their input schemas, on these MCP servers: "+strings.Join(servers, ", ")+". Run them with "+callTool+".",
			`{"type":"object","properties":{"query":{"type":"string","description":"Keywords, or a tool's or server's name"}},"required":["query"]}`,
			func(q query) (tool.Call, error) {
				return tool.Call{Effects: gate.Effects{Class: gate.Safe}, Summary: q.Query, Run: func(context.Context, tool.Live) (tool.Result, error) {
					return tool.Result{Text: search(all(), q.Query)}, nil
				}}, nil
			}),
		tool.New(callTool, "Run a tool that "+searchTool+" found.",
			`{"type":"object","properties":{"name":{"type":"string"},"arguments":{"type":"object","additionalProperties":true}},"required":["name"]}`,
			func(c indirect) (tool.Call, error) {
				handles := all()
				i := slices.IndexFunc(handles, func(h handle) bool { return h.fullName == c.Name })
				if i < 0 {
					return tool.Call{}, fmt.Errorf("no MCP tool named %q is available; find one with %s", c.Name, searchTool)
				}
				prepared, err := handles[i].prepare(c.arguments())
				prepared.Summary = c.Name + " " + prepared.Summary
				return prepared, err
			}),
	}
}

// search ranks tools by the query's words: rare words count most, and a name
// more than a description.
func search(handles []handle, query string) string {
	type match struct {
		handle
		name, text string
		score      float64
	}
	matches := make([]match, len(handles))
	for i, h := range handles {
		matches[i] = match{handle: h, name: strings.ToLower(h.fullName), text: strings.ToLower(h.Description)}
		if h.fullName == query || h.Name == query {
			matches[i].score = 1000
		}
	}
	words := strings.FieldsFunc(strings.ToLower(query), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for _, word := range words[:min(len(words), maxQuery)] {
		if len(word) > 3 {
			word = strings.TrimSuffix(word, "s")
		}
		weights, hits := make([]float64, len(matches)), 0.0
		for i, m := range matches {
			if strings.Contains(m.name, word) {
				weights[i], hits = 3, hits+1
			} else if strings.Contains(m.text, word) {
				weights[i], hits = 1, hits+1
			}
		}
		for i, weight := range weights {
			matches[i].score += weight * math.Log(1+float64(len(matches))/max(hits, 1))
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(b.score, a.score) })
	var out strings.Builder
	var names []string
	for i, m := range matches {
		if i < fullMatches && m.score > 0 {
			fmt.Fprintf(&out, "%s\n%s\nInput schema: %s\n\n", m.fullName, m.Description, m.schema())
		} else if m.score > 0 || matches[0].score == 0 {
			names = append(names, m.fullName)
		}
	}
	switch {
	case len(handles) == 0:
		return "No tools are available yet; their servers are still starting, or have failed."
	case len(names) > 0:
		if matches[0].score == 0 {
			out.WriteString("Nothing matches. ")
		}
		fmt.Fprintf(&out, "%d more; search for one's name to get its schema: %s", len(names), strings.Join(names[:min(len(names), namedMatches)], ", "))
	}
	return strings.TrimSpace(out.String())
}
