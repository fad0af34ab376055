package redact

import "bytes"

const (
	// minKeyRun is the shortest base64 that is taken for part of a key on sight.
	minKeyRun = 20
	// maxKeyLine is the longest line that a key is wrapped to, with a diff's '+'.
	maxKeyLine = 71
	// maxGutter bounds what stands between two lines of a key: quotes, a line
	// number, a file's name.
	maxGutter = 400

	beginMarker = "-----BEGIN "
	endMarker   = "-----END "
)

// A block is a kind of PEM block.
type block int

const (
	noBlock block = iota
	publicBlock
	privateBlock
)

// A keyPass finds the lines of private keys. It works on runs of base64 and
// not on lines, so it does not care what a tool has put around each.
type keyPass struct {
	next int
	// inRun is set when next is inside a run that is too long to be a line.
	inRun bool
	// The block that the pass is in, if any.
	block   block
	last    int  // where the marker or the last line of the body ended
	lead    byte // what stood before that
	hasBody bool
}

func (p *keyPass) shift(n int) {
	p.next -= n
	p.last -= n
}

func (p *keyPass) scan(t *text, out *[]Match) (open int) {
	marker := -1 // the next BEGIN marker, or the end of the text
	for {
		if p.block != noBlock {
			if open := p.inBlock(t, out); t.starved {
				return open
			}
			continue
		}
		if p.inRun {
			p.next = t.span(p.next, base64Char, len(t.b)+1)
			if p.inRun = t.starved; p.inRun {
				return len(t.b)
			}
		}
		if marker < p.next {
			marker = len(t.b)
			if i := bytes.Index(t.b[p.next:], []byte(beginMarker[4:])); i >= 0 {
				marker = p.next + i
			}
		}
		start := longRun(t.b[:marker], p.next)
		if start < 0 && marker < len(t.b) {
			if p.begin(t, marker-4); t.starved {
				p.next = marker
				return marker
			}
			continue
		}
		if start < 0 {
			return p.tail(t)
		}
		if p.headless(t, start); t.starved {
			return p.next
		}
	}
}

// longRun returns the start of the first minKeyRun bytes of base64 in b[from:], or -1.
func longRun(b []byte, from int) int {
	// Every such run covers one of these samples.
	const sample = 8
	for i := from; i+sample <= len(b); i += minKeyRun - sample + 1 {
		w := (*[sample]byte)(b[i:])
		if isBase64[w[0]]&isBase64[w[1]]&isBase64[w[2]]&isBase64[w[3]]&isBase64[w[4]]&isBase64[w[5]]&isBase64[w[6]]&isBase64[w[7]] == 0 {
			continue
		}
		t := text{b: b, final: true}
		start := t.spanBack(i, base64Char, i-from)
		if t.span(i+sample, base64Char, minKeyRun)-start >= minKeyRun {
			return start
		}
	}
	return -1
}

var isBase64 = func() (table [256]byte) {
	for c := range table {
		if base64Char.has(byte(c)) {
			table[c] = 1
		}
	}
	return table
}()

// tail stops the pass at the end of the text, before a word that may yet grow
// into a marker or a line of a key.
func (p *keyPass) tail(t *text) (open int) {
	start := t.spanBack(len(t.b), base64Char, len(t.b)-p.next)
	if start > p.next && t.b[start-1] == '-' {
		p.next = start - 1
	} else {
		p.next = start
	}
	if t.final || inProse(t, start) {
		return len(t.b)
	}
	return start
}

// inProse reports whether the word at i follows another word.
func inProse(t *text, i int) bool {
	return t.at(i-1) == ' ' && (letter.has(t.at(i-2)) || oneOf(t.at(i-2), ",.") && letter.has(t.at(i-3)))
}

// begin enters the block whose BEGIN marker stands at i, if one does.
func (p *keyPass) begin(t *text, i int) {
	kind, end := t.marker(i, beginMarker)
	if !t.starved {
		*p = keyPass{next: max(end, i+5), block: kind, last: end, lead: t.at(i - 1)}
	}
}

// marker reads the BEGIN or END marker at i.
func (t *text) marker(i int, opening string) (kind block, end int) {
	if !t.has(i, opening) {
		return noBlock, i
	}
	start := i + len(opening)
	end = t.span(start, alnum|blank, 40)
	if !t.has(end, "-----") {
		return noBlock, i
	}
	label := bytes.ToUpper(t.b[start:end])
	if bytes.Contains(label, []byte(" KEY")) && !bytes.Contains(label, []byte("PUBLIC")) {
		return privateBlock, end + 5
	}
	return publicBlock, end + 5
}

// nextRun returns the first run of base64 that starts in [i, limit), with its
// padding. It is empty if there is none, and then stands at limit or at a marker.
func (t *text) nextRun(i, limit int) (start, end int) {
	for ; i < limit; i++ {
		c := t.at(i)
		switch {
		case i >= len(t.b), c == '-' && (t.has(i, endMarker) || t.has(i, beginMarker) || t.starved),
			c == '\\' && t.at(i+1) == '\n' && t.starved:
			return i, i
		case base64Char.has(c) && !t.afterEscape(i+1), c == '\\' && t.at(i+1) == '/':
			end = t.span(i, base64Char, maxPiece)
			for t.has(end, `\/`) && end-i < maxPiece { // as some JSON writers escape it
				end = t.span(end+2, base64Char, maxPiece)
			}
			return i, t.span(end, padding, 2)
		}
	}
	return i, i
}

// endsLine reports whether only the closing of a string stands between i and
// the end of a line, which may be written as \n.
func (t *text) endsLine(i int) bool {
	for stop := i + 8; i < stop; i++ {
		switch c := t.at(i); {
		case c == '\n', c == '\r', t.afterEscape(i + 1):
			return true
		case !oneOf(c, "\\\"'`,+; $"):
			return t.has(i, endMarker)
		}
	}
	return false
}

// lineBreaks counts the line breaks in b, written out or real.
func lineBreaks(b []byte) int {
	return max(bytes.Count(b, []byte("\n")), bytes.Count(b, []byte(`\n`)))
}

// inBlock takes one step in a block: over a run, or out of the block.
func (p *keyPass) inBlock(t *text, out *[]Match) (open int) {
	start, end := t.nextRun(p.next, p.last+maxGutter)
	breaks, allowed := lineBreaks(t.b[max(p.last, 0):min(start, len(t.b))]), 6 // room for headers
	if p.hasBody {
		allowed = 2
	}
	isBody := start < end && breaks <= allowed && p.isBody(t, start, end, breaks)
	switch {
	case t.starved:
		return min(start, len(t.b))
	case start == end || breaks > allowed:
		p.block = noBlock
		p.next = min(p.next, len(t.b))
	case isBody:
		if p.block == privateBlock {
			*out = append(*out, Match{start, end, "private-key"})
		}
		p.next, p.last, p.lead, p.hasBody = end, end, t.at(start-1), true
	default:
		p.next = end
	}
	return p.next
}

// isBody reports whether a run inside a block is its body, and not a header,
// a gutter, or the code around a marker.
func (p *keyPass) isBody(t *text, start, end, breaks int) bool {
	run := t.b[start:end]
	if len(run) >= minKeyRun && mixed(run) && (p.hasBody || len(run) >= 64 || random(run)) || p.hasBody && start == p.last {
		return true
	}
	lead := t.at(start - 1)
	if breaks > 1 || lead != p.lead && p.hasBody || inProse(t, start) && p.hasBody && breaks > 0 || !t.endsLine(end) {
		return false
	}
	if !p.hasBody {
		return len(run) >= 8 && !plainWords(run) && !inProse(t, start) && (lead == p.lead || lead == '\n' || t.afterEscape(start))
	}
	return len(run) >= 8 && !plainWords(run) || t.closing(end) != noBlock
}

// mixed reports whether a run could be the base64 of random bytes.
func mixed(run []byte) bool {
	run = run[:min(len(run), judged)]
	c := classesIn(run)
	return c&upper != 0 && c&lower != 0 && wordsBelow(run, 75)
}

// fullWidth reports whether a run is a whole line of a PEM or OpenSSH key.
func fullWidth(run []byte) bool {
	n := len(run) - bytes.Count(run, []byte(`\`))
	if n%2 == 1 && run[0] == '+' {
		n--
	}
	return (n == 64 || n == 70) && mixed(run)
}

// following returns the first long run after the line that ends at i, or the
// kind of block that an END marker closes there. It looks at one line only.
func (t *text) following(i int) (start, end int, closes block) {
	for next := i; ; next = end {
		start, end = t.nextRun(next, t.lineAfter(i))
		if start == end {
			closes, _ = t.marker(start, endMarker)
			return start, end, closes
		}
		if end-start >= minKeyRun && mixed(t.b[start:end]) && t.endsLine(end) {
			return start, end, noBlock
		}
	}
}

// lineAfter returns the end of the line after the one that ends at i.
func (t *text) lineAfter(i int) int {
	limit := i + maxGutter
	rest := t.b[min(i, len(t.b)):min(limit, len(t.b))]
	if first := bytes.IndexByte(rest, '\n'); first >= 0 {
		if second := bytes.IndexByte(rest[first+1:], '\n'); second >= 0 {
			return i + first + 1 + second
		}
	}
	return limit
}

// closing returns the kind of block that ends on the line after i, if one does.
func (t *text) closing(i int) block {
	_, _, closes := t.following(i)
	return closes
}

// headless judges a long run that no BEGIN marker has announced.
func (p *keyPass) headless(t *text, start int) {
	p.next = start
	if end := t.span(start, base64Char, maxKeyLine+2); end-start == maxKeyLine+2 {
		p.next, p.inRun = end, true
		return
	}
	start, end := t.nextRun(start, start+2)
	if t.starved {
		return
	}
	kind := noBlock
	if end-start <= 2*maxKeyLine && !inProse(t, start) && t.endsLine(end) && mixed(t.b[start:end]) {
		kind = t.blockAround(start, end)
	}
	switch {
	case t.starved:
	case kind == noBlock:
		p.next = end
	default:
		*p = keyPass{next: start, block: kind, last: start, lead: t.at(start - 1), hasBody: true}
	}
}

// blockAround tells by the lines that follow what block the run is a line of.
// Where they do not tell, lines of a key's width are taken for a key.
func (t *text) blockAround(start, end int) block {
	whole := 0
	if fullWidth(t.b[start:end]) {
		whole++
	}
	lines := 1
	for at := end; at < end+maxPiece; lines++ {
		next, nextEnd, closes := t.following(at)
		if closes != noBlock {
			return closes
		}
		if next == nextEnd || !fullWidth(t.b[next:nextEnd]) {
			if whole > 0 && t.lastLineOfPublic(at, nextEnd, next < nextEnd) {
				return publicBlock
			}
			if next < nextEnd {
				lines++
			}
			break
		}
		whole++
		at = nextEnd
	}
	if whole > 1 || whole == 1 && (lines > 1 || t.startsLine(start)) {
		return privateBlock
	}
	return noBlock
}

// lastLineOfPublic reports whether a public block ends two lines after i.
func (t *text) lastLineOfPublic(i, runEnd int, isRun bool) bool {
	if !isRun {
		runEnd = t.lineAfter(i)
	}
	return runEnd < i+maxGutter && t.closing(runEnd) == publicBlock
}

// startsLine reports whether only a gutter stands before i: an indent, a line
// number, or grep's file name.
func (t *text) startsLine(i int) bool {
	if t.afterEscape(i) || t.at(i-1) == ':' && (t.at(i-2) != '"' && t.at(i-2) != '\'') {
		return true
	}
	if t.at(i-1) == '-' && digit.has(t.at(i-2)) && t.at(t.spanBack(i-1, digit, 12)-1) == '-' {
		return true
	}
	for stop := i - 40; i > stop; i-- {
		if c := t.at(i - 1); c == '\n' {
			return true
		} else if letter.has(c) || oneOf(c, "\"'=") {
			return false
		}
	}
	return false
}
