package mcpconfig

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"polycode/redact"
)

// shellCharacters are what Strict refuses, beside control characters.
const shellCharacters = ";&|<>$`\\"

func invisible(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == 0x7f
	}
	return r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp)
}

func (e *entry) checkCharacters(what string, t text) {
	var before rune
	i := strings.IndexFunc(t.s, func(r rune) bool {
		joiner := before >= utf8.RuneSelf && (r == '\u200c' || r == '\u200d') // as in emoji and Persian
		before = r
		return invisible(r) && !joiner
	})
	switch {
	case i < 0:
	case strings.ContainsRune(t.s, utf8.RuneError):
		e.refuse(RuleControlCharacter, t.at, "%s is not valid UTF-8; save the file as UTF-8", what)
	default:
		r, _ := utf8.DecodeRuneInString(t.s[i:])
		e.refuse(RuleControlCharacter, t.at, `%s holds the invisible character %U; remove it (in a Windows path, write each backslash as \\)`, what, r)
	}
}

// checkValue applies the rules that hold for every string. The label is what
// would stand before the value in a shell or a request, and tells package
// redact whether to expect a secret.
func (e *entry) checkValue(what, label string, t text) {
	if e.expanded {
		return
	}
	if len(t.s) > e.limit.value && utf8.RuneCountInString(t.s) > e.limit.value {
		e.refuse(RuleLimit, t.at, "%s is longer than %d characters; shorten it", what, e.limit.value)
	}
	e.checkCharacters(what, t)
	e.checkProtected(what, t)
	e.checkReferences(what, t)
	value := e.preview(t).s
	if len(value) >= 6 && (e.holdsSecret(label+value) || label != "" && e.holdsSecret(value)) {
		e.refuse(RuleLiteralSecret, t.at, "%s holds a literal secret; write a reference such as ${TOKEN}, and keep the value in the environment, .env or the keychain", what)
	}
}

// holdsSecret lets Local pass what examples hold: a token's shape that is
// filled with x, and a password that repeats its user's name.
func (e *entry) holdsSecret(s string) bool {
	return slices.ContainsFunc(findSecrets(s), func(m redact.Match) bool {
		secret := s[m.Start:m.End]
		return e.strict() || !strings.HasSuffix(strings.ToLower(secret), "xxxxxxxxxxxx") && !strings.HasSuffix(s[:m.Start], "://"+secret+":")
	})
}

// checkShell is for Strict, whose configs other programs may pass to a shell.
func (e *entry) checkShell(what string, at int, s string) {
	if i := strings.IndexAny(s, shellCharacters); i >= 0 && e.strict() {
		e.refuse(RuleShellCharacter, at, "%s holds the shell character %q; remove it, or pass the value as a reference in env", what, s[i])
	}
}

func (e *entry) checkArgs() {
	if len(e.args) > e.limit.args {
		e.refuse(RuleLimit, e.args[e.limit.args].at, "there are more than %d args; remove some", e.limit.args)
	}
	label := ""
	for _, arg := range e.args {
		e.checkValue("an argument", label, arg)
		e.checkShell("an argument", arg.at, arg.s)
		if label = ""; strings.HasPrefix(arg.s, "--") && len(arg.s) < 64 && madeOf(arg.s, "-_") && len(findSecrets(arg.s)) == 0 {
			label = arg.s + " "
		}
	}
}

func (e *entry) checkEnv() {
	for _, p := range e.env {
		name := shown(p.key.s)
		what := "env " + name
		switch {
		case name != p.key.s:
			e.refuse(RuleEnvName, p.key.at, "a name in env is too long or holds a secret; rename it")
			what = "a variable"
		case !isVariable(name) && (e.strict() || name == "" || !madeOf(name, "_-.:()")):
			e.refuse(RuleEnvName, p.key.at, "%s is not the name of a variable; use ASCII letters, digits and _", quoted(name))
			what = "a variable"
		}
		e.checkAssignment(p.key, e.preview(p.value).s)
		e.checkValue(what, name+"=", p.value)
		e.checkShell(what, p.value.at, e.literal(p.value))
	}
}

// checkAssignment judges a variable that the entry sets, in env or on a command line.
func (e *entry) checkAssignment(name text, value string) {
	switch upper := strings.ToUpper(name.s); {
	case listed(injecting, upper), upper == "ENV" && strings.ContainsAny(value, "/`(."):
		e.refuse(RuleEnvInjection, name.at, "the variable %s makes a program load other code; remove it, and pass options as args", quoted(name.s))
	case e.strict() && listed(searchPaths, upper):
		e.refuse(RuleReservedVariable, name.at, "the variable %s decides which code runs, so it cannot be set; remove it", quoted(name.s))
	}
}

const strictHeaders = "authorization x-api-key user-agent accept content-type"

func (e *entry) checkHeaders() {
	if len(e.headers) > e.limit.headers {
		e.refuse(RuleLimit, e.headers[e.limit.headers].key.at, "there are more than %d headers; remove some", e.limit.headers)
	}
	for _, p := range e.headers {
		name := shown(p.key.s)
		what := "the header " + quoted(name)
		switch lower := strings.ToLower(name); {
		case name == "" || !madeOf(name, "!#%&'*+-.^_|~"):
			e.refuse(RuleHeaderName, p.key.at, "%s has no valid name; use ASCII letters, digits and -", what)
		case e.strict() && !listed(strictHeaders, lower):
			e.refuse(RuleHeaderName, p.key.at, "%s is not allowed; use one of %s", what, strings.ReplaceAll(strictHeaders, " ", ", "))
		case listed("host content-length transfer-encoding connection upgrade", lower):
			e.refuse(RuleHeaderName, p.key.at, "%s belongs to the connection; remove it", what)
		}
		e.checkValue(what, name+": ", p.value)
		e.checkShell(what, p.value.at, e.literal(p.value))
		if e.expanded {
			e.checkCharacters(what, p.value)
		}
	}
}
