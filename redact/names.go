package redact

import (
	"net/url"
	"strings"
)

// A level is how surely a name is that of a secret.
type level int

const (
	ordinaryName level = iota
	vagueName          // CACHE_KEY, token: the value must look generated
	secretName         // api_key, clientSecret
	passwordName       // the value may be short and chosen by a person
)

// nameLevel judges a name in source code or a config file by its last words.
func nameLevel(name []byte) level {
	var words [3][]byte // the last first
	for start, end := nextWord(name, 0); start < end; start, end = nextWord(name, end) {
		if !digit.has(name[start]) {
			words = [3][]byte{name[start:end], words[0], words[1]}
		}
	}
	var lastBuf, priorBuf [2 * maxName]byte
	last, prior := lowerInto(lastBuf[:0], words[0]), lowerInto(priorBuf[:0], words[1])
	switch string(last) {
	case "password", "passwd", "passphrase", "pgpassword":
		return passwordName
	case "pass", "pwd":
		switch string(prior) {
		case "db", "database", "smtp", "mail", "mysql", "postgres", "redis", "admin", "user", "root", "auth", "ftp", "proxy":
			return passwordName
		}
		return vagueName
	case "secret", "apikey", "secretkey", "accesskey", "authtoken", "accesstoken", "apitoken":
		return secretName
	case "auth":
		if string(name) == "_auth" {
			return secretName
		}
	case "base":
		if string(prior) == "key" {
			return vagueName
		}
	case "key":
		switch string(prior) {
		case "api", "secret", "access", "auth":
			return secretName
		case "private", "signing", "encryption", "master", "license", "account", "app", "client", "subscription", "service", "admin":
			return vagueName
		case "public", "pub", "publishable", "cache", "gpg", "":
			return ordinaryName
		}
		if isEnvName(name) {
			return vagueName
		}
	case "token":
		switch string(prior) {
		case "api", "access", "auth", "refresh", "bot", "secret", "bearer", "oauth", "github", "gh", "gitlab", "npm", "slack":
			return secretName
		case "page", "next", "continuation", "pagination", "client", "idempotency":
			return ordinaryName
		}
		return vagueName
	}
	return ordinaryName
}

func lowerInto(dst, s []byte) []byte {
	for _, c := range s {
		dst = append(dst, toLower(c))
	}
	return dst
}

// SecretName reports whether an environment variable of this name is likely to
// hold a secret: *_KEY, *_TOKEN, *_SECRET, POLYCODE_AUTH_TOKEN* and their kind.
func SecretName(name string) bool {
	if name == "POLYCODE_DATABASE_URL" { // even with no password, it leads to every hosted conversation
		return true
	}
	var last string
	words := 0
	for start, end := nextWord(name, 0); start < end; start, end = nextWord(name, end) {
		if digit.has(name[start]) {
			continue
		}
		last = strings.ToLower(name[start:end])
		words++
		for _, ending := range [...]string{"token", "secret", "secrets", "password", "passwd", "passphrase", "apikey", "accesskey", "secretkey", "privatekey", "credential", "credentials"} {
			if strings.HasSuffix(last, ending) {
				return true
			}
		}
		if last == "tokens" && strings.Contains(strings.ToLower(name), "auth") {
			return true
		}
		if last == "key" && words > 1 {
			return !strings.HasPrefix(name, "GIT_CONFIG_KEY_")
		}
	}
	switch last {
	case "key", "authorization", "cookie":
		return true
	case "keys", "pass", "pwd", "pat", "auth", "dsn", "jwt":
		return words > 1
	}
	return false
}

// SecretValue reports whether value has the shape of a secret or holds one,
// such as a URL with a password.
func SecretValue(value string) bool {
	if u, err := url.Parse(value); err == nil {
		if password, _ := u.User.Password(); password != "" {
			return true
		}
	}
	return len(find([]byte(value), nil)) > 0
}

// isLocation reports whether v is a path, a URL or a network address, with no
// part that looks generated.
func isLocation(v string) bool {
	_, rest, isURL := strings.Cut(v, "://")
	host, port, hasPort := strings.Cut(v, ":")
	switch {
	case isURL:
		v = rest
	case strings.HasPrefix(v, "/"), strings.HasPrefix(v, "./"), strings.HasPrefix(v, "../"), strings.HasPrefix(v, "~/"):
	case hasPort && len(port) <= 5 && all(port, digit) && all(host, lower|digit|joiner|dot):
	case strings.Count(v, ".") == 3 && all(v, digit|dot):
	default:
		return false
	}
	for part := range strings.FieldsFuncSeq(v, func(c rune) bool { return strings.ContainsRune("/.:?&=", c) }) {
		if len(part) >= 12 && random(part) {
			return false
		}
	}
	return !strings.Contains(v, "+") && (len(v) < 32 || isURL || !random(v))
}
