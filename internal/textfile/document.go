package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"golang.org/x/text/encoding"

	"polycode/redact"
)

// Document is a text file that is about to change. Changes apply to the
// redacted text, so their outcome says nothing about a secret.
type Document struct {
	redactor *redact.Redactor
	mark     string
	wide     encoding.Encoding
	legacy   bool
	body     []byte // without the mark; UTF-8 in place of UTF-16
	redacted string // body with placeholders
	view     string // redacted, as it is shown
}

// Change is the outcome of a write or an edit.
type Change struct {
	Data          []byte // the whole file
	Before, After string // as shown
	Places        int    // how many matches an edit replaced
	Line          int    // where the first began
	Tolerant      bool   // the match differed in white space
}

// Parse takes a file's content, which is empty for a new one.
func Parse(data []byte, r *redact.Redactor) (*Document, error) {
	d := &Document{redactor: r}
	d.mark, d.wide = marked(data)
	d.body = data[len(d.mark):]
	if d.wide != nil {
		d.body, _ = d.wide.NewDecoder().Bytes(d.body)
		if !bytes.Equal(d.encode(string(d.body)), data) {
			return nil, errors.New("its UTF-16 is damaged, so a change would lose bytes; repair it with iconv first")
		}
	}
	if bytes.IndexByte(d.body, 0) >= 0 {
		return nil, fmt.Errorf("%w; change it with a command, or remove it first", ErrBinary)
	}
	d.redacted = r.String(string(d.body))
	d.view, d.legacy = Shown(d.redacted), d.mark == "" && isLegacy(d.redacted)
	if d.redacted != string(d.body) {
		if back, err := r.Restore(d.redacted, d.body); err != nil || back != string(d.body) {
			return nil, errors.New("it holds both a secret and that secret's placeholder, which cannot be told apart; ask the user to make this change")
		}
	}
	return d, nil
}

func (d *Document) encode(body string) []byte {
	if d.wide != nil {
		body, _ = d.wide.NewEncoder().String(body)
	}
	return []byte(d.mark + body)
}

// native spells shown text as the file would at an offset in d.redacted.
func (d *Document) native(text string, at int) (string, error) {
	end := strings.IndexByte(d.redacted[at:], '\n')
	if end += at; end < at {
		end = strings.LastIndexByte(d.redacted, '\n')
	}
	if end > 0 && d.redacted[end-1] == '\r' {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if d.legacy {
		return toLegacy(text)
	}
	return text, nil
}

// given brings the model's text to the form of the view. A file that has no
// line ending yet takes any.
func (d *Document) given(text string) string {
	if strings.Contains(d.view, "\n") {
		return Shown(text)
	}
	return text
}

// Write replaces the whole text. A line that stays keeps its bytes, even where
// endings or encodings are mixed.
func (d *Document) Write(content string) (Change, error) {
	if d.mark != "" {
		content = strings.TrimPrefix(content, utf8Mark)
	}
	content = d.given(content)
	if d.view == d.redacted {
		return d.finish(content)
	}
	type original struct {
		text string
		at   int
	}
	kept, at := map[string][]original{}, 0
	for line := range strings.Lines(d.redacted) {
		shown := Shown(line)
		kept[shown] = append(kept[shown], original{line, at})
		at += len(line)
	}
	var out strings.Builder
	at = 0
	for line := range strings.Lines(content) {
		if same := kept[line]; len(same) > 0 {
			out.WriteString(same[0].text)
			kept[line], at = same[1:], same[0].at
			continue
		}
		line, err := d.native(line, at)
		if err != nil {
			return Change{}, err
		}
		out.WriteString(line)
	}
	return d.finish(out.String())
}

// finish puts the secrets back into a changed form of d.redacted.
func (d *Document) finish(redacted string) (Change, error) {
	if strings.Count(redacted, CutMark) > strings.Count(d.redacted, CutMark) && d.hasLongLine() {
		return Change{}, errors.New("the text holds a line that read cut short; use edit on a part of that line")
	}
	body, err := d.redactor.Restore(redacted, d.body)
	if err == nil && d.redacted != string(d.body) {
		err = d.keepsSecrets(redacted, body)
	}
	if err != nil {
		return Change{}, err
	}
	return Change{Data: d.encode(body), Before: d.view, After: Shown(redacted)}, nil
}

func (d *Document) hasLongLine() bool {
	for line := range strings.Lines(d.view) {
		if len(line) > MaxLine {
			return true
		}
	}
	return false
}

// placeholders matches a placeholder. Its group is the secret's id.
var placeholders = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[REDACTED:[a-z-]*(#[0-9a-f]{8}\])`) })

// hidden counts the placeholders in text, by id, that stand for the file's secrets.
func (d *Document) hidden(text string) map[string]int {
	counts := map[string]int{}
	for _, m := range placeholders().FindAllStringSubmatch(text, -1) {
		counts[m[1]]++
	}
	for _, m := range placeholders().FindAllSubmatch(d.body, -1) {
		delete(counts, string(m[1]))
	}
	return counts
}

// keepsSecrets refuses a change that would lay a secret open to the next read,
// or put a misspelled placeholder in its place.
func (d *Document) keepsSecrets(redacted, body string) error {
	written, readable := d.hidden(redacted), d.hidden(d.redactor.String(body))
	for id := range d.hidden(d.redacted) {
		if readable[id] < written[id] {
			return fmt.Errorf("after this change [REDACTED:...%s would no longer be recognised as a secret; keep the name and quotes around it, or read it from an environment variable", id)
		}
		if written[id] == 0 && strings.Count(body, "REDACTED") > bytes.Count(d.body, []byte("REDACTED")) {
			return errors.New("a placeholder is misspelled, and would replace the secret that it stands for; copy each exactly as read shows it")
		}
	}
	return nil
}
