package mcpconfig

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"unicode/utf8"

	"polycode/redact"
)

// The rules. docs/mcp-rules.md describes each.
const (
	RuleSyntax            = "syntax"
	RuleLimit             = "limit"
	RuleSchema            = "schema"
	RuleUnknownField      = "unknown-field"
	RuleDuplicateKey      = "duplicate-key"
	RuleTransport         = "transport"
	RuleServerName        = "server-name"
	RuleReservedName      = "reserved-name"
	RuleControlCharacter  = "control-character"
	RuleLookAlike         = "look-alike"
	RuleCommandPath       = "command-path"
	RuleCommandAllowlist  = "command-allowlist"
	RuleShellCharacter    = "shell-metacharacter"
	RuleInlineCode        = "inline-code"
	RuleRegistryLauncher  = "registry-launcher"
	RuleDockerHost        = "docker-host"
	RuleDockerFiles       = "docker-files"
	RuleEnvName           = "env-name"
	RuleEnvInjection      = "env-injection"
	RuleReferenceSyntax   = "reference-syntax"
	RuleReservedVariable  = "reserved-variable"
	RuleProtectedVariable = "protected-variable"
	RuleLiteralSecret     = "literal-secret"
	RuleHeaderName        = "header-name"
	RuleURLSyntax         = "url-syntax"
	RuleURLUserinfo       = "url-userinfo"
	RuleURLHTTPS          = "url-https"
	RuleURLPrivate        = "url-private"
	RuleURLVariable       = "url-variable"
)

// Severity says whether a finding refuses its server.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Finding is one thing wrong. Server is empty if it concerns the whole file.
// Line and Column start at 1, and Column counts characters.
type Finding struct {
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	Server   string   `json:"server"`
	Line     int      `json:"line"`
	Column   int      `json:"column"`
	Message  string   `json:"message"`
}

// Report is the outcome of Check. Its JSON holds no secret.
type Report struct {
	// OK is true if no finding is an error.
	OK bool `json:"ok"`
	// Servers names every entry read, refused or not, in the file's order.
	Servers  []string  `json:"servers"`
	Findings []Finding `json:"findings"`
	// Entries has one element for each of Servers.
	Entries []Entry `json:"-"`
}

// Entry is a server and the errors that refuse it, the whole file's included.
// A refused server may be incomplete, and may hold a secret.
type Entry struct {
	Server Server
	Errors []Finding
}

// placed is a finding whose place is still an offset.
type placed struct {
	Finding
	at    int
	entry *entry
}

func (c *checker) add(e *entry, severity Severity, rule string, at int, format string, args ...any) {
	f := placed{Finding{Rule: rule, Severity: severity, Message: fmt.Sprintf(format, args...)}, at, e}
	if e != nil {
		f.Server = e.label
	}
	c.found = append(c.found, f)
}

func (e *entry) refuse(rule string, at int, format string, args ...any) {
	e.add(e, Error, rule, at, format, args...)
}

// report places the findings in one pass over the text.
func (c *checker) report() Report {
	r := Report{OK: true, Servers: make([]string, len(c.entries)), Findings: make([]Finding, len(c.found)), Entries: make([]Entry, len(c.entries))}
	slices.SortStableFunc(c.found, func(a, b placed) int { return cmp.Compare(a.at, b.at) })
	var fileError []Finding
	line, column, from := 1, 1, 0
	for i, f := range c.found {
		to := min(f.at, len(c.source))
		passed := c.source[from:to]
		if last := bytes.LastIndexByte(passed, '\n'); last >= 0 {
			line, column, passed = line+bytes.Count(passed, []byte("\n")), 1, passed[last+1:]
		}
		column, from = column+utf8.RuneCount(passed), to
		f.Line, f.Column = line, column
		r.Findings[i] = f.Finding
		if f.Severity != Error {
			continue
		}
		r.OK = false
		if f.entry != nil {
			f.entry.errors = append(f.entry.errors, f.Finding)
		} else if fileError == nil {
			fileError = []Finding{f.Finding}
		}
	}
	for i, e := range c.entries {
		r.Servers[i], r.Entries[i] = e.label, Entry{e.server(), append(e.errors, fileError...)}
	}
	return r
}

// findSecrets returns the secrets that package redact knows by their shape.
func findSecrets(s string) []redact.Match { return new(redact.Redactor).Find([]byte(s)) }

// shown makes a name fit for a report: short, and with no secret in it.
func shown(name string) string {
	const longest = 128
	if secrets := findSecrets(name); len(secrets) > 0 {
		name = name[:secrets[0].Start] + "[REDACTED]"
	}
	if utf8.RuneCountInString(name) > longest {
		name = string([]rune(name)[:longest]) + "…"
	}
	return name
}

// quoted is shown in quotes, with invisible characters spelt out.
func quoted(name string) string { return strconv.Quote(shown(name)) }
