package provider

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strings"
	"unicode"

	"polycode/internal/config"
)

// add checks a custom entry and puts it in the registry.
func (r *Registry) add(c config.CustomProvider) error {
	if !isWord(c.ID, "-_.") || c.ID == scriptProvider {
		return errors.New(`"id" must be made of letters, digits, "-", "_" and ".", and not be "script"`)
	}
	if err := checkEntry(c); err != nil {
		return err
	}
	p := r.find(c.ID)
	switch {
	case p == nil:
		if c.BaseURL == "" {
			return errors.New(`"baseURL" is missing`)
		}
		p = &provider{id: c.ID, wire: cmp.Or(c.Wire, chatWire), keyless: c.EnvKey == ""}
		r.providers = slices.Insert(r.providers, r.customs, p)
		r.customs++
	case p.custom.ID != "":
		return errors.New("the id is used twice")
	case c.Wire != "" && c.Wire != p.wire, c.BaseURL != "" && !p.keyless:
		return fmt.Errorf("the built-in provider %s keeps its address and wire, so that its key goes nowhere else; choose another id", p.id)
	}
	p.custom, p.baseURL = c, cmp.Or(c.BaseURL, p.baseURL)
	if c.EnvKey != "" {
		p.keyVars = []string{c.EnvKey}
	}
	return nil
}

func checkEntry(c config.CustomProvider) error {
	if !slices.Contains([]string{"", chatWire, responsesWire, anthropicWire, geminiWire}, c.Wire) {
		return fmt.Errorf(`"wire" is %q; use chat, responses, anthropic or gemini`, c.Wire)
	}
	if c.BaseURL != "" {
		if _, err := parseBase(c.BaseURL); err != nil {
			return fmt.Errorf(`"baseURL" %w`, err)
		}
	}
	if c.EnvKey != "" && !isWord(c.EnvKey, "_") {
		return errors.New(`"envKey" must be the name of a variable, such as GATEWAY_API_KEY, not the key itself`)
	}
	for name := range c.Headers {
		if !isWord(name, "-_.") {
			return errors.New(`"headers" has a name that is not a header name`)
		}
	}
	negative := c.Window < 0
	for _, m := range c.Models {
		if m.ID == "" {
			return errors.New(`an entry of "models" has no "id"`)
		}
		negative = negative || m.Window < 0 || m.MaxOutput < 0 ||
			m.Price != nil && min(m.Price.Input, m.Price.Output, m.Price.CacheRead, m.Price.CacheWrite) < 0
	}
	if negative {
		return errors.New("a size or price is negative")
	}
	return nil
}

func isWord(s, punctuation string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(punctuation, r)
	})
}

// parseBase never quotes the URL, which may hold a secret.
func parseBase(raw string) (*url.URL, error) {
	base, err := url.Parse(strings.TrimSpace(raw))
	if err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Hostname() == "" {
		return nil, errors.New("must be an http or https URL, such as https://gateway.example/v1")
	}
	if base.User != nil {
		return nil, errors.New("must not hold a user or password; use a key or a header")
	}
	for _, endpoint := range []string{"/chat/completions", "/responses", "/messages"} { // people paste the whole address
		base.Path = strings.TrimSuffix(strings.TrimRight(base.Path, "/"), endpoint)
	}
	return base, nil
}

// Move checks the address of a provider whose Status is Movable, and uses it once save has stored it.
func (r *Registry) Move(id, address string, save func() error) error {
	p := r.find(id)
	if p == nil || !p.movable() {
		return fmt.Errorf("the address of %s cannot be changed here; edit providers.custom", id)
	}
	if _, err := parseBase(address); err != nil {
		return fmt.Errorf("the address %w", err)
	}
	if err := save(); err != nil {
		return err
	}
	p.moved.Store(&address)
	return nil
}

// movable is true of the built-in providers for a user's own server, unless a variable says where that is.
func (p *provider) movable() bool {
	return p.local || p.keyless && p.baseVar != "" && os.Getenv(p.baseVar) == ""
}

func (p *provider) address() string {
	if moved := p.moved.Load(); moved != nil {
		return *moved
	}
	return p.baseURL
}

func (p *provider) base() (*url.URL, error) {
	raw := cmp.Or(os.Getenv(p.baseVar), p.address())
	if raw == "" {
		return nil, fmt.Errorf("%s: set %s to the server's address, such as http://localhost:8000/v1", p.id, p.baseVar)
	}
	base, err := parseBase(raw)
	if err != nil {
		return nil, fmt.Errorf("%s: %s %w", p.id, p.baseVar, err)
	}
	if p.local && base.Path == "" { // these servers announce their address without it
		base.Path = "/v1"
	}
	return base, nil
}

// isNearby guesses that a server is the user's own hardware, which may take long over a prompt.
func isNearby(host string) bool {
	addr, _ := netip.ParseAddr(host)
	return host == "localhost" || strings.HasSuffix(host, ".local") || addr.IsLoopback() || addr.IsPrivate()
}

// headers expands ${NAME} from the environment, and returns the values that may be secrets.
func (p *provider) headers() (header http.Header, secrets []string, err error) {
	header = http.Header{}
	for name, template := range p.custom.Headers {
		var value string
		for {
			before, after, opened := strings.Cut(template, "${")
			variable, rest, closed := strings.Cut(after, "}")
			if !opened || !closed {
				break
			}
			set := strings.TrimSpace(os.Getenv(variable))
			if set == "" {
				return nil, nil, fmt.Errorf("%s: header %s needs the variable %s; set it", p.id, name, variable)
			}
			value, template, secrets = value+before+set, rest, append(secrets, set)
		}
		value += template
		if strings.ContainsFunc(value, unicode.IsControl) {
			return nil, nil, fmt.Errorf("%s: header %s has a line break or control character; remove it", p.id, name)
		}
		header.Set(name, value)
		if lower := strings.ToLower(name); slices.ContainsFunc([]string{"auth", "key", "token", "secret", "cookie"},
			func(word string) bool { return strings.Contains(lower, word) }) {
			secrets = append(secrets, strings.TrimPrefix(value, "Bearer "))
		}
	}
	return header, secrets, nil
}
