package search

import (
	"encoding/binary"
	"slices"
	"strings"
)

// probe tests three of a literal's bytes: text[i+at[k]] | fold[k] == want[k].
// The assembly knows its layout.
type probe struct {
	at         [3]int
	want, fold [3]byte
}

// needle is a literal with a probe of its rarest bytes.
type needle struct {
	literal
	probe probe
}

func newNeedle(l literal) needle {
	const commonestFirst = " e\tt_irnsa0ocdlu,pfmx;)(h*g-b=v/.ETSRAICN1DLPOM>k2Fw\"y"
	rank := func(i int) int { return int(uint8(strings.IndexByte(commonestFirst, l.text[i]))) }
	order := make([]int, len(l.text))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return rank(b) - rank(a) })
	n := needle{literal: l}
	for k := range n.probe.at {
		i := order[k%len(order)]
		n.probe.at[k], n.probe.want[k], n.probe.fold[k] = i, l.text[i], l.fold[i]
	}
	return n
}

// index returns where the literal first stands in b, or -1.
func (n *needle) index(b []byte) int {
	places := len(b) - len(n.text) + 1
	for at := 0; at < places; at++ {
		if at += n.probe.skip(b[at:], places-at); at < places && n.starts(b[at:]) {
			return at
		}
	}
	return -1
}

func (n *needle) starts(b []byte) bool {
	for i := range len(n.text) {
		if b[i]|n.fold[i] != n.text[i] {
			return false
		}
	}
	return true
}

// skipWords returns a count of places at the start of b that all fail the
// probe, looking at eight at a time.
func (p *probe) skipWords(b []byte, places int) (at int) {
	const ones = 0x0101010101010101
	differs := func(k int) uint64 {
		return (binary.LittleEndian.Uint64(b[at+p.at[k]:]) | ones*uint64(p.fold[k])) ^ ones*uint64(p.want[k])
	}
	for ; at+8 <= places; at += 8 {
		if d := differs(0) | differs(1) | differs(2); (d-ones)&^d&(ones<<7) != 0 {
			for ; byte(d) != 0; d >>= 8 {
				at++
			}
			break
		}
	}
	return at
}
