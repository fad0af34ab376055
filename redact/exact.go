package redact

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strings"
)

const (
	minValue = 12
	// maxValue is the longest needle. A longer value is learned in parts.
	maxValue = 4 << 10
	// head is how many bytes of a needle must stand together for it to be noticed.
	head = 5
)

// secretParts returns what there is to learn from value: itself, its lines and
// the secrets inside it, as far as each is worth hiding.
func secretParts(value string) (parts []string) {
	add := func(s string) {
		if s = strings.TrimSpace(s); len(s) < minValue || plainWords(s) && all(s, letter|joiner|dot|blank|base64Sign) ||
			isLocation(s) && !SecretValue(s) {
			return
		}
		for ; len(s) > maxValue; s = s[min(maxValue, len(s)-minValue):] {
			parts = append(parts, s[:maxValue])
		}
		parts = append(parts, s)
	}
	add(value)
	if strings.Contains(value, "\n") {
		for line := range strings.Lines(value) {
			add(line)
		}
	}
	if len(value) >= minValue && !all(value, tokenChar) {
		for _, m := range find([]byte(value), nil) {
			add(value[m.Start:m.End])
		}
	}
	return parts
}

// A needle is one spelling of a learned value.
type needle struct {
	text string
	// wraps is set for base64 and hex, which programs break into lines.
	wraps bool
	// cut is set for the rest of a needle whose head a line break has split.
	cut bool
}

// spellings returns the needles for a value.
func spellings(value string) []needle {
	var needles []needle
	add := func(text string, wraps bool) {
		if slices.ContainsFunc(needles, func(n needle) bool { return n.text == text }) {
			return
		}
		needles = append(needles, needle{text: text, wraps: wraps})
		for i := 1; wraps && i < head; i++ {
			needles = append(needles, needle{text: text[i:], wraps: true, cut: true})
		}
	}
	add(value, strings.Contains(value, "\n"))
	if !all(value, tokenChar|dot) {
		quoted, _ := json.Marshal(value)
		escaped := string(quoted[1 : len(quoted)-1])
		add(escaped, false)
		escaped = strings.NewReplacer(`\u003c`, "<", `\u003e`, ">", `\u0026`, "&").Replace(escaped)
		add(escaped, false)
		add(strings.ReplaceAll(escaped, "/", `\/`), false)
	}
	digits := hex.EncodeToString([]byte(value))
	add(digits, true)
	add(strings.ToUpper(digits), true)
	for offset := range 3 {
		// Only these characters depend on nothing but the value.
		shifted := append(make([]byte, offset), value...)
		from, to := (offset*8+5)/6, len(shifted)*8/6
		add(base64.RawStdEncoding.EncodeToString(shifted)[from:to], true)
		add(base64.RawURLEncoding.EncodeToString(shifted)[from:to], true)
	}
	return needles
}

const filterBits = 16

// The marks in a needleIndex's filter.
const (
	firstGram = 1 << iota
	secondGram
)

// A needleIndex finds needles by their first bytes.
type needleIndex struct {
	// filter has the hashes of the four bytes at offsets 0 and 1 of each needle,
	// so it is enough to look at every second place in a text.
	filter [1 << filterBits]byte
	// sorted holds the needles in order of their heads.
	sorted []headed
}

type headed struct {
	head   string
	needle needle
}

func gramHash(b []byte) uint32 {
	return binary.LittleEndian.Uint32(b) * 0x9E3779B1 >> (32 - filterBits)
}

func newNeedleIndex(values []string) *needleIndex {
	x := new(needleIndex)
	add := func(start string, n needle) {
		x.sorted = append(x.sorted, headed{start[:head], n})
		b := []byte(start[:head])
		x.filter[gramHash(b)] |= firstGram
		x.filter[gramHash(b[1:])] |= secondGram
	}
	for _, value := range values {
		needles := spellings(value)
		for _, n := range needles {
			add(n.text, n)
		}
		for _, start := range escapedHeads(value) {
			add(start, needles[0])
		}
	}
	slices.SortFunc(x.sorted, func(a, b headed) int { return strings.Compare(a.head, b.head) })
	return x
}

// escapedHeads returns the ways in which URL encoding may start value: with
// any of its punctuation escaped, or with every byte. Encoders differ in what
// they escape, so past the head, matching undoes any escape.
func escapedHeads(value string) []string {
	const upperHex, lowerHex = "0123456789ABCDEF", "0123456789abcdef"
	var heads []string
	for _, digits := range [...]string{upperHex, lowerHex} {
		escape := func(c byte) string { return string([]byte{'%', digits[c>>4], digits[c&15]}) }
		var grow func(start string, i int)
		grow = func(start string, i int) {
			if len(start) >= head {
				heads = append(heads, start[:head])
				return
			}
			grow(start+value[i:i+1], i+1)
			if !alnum.has(value[i]) {
				grow(start+escape(value[i]), i+1)
			}
			if value[i] == ' ' {
				grow(start+"+", i+1)
			}
		}
		grow("", 0)
		heads = append(heads, (escape(value[0]) + escape(value[1]))[:head])
	}
	slices.Sort(heads)
	return slices.DeleteFunc(slices.Compact(heads), func(h string) bool { return h == value[:head] })
}

// next returns the first place from i on that the filter cannot rule out.
func (x *needleIndex) next(b []byte, i int) int {
	f := &x.filter
	for w := b[i:]; len(w) > 12; i, w = i+8, w[8:] {
		if f[gramHash(w[1:])]|f[gramHash(w[3:])]|f[gramHash(w[5:])]|f[gramHash(w[7:])] == 0 {
			continue
		}
		for j := range 8 {
			if f[gramHash(w[j:])]&firstGram != 0 && f[gramHash(w[j+1:])]&secondGram != 0 {
				return i + j
			}
		}
	}
	return i
}

// starting returns the needles whose head b starts with, or may when it has grown.
func (x *needleIndex) starting(b []byte) []headed {
	start := string(b[:min(len(b), head)])
	from, _ := slices.BinarySearchFunc(x.sorted, start, func(h headed, s string) int { return strings.Compare(h.head, s) })
	to := from
	for to < len(x.sorted) && strings.HasPrefix(x.sorted[to].head, start) {
		to++
	}
	return x.sorted[from:to]
}

// An exactPass finds learned values.
type exactPass struct{ next int }

func (p *exactPass) scan(t *text, x *needleIndex, out *[]Match) (open int) {
	if x == nil {
		p.next = len(t.b)
	}
	for p.next < len(t.b) {
		if p.next = x.next(t.b, p.next); p.next == len(t.b) {
			break
		}
		var longest []Match
		end := p.next + 1
		for _, h := range x.starting(t.b[p.next:]) {
			if pieces := h.needle.match(t, p.next); pieces != nil && pieces[len(pieces)-1].End > end {
				longest, end = pieces, pieces[len(pieces)-1].End
			}
		}
		if t.starved {
			return p.next
		}
		*out = append(*out, longest...)
		p.next = end
	}
	return len(t.b)
}

// match returns the needle's place at i, a piece for each line, or nil.
func (n needle) match(t *text, i int) (pieces []Match) {
	if n.cut && base64Char.has(t.at(i-1)) && !t.afterEscape(i) {
		return nil
	}
	start := i
	endPiece := func() {
		if i > start {
			pieces = append(pieces, Match{start, i, "value"})
		}
	}
	for k := 0; k < len(n.text); {
		want, c := n.text[k], t.at(i)
		switch {
		case i >= len(t.b):
			return nil
		case c == '%' && t.escapes(i, want) && (want != '%' || !strings.HasPrefix(n.text[k:], "%25")):
			i, k = i+3, k+1
		case want == '\n' || want == '\r':
			if c != want {
				return nil
			}
			endPiece()
			i, k, start = i+1, k+1, i+1
		case c == want, c == '+' && want == ' ':
			i, k = i+1, k+1
		case n.wraps && i > start:
			endPiece()
			if i = t.resumes(i, n.text[k:]); i < 0 {
				return nil
			}
			start = i
		default:
			return nil
		}
	}
	endPiece()
	return pieces
}

// escapes reports whether the % at i starts the URL encoding of c.
func (t *text) escapes(i int, c byte) bool {
	const digits = "0123456789abcdef"
	return toLower(t.at(i+1)) == digits[c>>4] && toLower(t.at(i+2)) == digits[c&15]
}

// resumes returns where rest goes on after a line break at i, or -1. The new
// line may start with an indent or a gutter.
func (t *text) resumes(i int, rest string) int {
	switch {
	case t.at(i) == '\n':
		i++
	case t.has(i, "\r\n"), t.has(i, `\n`):
		i += 2
	case t.has(i, `\r\n`):
		i += 4
	default:
		return -1
	}
	rest = rest[:min(len(rest), 8)]
	for j := i; j < i+maxGutter && t.at(j) != '\n'; j++ {
		if (j == i || !alnum.has(t.at(j-1))) && t.has(j, rest) {
			return j
		}
	}
	return -1
}
