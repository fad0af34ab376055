// Package textfile shows a file as the model sees it, in UTF-8 with LF and
// without its secrets, and turns changes to that view back into the file's bytes.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// Margin is how much text on each side of a part the redactor must see to
// judge it as it would in the whole file.
const Margin = 16 << 10

// ErrBinary is the error for a file with a NUL byte.
var ErrBinary = errors.New("not a text file")

const utf8Mark = "\ufeff"

// marked returns the byte order mark that data starts with, and the encoding
// that it announces unless that is UTF-8.
func marked(data []byte) (mark string, wide encoding.Encoding) {
	switch {
	case bytes.HasPrefix(data, []byte(utf8Mark)):
		return utf8Mark, nil
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		return "\xff\xfe", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		return "\xfe\xff", unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return "", nil
}

// Marked reports whether a file that starts with head needs NewReader.
func Marked(head []byte) bool {
	mark, _ := marked(head)
	return mark != ""
}

// NewReader reads a file without its byte order mark, and UTF-16 as UTF-8.
func NewReader(f io.ReaderAt, size int64) io.Reader {
	var head [len(utf8Mark)]byte
	n, _ := f.ReadAt(head[:], 0)
	mark, wide := marked(head[:n])
	body := io.NewSectionReader(f, int64(len(mark)), size)
	if wide != nil {
		return wide.NewDecoder().Reader(body)
	}
	return body
}

// next returns the character that s starts with, as it is shown, and its size
// in s. A byte that is not UTF-8 is shown as Windows-1252, a superset of Latin-1.
func next(s string) (rune, int) {
	r, size := utf8.DecodeRuneInString(s)
	switch {
	case strings.HasPrefix(s, "\r\n"):
		return '\n', 2
	case r == utf8.RuneError && size == 1:
		if r = charmap.Windows1252.DecodeByte(s[0]); r == utf8.RuneError {
			r = rune(s[0])
		}
	}
	return r, size
}

// Shown returns s as valid UTF-8 with LF endings.
func Shown(s string) string {
	if utf8.ValidString(s) {
		return strings.ReplaceAll(s, "\r\n", "\n")
	}
	out := make([]byte, 0, len(s)+len(s)/8)
	for s != "" {
		r, size := next(s)
		out, s = utf8.AppendRune(out, r), s[size:]
	}
	return string(out)
}

// span returns how many bytes at the start of s are shown as n bytes.
func span(s string, n int) (size int) {
	for n > 0 {
		r, width := next(s[size:])
		n, size = n-utf8.RuneLen(r), size+width
	}
	return size
}

// isLegacy reports whether most of the text beyond ASCII is not UTF-8.
func isLegacy(s string) bool {
	if utf8.ValidString(s) {
		return false
	}
	balance := 0
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		if s = s[size:]; size > 1 {
			balance--
		} else if r == utf8.RuneError {
			balance++
		}
	}
	return balance > 0
}

func toLegacy(s string) (string, error) {
	out := make([]byte, 0, len(s))
	for _, r := range s {
		b, ok := charmap.Windows1252.EncodeRune(r)
		if !ok && r > 0xff {
			return "", fmt.Errorf("the file is not UTF-8, and %q has no place in Latin-1; use an escape or a plain character, or convert the file with iconv first", r)
		} else if !ok {
			b = byte(r)
		}
		out = append(out, b)
	}
	return string(out), nil
}

// Clip returns at most the first n bytes of s, in whole characters.
func Clip(s string, n int) string {
	if len(s) <= n {
		return s
	}
	for least := max(n-utf8.UTFMax+1, 0); n > least && !utf8.RuneStart(s[n]); {
		n--
	}
	return s[:n]
}
