package gate

import (
	"path"
	"slices"
	"strings"
)

// Verdict is what happens to a call. The zero value refuses it.
type Verdict int

// The verdicts.
const (
	Deny Verdict = iota
	Ask
	Allow
)

// Policy is everything that a decision rests on.
type Policy struct {
	Mode        Mode
	Allow, Deny []Rule
	Confined    bool // commands run in a sandbox that the kernel enforces
}

// Decision is a Verdict and, unless it allows, the reason and the ways to allow the call.
type Decision struct {
	Verdict Verdict
	Reason  string
	Rules   []Rule // together they would allow it
	Mode    Mode   // the strictest mode that would allow it, if any
}

// Remedy names the flag or the rules that would allow the call.
func (d Decision) Remedy() string {
	var ways []string
	if d.Mode != "" {
		ways = append(ways, "use --mode "+string(d.Mode))
	}
	if len(d.Rules) > 0 {
		ways = append(ways, "add "+strings.Join(Texts(d.Rules), " and ")+" to permissions.allow")
	}
	return strings.Join(ways, ", or ")
}

// Texts returns the rules as users write them.
func Texts(rules []Rule) []string {
	texts := make([]string, len(rules))
	for i, r := range rules {
		texts[i] = r.text
	}
	return texts
}

// Decide judges a call. Deny rules come first, in every mode.
func Decide(p Policy, e Effects) Decision {
	for _, r := range p.Deny {
		if r.touches(e) {
			return Decision{Reason: "the rule " + r.text + " denies it"}
		}
	}
	needs, reason := p.needs(e)
	switch {
	case needs != "" && !p.Mode.Stricter(needs):
		return Decision{Verdict: Allow}
	case p.Mode.Stricter(AskMode):
		return Decision{Reason: "plan mode allows only reading", Mode: needs}
	case needs == "":
		return Decision{Verdict: Ask, Reason: reason}
	}
	missing, possible := p.missing(e)
	if possible && len(missing) == 0 {
		return Decision{Verdict: Allow}
	}
	if !possible {
		missing = nil
	}
	return Decision{Verdict: Ask, Reason: "it needs approval in " + string(p.Mode) + " mode", Rules: missing, Mode: needs}
}

// needs returns the strictest mode that allows a call unasked, or why none does.
func (p Policy) needs(e Effects) (Mode, string) {
	switch {
	case e.OnHost:
		return "", "a command outside the sandbox always needs a person's approval"
	case slices.ContainsFunc(e.Writes, configures):
		return "", "a change to poly's configuration always needs a person's approval"
	case e.Class == Safe:
		return Plan, ""
	case e.Class == Mutating:
		return AcceptEdits, ""
	case e.Command != nil && p.Confined:
		return Auto, ""
	}
	return Yolo, ""
}

// configures reports a file that poly would read as settings, here or when started in its folder.
func configures(file string) bool {
	dir, name := path.Split(strings.ToLower(file))
	return name == "polycode.config.json" || name == ".mcp.json" || path.Base(dir) == ".polycode" && path.Ext(name) == ".json"
}

// missing returns the allow rules that a call still lacks, and whether any rules could allow it.
func (p Policy) missing(e Effects) (rules []Rule, possible bool) {
	possible = true
	need := func(text string, covers func(Rule) bool) {
		if slices.ContainsFunc(p.Allow, covers) || slices.ContainsFunc(rules, covers) {
			return
		}
		rule, err := ParseRule(text)
		rules, possible = append(rules, rule), possible && err == nil && covers(rule)
	}
	switch {
	case e.Command != nil:
		if slices.ContainsFunc(p.Allow, func(r Rule) bool { return r.kind == bashRule && r.command.MatchesAll() }) {
			return nil, true
		}
		possible = !e.Command.Opaque && !e.Untraced
		for _, c := range e.Command.Commands {
			need("Bash("+c.Scope()+")", func(r Rule) bool { return r.runs(slices.Concat(c.Assigns, c.Words)) })
		}
	case e.Host != "":
		need("WebFetch("+e.Host+")", func(r Rule) bool { return r.fetches(e.Host) })
	case e.Class == Dangerous || len(e.Writes) == 0:
		need(e.Tool, func(r Rule) bool { return r.names(e.Tool) })
	}
	if p.Mode.Stricter(AcceptEdits) {
		for _, file := range e.Writes {
			need("Edit("+exactGlob(file)+")", func(r Rule) bool { return r.edits(file) })
		}
	}
	return rules, possible
}

// exactGlob returns a glob for this path alone.
func exactGlob(file string) string {
	var b strings.Builder
	if !strings.Contains(file, "/") {
		b.WriteByte('/')
	}
	for _, c := range file {
		if strings.ContainsRune(`*?[]{}\`, c) {
			b.WriteByte('\\')
		}
		b.WriteRune(c)
	}
	return b.String()
}
