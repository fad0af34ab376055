// Package config reads the user's settings, merges a project's into them, and
// keeps the record of which project files the user trusts.
package config

import (
	"cmp"
	"regexp"

	"polycode/internal/gate"
	"polycode/internal/sandbox"
)

// Company is the profile that forces the docker sandbox and forbids yolo.
const Company = "company"

// Config is the content of config.json. Zero values mean the defaults.
type Config struct {
	Schema      string            `json:"$schema"`
	Model       string            `json:"model"`
	Tiers       Tiers             `json:"tiers"`
	Effort      string            `json:"effort"`
	Mode        gate.Mode         `json:"mode"`
	Profile     string            `json:"profile"`
	Permissions Permissions       `json:"permissions"`
	Sandbox     Sandbox           `json:"sandbox"`
	Providers   Providers         `json:"providers"`
	Hooks       map[string][]Hook `json:"hooks"`
	StatusLine  StatusLine        `json:"statusLine"`
	MCP         MCP               `json:"mcp"`
	Hosted      Hosted            `json:"hosted"`
}

// Tiers names a model for each value of --tier.
type Tiers struct {
	Cheap  string `json:"cheap"`
	Strong string `json:"strong"`
	Long   string `json:"long"`
}

// Permissions holds rules such as Bash(go test *).
type Permissions struct {
	Allow []gate.Rule `json:"allow"`
	Deny  []gate.Rule `json:"deny"`
}

// Sandbox chooses the backend and widens what commands may reach.
type Sandbox struct {
	Kind       sandbox.Kind `json:"kind"`
	AllowHosts []string     `json:"allowHosts"`
	Network    bool         `json:"network"`
	Ports      []int        `json:"ports"`
	Read       []string     `json:"read"`
	Write      []string     `json:"write"`
	Env        []string     `json:"env"`
	Expose     []string     `json:"expose"`
	Image      string       `json:"image"`
	Memory     string       `json:"memory"`
}

// Hook is a command to run on an event, for the tools that Matcher matches.
type Hook struct {
	Matcher string `json:"matcher"`
	Command string `json:"command"`
	Timeout int    `json:"timeout"` // seconds
	// Type and Hooks are Claude Code's form. Loading replaces an entry with its Hooks, and marks them Nested.
	Type   string `json:"type"`
	Hooks  []Hook `json:"hooks"`
	Nested bool   `json:"-"`
}

// HookEvents lists the keys of hooks.
var HookEvents = []string{
	"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "SubagentStart", "SubagentStop", "Stop", "SessionEnd",
}

// Pattern compiles Matcher. An empty one, or *, matches every name.
func (h Hook) Pattern() (*regexp.Regexp, error) {
	if h.Matcher == "*" {
		h.Matcher = ""
	}
	return regexp.Compile("(?i)" + h.Matcher)
}

func flatten(hooks []Hook) (flat []Hook) {
	for _, h := range hooks {
		if h.Hooks == nil {
			flat = append(flat, h)
		}
		for _, inner := range h.Hooks {
			flat = append(flat, Hook{Matcher: h.Matcher, Command: inner.Command, Timeout: cmp.Or(inner.Timeout, h.Timeout), Nested: true})
		}
	}
	return flat
}

// StatusLine replaces the terminal's status line.
type StatusLine struct {
	Command  string `json:"command"`
	Template string `json:"template"`
}
