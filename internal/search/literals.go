package search

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxLiterals bounds the alternatives that one part of a pattern expands to.
const maxLiterals = 16

// literal is text in which the bytes whose fold is 0x20 match in either case.
type literal struct{ text, fold string }

func plain(text string) literal { return literal{text, strings.Repeat("\x00", len(text))} }

// required returns literals of which every match holds one, or nil.
func required(re *syntax.Regexp) []literal {
	found := choose(re)
	// Two letters have a third case outside ASCII.
	for _, odd := range []struct {
		letter byte
		other  string
	}{{'k', "\u212a"}, {'s', "\u017f"}} {
		if slices.ContainsFunc(found, func(l literal) bool { return l.folds(odd.letter) }) {
			found = append(found, plain(odd.other))
		}
	}
	return found
}

func (l literal) folds(letter byte) bool {
	for i := range len(l.text) {
		if l.text[i] == letter && l.fold[i] != 0 {
			return true
		}
	}
	return false
}

func choose(re *syntax.Regexp) (best []literal) {
	switch re.Op {
	case syntax.OpCapture, syntax.OpPlus:
		return choose(re.Sub[0])
	case syntax.OpAlternate:
		for _, sub := range re.Sub {
			found := choose(sub)
			if found == nil {
				return nil
			}
			best = append(best, found...)
		}
		return best
	}
	consider := func(set []literal) {
		if worth(set) > worth(best) {
			best = set
		}
	}
	run := []literal{{}}
	for _, part := range sequence(re) {
		set := expand(part)
		if set == nil && re.Op == syntax.OpConcat {
			consider(choose(part))
		}
		if run = product(run, set); run == nil {
			if run = set; run == nil {
				run = []literal{{}}
			}
		}
		consider(run)
	}
	return best
}

// worth is higher for literals that rule out more text in fewer passes.
func worth(set []literal) int {
	if set == nil {
		return 0
	}
	shortest := 10 // more adds little
	for _, l := range set {
		shortest = min(shortest, len(l.text))
	}
	return max(shortest*8-len(set), min(shortest, 1))
}

// sequence returns the parts of re that match one after the other.
func sequence(re *syntax.Regexp) (parts []*syntax.Regexp) {
	switch re.Op {
	case syntax.OpConcat:
		for _, sub := range re.Sub {
			parts = append(parts, sequence(sub)...)
		}
	case syntax.OpLiteral:
		for i := range re.Rune {
			parts = append(parts, &syntax.Regexp{Op: re.Op, Flags: re.Flags, Rune: re.Rune[i : i+1]})
		}
	default:
		parts = append(parts, re)
	}
	return parts
}

// expand returns all that re can match, or nil if that is too much.
func expand(re *syntax.Regexp) (set []literal) {
	switch re.Op {
	case syntax.OpEmptyMatch, syntax.OpBeginLine, syntax.OpEndLine, syntax.OpBeginText, syntax.OpEndText, syntax.OpWordBoundary, syntax.OpNoWordBoundary:
		return []literal{{}}
	case syntax.OpCapture:
		return expand(re.Sub[0])
	case syntax.OpQuest:
		return union(expand(re.Sub[0]), []literal{{}})
	case syntax.OpAlternate:
		set = []literal{}
		for _, sub := range re.Sub {
			set = union(set, expand(sub))
		}
	case syntax.OpCharClass:
		set = []literal{}
		for bounds := range slices.Chunk(re.Rune, 2) {
			for r := bounds[0]; r <= bounds[1] && set != nil; r++ {
				set = union(set, character(r, false))
			}
		}
	case syntax.OpLiteral, syntax.OpConcat:
		if re.Op == syntax.OpLiteral && len(re.Rune) == 1 {
			return character(re.Rune[0], re.Flags&syntax.FoldCase != 0)
		}
		set = []literal{{}}
		for _, part := range sequence(re) {
			set = product(set, expand(part))
		}
	}
	return set
}

func character(r rune, anyCase bool) []literal {
	switch {
	case r == utf8.RuneError || r == mask: // these match other bytes than their own
		return nil
	case anyCase && r < utf8.RuneSelf && unicode.IsLetter(r):
		return []literal{{string(unicode.ToLower(r)), "\x20"}}
	}
	set := []literal{plain(string(r))}
	for other := unicode.SimpleFold(r); anyCase && other != r; other = unicode.SimpleFold(other) {
		set = append(set, plain(string(other)))
	}
	return set
}

func union(a, b []literal) []literal {
	if a == nil || b == nil || len(a)+len(b) > maxLiterals {
		return nil
	}
	return append(a, b...)
}

func product(a, b []literal) (set []literal) {
	if len(a)*len(b) > maxLiterals {
		return nil
	}
	for _, x := range a {
		for _, y := range b {
			set = append(set, literal{x.text + y.text, x.fold + y.fold})
		}
	}
	return set
}
