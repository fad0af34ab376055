// Package redact finds secrets in text and replaces them with placeholders
// such as [REDACTED:github#1f0c9a2e].
//
// It knows secrets by their shape and by exact value. It stops accidents: a
// program that sets out to disguise a secret can get it past.
package redact

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"sync"
)

// A placeholder is placeholderOpen, a kind, '#', idLength hex digits and ']'.
const (
	placeholderOpen = "[REDACTED:"
	idLength        = 8
)

// A Redactor replaces secrets. It is safe for concurrent use.
type Redactor struct {
	key []byte

	mu     sync.Mutex
	values []string
	seen   map[string]bool
	index  *needleIndex // of values; nil until a scan needs it
}

// A Match is a secret at b[Start:End]. It never holds a line break: a secret
// of several lines is one Match for each.
type Match struct {
	Start, End int
	Kind       string
}

// New returns a Redactor. Under one key a secret always gets the same
// placeholder; without the key, a placeholder cannot confirm a guess.
func New(key []byte) *Redactor {
	return &Redactor{key: append([]byte(nil), key...), seen: map[string]bool{}}
}

// Learn adds exact values, which are then found as they are and in base64,
// hex, URL and JSON encoding. It ignores values under 12 characters, plain
// words, and paths and addresses that hold nothing like a secret. Open Writers
// apply the new values from their next Write.
func (r *Redactor) Learn(values ...string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, value := range values {
		for _, part := range secretParts(value) {
			if !r.seen[part] {
				r.seen[part] = true
				r.values = append(r.values, part)
				r.index = nil
			}
		}
	}
}

// needles returns the index of the learned values, or nil if there are none.
func (r *Redactor) needles() *needleIndex {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.index == nil && len(r.values) > 0 {
		r.index = newNeedleIndex(r.values)
	}
	return r.index
}

// Find returns the secrets in b, in order and without overlap.
func (r *Redactor) Find(b []byte) []Match {
	return find(b, r.needles())
}

// String returns s with its secrets replaced. It keeps the number of lines,
// and leaves placeholders as they are.
func (r *Redactor) String(s string) string {
	b := []byte(s)
	matches := r.Find(b)
	if len(matches) == 0 {
		return s
	}
	return string(r.appendReplaced(make([]byte, 0, len(b)), b, 0, matches))
}

// appendReplaced appends b[from:], with a placeholder for each match.
func (r *Redactor) appendReplaced(out, b []byte, from int, matches []Match) []byte {
	for _, m := range matches {
		out = append(out, b[from:m.Start]...)
		out = append(out, placeholderOpen+m.Kind+"#"+r.id(b[m.Start:m.End])+"]"...)
		from = m.End
	}
	return append(out, b[from:]...)
}

func (r *Redactor) id(secret []byte) string {
	mac := hmac.New(sha256.New, r.key)
	mac.Write(secret)
	return hex.EncodeToString(mac.Sum(nil)[:idLength/2])
}
