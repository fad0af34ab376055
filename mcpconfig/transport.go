package mcpconfig

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Transport is how a client reaches a server.
type Transport string

// The transports.
const (
	Stdio Transport = "stdio"
	HTTP  Transport = "http"
	SSE   Transport = "sse"
)

// A validator holds the rules of one kind of transport.
type validator interface {
	// fields names the field that it needs, and the others that it uses.
	fields() (required, optional string)
	check(e *entry)
}

type transport struct {
	name    Transport
	aliases string // in lower case; only Local takes them
	validator
}

// transports is searched in order for an entry that names none.
var transports = [...]transport{
	{Stdio, "local", stdio{}},
	{HTTP, "streamable-http streamable_http streamablehttp http-stream remote", remote{}},
	{SSE, "", remote{}},
}

func transportNamed(name string, strict bool) *transport {
	if !strict {
		name = strings.ToLower(name)
	}
	for i, t := range transports {
		if name == string(t.name) || !strict && listed(t.aliases, name) {
			return &transports[i]
		}
	}
	return nil
}

// check applies every rule that needs no look-up.
func (e *entry) check() {
	e.checkName()
	if e.malformed {
		return
	}
	chosen := e.chooseTransport()
	var done []validator
	for _, t := range transports {
		if required, _ := t.fields(); e.has(required) && !slices.Contains(done, t.validator) {
			t.check(e)
			done = append(done, t.validator)
		}
	}
	e.checkEnv()
	e.checkArgs()
	e.checkHeaders()
	if chosen == nil || len(done) > 1 {
		return
	}
	e.transport = chosen.name
	required, optional := chosen.fields()
	for _, field := range e.fields {
		if field.s != required && !listed(optional, field.s) && !listed("type disabled enabled", field.s) {
			e.add(e, e.lenience(), RuleUnknownField, field.at, "%s means nothing to a server of type %s; remove it", field.s, chosen.name)
		}
	}
}

func (e *entry) chooseTransport() *transport {
	var implied *transport
	var needs string
	for i, t := range transports {
		switch required, _ := t.fields(); {
		case !e.has(required) || required == needs:
		case implied != nil:
			e.refuse(RuleTransport, e.name.at, "the entry has both %s and %s; keep one", needs, required)
			return nil
		default:
			implied, needs = &transports[i], required
		}
	}
	if e.kind.s == "" && (!e.strict() || !e.has("type")) {
		switch {
		case implied == nil:
			e.refuse(RuleTransport, e.name.at, "the entry has neither command nor url; add one")
		case implied.name != Stdio && e.strict():
			e.refuse(RuleTransport, e.name.at, `a url needs a type; add "type": "http" or "sse"`)
		case implied.name == HTTP && strings.HasSuffix(strings.TrimRight(strings.SplitN(e.url.s, "?", 2)[0], "/"), "/sse"):
			return transportNamed(string(SSE), true)
		}
		return implied
	}
	named := transportNamed(e.kind.s, e.strict())
	if named == nil {
		var names []string
		for _, t := range transports {
			names = append(names, string(t.name))
		}
		e.refuse(RuleTransport, max(e.kind.at, e.name.at), "the type is unknown; use one of %s", strings.Join(names, ", "))
		return nil
	}
	if required, _ := named.fields(); required != needs {
		e.refuse(RuleTransport, e.kind.at, "a server of type %s needs a %s; add it, or change the type", named.name, required)
		return nil
	}
	return named
}

func (e *entry) checkName() {
	name := e.name
	e.checkCharacters("the name", name)
	switch length := utf8.RuneCountInString(name.s); {
	case strings.TrimSpace(name.s) == "" || length > e.limit.name:
		e.refuse(RuleServerName, name.at, "a name must have 1 to %d characters; rename the server", e.limit.name)
	case e.strict() && !madeOf(name.s, "_-"):
		e.refuse(RuleServerName, name.at, "a name may hold only ASCII letters, digits, _ and -; rename the server")
	case e.label != name.s && !e.expanded:
		e.refuse(RuleLiteralSecret, name.at, "the name holds a secret; rename the server")
	}
	reserved := e.ReservedNames
	if reserved == nil {
		reserved = []string{"trinity", "polycode"}
	}
	if e.strict() && slices.ContainsFunc(reserved, func(r string) bool { return strings.EqualFold(r, name.s) }) {
		e.refuse(RuleReservedName, name.at, "this name is reserved; rename the server")
	}
}

// madeOf reports whether s holds only ASCII letters, digits and bytes of extra.
func madeOf(s, extra string) bool { return span(s, extra) == len(s) }

// span returns the length of the start of s that is madeOf extra.
func span(s, extra string) int {
	for i := range len(s) {
		if c := s[i]; (c|0x20 < 'a' || c|0x20 > 'z') && (c < '0' || c > '9') && strings.IndexByte(extra, c) < 0 {
			return i
		}
	}
	return len(s)
}
