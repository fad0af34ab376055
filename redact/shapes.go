package redact

import (
	"math/bits"
	"sync"
)

// A rule finds one shape of secret. It is tried wherever its trigger stands.
type rule struct {
	trigger string
	kind    string
	match   func(t *text, r *rule, at int) finding
	// fold marks a trigger that is only context, and matches in any case.
	fold bool
	// body and length describe what follows the trigger of a token.
	body   class
	length int
}

// A finding is a rule's verdict.
type finding struct {
	// start is where the secret starts, or would if the rule starved.
	start, end int
	found      bool
	// body is the class of a secret's bytes, should it run past maxPiece.
	body class
}

// There is room for 64 rules: a set of them is a uint64.
var rules = [...]rule{
	{trigger: "sk-ant-", kind: "anthropic", match: matchToken, body: tokenChar, length: 12},
	{trigger: "sk-", kind: "sk", match: matchWordyToken, body: tokenChar, length: 16},
	{trigger: "sk_live_", kind: "stripe", match: matchToken, body: alnum, length: 16},
	{trigger: "sk_test_", kind: "stripe", match: matchToken, body: alnum, length: 16},
	{trigger: "rk_live_", kind: "stripe", match: matchToken, body: alnum, length: 16},
	{trigger: "xai-", kind: "xai", match: matchWordyToken, body: tokenChar, length: 16},
	{trigger: "gsk_", kind: "groq", match: matchToken, body: alnum, length: 40},
	{trigger: "hf_", kind: "huggingface", match: matchToken, body: alnum, length: 34},
	{trigger: "AIza", kind: "google", match: matchShortToken, body: tokenChar, length: 30},
	{trigger: "ya29.", kind: "google", match: matchToken, body: tokenChar | dot, length: 30},
	{trigger: "GOCSPX-", kind: "google", match: matchToken, body: tokenChar, length: 20},
	{trigger: "ghp_", kind: "github", match: matchToken, body: alnum, length: 20},
	{trigger: "gho_", kind: "github", match: matchToken, body: alnum, length: 20},
	{trigger: "ghu_", kind: "github", match: matchToken, body: alnum, length: 20},
	{trigger: "ghs_", kind: "github", match: matchToken, body: alnum, length: 20},
	{trigger: "ghr_", kind: "github", match: matchToken, body: alnum, length: 20},
	{trigger: "github_pat_", kind: "github", match: matchWordyToken, body: tokenChar, length: 20},
	{trigger: "glpat-", kind: "gitlab", match: matchToken, body: tokenChar, length: 20},
	{trigger: "npm_", kind: "npm", match: matchToken, body: alnum, length: 36},
	{trigger: "pypi-AgE", kind: "pypi", match: matchToken, body: tokenChar, length: 40},
	{trigger: "AKIA", kind: "aws", match: matchAWS},
	{trigger: "ASIA", kind: "aws", match: matchAWS},
	{trigger: "xox", kind: "slack", match: matchSlack},
	{trigger: "xapp-", kind: "slack", match: matchSlack},
	{trigger: "hooks.slack.com/services/", kind: "slack", match: matchWebhook},
	{trigger: "AGE-SECRET-KEY-1", kind: "age", match: matchToken, body: alnum, length: 50},
	{trigger: "eyJ", kind: "jwt", match: matchJWT},
	{trigger: "://", kind: "password", match: matchURL},
	{trigger: `:\/\/`, kind: "password", match: matchURL},
	{trigger: "bearer ", kind: "bearer", match: matchBearer, fold: true},
	{trigger: "basic ", kind: "password", match: matchBasic, fold: true},
	{trigger: "key", kind: "value", match: matchAssignment, fold: true},
	{trigger: "token", kind: "value", match: matchAssignment, fold: true},
	{trigger: "secret", kind: "value", match: matchAssignment, fold: true},
	{trigger: "pass", kind: "value", match: matchAssignment, fold: true},
	{trigger: "pwd", kind: "value", match: matchAssignment, fold: true},
	{trigger: "_auth", kind: "value", match: matchAssignment, fold: true},
}

// triggerWidth is how many bytes of a trigger the filter looks at.
const triggerWidth = 4

// A triggerFilter finds the places where a rule's trigger may stand.
type triggerFilter struct {
	// rules[k][c] has a bit for each rule whose trigger allows c at offset k.
	rules [triggerWidth][256]uint64
	// Byte k of misses[c] has a bit for each of 8 groups of rules in which no
	// trigger allows c at offset k.
	misses [256]uint64
}

var triggers = sync.OnceValue(func() *triggerFilter {
	f := new(triggerFilter)
	for c := range f.misses {
		f.misses[c] = 1<<(8*triggerWidth) - 1
	}
	for i, r := range rules {
		allow := func(k int, c byte) {
			f.rules[k][c] |= 1 << i
			f.misses[c] &^= 1 << (8*k + filterGroup(r))
		}
		for k := range triggerWidth {
			if k >= len(r.trigger) {
				for c := range 256 {
					allow(k, byte(c))
				}
				continue
			}
			allow(k, r.trigger[k])
			if r.fold && lower.has(r.trigger[k]) {
				allow(k, r.trigger[k]-'a'+'A')
			}
		}
	}
	return f
})

// filterGroup groups triggers so that a mix of their bytes is rare in text.
func filterGroup(r rule) int {
	switch r.trigger {
	case "key", "pwd":
		return 0
	case "token", "_auth":
		return 1
	case "secret", "hooks.slack.com/services/":
		return 2
	case "pass", "basic ":
		return 3
	case "bearer ", "github_pat_":
		return 4
	case "://", "eyJ", "sk-", "hf_", "xox":
		return 5
	}
	if r.trigger[0] == 'x' || r.trigger[0] == 'y' || r.trigger[0] == 'p' || upper.has(r.trigger[0]) {
		return 6
	}
	return 7
}

// next returns the first place from i on that the filter cannot rule out.
// It is the shift-or algorithm, eight bytes at a step.
func (f *triggerFilter) next(b []byte, i int) int {
	state := uint64(1<<24 - 1)
	j := i
	for misses, rest := &f.misses, b[i:]; len(rest) >= 8; j, rest = j+8, rest[8:] {
		first := state<<32 | (misses[rest[0]]<<24 | misses[rest[1]]<<16 | misses[rest[2]]<<8 | misses[rest[3]])
		state = first<<32 | (misses[rest[4]]<<24 | misses[rest[5]]<<16 | misses[rest[6]]<<8 | misses[rest[7]])
		if hits := ^(first>>24<<32 | uint64(uint32(state>>24))); hits != 0 {
			return j - 3 + bits.LeadingZeros64(hits)/8
		}
	}
	return max(i, j-3)
}

// candidates returns a bit for each rule whose trigger may start b.
func (f *triggerFilter) candidates(b []byte) uint64 {
	set := ^uint64(0)
	for k, c := range b[:min(len(b), triggerWidth)] {
		set &= f.rules[k][c]
	}
	return set
}

// A shapePass applies the rules.
type shapePass struct {
	next int
	// resume is where each rule may be tried again. A rule does not reread
	// what it has rejected, which keeps the time linear.
	resume [len(rules)]int
	// long is the rule whose secret has filled a piece and may go on at next.
	long     *rule
	longBody class
}

func (p *shapePass) shift(n int) {
	p.next -= n
	for i := range p.resume {
		p.resume[i] = max(p.resume[i]-n, 0)
	}
}

func (p *shapePass) scan(t *text, out *[]Match) (open int) {
	filter := triggers()
	for {
		if p.long != nil {
			end := t.span(p.next, p.longBody, maxPiece)
			if t.starved {
				return p.next
			}
			p.report(p.long, finding{start: p.next, end: end, body: p.longBody}, out)
			continue
		}
		p.next = filter.next(t.b, p.next)
		if p.next >= len(t.b) {
			return len(t.b)
		}
		r, f := p.try(t, filter.candidates(t.b[p.next:]))
		switch {
		case t.starved:
			return p.firstOpen(t, filter)
		case f.found:
			p.report(r, f, out)
		default:
			p.next++
		}
	}
}

// try applies a set of rules at p.next, until one finds a secret or starves.
func (p *shapePass) try(t *text, set uint64) (*rule, finding) {
	for ; set != 0; set &= set - 1 {
		i := bits.TrailingZeros64(set)
		if p.next < p.resume[i] {
			continue
		}
		r := &rules[i]
		f := r.match(t, r, p.next)
		if f.found || t.starved {
			return r, f
		}
		p.resume[i] = f.end
	}
	return nil, finding{}
}

// firstOpen returns the first place where a secret may start, once a rule has
// starved at p.next. The context before it, such as "password: ", can go out.
func (p *shapePass) firstOpen(t *text, filter *triggerFilter) int {
	open := len(t.b)
	for at := p.next; at < open; at++ {
		for set := filter.candidates(t.b[at:]); set != 0; set &= set - 1 {
			r := &rules[bits.TrailingZeros64(set)]
			t.starved = false
			if f := r.match(t, r, at); f.found || t.starved {
				open = min(open, max(f.start, at))
			}
		}
	}
	return open
}

func (p *shapePass) report(r *rule, f finding, out *[]Match) {
	if f.end > f.start {
		*out = append(*out, Match{f.start, f.end, r.kind})
	}
	p.next, p.long = f.end, nil
	if f.end-f.start >= maxPiece {
		p.long, p.longBody = r, f.body
	}
}
