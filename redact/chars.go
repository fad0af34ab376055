package redact

import "strings"

// A class is a set of bytes. Classes combine with |.
type class uint16

const (
	lower class = 1 << iota
	upper
	digit
	hexDigit
	blank      // space and tab
	joiner     // _ and -
	dot        // .
	base64Sign // + and /
	padding    // =
	bare       // may stand in a value without quotes
	quotable   // may stand in a value between quotes
	userinfo   // may stand in the user and password of a URL

	letter     = lower | upper
	alnum      = letter | digit
	base64Char = alnum | base64Sign
	tokenChar  = alnum | joiner
)

var classes = func() (table [256]class) {
	add := func(c class, members string) {
		for i := range len(members) {
			table[members[i]] |= c
		}
	}
	const anywhere = bare | quotable | userinfo
	add(lower|anywhere, "abcdefghijklmnopqrstuvwxyz")
	add(upper|anywhere, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
	add(digit|hexDigit|anywhere, "0123456789")
	add(hexDigit, "abcdefABCDEF")
	add(blank, " \t")
	add(joiner, "_-")
	add(dot, ".")
	add(base64Sign, "+/")
	add(padding, "=")
	add(anywhere, "_-.+=!$%*:@^~")
	add(bare|quotable, "/#?")
	add(quotable|userinfo, "&(),;")
	add(quotable, "<>[]{}|")
	for c := 0x80; c < len(table); c++ {
		table[c] = anywhere
	}
	return table
}()

func (c class) has(b byte) bool { return classes[b]&c != 0 }

func oneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

func toLower(c byte) byte {
	if upper.has(c) {
		return c + 'a' - 'A'
	}
	return c
}

type chars interface{ string | []byte }

// all reports whether every byte of s is of class c.
func all[S chars](s S, c class) bool {
	for i := range len(s) {
		if !c.has(s[i]) {
			return false
		}
	}
	return true
}

// classesIn returns the classes that have a byte in s.
func classesIn[S chars](s S) (c class) {
	for i := range len(s) {
		c |= classes[s[i]]
	}
	return c
}

// nextWord returns the first word of s from i on: digits, or letters as snake
// and camel case divide them. It is empty at the end of s.
func nextWord[S chars](s S, i int) (start, end int) {
	for i < len(s) && !alnum.has(s[i]) {
		i++
	}
	skip := func(j int, c class) int {
		for j < len(s) && c.has(s[j]) {
			j++
		}
		return j
	}
	if end = skip(i, digit); end > i {
		return i, end
	}
	end = skip(i, upper)
	if end > i+1 && end < len(s) && lower.has(s[end]) {
		return i, end - 1
	}
	return i, skip(end, lower)
}

// pronounceable reports whether letters could be a word, or a few run together.
func pronounceable[S chars](letters S) bool {
	consonants, vowels := 0, 0
	for i := range len(letters) {
		if oneOf(letters[i]|0x20, "aeiouy") {
			consonants, vowels = 0, vowels+1
		} else if consonants++; consonants > 5 {
			return false
		}
	}
	return len(letters) <= 24 && vowels*5 >= len(letters)-1 && vowels > 0
}

// random reports whether s looks generated rather than written: under half of
// its letters and digits form words, or digits are strewn all over it.
func random[S chars](s S) bool { return wordsBelow(s, 50) }

// wordsBelow is random with a share of words, in percent, of the caller's choice.
func wordsBelow[S chars](s S, share int) bool {
	inWords, total, numbers := 0, 0, 0
	for start, end := nextWord(s, 0); start < end; start, end = nextWord(s, end) {
		total += end - start
		apart := (start == 0 || !alnum.has(s[start-1])) && (end == len(s) || !alnum.has(s[end]))
		switch {
		case digit.has(s[start]):
			if !apart {
				numbers++
			}
		case apart && end-start <= 4,
			(apart || end-start >= 3 && lower.has(s[end-1])) && pronounceable(s[start:end]):
			inWords += end - start
		}
	}
	return inWords*100 < total*share || numbers >= 3 && numbers*10 >= total
}

// plainWords reports whether s is words and punctuation, with no digit.
func plainWords[S chars](s S) bool {
	return classesIn(s)&digit == 0 && !random(s)
}
