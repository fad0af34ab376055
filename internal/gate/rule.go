package gate

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"polycode/internal/netguard"
	"polycode/internal/shell"
	"polycode/internal/workspace"
)

type ruleKind int

const (
	toolRule ruleKind = iota
	readRule
	editRule
	bashRule
	fetchRule
)

// Rule is an entry of permissions.allow or permissions.deny. The zero value matches nothing.
type Rule struct {
	text    string
	kind    ruleKind
	arg     string
	command shell.Pattern
}

// ParseRule reads Read(GLOB), Edit(GLOB), Bash(COMMAND), WebFetch(HOST) or a tool's name.
func ParseRule(text string) (Rule, error) {
	r := Rule{text: strings.TrimSpace(text)}
	if err := r.parse(); err != nil {
		return Rule{}, fmt.Errorf("the rule %q is not valid: %w", text, err)
	}
	return r, nil
}

func (r *Rule) parse() (err error) {
	name, arg, hasArg := strings.Cut(r.text, "(")
	arg, closed := strings.CutSuffix(arg, ")")
	if arg = strings.TrimSpace(arg); hasArg && (!closed || arg == "") {
		return errors.New("write it like Bash(go test *)")
	}
	if !hasArg {
		arg = "*"
	}
	switch lower := strings.ToLower(name); {
	case lower == "read" || lower == "edit" || lower == "write":
		if r.kind, r.arg = editRule, arg; lower == "read" {
			r.kind = readRule
		}
		if !doublestar.ValidatePattern(arg) {
			return errors.New(`close each [ and {, or put \ before it`)
		}
	case lower == "bash":
		r.kind = bashRule
		r.command, err = shell.ParsePattern(arg)
	case lower == "webfetch" || lower == "web_fetch":
		r.kind = fetchRule
		r.arg, err = hostPattern(strings.TrimPrefix(arg, "domain:"))
	case !hasArg && strings.HasPrefix(name, "mcp__"):
		r.arg = strings.TrimSuffix(name, "__*")
	case !hasArg && slices.Contains([]string{"grep", "glob", "task", "lsp", "todo", "job", "skill"}, lower):
		r.arg = lower
	default:
		return errors.New("use Read(GLOB), Edit(GLOB), Bash(COMMAND), WebFetch(HOST), mcp__SERVER__TOOL, or a tool's name")
	}
	return err
}

func hostPattern(text string) (string, error) {
	if text == "*" {
		return text, nil
	}
	name := strings.TrimPrefix(text, "*.")
	host, err := netguard.Canonical(name)
	if err != nil {
		return "", errors.New("name a host, such as go.dev or *.github.com")
	}
	return strings.TrimSuffix(text, name) + host, nil
}

func (r Rule) String() string { return r.text }

// MarshalText implements [encoding.TextMarshaler].
func (r Rule) MarshalText() ([]byte, error) { return []byte(r.text), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (r *Rule) UnmarshalText(text []byte) (err error) {
	*r, err = ParseRule(string(text))
	return err
}

// ReadGlobs returns the globs of the Read rules.
func ReadGlobs(rules []Rule) []string {
	var globs []string
	for _, r := range rules {
		if r.kind == readRule {
			globs = append(globs, r.arg)
		}
	}
	return globs
}

func (r Rule) reads(file string) bool { return r.kind == readRule && workspace.Match(r.arg, file) }
func (r Rule) edits(file string) bool { return r.kind == editRule && workspace.Match(r.arg, file) }

func (r Rule) runs(words []string) bool { return r.kind == bashRule && r.command.Match(words) }

func (r Rule) fetches(host string) bool {
	suffix, wild := strings.CutPrefix(r.arg, "*")
	return r.kind == fetchRule && host != "" && (host == r.arg || wild && strings.HasSuffix(host, suffix))
}

// names matches a tool by its name, or by its MCP server's.
func (r Rule) names(tool string) bool {
	if r.kind != toolRule || r.arg == "" {
		return false
	}
	prefix, wild := strings.CutSuffix(r.arg, "*")
	return tool == r.arg || wild && strings.HasPrefix(tool, prefix) ||
		strings.Count(r.arg, "__") == 1 && strings.HasPrefix(tool, r.arg+"__")
}

// touches reports whether the rule matches any part of a call, however it is spelled.
func (r Rule) touches(e Effects) bool {
	if r.names(e.Tool) || r.fetches(e.Host) || slices.ContainsFunc(e.Reads, r.reads) ||
		slices.ContainsFunc(e.Writes, r.edits) || slices.ContainsFunc(e.Writes, r.reads) {
		return true
	}
	return e.Command != nil && slices.ContainsFunc(e.Command.All(), func(c shell.Command) bool {
		return r.runs(slices.Concat(c.Assigns, c.Words)) ||
			len(c.Words) > 0 && (r.runs(c.Words) || r.runs(append([]string{c.Program()}, c.Words[1:]...)))
	})
}
