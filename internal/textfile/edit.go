package textfile

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// replacement puts text in place of view[start:end].
type replacement struct {
	start, end int
	text       string
}

// Edit replaces the one match of old, or all. Failing an exact match, it takes
// a single one that differs only in white space.
func (d *Document) Edit(old, text string, all bool) (Change, error) {
	old, err := d.respell(Shown(old))
	if err != nil {
		return Change{}, err
	}
	text = d.given(text)
	found := d.uncut(exact(d.view, old, text, all))
	tolerant := len(found) == 0
	if tolerant {
		found = d.uncut(loose(d.view, old, text))
	}
	switch {
	case len(found) == 0:
		return Change{}, d.noMatch(old)
	case len(found) > 1 && tolerant:
		return Change{}, fmt.Errorf("no exact match, and %d that differ in white space (lines %s); copy the text exactly, with more of the surrounding lines", len(found), d.lines(found))
	case len(found) > 1 && !all:
		return Change{}, fmt.Errorf("%d matches (lines %s); include more of the surrounding lines, or set all to true", len(found), d.lines(found))
	}
	redacted, err := d.apply(found)
	if err != nil {
		return Change{}, err
	}
	change, err := d.finish(redacted)
	change.Places, change.Line, change.Tolerant = len(found), d.line(found[0].start), tolerant
	return change, err
}

// exact finds overlapping matches too, unless all are to be replaced: they
// make the place just as doubtful.
func exact(view, old, text string, all bool) (found []replacement) {
	step := 1
	if all {
		step = len(old)
	}
	for at := 0; ; at += step {
		i := strings.Index(view[at:], old)
		if i < 0 {
			return found
		}
		at += i
		if found = append(found, replacement{at, at + len(old), text}); len(found) > 1 {
			step = len(old)
		}
	}
}

// respell resolves the placeholders in old that the view lacks: out of context,
// more may have been redacted, or under another kind.
func (d *Document) respell(old string) (_ string, err error) {
	if !strings.Contains(old, "[REDACTED:") {
		return old, nil
	}
	old = placeholders().ReplaceAllStringFunc(old, func(placeholder string) string {
		id := placeholder[strings.IndexByte(placeholder, '#'):]
		if end := strings.Index(d.view, id); end >= 0 {
			return d.view[max(strings.LastIndexByte(d.view[:end], '['), 0) : end+len(id)]
		}
		text, failure := d.redactor.Restore(placeholder, d.body)
		if failure != nil {
			err = failure
		}
		return text
	})
	return old, err
}

// uncut drops the matches that begin or end inside a secret's placeholder.
func (d *Document) uncut(found []replacement) []replacement {
	if d.redacted == string(d.body) {
		return found
	}
	secrets := d.hidden(d.view)
	spans := slices.DeleteFunc(placeholders().FindAllStringSubmatchIndex(d.view, -1), func(m []int) bool { return secrets[d.view[m[2]:m[3]]] == 0 })
	inside := func(at int) bool {
		i, _ := slices.BinarySearchFunc(spans, at, func(m []int, at int) int { return m[0] - at })
		return i > 0 && at < spans[i-1][1]
	}
	return slices.DeleteFunc(found, func(r replacement) bool { return inside(r.start) || inside(r.end) })
}

// apply makes the replacements in d.redacted. What a match and its new text
// share at either end keeps its bytes.
func (d *Document) apply(found []replacement) (string, error) {
	var out strings.Builder
	shown, at := 0, 0
	for _, r := range found {
		head, tail := shared(d.view[r.start:r.end], r.text)
		start := at + span(d.redacted[at:], r.start+head-shown)
		text, err := d.native(r.text[head:len(r.text)-tail], start)
		if err != nil {
			return "", err
		}
		out.WriteString(d.redacted[at:start])
		out.WriteString(text)
		shown = r.end - tail
		at = start + span(d.redacted[start:], shown-r.start-head)
	}
	return out.String() + d.redacted[at:], nil
}

// shared measures the whole characters that a and b both start, then end, with.
func shared(a, b string) (head, tail int) {
	for head < min(len(a), len(b)) && a[head] == b[head] {
		head++
	}
	head = len(Clip(a, head))
	for tail < min(len(a), len(b))-head && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	for tail > 0 && !utf8.RuneStart(a[len(a)-tail]) {
		tail--
	}
	return head, tail
}

func (d *Document) line(at int) int { return 1 + strings.Count(d.view[:at], "\n") }

func (d *Document) lines(found []replacement) string {
	const most = 8
	var numbers []string
	for _, r := range found[:min(len(found), most)] {
		numbers = append(numbers, strconv.Itoa(d.line(r.start)))
	}
	if len(found) > most {
		numbers = append(numbers, "...")
	}
	return strings.Join(numbers, ", ")
}

// noMatch points to the longest line of old that the file holds once.
func (d *Document) noMatch(old string) error {
	const advice = "copy old exactly, without line numbers and with whole placeholders"
	if strings.Contains(old, "\n") && strings.Contains(d.view, "\r") && !strings.Contains(d.view, "\n") {
		return errors.New(`no match for old: the file's lines end in CR alone; write each line break in old and new as \r`)
	}
	lines := strings.Split(old, "\n")
	slices.SortStableFunc(lines, func(a, b string) int { return len(b) - len(a) })
	for _, line := range lines[:min(len(lines), 8)] {
		if line = strings.TrimSpace(line); line != "" && strings.Count(d.view, line) == 1 {
			return fmt.Errorf("no match for old, though a part of it is at line %d; read around there, then %s", d.line(strings.Index(d.view, line)), advice)
		}
	}
	return errors.New("no match for old; read the file, then " + advice)
}
