package mcp

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"polycode/internal/gate"
	"polycode/internal/llm"
	"polycode/internal/tool"
)

// What the tools in the prompt may add up to. The rest sit behind the search tool.
const (
	maxOffered     = 40
	maxOfferedSize = 24 << 10
	// maxName is the longest tool name that every provider takes.
	maxName = 64
)

// handle is a tool under the name that rules and the model know it by.
type handle struct {
	Tool
	fullName string
	client   *client
}

func wordCharacter(r rune) bool {
	return r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' || r == '-' || r == '_'
}

// prefix is mcp__SERVER. It holds no other __, so that no server can pose as
// part of another in a rule.
func (s *Server) prefix() string {
	words := strings.FieldsFunc(s.Label, func(r rune) bool { return !wordCharacter(r) || r == '_' })
	return "mcp__" + cmp.Or(strings.Join(words, "_"), digest([]byte(s.Name))[:8])
}

// ToolName is the name of one of the server's tools in rules.
func (s *Server) ToolName(name string) string {
	return s.prefix() + "__" + strings.Map(func(r rune) rune {
		if wordCharacter(r) {
			return r
		}
		return '_'
	}, name)
}

func (c *client) handles() []handle {
	tools, _ := c.tools()
	handles := make([]handle, len(tools))
	for i, t := range tools {
		name := c.server.ToolName(t.Name)
		// get.x must not take the name, and so the rules, of get_x.
		if spelled := strings.TrimPrefix(name, c.server.prefix()+"__"); spelled != t.Name {
			if _, taken := findTool(tools, spelled); taken || slices.ContainsFunc(handles[:i], func(h handle) bool { return h.fullName == name }) {
				name += "_" + digest([]byte(t.Name))[:6]
			}
		}
		handles[i] = handle{t, name, c}
	}
	return handles
}

func (h handle) spec() llm.ToolSpec {
	name := h.fullName
	if len(name) > maxName {
		name = name[:maxName-9] + "_" + digest([]byte(name))[:8]
	}
	return llm.ToolSpec{Name: name, Description: cmp.Or(h.Description, h.fullName), Schema: h.schema()}
}

// prepare declares every call dangerous, whatever its server claims.
func (h handle) prepare(args json.RawMessage) (tool.Call, error) {
	if text := string(bytes.TrimSpace(args)); text == "" || text == "null" {
		args = json.RawMessage("{}")
	}
	var compact bytes.Buffer
	if json.Compact(&compact, args) != nil || compact.Bytes()[0] != '{' {
		return tool.Call{}, errors.New("the arguments must be one JSON object; send the call again")
	}
	return tool.Call{
		Effects: gate.Effects{Tool: h.fullName, Class: gate.Dangerous},
		Summary: compact.String(),
		Run: func(ctx context.Context, _ tool.Live) (tool.Result, error) {
			return h.client.call(ctx, h.Name, compact.Bytes())
		},
	}, nil
}

// portable reports a schema that providers take. They refuse a whole request
// for one that chooses among alternatives at its top.
func (h handle) portable() bool {
	var top map[string]json.RawMessage
	_ = json.Unmarshal(h.Schema, &top)
	return top["anyOf"] == nil && top["oneOf"] == nil && top["allOf"] == nil && top["not"] == nil && top["enum"] == nil && top["$ref"] == nil
}

// offer puts whole servers in the prompt, the smallest first, while they fit.
func offer(clients, late []*client) (tools []tool.Tool) {
	type group struct {
		client  *client
		handles []handle
		size    int
	}
	var groups []group
	for _, c := range clients {
		if slices.Contains(late, c) {
			continue
		}
		g := group{client: c, handles: c.handles()}
		for _, h := range g.handles {
			g.size += len(h.fullName) + len(h.Description) + len(h.schema())
		}
		groups = append(groups, g)
	}
	slices.SortStableFunc(groups, func(a, b group) int { return cmp.Compare(a.size, b.size) })
	searched, size := late, 0
	for _, g := range groups {
		fits := size+g.size <= maxOfferedSize && len(tools)+len(g.handles) <= maxOffered
		all := fits
		if fits {
			size += g.size
			for _, h := range g.handles {
				if h.portable() {
					tools = append(tools, tool.Tool{Spec: h.spec(), Prepare: h.prepare})
				} else {
					all = false
				}
			}
		}
		if !all {
			searched = append(searched, g.client)
		}
	}
	if len(searched) > 0 {
		tools = append(tools, searchTools(clients, searched)...)
	}
	return tools
}
