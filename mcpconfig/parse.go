package mcpconfig

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"polycode/internal/jsonc"
)

// maxBrackets keeps the recursive parser's stack small.
const maxBrackets = 100_000

// parse reads the text as JSON with comments.
func (c *checker) parse(data []byte) (*hujson.Value, bool) {
	if len(data) > c.limit.size {
		c.add(nil, Error, RuleLimit, 0, "the config is larger than %d KB; remove servers or split it", c.limit.size>>10)
		return nil, false
	}
	if bytes.Count(data, []byte("["))+bytes.Count(data, []byte("{")) > maxBrackets {
		c.add(nil, Error, RuleLimit, 0, "the config has more than %d lists and objects; split it", maxBrackets)
		return nil, false
	}
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // it replaces what is invalid
	c.source = append(text, '\n')                                           // a last comment needs its line end
	root, err := hujson.Parse(c.source)
	if err != nil {
		if _, errEmpty := hujson.Parse(append(c.source, "{}"...)); errEmpty != nil || c.strict() {
			c.syntaxError(err)
		}
		return nil, false
	}
	if c.strict() && !root.IsStandard() {
		standard := root.Clone()
		standard.Standardize()
		at := 0
		for packed := standard.Pack(); at < len(packed) && packed[at] == c.source[at]; {
			at++
		}
		c.add(nil, Error, RuleSyntax, at, "comments and trailing commas are not JSON; remove them")
	}
	return &root, true
}

// syntaxError keeps the place and leaves out the text, which may be a secret.
func (c *checker) syntaxError(err error) {
	line, column, at := 1, 1, 0
	_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d", &line, &column)
	for ; line > 1; line-- {
		at += bytes.IndexByte(c.source[at:], '\n') + 1
	}
	_, cause, _ := strings.Cut(strings.TrimPrefix(err.Error(), "hujson: "), ": ")
	fix := "check the commas, quotes and brackets here"
	if strings.HasPrefix(cause, "invalid literal") {
		cause, fix = "invalid value", `put text in straight double quotes on one line, and write a backslash as \\`
	}
	if bytes.HasPrefix(bytes.TrimSpace(c.source), []byte("```")) {
		cause, fix = "a Markdown fence", "remove the lines with ```"
	}
	c.add(nil, Error, RuleSyntax, at+column-1, "not valid JSON (%s); %s", cause, fix)
}

// A text is a string of the config, and its offset.
type text struct {
	s  string
	at int
}

func textOf(v *hujson.Value) text {
	literal := v.Value.(hujson.Literal)
	if literal.Kind() == '"' && bytes.IndexByte(literal, '\\') < 0 {
		return text{string(literal[1 : len(literal)-1]), v.StartOffset}
	}
	return text{literal.String(), v.StartOffset}
}

type member struct {
	key   text
	value *hujson.Value
}

// members lists an object's members, or nothing for another kind of value.
func members(v *hujson.Value) []member {
	object, ok := v.Value.(*hujson.Object)
	if !ok {
		return nil
	}
	list := make([]member, len(object.Members))
	for i := range object.Members {
		list[i] = member{textOf(&object.Members[i].Name), &object.Members[i].Value}
	}
	return list
}

// unique reports repeated keys, on which parsers disagree.
func (c *checker) unique(e *entry, list []member) {
	seen := make(map[string]bool, len(list))
	for _, m := range list {
		if seen[m.key.s] {
			c.add(e, Error, RuleDuplicateKey, m.key.at, "the key %s is there twice; keep one", quoted(m.key.s))
		}
		seen[m.key.s] = true
	}
}

// ignore reports a field that means nothing here.
func (c *checker) ignore(e *entry, m member, known ...string) {
	fix := "remove it"
	if near := jsonc.Nearest(m.key.s, known); len(m.key.s) > 2 && strings.EqualFold(near[:2], m.key.s[:2]) {
		fix = fmt.Sprintf("did you mean %q?", near)
	}
	verdict := "is ignored"
	if c.strict() {
		verdict = "is not allowed"
	}
	c.add(e, c.lenience(), RuleUnknownField, m.key.at, "the unknown field %s %s; %s", quoted(m.key.s), verdict, fix)
	c.skim(e, m.value)
}

// skim applies the rules that hold even in a value that is not used.
func (c *checker) skim(e *entry, v *hujson.Value) {
	switch value := v.Value.(type) {
	case *hujson.Object:
		list := members(v)
		c.unique(e, list)
		for _, m := range list {
			c.skim(e, m.value)
		}
	case *hujson.Array:
		for i := range value.Elements {
			c.skim(e, &value.Elements[i])
		}
	case hujson.Literal:
		if e != nil && value.Kind() == '"' {
			e.checkProtected("an unused field", textOf(v))
		}
	}
}

// readRoot finds the servers: under a key that some client uses, or else in
// the root itself.
func (c *checker) readRoot(root *hujson.Value) {
	if root.Value.Kind() != '{' {
		c.add(nil, Error, RuleSchema, root.StartOffset, `the config must be an object; write {"mcpServers": {...}}`)
		return
	}
	var servers, others, keys []member
	bare := !c.strict()
	for _, m := range members(root) {
		if !c.strict() && m.key.s == "mcp" && m.value.Find("/servers") != nil { // VS Code's settings.json
			c.unique(nil, members(m.value))
			m.key.s, m.value = "mcp.servers", m.value.Find("/servers")
		}
		if m.key.s != "mcpServers" && (c.strict() || m.key.s != "servers" && m.key.s != "mcp.servers") {
			others = append(others, m)
			continue
		}
		if kind := m.value.Value.Kind(); kind != '{' && (kind != 'n' || c.strict()) {
			c.add(nil, Error, RuleSchema, m.value.StartOffset, `%s must be an object; write {"NAME": {...}}`, m.key.s)
		}
		servers, keys, bare = append(servers, members(m.value)...), append(keys, m), false
	}
	for _, m := range others {
		if bare && looksLikeServer(m.value) {
			servers = append(servers, m) // a repeated name then withholds only itself
			continue
		}
		if keys = append(keys, m); c.strict() || m.key.s != "$schema" && m.key.s != "inputs" {
			c.ignore(nil, m, "mcpServers")
		}
	}
	c.unique(nil, keys)
	c.readServers(servers)
}

func looksLikeServer(v *hujson.Value) bool {
	for _, m := range members(v) {
		if listed("command args url serverUrl httpUrl type transport", m.key.s) {
			return true
		}
	}
	return false
}

func (c *checker) readServers(servers []member) {
	if len(servers) > c.limit.servers {
		c.add(nil, Error, RuleLimit, servers[c.limit.servers].key.at, "there are more than %d servers; remove some", c.limit.servers)
	}
	byName := make(map[string]*entry, len(servers))
	for _, m := range servers {
		e := byName[m.key.s]
		if e != nil {
			e.refuse(RuleDuplicateKey, m.key.at, "two servers have this name; rename or remove one")
			continue
		}
		e = &entry{checker: c, name: m.key, label: shown(m.key.s)}
		byName[m.key.s], c.entries = e, append(c.entries, e)
		e.read(m.value)
	}
}
