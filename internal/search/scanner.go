package search

import (
	"bytes"
	"context"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"polycode/internal/textfile"
	"polycode/redact"
)

const (
	// blockSize is how much of a file is searched at a time.
	blockSize = 256 << 10
	// maxLine is the longest line that is searched whole, and not in parts.
	maxLine = 16 << 20
	// maxShown is about the most bytes of a line that a Hit holds.
	maxShown = 400
	// mask is what a pattern sees of a secret. No text file holds it.
	mask = 0
)

// scanner searches one file after another.
type scanner struct {
	pattern  *Pattern
	redactor *redact.Redactor
	limit    int
	hits     []Hit
	buf      []byte
}

// file searches in blocks of whole lines, with a margin on both sides.
func (s *scanner) file(ctx context.Context, path string, f io.ReaderAt, size int64) error {
	if want := int(min(size+1, blockSize)); len(s.buf) < want {
		s.buf = make([]byte, min(2*want, blockSize))
	}
	filled, err := f.ReadAt(s.buf, 0)
	var rest io.Reader
	if textfile.Marked(s.buf[:filled]) {
		rest, filled, err = textfile.NewReader(f, size), 0, nil
	} else if err == nil {
		rest = io.NewSectionReader(f, int64(filled), size)
	}
	for start, line := 0, 1; len(s.hits) < s.limit; {
		if err == nil {
			var n int
			n, err = io.ReadFull(rest, s.buf[filled:])
			filled += n
		}
		window := s.buf[:filled]
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			if s.pattern.possible(window[start:]) && bytes.IndexByte(window, 0) < 0 {
				s.block(path, window, start, filled, line)
			}
			return nil
		}
		if err != nil || ctx.Err() != nil || bytes.IndexByte(window, 0) >= 0 {
			return err
		}
		last := max(filled-textfile.Margin, start)
		end := start + bytes.LastIndexByte(window[start:last], '\n') + 1
		if end == start {
			if len(s.buf) < maxLine+2*textfile.Margin {
				s.buf = append(s.buf, make([]byte, min(len(s.buf), maxLine+2*textfile.Margin-len(s.buf)))...)
				continue
			}
			end = last
		}
		if s.pattern.possible(window[start:end]) {
			s.block(path, window, start, end, line)
		}
		line += bytes.Count(window[start:end], []byte("\n"))
		start = min(end, textfile.Margin)
		filled = copy(s.buf, window[end-start:])
	}
	return nil
}

// block searches window[from:to], which starts in the given line.
func (s *scanner) block(path string, window []byte, from, to, line int) {
	counted := from
	var secrets []secret
	for start, end := range s.pattern.candidates(window[from:to]) {
		start, end = from+start, from+end
		if secrets == nil {
			secrets = s.secrets(window, max(start-textfile.Margin, 0))
		}
		for len(secrets) > 0 && secrets[0].End <= start {
			secrets = secrets[1:]
		}
		if end > start && window[end-1] == '\r' {
			end--
		}
		text := masked(window, start, end, secrets)
		if !s.pattern.re.Match(text) {
			continue
		}
		line, counted = line+bytes.Count(window[counted:start], []byte("\n")), start
		if n := len(s.hits); n == 0 || s.hits[n-1].Line != line || s.hits[n-1].Path != path {
			s.hits = append(s.hits, Hit{path, line, s.show(text, secrets)})
		}
		if len(s.hits) == s.limit {
			return
		}
	}
}

type secret struct {
	redact.Match
	placeholder string
}

// secrets returns those in window[from:], and never nil.
func (s *scanner) secrets(window []byte, from int) []secret {
	matches := s.redactor.Find(window[from:])
	found := make([]secret, len(matches))
	if len(matches) == 0 {
		return found
	}
	redacted, done := s.redactor.String(string(window[from:])), 0
	for i, m := range matches {
		// A value learned between the two scans can garble a label, no more.
		redacted = redacted[min(m.Start-done, len(redacted)):]
		label := redacted[:strings.IndexByte(redacted, ']')+1]
		redacted, done = redacted[len(label):], m.End
		found[i] = secret{redact.Match{Start: from + m.Start, End: from + m.End}, label}
	}
	return found
}

// masked returns window[start:end] with a mask for each secret.
func masked(window []byte, start, end int, secrets []secret) []byte {
	var text []byte
	for _, secret := range secrets {
		if secret.Start >= end {
			break
		}
		text = append(append(text, window[start:max(start, secret.Start)]...), mask)
		start = min(secret.End, end)
	}
	if text == nil {
		return window[start:end]
	}
	return append(text, window[start:end]...)
}

// show cuts a masked line to the part around its match, and labels the masks.
func (s *scanner) show(text []byte, secrets []secret) string {
	var before, after string
	if len(text) > maxShown {
		start := max(s.pattern.re.FindIndex(text)[0]-maxShown/4, 0)
		for least := max(start-utf8.UTFMax, 0); start > least && !utf8.RuneStart(text[start]); {
			start--
		}
		secrets, text = secrets[bytes.Count(text[:start], []byte{mask}):], text[start:]
		if start > 0 {
			before = "[...] "
		}
		if len(text) > maxShown {
			text, after = []byte(textfile.Clip(string(text[:maxShown+1]), maxShown)), " [...]"
		}
	}
	parts := strings.Split(string(text), string(rune(mask)))
	for i := range parts[1:] {
		parts[i] += secrets[i].placeholder
	}
	return before + textfile.Shown(strings.Join(parts, "")) + after
}
