// Package dotenv reads .env files as data: nothing is expanded or run.
package dotenv

import (
	"errors"
	"fmt"
	"strings"
)

// MaxSize is the largest file that Parse accepts.
const MaxSize = 4 << 20

// Parse returns the variables of a .env file. The error names the first bad
// line, never a value, and the map still holds what the other lines set.
func Parse(data []byte) (map[string]string, error) {
	if len(data) > MaxSize {
		return nil, fmt.Errorf("the file is larger than %d MiB", MaxSize>>20)
	}
	text := strings.TrimPrefix(string(data), "\ufeff")
	if strings.HasPrefix(text, "\xff\xfe") || strings.HasPrefix(text, "\xfe\xff") {
		return nil, errors.New("line 1: the file is UTF-16; save it as UTF-8")
	}
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)

	vars := map[string]string{}
	var first error
	for line := 1; text != ""; {
		rest, err := statement(text, vars)
		if err != nil && first == nil {
			first = fmt.Errorf("line %d: %w", line, err)
		}
		line += strings.Count(text[:len(text)-len(rest)], "\n")
		text = rest
	}
	return vars, first
}

// statement reads one line, or several if a quoted value spans them.
func statement(text string, vars map[string]string) (rest string, err error) {
	whole, rest, _ := strings.Cut(text, "\n")
	line := trimLeft(whole)
	if after, ok := strings.CutPrefix(line, "export"); ok && trimLeft(after) != after && !strings.HasPrefix(trimLeft(after), "=") {
		line = trimLeft(after)
	}
	if line == "" || line[0] == '#' {
		return rest, nil
	}
	afterName := strings.TrimLeftFunc(line, isNameChar)
	name := line[:len(line)-len(afterName)]
	afterName = trimLeft(afterName)
	if afterName == "" { // a bare name passes a variable on, in Compose files
		return rest, nil
	}
	if name == "" || afterName[0] != '=' && !strings.HasPrefix(afterName, ": ") {
		return rest, errors.New("expected NAME=value")
	}
	raw := afterName[1:]
	value := trimLeft(raw)
	if value == "" || !strings.ContainsRune("\"'`", rune(value[0])) {
		raw, _, _ = strings.Cut(raw, " #")
		raw, _, _ = strings.Cut(raw, "\t#")
		vars[name] = strings.Trim(raw, " \t")
		return rest, nil
	}
	value, tail, closed := unquote(text[len(whole)-len(value):])
	if !closed {
		return rest, errors.New("a quote is not closed")
	}
	tail, afterValue, _ := strings.Cut(tail, "\n")
	if tail = trimLeft(tail); tail != "" && tail[0] != '#' {
		return rest, errors.New("a quote is not closed, or text follows it")
	}
	vars[name] = value
	return afterValue, nil
}

// unquote reads the quoted value that s starts with. Only double quotes have escapes.
func unquote(s string) (value, tail string, closed bool) {
	quote := s[0]
	if quote != '"' {
		return strings.Cut(s[1:], string(quote))
	}
	var b strings.Builder
	for i := 1; i < len(s); i++ {
		c := s[i]
		if c == quote {
			return b.String(), s[i+1:], true
		}
		if c == '\\' && i+1 < len(s) {
			if at := strings.IndexByte(`nrt"\$`, s[i+1]); at >= 0 {
				c = "\n\r\t\"\\$"[at]
				i++
			}
		}
		b.WriteByte(c)
	}
	return "", "", false
}

func trimLeft(s string) string { return strings.TrimLeft(s, " \t") }

func isNameChar(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || strings.ContainsRune("_.-", r)
}
