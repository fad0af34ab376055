package mcpconfig

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// Server is one entry of a config, with its references not yet expanded.
type Server struct {
	Name      string            `json:"-"`
	Transport Transport         `json:"type,omitempty"`
	Command   string            `json:"command,omitempty"`
	Args      []string          `json:"args,omitempty"`
	Env       map[string]string `json:"env,omitempty"`
	Cwd       string            `json:"cwd,omitempty"`
	URL       string            `json:"url,omitempty"`
	Headers   map[string]string `json:"headers,omitempty"`
	Disabled  bool              `json:"disabled,omitempty"`
}

type pair struct{ key, value text }

// entry is a server with the place of each string.
type entry struct {
	*checker
	name                    text
	label                   string // the name as reports show it
	malformed               bool   // it is not an object
	fields                  []text // the known keys that it has
	kind, command, cwd, url text
	args                    []text
	env, headers            []pair
	disabled                bool

	transport Transport
	host      string // a name that is still to be resolved
	errors    []Finding
}

const (
	strictFields = "command args env url headers type"
	localFields  = strictFields + " transport cwd disabled enabled serverUrl httpUrl"
)

func (e *entry) read(v *hujson.Value) {
	if e.malformed = v.Value.Kind() != '{'; e.malformed {
		e.refuse(RuleSchema, v.StartOffset, `a server must be an object; write {"command": ...} or {"type": "http", "url": ...}`)
		return
	}
	known := localFields
	if e.strict() {
		known = strictFields
	}
	list := members(v)
	if i := slices.IndexFunc(list, func(m member) bool { return m.key.s == "transport" }); i >= 0 && !e.strict() && list[i].value.Value.Kind() == '{' {
		list = slices.Replace(list, i, i+1, members(list[i].value)...) // some clients keep the fields in it
	}
	e.unique(e, list)
	for _, m := range list {
		if !listed(known, m.key.s) {
			e.ignore(e, m, strings.Fields(known)...)
		} else if e.strict() || !isBlank(m.value) {
			e.readField(m)
		}
	}
	e.splitCommand()
}

// isBlank reports how a settings form saves a field that was not filled in.
func isBlank(v *hujson.Value) bool {
	literal, _ := v.Value.(hujson.Literal)
	return string(literal) == "null" || string(literal) == `""`
}

func (e *entry) readField(m member) {
	field := m.key
	switch field.s {
	case "type", "transport":
		field.s = "type"
		e.set(&e.kind, m)
	case "url", "serverUrl", "httpUrl":
		field.s = "url"
		e.set(&e.url, m)
	case "command":
		e.set(&e.command, m)
	case "cwd":
		e.set(&e.cwd, m)
	case "args":
		e.args = append(e.args, e.readList(m)...)
	case "env":
		e.env = append(e.env, e.readPairs(m)...)
	case "headers":
		e.headers = append(e.headers, e.readPairs(m)...)
	case "disabled", "enabled":
		kind := m.value.Value.Kind()
		if kind != 't' && kind != 'f' {
			e.refuse(RuleSchema, m.value.StartOffset, "%s must be true or false, without quotes", field.s)
		}
		e.disabled = e.disabled || (kind == 't') == (field.s == "disabled")
	}
	if !e.has(field.s) {
		e.fields = append(e.fields, field)
	}
}

// set reads a string field, which may have several spellings.
func (e *entry) set(field *text, m member) {
	if m.value.Value.Kind() != '"' {
		e.refuse(RuleSchema, m.value.StartOffset, "%s must be text in double quotes", m.key.s)
		return
	}
	value := textOf(m.value)
	if field.at != 0 && field.s != value.s && !e.has(m.key.s) && (field != &e.kind || transportNamed(field.s, false) != transportNamed(value.s, false)) {
		e.refuse(RuleDuplicateKey, m.key.at, "%s contradicts another field with the same meaning; keep one", m.key.s)
	}
	*field = value
}

func (e *entry) has(field string) bool {
	return slices.ContainsFunc(e.fields, func(t text) bool { return t.s == field })
}

// readValue reads an argument or the value of a variable or header. Local takes
// a number or a boolean as its spelling.
func (e *entry) readValue(field string, v *hujson.Value) (text, bool) {
	if kind := v.Value.Kind(); kind == '"' || !e.strict() && (kind == '0' || kind == 't' || kind == 'f') {
		return textOf(v), true
	}
	e.refuse(RuleSchema, v.StartOffset, "each value in %s must be text in double quotes", field)
	return text{}, false
}

func (e *entry) readList(m member) (list []text) {
	array, ok := m.value.Value.(*hujson.Array)
	if !ok {
		e.refuse(RuleSchema, m.value.StartOffset, `%s must be a list; write ["first", "second"]`, m.key.s)
		return nil
	}
	for i := range array.Elements {
		if value, ok := e.readValue(m.key.s, &array.Elements[i]); ok {
			list = append(list, value)
		}
	}
	return list
}

func (e *entry) readPairs(m member) (pairs []pair) {
	if m.value.Value.Kind() != '{' {
		e.refuse(RuleSchema, m.value.StartOffset, `%s must be an object; write {"NAME": "value"}`, m.key.s)
	}
	list := members(m.value)
	for i, item := range list {
		if item.value.Value.Kind() == 'n' && !e.strict() {
			continue // VS Code's way to leave one out
		}
		if value, ok := e.readValue(m.key.s, item.value); ok {
			pairs = append(pairs, pair{item.key, value})
		}
		if m.key.s == "headers" {
			list[i].key.s = strings.ToLower(item.key.s)
		}
	}
	e.unique(e, list)
	return pairs
}

// splitCommand reads "node server.js" as Cursor does, where that cannot be a path.
func (e *entry) splitCommand() {
	words := strings.FieldsFunc(e.command.s, func(r rune) bool { return r == ' ' })
	if e.strict() || len(words) == 0 || programNamed(words[0]) == nil {
		return
	}
	if strings.ContainsAny(words[0], `/\`) && (len(words) == 1 || !strings.HasPrefix(words[1], "-")) {
		return
	}
	e.command.s = words[0]
	e.args = append(texts(words[1:], e.command.at), e.args...)
}

func texts(list []string, at int) (out []text) {
	for _, s := range list {
		out = append(out, text{s, at})
	}
	return out
}

func strs(list []text) (out []string) {
	for _, t := range list {
		out = append(out, t.s)
	}
	return out
}

func (e *entry) server() Server {
	table := func(pairs []pair) map[string]string {
		if len(pairs) == 0 {
			return nil
		}
		m := make(map[string]string, len(pairs))
		for _, p := range pairs {
			m[p.key.s] = p.value.s
		}
		return m
	}
	s := Server{Name: e.name.s, Transport: e.transport, Disabled: e.disabled}
	if e.url.s == "" {
		s.Command, s.Args, s.Env, s.Cwd = e.command.s, strs(e.args), table(e.env), e.cwd.s
	} else {
		s.URL, s.Headers = e.url.s, table(e.headers)
	}
	return s
}

func (c *checker) entryOf(s Server) *entry {
	pairs := func(m map[string]string) (list []pair) {
		for _, key := range slices.Sorted(maps.Keys(m)) {
			list = append(list, pair{text{s: key}, text{s: m[key]}})
		}
		return list
	}
	e := &entry{checker: c, name: text{s: cmp.Or(s.Name, "server")}, label: shown(s.Name), kind: text{s: string(s.Transport)},
		command: text{s: s.Command}, args: texts(s.Args, 0), env: pairs(s.Env), cwd: text{s: s.Cwd}, url: text{s: s.URL}, headers: pairs(s.Headers)}
	if s.Command != "" {
		e.fields = append(e.fields, text{s: "command"})
	}
	if s.URL != "" {
		e.fields = append(e.fields, text{s: "url"})
	}
	return e
}

// listed reports whether word is in a space-separated list. An element that
// ends in * stands for every word with that start.
func listed(list, word string) bool {
	for list != "" {
		var element string
		element, list, _ = strings.Cut(list, " ")
		if prefix, wild := strings.CutSuffix(element, "*"); element == word || wild && strings.HasPrefix(word, prefix) {
			return true
		}
	}
	return false
}
