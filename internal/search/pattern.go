// Package search finds lines and file names in a project.
package search

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"regexp"
	"regexp/syntax"
	"strings"
)

// maxPattern is the longest pattern or glob, in bytes.
const maxPattern = 8 << 10

// Pattern is a regular expression that matches within one line.
type Pattern struct {
	re      *regexp.Regexp
	needles []needle // every match holds one; nil if the pattern has no literal
}

// Compile accepts RE2's syntax.
func Compile(text string) (*Pattern, error) {
	if text == "" || len(text) > maxPattern {
		return nil, fmt.Errorf("the pattern must have 1 to %d bytes", maxPattern)
	}
	parsed, err := syntax.Parse(text, syntax.Perl)
	if err != nil {
		return nil, fmt.Errorf(`%w; use RE2 syntax, which has no look-around or back-references, and put \ before a literal ( [ { * + ? or |`, err)
	}
	p := &Pattern{}
	for _, l := range required(parsed.Simplify()) {
		if !strings.Contains(l.text, "\n") {
			p.needles = append(p.needles, newNeedle(l))
		} else if err == nil {
			err = errors.New("a match cannot span lines; search for one line, then read around it")
		}
	}
	if err != nil && p.needles == nil {
		return nil, err
	}
	p.re, err = regexp.Compile(text)
	return p, err
}

// possible reports whether text holds a literal that a match needs.
func (p *Pattern) possible(text []byte) bool {
	for i := range p.needles {
		if p.needles[i].index(text) >= 0 {
			return true
		}
	}
	return p.needles == nil
}

// candidates yields the bounds of the lines that may match, without their LF.
func (p *Pattern) candidates(text []byte) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		ahead := make([]int, len(p.needles)) // one more than where each is next
		for from := 0; from < len(text); {
			hit := from
			if p.needles != nil {
				hit = len(text)
			}
			for i := range p.needles {
				if ahead[i] <= from {
					if ahead[i] = from + 1 + p.needles[i].index(text[from:]); ahead[i] == from {
						ahead[i] = len(text) + 1
					}
				}
				hit = min(hit, ahead[i]-1)
			}
			if hit == len(text) {
				return
			}
			start, end := from+bytes.LastIndexByte(text[from:hit], '\n')+1, len(text)
			if n := bytes.IndexByte(text[hit:], '\n'); n >= 0 {
				end = hit + n
			}
			if !yield(start, end) {
				return
			}
			from = end + 1
		}
	}
}
