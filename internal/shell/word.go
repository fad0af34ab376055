package shell

import (
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// Unknown stands, in a word, for the result of an expansion.
const Unknown = "\x00"

// words returns what one word becomes by brace expansion.
func words(w *syntax.Word) []string {
	const most = 64
	split := *w
	if !syntax.SplitBraces(&split) {
		return []string{literal(w)}
	}
	var all []string
	for one, err := range expand.BracesSeq(nil, &split) {
		if err != nil || len(all) == most {
			return append(all, Unknown)
		}
		all = append(all, literal(one))
	}
	return all
}

// literal removes a word's quotes.
func literal(w *syntax.Word) string {
	var b strings.Builder
	if w != nil {
		unquote(&b, w.Parts, false, func(s string) string { return s })
	}
	return b.String()
}

// unquote passes the text outside quotes through bare.
func unquote(b *strings.Builder, parts []syntax.WordPart, quoted bool, bare func(string) string) {
	for _, part := range parts {
		switch p := part.(type) {
		case *syntax.Lit:
			for rest := p.Value; rest != ""; {
				text, after, escaped := strings.Cut(rest, `\`)
				if !quoted {
					text = bare(text)
				}
				b.WriteString(text)
				if rest = after; escaped && (after == "" || quoted && !strings.ContainsAny(after[:1], "$`\"\\")) {
					b.WriteByte('\\')
				} else if escaped {
					b.WriteByte(after[0])
					rest = after[1:]
				}
			}
		case *syntax.SglQuoted:
			if p.Dollar && strings.Contains(p.Value, `\`) {
				b.WriteString(Unknown)
			} else {
				b.WriteString(p.Value)
			}
		case *syntax.DblQuoted:
			unquote(b, p.Parts, true, bare)
		default:
			b.WriteString(Unknown)
		}
	}
}
