package redact

import "bytes"

// startsToken reports whether the rule's trigger stands at i and starts a word.
// A word also starts after an escape such as \n, %20 or a terminal's colour.
func startsToken(t *text, r *rule, i int) bool {
	before := t.at(i - 1)
	starts := !alnum.has(before) || t.afterEscape(i) || t.at(i-3) == '%' ||
		before == 'm' && t.at(t.spanBack(i-1, digit, 3)-1)|0x60 == '{' // [ or ;
	return starts && t.has(i, r.trigger)
}

// matchToken finds the trigger and at least r.length bytes of r.body.
func matchToken(t *text, r *rule, at int) finding {
	if !startsToken(t, r, at) {
		return finding{}
	}
	body := at + len(r.trigger)
	end := t.span(body, r.body, maxPiece)
	return finding{start: at, end: end, body: r.body, found: end-body >= r.length}
}

// matchWordyToken is matchToken for a trigger that also starts names, such as
// the style sk-fading-circle.
func matchWordyToken(t *text, r *rule, at int) finding {
	f := matchToken(t, r, at)
	if !f.found {
		return f
	}
	body := t.b[at+len(r.trigger) : f.end]
	for part := range bytes.FieldsFuncSeq(body, func(c rune) bool { return joiner.has(byte(c)) }) {
		if len(part) >= 16 || len(part) >= 10 && !all(part, letter) {
			return f
		}
	}
	f.found = random(body)
	return f
}

// matchShortToken is matchToken for a trigger that turns up by chance in base64.
func matchShortToken(t *text, r *rule, at int) finding {
	f := matchToken(t, r, at)
	f.found = f.found && f.end-at < 2*r.length && !base64Sign.has(t.at(f.end)) && t.at(at-1) != '+'
	return f
}

func matchAWS(t *text, r *rule, at int) finding {
	if !startsToken(t, r, at) {
		return finding{}
	}
	end := t.span(at, alnum, 21)
	return finding{start: at, end: end, found: end-at == 20 && all(t.b[at:end], upper|digit) && t.at(at-1) != '+' && t.at(end) != '+'}
}

// matchSlack finds xoxb-, xoxp- and their kin, and xapp-.
func matchSlack(t *text, r *rule, at int) finding {
	if !startsToken(t, r, at) || !lower.has(t.at(at+3)) || t.at(at+4) != '-' {
		return finding{}
	}
	end := t.span(at, tokenChar, maxPiece)
	return finding{start: at, end: end, body: tokenChar, found: end-at >= 15 && !plainWords(t.b[at:end])}
}

func matchWebhook(t *text, r *rule, at int) finding {
	start := at + len(r.trigger)
	if !t.has(at, r.trigger) {
		return finding{start: start}
	}
	end := t.span(start, base64Char, maxPiece)
	return finding{start: start, end: end, body: base64Char, found: end-start >= 40}
}

// matchJWT finds a header, a payload and a signature, joined by dots.
func matchJWT(t *text, r *rule, at int) finding {
	if !startsToken(t, r, at) {
		return finding{}
	}
	const part = tokenChar | padding
	header := t.span(at, part, maxPiece)
	if header-at < 10 || t.at(header) != '.' {
		return finding{start: at, end: header}
	}
	end := t.span(at, part|dot, maxPiece)
	if end-at < maxPiece {
		end = t.spanBack(end, dot, end-header) // a sentence's full stop
	}
	token := t.b[at:end]
	return finding{start: at, end: end, body: part | dot, found: bytes.Count(token, []byte(".")) >= 2 || bytes.Contains(token, []byte(".eyJ"))}
}

// credential reads what follows the name of an HTTP authentication scheme.
func credential(t *text, r *rule, at int) finding {
	const body = tokenChar | dot | base64Sign | padding
	start := at + len(r.trigger)
	if letter.has(t.at(at-1)) && !t.afterEscape(at) || !t.hasFold(at, r.trigger) {
		return finding{start: start}
	}
	start = t.span(start, blank, 8)
	end := t.span(start, body, maxPiece)
	for t.at(end) == '~' && end-start < maxPiece {
		end = t.span(end+1, body, maxPiece-(end+1-start))
	}
	if end-start < maxPiece {
		end = t.spanBack(end, dot, end-start)
	}
	return finding{start: start, end: end, body: body, found: end-start >= 8 && t.at(end) != '('}
}

func matchBearer(t *text, r *rule, at int) finding {
	f := credential(t, r, at)
	if f.found {
		value := t.b[f.start:f.end]
		f.found = !standIn(value) && !plainWords(value) && (len(value) >= 16 || inHeader(t, at) || random(value))
	}
	return retryInside(f)
}

func matchBasic(t *text, r *rule, at int) finding {
	if !inHeader(t, at) {
		return finding{}
	}
	f := credential(t, r, at)
	f.found = f.found && all(t.b[f.start:f.end], base64Char|padding) && !plainWords(t.b[f.start:f.end])
	return retryInside(f)
}

// retryInside lets a rule be tried again inside a value that it has rejected.
func retryInside(f finding) finding {
	if !f.found {
		f.end = 0
	}
	return f
}

// inHeader reports whether the name of the Authorization header comes just before i.
func inHeader(t *text, i int) bool {
	const name = "authorization"
	for stop := i - 8; i > stop && oneOf(t.at(i-1), " \t:=,\"'`\\]>"); {
		i--
	}
	return t.hasFold(i-len(name), name)
}

// maxUserinfo bounds the user and password of a URL.
const maxUserinfo = 2 << 10

// matchURL finds the password in scheme://user:password@host, or a token that
// stands in place of both.
func matchURL(t *text, r *rule, at int) finding {
	start := at + len(r.trigger)
	if !alnum.has(t.at(at-1)) || !t.has(at, r.trigger) {
		return finding{start: start}
	}
	end := userinfoEnd(t, start)
	if end < 0 || t.starved {
		return finding{start: start}
	}
	user, password, ok := bytes.Cut(t.b[start:end], []byte(":"))
	switch {
	case len(user) >= 20 && all(user, tokenChar) && random(user) && (!ok || len(password) == 0 || string(password) == "x-oauth-basic"):
		return finding{start: start, end: start + len(user), found: true}
	case len(password) > 0 && !isTemplate(password) && !bytes.EqualFold(password, []byte("password")) && string(password) != "REDACTED":
		return finding{start: start + len(user) + 1, end: end, found: true}
	}
	return finding{}
}

// userinfoEnd returns the place of the @ after the user and password that start
// at i, or -1.
func userinfoEnd(t *text, i int) int {
	stop := t.span(i, userinfo, maxUserinfo)
	if sign := bytes.LastIndexByte(t.b[i:stop], '@'); sign >= 0 {
		return i + sign
	}
	// People do not always escape the / ? and # in a password. Letters after the
	// colon tell it from a port.
	_, afterColon, _ := bytes.Cut(t.b[i:stop], []byte(":"))
	if classesIn(afterColon)&letter == 0 {
		return -1
	}
	rest := t.b[stop:t.span(stop, bare|userinfo, judged)]
	sign := bytes.IndexByte(rest, '@')
	if sign < 1 || rest[sign-1] == '/' || bytes.Contains(rest[:sign], []byte("//")) {
		return -1
	}
	return stop + sign
}
