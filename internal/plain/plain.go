// Package plain makes untrusted text safe to write to a terminal.
package plain

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
)

// Text drops escape sequences, and control and bidi characters other than
// newline and tab. It is safe on any piece of a longer stream.
func Text(s string) string {
	return strings.Map(func(r rune) rune {
		if steers(r) {
			return -1
		}
		return r
	}, ansi.Strip(s))
}

// Exact spells out every invisible character other than space, newline and
// tab, for text that a person is asked to approve.
func Exact(s string) string {
	var b strings.Builder
	for _, r := range s {
		if isSpacing(r) || unicode.IsPrint(r) && !unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector) {
			b.WriteRune(r)
			continue
		}
		b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
	}
	return b.String()
}

// JSON escapes, in compact JSON, the characters that Text drops and JSON allows.
func JSON(data []byte) string {
	var b strings.Builder
	for _, r := range string(data) {
		if steers(r) {
			fmt.Fprintf(&b, `\u%04x`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

func steers(r rune) bool {
	return !isSpacing(r) && (unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r))
}

func isSpacing(r rune) bool { return r == '\n' || r == '\t' }
