package redact

import (
	"bytes"
	"fmt"
	"strings"
)

// Restore replaces each placeholder in text with the secret in original that
// it stands for. A placeholder that original itself holds as text is kept. Any
// other is an error, since writing it would put a label in place of a secret.
func (r *Redactor) Restore(text string, original []byte) (string, error) {
	var out strings.Builder
	var secrets map[string][]byte
	for {
		at := strings.Index(text, placeholderOpen)
		if at < 0 {
			return out.String() + text, nil
		}
		out.WriteString(text[:at])
		text = text[at:]
		placeholder, id := parsePlaceholder(text)
		if id != "" && secrets == nil {
			secrets = r.secretsByID(original)
		}
		switch secret := secrets[id]; {
		case secret != nil:
			out.Write(secret)
		case id == "" || bytes.Contains(original, []byte(placeholder)):
			out.WriteString(placeholder)
		default:
			return "", fmt.Errorf("%s stands for a secret that this file does not hold; read the secret from an environment variable, or ask the user to put it there", placeholder)
		}
		text = text[len(placeholder):]
	}
}

// parsePlaceholder reads the placeholder that text starts with. If text only
// starts like one, it returns that opening and no id.
func parsePlaceholder(text string) (placeholder, id string) {
	rest := strings.TrimLeft(text[len(placeholderOpen):], "abcdefghijklmnopqrstuvwxyz-")
	if len(rest) < idLength+2 || rest[0] != '#' || rest[idLength+1] != ']' || !all(rest[1:idLength+1], hexDigit) {
		return placeholderOpen, ""
	}
	return text[:len(text)-len(rest)+idLength+2], rest[1 : idLength+1]
}

// secretsByID lists all that a read of any part of b may have had replaced.
// An id that two secrets share maps to nil.
func (r *Redactor) secretsByID(b []byte) map[string][]byte {
	secrets := map[string][]byte{}
	add := func(secret []byte) {
		id := r.id(secret)
		if other, ok := secrets[id]; ok && !bytes.Equal(other, secret) {
			secret = nil
		}
		secrets[id] = secret
	}
	for _, m := range r.Find(b) {
		add(b[m.Start:m.End])
	}
	// Out of their context, the lines of a certificate pass for those of a key.
	t := text{b: b, final: true}
	for at := 0; at < len(b); {
		start, end := t.nextRun(at, len(b))
		if n := end - start; n >= minKeyRun && n <= maxKeyLine {
			add(b[start:end])
		}
		at = max(end, at+1)
	}
	return secrets
}
