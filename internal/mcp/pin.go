package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"polycode/internal/event"
	"polycode/internal/plain"
	"polycode/internal/tool"
)

// The limits of one server's tools.
const (
	maxTools       = 2000
	maxToolsSize   = 8 << 20
	maxDescription = 8 << 10
	maxToolName    = 256
)

// Tool is all that the model is ever told of a server's tool.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Schema      json.RawMessage `json:"schema"`
}

// schema is the same whether the tool comes from the server or from its pin.
func (t Tool) schema() json.RawMessage {
	var compact bytes.Buffer
	_ = json.Compact(&compact, t.Schema) // it has been decoded once
	return compact.Bytes()
}

func (t Tool) same(other Tool) bool {
	return t.Description == other.Description && bytes.Equal(t.schema(), other.schema())
}

func findTool(sorted []Tool, name string) (Tool, bool) {
	i, found := slices.BinarySearchFunc(sorted, name, func(t Tool, name string) int { return strings.Compare(t.Name, name) })
	if !found {
		return Tool{}, false
	}
	return sorted[i], true
}

// listTools returns the server's tools sorted by name, never nil.
func (c *client) listTools(ctx context.Context, l *link) ([]Tool, error) {
	l.stale.Store(false)
	return request(ctx, l, func(ctx context.Context) ([]Tool, error) {
		tools, size := []Tool{}, 0
		if offers := l.session.InitializeResult().Capabilities; offers == nil || offers.Tools == nil {
			return tools, nil
		}
		for t, err := range l.session.Tools(ctx, nil) {
			if err != nil {
				return nil, err
			}
			next := Tool{t.Name, tool.Shorten(plain.Text(c.m.Redactor.String(t.Description)), maxDescription), c.objectSchema(t.InputSchema)}
			if size += len(next.Description) + len(next.Schema); len(tools) == maxTools || size > maxToolsSize || len(t.Name) > maxToolName {
				return nil, fmt.Errorf("its tools pass the limits of %d tools, %d MiB and names of %d bytes", maxTools, maxToolsSize>>20, maxToolName)
			}
			tools = append(tools, next)
		}
		slices.SortStableFunc(tools, func(a, b Tool) int { return strings.Compare(a.Name, b.Name) })
		return slices.CompactFunc(tools, func(a, b Tool) bool { return a.Name == b.Name }), nil
	})
}

// objectSchema gives a schema the outline that every provider demands.
func (c *client) objectSchema(decoded any) json.RawMessage {
	schema, _ := decoded.(map[string]any)
	if schema == nil {
		schema = map[string]any{}
	}
	schema["type"] = "object"
	if schema["properties"] == nil {
		schema["properties"] = struct{}{}
	}
	if schema["required"] == nil {
		delete(schema, "required")
	}
	delete(schema, "$schema")
	data, _ := json.Marshal(schema) // it came from JSON
	if data = []byte(c.m.Redactor.String(string(data))); !json.Valid(data) {
		return json.RawMessage(`{"properties":{},"type":"object"}`)
	}
	return data
}

// change is something about a server that the user has yet to approve.
type change struct {
	reason, detail string
	// blocks is false if the server can be used meanwhile.
	blocks bool
}

func (ch *change) withheld(s *Server) error {
	return errors.New(ch.reason + "; run " + s.command("approve"))
}

func (ch *change) question(s *Server) event.Question {
	return event.Question{Topic: event.TopicOther, Title: fmt.Sprintf("MCP server %s: %s. Approve?", s.word(), ch.reason), Detail: ch.detail}
}

// pendingScripts returns the change in the server's footprint, if that matters.
func (p *startPlan) pendingScripts() *change {
	names, reason := p.changed, "has changed since it was approved"
	if len(p.unapproved) > 0 {
		names, reason = p.unapproved, "is in a project that is not trusted"
		if p.server.fromEditor() {
			reason = "comes from the editor, whose settings a repository can supply"
		}
	}
	if len(names) == 0 {
		return nil
	}
	subject := names[0]
	if len(names) > 1 {
		subject += fmt.Sprintf(" (and %d more)", len(names)-1)
	}
	return &change{subject + " " + reason, strings.Join(slices.Concat(p.describe(), []string{"  to approve: " + strings.Join(names, ", ")}), "\n"), true}
}

// pendingTools compares what a server offers with its pins. The model never
// sees a new tool before it is approved, so only a changed one blocks.
func pendingTools(pinned, offered []Tool) *change {
	var ch change
	var detail strings.Builder
	show := func(label string, t Tool) {
		fmt.Fprintf(&detail, "%s %q\n  %s\n  %s\n", label, t.Name, strings.ReplaceAll(t.Description, "\n", "\n  "), t.schema())
	}
	for _, t := range offered {
		if before, known := findTool(pinned, t.Name); !known {
			show("new:", t)
		} else if !t.same(before) {
			ch.blocks = true
			show("before:", before)
			show("now:", t)
		}
	}
	switch ch.detail = strings.TrimSpace(detail.String()); {
	case ch.detail == "":
		return nil
	case ch.blocks:
		ch.reason = "its tools have changed since they were approved"
	default:
		ch.reason = "it offers new tools"
	}
	return &ch
}

// pin records what a server offers, and returns its approved tools. The first
// list is approved with the server; a later one only if approve is set.
func (m *Manager) pin(s *Server, offered []Tool, approve bool) (pinned []Tool, err error) {
	apply := func(r *record) error {
		r.Offered = offered
		if r.Tools == nil || approve {
			r.Tools = offered
		}
		if pendingTools(r.Tools, offered) == nil {
			r.Offered = nil
		}
		pinned = r.Tools
		return nil
	}
	file := m.pinRecord(s)
	if r, err := file.Load(); err == nil && !approve && r.Tools != nil && r.Offered == nil && pendingTools(r.Tools, offered) == nil {
		return r.Tools, nil
	}
	err = file.Update(apply)
	return pinned, err
}
