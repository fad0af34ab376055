package tree

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// rule is one line of an ignore file.
type rule struct {
	glob           string
	prefix, suffix string // text that every match starts and ends with
	inner          string // and holds
	simple         bool   // a name with one star between prefix and suffix
	anchored       bool   // matched against the path, not just the name
	foldersOnly    bool
	negated        bool
}

// rules is one ignore file, on top of those with less say.
type rules struct {
	parent *rules
	base   string // the folder that it applies to, with a final slash
	// byLastByte lists the rules that a name could match, latest first.
	byLastByte [256][]*rule
}

// push returns r with an ignore file for the folder dir on top.
func (r *rules) push(dir, text string) *rules {
	var top *rules
	lines := strings.Split(strings.TrimPrefix(text, "\ufeff"), "\n")
	for i := len(lines) - 1; i >= 0; i-- {
		parsed := parseRule(lines[i])
		if parsed == nil {
			continue
		}
		if top == nil {
			top = &rules{parent: r, base: join(dir, "")}
		}
		first, last := 0, 255
		if parsed.suffix != "" {
			first = int(parsed.suffix[len(parsed.suffix)-1])
			last = first
		}
		for b := first; b <= last; b++ {
			top.byLastByte[b] = append(top.byLastByte[b], parsed)
		}
	}
	if top == nil {
		return r
	}
	return top
}

// withoutCatchAll drops the lines that ignore everything, which source archives
// and virtualenvs carry.
func withoutCatchAll(text string) string {
	return strings.Join(slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool {
		return strings.Trim(line, "/ \r") == "*"
	}), "\n")
}

func parseRule(line string) *rule {
	line = strings.TrimSuffix(line, "\r")
	for strings.HasSuffix(line, " ") && !strings.HasSuffix(line, `\ `) {
		line = line[:len(line)-1]
	}
	if strings.HasPrefix(line, "#") {
		return nil
	}
	var r rule
	line, r.negated = strings.CutPrefix(line, "!")
	line, r.foldersOnly = strings.CutSuffix(line, "/")
	r.anchored = strings.Contains(line, "/")
	line = strings.TrimPrefix(line, "/")
	if name, ok := strings.CutPrefix(line, "**/"); ok && !strings.Contains(name, "/") {
		line, r.anchored = name, false
	}
	if line == "" {
		return nil
	}
	const special = `*?[]\`
	r.prefix, r.suffix = line, line
	if first := strings.IndexAny(line, special); first >= 0 {
		last := strings.LastIndexAny(line, special)
		r.prefix, r.suffix = line[:first], strings.TrimPrefix(line[last+1:], "/")
		for _, run := range strings.FieldsFunc(line[:strings.IndexAny(line+"[", `[\`)], func(c rune) bool { return strings.ContainsRune("*?/", c) }) {
			if len(run) > len(r.inner) {
				r.inner = run
			}
		}
		r.simple = first == last && line[first] == '*' && !r.anchored
	}
	r.glob = gitGlob(line)
	if !doublestar.ValidatePattern(r.glob) {
		return nil
	}
	return &r
}

// gitGlob rewrites the points where git's globs and doublestar's differ.
func gitGlob(glob string) string {
	if strings.HasSuffix(glob, "/**") {
		glob += "/*" // what is inside, not the folder itself
	}
	if !strings.ContainsAny(glob, "{}:") {
		return glob
	}
	return strings.NewReplacer(`\\`, `\\`, `\{`, `\{`, `\}`, `\}`, "{", `\{`, "}", `\}`,
		"[:digit:]", "0-9", "[:alpha:]", "a-zA-Z", "[:alnum:]", "a-zA-Z0-9", "[:upper:]", "A-Z",
		"[:lower:]", "a-z", "[:xdigit:]", "0-9a-fA-F", "[:space:]", " \t", "[:blank:]", " \t").Replace(glob)
}

// ignores judges one entry, whose folder is not ignored. r may be nil.
func (r *rules) ignores(path, name string, folder bool) bool {
	for ; r != nil; r = r.parent {
		for _, candidate := range r.byLastByte[name[len(name)-1]] {
			subject := name
			if candidate.anchored {
				subject = path[len(r.base):]
			}
			if (folder || !candidate.foldersOnly) && candidate.matches(subject) {
				return !candidate.negated
			}
		}
	}
	return false
}

func (r *rule) matches(s string) bool {
	if !strings.HasPrefix(s, r.prefix) || !strings.HasSuffix(s, r.suffix) {
		return false
	}
	if r.simple {
		return len(s) >= len(r.prefix)+len(r.suffix)
	}
	return strings.Contains(s, r.inner) && doublestar.MatchUnvalidated(r.glob, s)
}
