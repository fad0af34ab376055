package redact

import "bytes"

const (
	// maxName is how far a name is read on each side of its trigger.
	maxName = 48
	// judged is how much of a value decides whether it is a secret.
	judged = 128
)

// An assignment is a name and a value as source code, a config file, a command
// line or a query writes them.
type assignment struct {
	name, value []byte
	quoted      bool
	tight       bool // NAME=value, as in a shell
	after       byte // what follows the value
}

// matchAssignment finds a literal that is given to a secret's name.
func matchAssignment(t *text, _ *rule, at int) finding {
	nameStart, nameEnd := t.spanBack(at, tokenChar, maxName), t.span(at, tokenChar, maxName)
	if nameStart < at && t.afterEscape(nameStart+1) {
		nameStart++
	}
	start, tight := valueStart(t, nameStart, nameEnd)
	if start < 0 || t.starved {
		return finding{start: len(t.b)}
	}
	a := assignment{name: t.b[nameStart:nameEnd], tight: tight}
	inQuery := oneOf(t.at(nameStart-1), "?&")
	level := nameLevel(a.name)
	if inQuery && string(a.name) == "key" {
		level = vagueName
	}
	if level == ordinaryName {
		return finding{}
	}
	body := bare
	if inside := skipQuote(t, start); inside > start {
		start, body, a.quoted = inside, quotable, true
	} else if level == passwordName && tight && isEnvName(a.name) && !inQuery && hasPunctuation(t, start) {
		body = quotable
	}
	end := t.span(start, body, judged)
	if t.starved || end == start {
		return finding{start: start}
	}
	a.value, a.after = t.b[start:end], t.at(end)
	switch {
	case len(a.value) == judged:
		a.after = '\n'
	case a.quoted && a.after == ' ':
		return matchPhrase(t, start, level)
	case a.after == '<' && t.at(end+1) == '/':
		a.after = '\n'
	}
	if a.quoted && a.after != t.at(start-1) && !oneOf(a.after, "\\\r\n") || !a.secret(level) {
		return finding{start: start}
	}
	return finding{start: start, end: t.span(start, body, maxPiece), body: body, found: true}
}

// hasPunctuation reports whether the value at i goes on past a byte that would
// end it in code, as a password in a .env file may.
func hasPunctuation(t *text, i int) bool {
	end := t.span(i, bare, judged)
	return end > i && quotable.has(t.at(end)) && alnum.has(t.at(end+1)) && !oneOf(t.at(t.span(end, quotable, judged)-1), ")],")
}

// matchPhrase finds a quoted password that has spaces in it. It must have a
// digit inside a word, as labels and messages do not.
func matchPhrase(t *text, start int, level level) finding {
	end := t.span(start, quotable|blank, judged)
	f := finding{start: start}
	if level == passwordName && t.at(end) == t.at(start-1) && !standIn(t.b[start:end]) {
		for word := range bytes.FieldsSeq(t.b[start:end]) {
			if c := classesIn(word); len(word) >= 6 && c&digit != 0 && c&letter != 0 && all(word, bare) {
				f.end, f.found = end, true
			}
		}
	}
	return f
}

// skipQuote returns the end of the quote at i, which may be escaped, or i.
func skipQuote(t *text, i int) int {
	j := i
	for j < i+3 && t.at(j) == '\\' {
		j++
	}
	if c := t.at(j); c == '"' || c == '\'' || c == '`' {
		return j + 1
	}
	return i
}

// valueStart returns where the value of the name at [name, i) starts, or -1 if
// the name is not being given one.
func valueStart(t *text, name, i int) (start int, tight bool) {
	if t.at(name-1) == '<' && t.at(i) == '>' {
		return i + 1, false
	}
	if t.has(name, "--") && t.at(i) == ' ' && !oneOf(t.at(i+1), " =-") {
		return i + 1, false
	}
	j := skipQuote(t, i)
	if j > i && t.at(j) == ']' {
		j++
	}
	j = t.span(j, blank, 40)
	switch c := t.at(j); {
	case c == ':' && t.at(j+1) == '=', c == '=' && t.at(j+1) == '>', c == '?' && t.at(j+1) == '=':
		j += 2
	case c == '=' && t.at(j+1) != '=':
		tight = j == i && !blank.has(t.at(j+1))
		j++
	case c == ':' && t.at(j+1) != ':':
		j = t.span(j+1, blank, 40)
		for _, declared := range [...]string{"string = ", "str = ", "String = ", "&str = "} {
			if t.has(j, declared) {
				j += len(declared)
			}
		}
	case c == 's' && j > i && t.has(j, "string = "):
		j += len("string = ")
	default:
		return -1, false
	}
	return t.span(j, blank, 40), tight
}

// secret judges the value. The less the name and the syntax say, the more the
// value itself must look generated.
func (a assignment) secret(level level) bool {
	v := a.value
	if len(v) < 6 || len(v) < 8 && level != passwordName || classesIn(v)&alnum == 0 {
		return false
	}
	if !a.quoted && (oneOf(a.after, "([{<") || !alnum.has(v[0]) && !oneOf(v[0], "+/") && !a.tight) {
		return false // an expression
	}
	shell := a.tight && isEnvName(a.name) && (a.quoted || !oneOf(a.after, ",)"))
	generated := len(v) >= 16 && all(v, tokenChar|base64Sign|padding|dot) && classesIn(v)&letter != 0 && random(v) &&
		(a.quoted || a.tight || !isMember(v))
	var secret bool
	switch {
	case level == vagueName:
		secret = generated || shell && len(v) >= 12 && !plainWords(v)
	case shell:
		secret = a.quoted || !isMember(v)
	case a.quoted:
		secret = !plainWords(v) || isEnvName(a.name) && len(v) >= 12 && nameLevel(v) == ordinaryName
	default:
		inCode := oneOf(a.after, ",;)}") && !a.tight || isMember(v)
		secret = generated || !inCode && !plainWords(v) && (level == passwordName || a.tight || isEnvName(a.name) || len(v) >= 12 && !upper.has(v[0]))
	}
	return secret && !standIn(v) && !isLocation(string(v))
}

// isMember reports whether v reads like config.apiKey.
func isMember(v []byte) bool {
	if bytes.IndexByte(v, '.') < 0 {
		return false
	}
	for part := range bytes.SplitSeq(v, []byte(".")) {
		if len(part) >= 16 && random(part) || len(part) > 0 && digit.has(part[0]) {
			return false
		}
	}
	return true
}

// isEnvName reports whether name is in capitals, as variables of the environment are.
func isEnvName(name []byte) bool { return classesIn(name)&lower == 0 }

// isTemplate reports whether v is a variable, a template or a mask.
func isTemplate(v []byte) bool {
	switch first := v[0]; {
	case oneOf(first, "<{[("), first == '%' && (len(v) <= 3 || !all(v[1:3], hexDigit)):
		return true
	case first == '$' && (len(v) <= 2 || oneOf(v[1], "{(") || all(v[1:], upper|digit|joiner) || plainWords(v)):
		return true
	case bytes.Count(v, v[:1]) == len(v):
		return true
	}
	for _, mark := range [...]string{"${", "{{", "#{", "$(", "...", "***", "…", placeholderOpen} {
		if bytes.Contains(v, []byte(mark)) {
			return true
		}
	}
	return false
}

// standIn reports whether v only marks the place of a secret: a template, the
// secret's name or an instruction to the reader.
func standIn(v []byte) bool {
	if v = v[:min(len(v), judged)]; isTemplate(v) {
		return true
	}
	if random(v) {
		return false
	}
	if all(v, upper|joiner) && bytes.IndexByte(v, '_') >= 0 {
		return true
	}
	onlyNames := true
	var word [judged]byte
	for start, end := nextWord(v, 0); start < end; start, end = nextWord(v, end) {
		switch string(lowerInto(word[:0], v[start:end])) {
		case "your", "example", "placeholder", "changeme", "change", "replace", "redacted", "here", "todo", "xxx", "xxxx", "undefined", "required":
			return true
		case "my", "the", "api", "access", "auth", "client", "key", "apikey", "token", "secret", "password", "passwd", "pass", "pwd", "pw", "string", "null", "none", "true", "false":
		default:
			onlyNames = false
		}
	}
	return onlyNames
}
