// Package skill reads what users define in Markdown files with front matter:
// skills, slash commands and kinds of subagent.
package skill

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/token"
	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"polycode/internal/textfile"
)

// The limits of a definition, in bytes.
const (
	MaxFile        = 256 << 10
	maxFrontMatter = 32 << 10
	maxName        = 64
	maxDescription = 1024 // a longer one is cut
)

// maxTokens is how long a value may be for the YAML parser.
const maxTokens = 128

// Definition is one Markdown file. Nothing in it is to be trusted.
type Definition struct {
	Name        string // the field, else from the file's path; one word
	Description string // the field, else the body's first line; one line
	Body        string
	Path        string            // absolute
	Fields      map[string]string // the front matter, by lower-case key

	folder folder
}

// Words splits a field that is a YAML list, or names between commas or spaces.
func (d Definition) Words(key string) []string {
	return strings.FieldsFunc(d.Fields[key], func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`,[]"'`, r) })
}

// Is reports whether a field has this value, in any case.
func (d Definition) Is(key, value string) bool { return strings.EqualFold(d.Fields[key], value) }

// Text reads UTF-8, or UTF-16 with a byte order mark, and gives it LF endings.
func Text(data []byte) string {
	text, _, _ := transform.Bytes(textunicode.BOMOverride(textunicode.UTF8.NewDecoder()), data) // it replaces what is invalid
	return strings.TrimSpace(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)))
}

func parse(data []byte, name string) (d Definition, err error) {
	text := Text(data)
	if strings.ContainsRune(text, 0) {
		return d, errors.New("it is not text; save it as UTF-8")
	}
	entries, body, err := split(text)
	if err != nil {
		return d, err
	}
	d = Definition{Body: strings.TrimSpace(body), Fields: map[string]string{}}
	for _, entry := range entries {
		key, rest, _ := strings.Cut(entry, ":")
		d.Fields[strings.ToLower(strings.Trim(key, `"' `))] = value(rest)
	}
	if d.Body == "" {
		return d, errors.New("it has no text; write the instructions below the front matter")
	}
	d.Name = strings.Join(strings.Fields(cmp.Or(d.Fields["name"], name)), "-")
	if len(d.Name) > maxName || strings.ContainsFunc(d.Name, func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && !strings.ContainsRune("-_.:", r)
	}) {
		return d, fmt.Errorf("a name is at most %d bytes of letters, digits and the marks -_.: only", maxName)
	}
	heading, _, _ := strings.Cut(strings.TrimLeft(d.Body, "# "), "\n")
	d.Description = strings.Join(strings.Fields(cmp.Or(d.Fields["description"], heading)), " ")
	if short := textfile.Clip(d.Description, maxDescription); short != d.Description {
		d.Description = strings.TrimRightFunc(short, func(r rune) bool { return r > ' ' && r <= '~' }) + "…" // part of a secret could not be redacted
	}
	return d, nil
}

// split returns each top-level entry of the front matter, and the rest.
func split(text string) (entries []string, body string, err error) {
	first, body, _ := strings.Cut(text, "\n")
	if strings.TrimSpace(first) != "---" {
		return nil, text, nil
	}
	for body != "" && len(text)-len(body) <= maxFrontMatter {
		var line string
		line, body, _ = strings.Cut(body, "\n")
		switch {
		case strings.TrimRightFunc(line, unicode.IsSpace) == "---":
			return entries, body, nil
		case strings.HasPrefix(line, "#"):
		case strings.IndexAny(line, " \t-") != 0 && strings.Contains(line, ":"):
			entries = append(entries, line)
		case len(entries) > 0:
			entries[len(entries)-1] += "\n" + line
		}
	}
	return nil, "", fmt.Errorf("its front matter does not end within %d KiB; close it with a line of ---", maxFrontMatter>>10)
}

// value reads one entry as YAML. What is not YAML is taken as typed, since many
// files in use hold lines such as "description: Use when: ..." or "[a] [b]".
func value(raw string) string {
	typed := strings.TrimSpace(raw)
	// Aliases and deep nesting would let a small file keep the parser busy.
	tokens := lexer.Tokenize("v: " + raw)
	simple := len(tokens) <= maxTokens && !slices.ContainsFunc(tokens, func(t *token.Token) bool { return t.Type == token.AliasType })
	if simple && strings.IndexAny(typed, "[{&") != 0 {
		var one struct{ V string }
		var many struct{ V []string }
		if yaml.Unmarshal([]byte("v: "+raw), &one) == nil {
			return strings.TrimSpace(one.V)
		}
		if yaml.Unmarshal([]byte("v: "+raw), &many) == nil {
			return strings.Join(many.V, ", ")
		}
	}
	return typed
}
