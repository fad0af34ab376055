package server

import (
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"errors"
	"fmt"
	"net/http"
	"strings"
)

const minToken = 16

// caller is who holds a token. The zero value is nobody.
type caller struct {
	id    string // the start of the token's SHA-256, which owns its conversations
	owner bool
}

// anyone is every caller under --insecure.
var anyone = caller{id: "insecure", owner: true}

func (c caller) fingerprint() string { return c.id[:min(len(c.id), 12)] }

// keyring holds the digests of the tokens, never the tokens.
type keyring []key

type key struct {
	digest [sha256.Size]byte
	caller caller
}

func newKeyring(o Options) (ring keyring, err error) {
	for _, token := range o.tokens() {
		owner := token == strings.TrimSpace(o.OwnerToken)
		name := "a token in POLYCODE_AUTH_TOKENS"
		if owner {
			name = "POLYCODE_AUTH_TOKEN"
		}
		if len(token) < minToken || strings.ContainsFunc(token, func(r rune) bool { return r < ' ' || r > '~' }) {
			return nil, fmt.Errorf("%s must have at least %d characters, all printable ASCII; make one with openssl rand -hex 32", name, minToken)
		}
		digest := sha256.Sum256([]byte(token))
		ring = append(ring, key{digest, caller{hex.EncodeToString(digest[:16]), owner}})
	}
	if len(ring) == 0 {
		return nil, errors.New("the server needs a token: set POLYCODE_AUTH_TOKEN to the output of openssl rand -hex 32, or add --insecure for a local experiment")
	}
	return ring, nil
}

// identify compares the request's token with every key, each in constant time.
func (ring keyring) identify(h http.Header) (found caller) {
	scheme, token, _ := strings.Cut(h.Get("Authorization"), " ")
	if token = strings.TrimSpace(token); token == "" || !strings.EqualFold(scheme, "Bearer") {
		token = h.Get("X-Api-Key")
	}
	digest := sha256.Sum256([]byte(token))
	for _, k := range ring {
		if subtle.ConstantTimeCompare(digest[:], k.digest[:]) == 1 {
			found = k.caller
		}
	}
	return found
}
