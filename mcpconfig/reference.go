package mcpconfig

import (
	"maps"
	"slices"
	"strings"
)

// maxNesting is how deep references may stand in each other's defaults.
const maxNesting = 4

// reference is one ${...}.
type reference struct {
	source     string // as written
	variable   string // empty if the form is unknown
	fallback   string
	hasDefault bool
}

func parseReference(source string) reference {
	r := reference{source: source}
	if !strings.HasSuffix(source, "}") {
		return r
	}
	var name string
	name, r.fallback, r.hasDefault = strings.Cut(source[2:len(source)-1], ":-")
	if id, ok := strings.CutPrefix(name, "input:"); ok {
		name = inputVariable(id)
	} else if name = strings.TrimPrefix(name, "env:"); name == "/" {
		name = "pathSeparator"
	}
	if isVariable(name) {
		r.variable = name
	}
	return r
}

// inputVariable names the variable that answers a prompt of VS Code.
func inputVariable(id string) string {
	return strings.ToUpper(strings.NewReplacer("-", "_", ".", "_", " ", "_").Replace(id))
}

// replace rewrites each outermost reference in s. One that is never closed
// runs to the end.
func replace(s string, with func(reference) string) string {
	var out strings.Builder
	for {
		start := strings.Index(s, "${")
		if start < 0 && out.Len() == 0 {
			return s
		} else if start < 0 {
			return out.String() + s
		}
		end := start + 2
		for depth := 1; end < len(s) && depth > 0; end++ {
			switch s[end] {
			case '{':
				depth++
			case '}':
				depth--
			}
		}
		out.WriteString(s[:start])
		out.WriteString(with(parseReference(s[start:end])))
		s = s[end:]
	}
}

// expand gives each reference its variable's value, or else its default.
// Values are not searched for references. What cannot be resolved stays.
func expand(s string, depth int, lookup func(string) (string, bool), missing func(string)) string {
	return replace(s, func(r reference) string {
		if r.variable == "" || depth > maxNesting {
			return r.source
		}
		value, ok := lookup(r.variable)
		switch {
		case value == "" && r.hasDefault:
			return expand(r.fallback, depth+1, lookup, missing)
		case !ok:
			missing(r.variable)
			return r.source
		}
		return value
	})
}

// Expand returns the server with its references replaced, and the variables
// that have neither a value nor a default. ${env:X} asks lookup for X,
// ${input:api-key} for API_KEY, and ${workspaceFolder} for workspaceFolder.
// Pass the result to CheckExpanded before you start it.
func (s Server) Expand(lookup func(variable string) (value string, ok bool)) (expanded Server, missing []string) {
	one := func(value string) string {
		return expand(value, 0, lookup, func(name string) { missing = append(missing, name) })
	}
	s.Command, s.Cwd, s.URL = one(s.Command), one(s.Cwd), one(s.URL)
	s.Args, s.Env, s.Headers = slices.Clone(s.Args), maps.Clone(s.Env), maps.Clone(s.Headers)
	for i, arg := range s.Args {
		s.Args[i] = one(arg)
	}
	for _, table := range []map[string]string{s.Env, s.Headers} {
		for key, value := range table {
			table[key] = one(value)
		}
	}
	slices.Sort(missing)
	return s, slices.Compact(missing)
}

// Variables lists, sorted, every variable that Expand may ask for.
func (s Server) Variables() (names []string) {
	s.Expand(func(name string) (string, bool) {
		names = append(names, name)
		return "", false
	})
	slices.Sort(names)
	return slices.Compact(names)
}

// preview is what t becomes if no variable is set.
func (e *entry) preview(t text) text {
	if !e.expanded {
		t.s = expand(t.s, 0, func(string) (string, bool) { return "", false }, func(string) {})
	}
	return t
}

// literal is t without its references.
func (e *entry) literal(t text) string {
	return replace(t.s, func(reference) string { return "" })
}

func (e *entry) checkReferences(what string, t text) {
	replace(t.s, func(r reference) string {
		plain := r.variable != "" && len(r.source) == len(r.variable)+len("${}")
		switch upper := strings.ToUpper(r.variable); {
		case e.strict() && !plain:
			e.refuse(RuleReferenceSyntax, t.at, "%s holds a malformed reference; write ${NAME}, with letters, digits and _", what)
		case r.variable == "":
			e.add(e, Warning, RuleReferenceSyntax, t.at, "%s holds a reference of an unknown form, which is passed on as it stands; write ${NAME} or ${NAME:-default}", what)
		case e.strict() && !e.protects(upper) && (listed(searchPaths, upper) || listed(injecting, upper) || listed(describeHost, upper)):
			e.refuse(RuleReservedVariable, t.at, "%s refers to the reserved variable %s; use a variable of the server's own", what, quoted(r.variable))
		}
		return ""
	})
}

func (e *entry) protects(name string) bool {
	return listed(protected, strings.ToUpper(name)) || e.Protected != nil && e.Protected(name)
}

// checkProtected looks for every spelling that some client or shell expands:
// $X, ${X}, ${env:X}, $env:X, ${input:x} and %X%, well-formed or not.
func (e *entry) checkProtected(what string, t text) {
	for s := t.s; ; {
		i := strings.IndexAny(s, "$%")
		if i < 0 {
			return
		}
		s = strings.TrimLeft(s[i+1:], "{!# ")
		if len(s) > 4 && strings.EqualFold(s[:4], "env:") {
			s = s[4:]
		}
		name := s[:span(s, "_")]
		if id, ok := strings.CutPrefix(s, "input:"); ok {
			name = inputVariable(id[:span(id, "_-. ")])
		}
		if name != "" && e.protects(name) {
			e.refuseProtected(what, text{name, t.at})
		}
	}
}

func (e *entry) refuseProtected(what string, name text) {
	e.refuse(RuleProtectedVariable, name.at, "%s refers to %s, which holds a model provider's key or one of poly's own tokens; give the server a key of its own under another name", what, quoted(name.s))
}
