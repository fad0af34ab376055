package redact

import (
	"cmp"
	"slices"
)

const (
	// lookBehind is more than any rule reads before the place it is tried at.
	lookBehind = 512
	// maxPiece is the most that one placeholder of a shape stands for. A longer
	// secret becomes several, so that a stream never holds more.
	maxPiece = 8 << 10
)

// text is the input so far. A rule that reads past its end before it is final
// starves: its verdict is void, and it is tried again when more has arrived.
// That is what makes a stream equal to a single scan.
type text struct {
	b       []byte
	final   bool
	starved bool
}

// at returns the byte at i. Lines end on both sides of the text.
func (t *text) at(i int) byte {
	if uint(i) < uint(len(t.b)) {
		return t.b[i]
	}
	t.starved = t.starved || i >= 0 && !t.final
	return '\n'
}

// has reports whether s stands at i.
func (t *text) has(i int, s string) bool {
	for j := range len(s) {
		if t.at(i+j) != s[j] {
			return false
		}
	}
	return true
}

// hasFold is has for a lower-case s, in any case.
func (t *text) hasFold(i int, s string) bool {
	for j := range len(s) {
		if toLower(t.at(i+j)) != s[j] {
			return false
		}
	}
	return true
}

// span returns the end of the bytes of class c from i on, at most limit of them.
func (t *text) span(i int, c class, limit int) int {
	end := i + limit
	for stop := min(end, len(t.b)); i < stop; i++ {
		if !c.has(t.b[i]) {
			return i
		}
	}
	if i < end {
		t.at(i)
	}
	return i
}

// spanBack returns the start of the bytes of class c before i, at most limit of them.
func (t *text) spanBack(i int, c class, limit int) int {
	for stop := max(i-limit, 0); i > stop && c.has(t.b[i-1]); {
		i--
	}
	return i
}

// afterEscape reports whether \n, \r or \t, written out, ends at i.
func (t *text) afterEscape(i int) bool {
	c := t.at(i - 1)
	return (c == 'n' || c == 'r' || c == 't') && t.at(i-2) == '\\'
}

// A scanner runs three independent passes over a growing text and merges what
// they find. Each pass returns the first place at which it may yet report a match.
type scanner struct {
	shapes  shapePass
	keys    keyPass
	exact   exactPass
	pending []Match // found, but an earlier or longer match may yet turn up
	settled int
}

// scan continues in b, which extends the b of the last call. It returns the
// new matches, and the length of the text whose matches are now all known.
func (s *scanner) scan(b []byte, final bool, needles *needleIndex) (matches []Match, settled int) {
	open := min(
		s.shapes.scan(&text{b: b, final: final}, &s.pending),
		s.keys.scan(&text{b: b, final: final}, &s.pending),
		s.exact.scan(&text{b: b, final: final}, needles, &s.pending),
	)
	slices.SortFunc(s.pending, func(a, b Match) int {
		if a.Start != b.Start {
			return a.Start - b.Start
		}
		return cmp.Or(b.End-a.End, cmp.Compare(a.Kind, b.Kind))
	})
	ready := 0
	for ; ready < len(s.pending) && s.pending[ready].Start < open; ready++ {
		if m := s.pending[ready]; m.End > s.settled {
			m.Start = max(m.Start, s.settled)
			s.settled = m.End
			matches = append(matches, m)
		}
	}
	s.pending = slices.Delete(s.pending, 0, ready)
	s.settled = max(s.settled, open)
	return matches, s.settled
}

// find scans a whole text. With nil needles, it finds shapes alone.
func find(b []byte, needles *needleIndex) []Match {
	var s scanner
	matches, _ := s.scan(b, true, needles)
	return matches
}

// oldest returns the first place at which a pass will resume.
func (s *scanner) oldest() int {
	return min(s.shapes.next, s.keys.next, s.exact.next, s.settled)
}

// shift accounts for n bytes dropped from the start of the text.
func (s *scanner) shift(n int) {
	s.shapes.shift(n)
	s.keys.shift(n)
	s.exact.next -= n
	s.settled -= n
	for i := range s.pending {
		s.pending[i].Start -= n
		s.pending[i].End -= n
	}
}
