// Package provider turns a model id into a model: it knows the providers,
// their keys, and their models' windows and prices.
package provider

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"polycode/internal/config"
	"polycode/internal/keys"
	"polycode/internal/llm"
	"polycode/internal/llm/script"
	"polycode/internal/llm/wire"
)

const (
	scriptProvider = "script"

	defaultRetries = 5
	defaultStall   = 5 * time.Minute
	longStall      = 30 * time.Minute // for deep reasoning, and the user's own hardware
)

// Options configures a Registry. Learn may be nil, and RunKeyCommand if no model is asked anything.
type Options struct {
	Custom        []config.CustomProvider
	Keys          *keys.Store
	RunKeyCommand func(ctx context.Context, line string) (string, error)
	Learn         func(values ...string)
}

// Registry is safe for concurrent use. Its models share their connections.
type Registry struct {
	options   Options
	providers []*provider
	customs   int // how many of providers, from the front, are the user's own
	transport http.RoundTripper

	commandLock chan struct{}
	commandKeys map[string]string
}

// New checks the custom providers. It looks for no key.
func New(o Options) (*Registry, error) {
	r := &Registry{
		options: o, providers: builtins(), transport: wire.NewTransport(),
		commandLock: make(chan struct{}, 1), commandKeys: map[string]string{},
	}
	for i, c := range o.Custom {
		if err := r.add(c); err != nil {
			return nil, fmt.Errorf("providers.custom[%d] (%q): %w", i, c.ID, err)
		}
	}
	return r, nil
}

func (r *Registry) find(id string) *provider {
	if at := slices.IndexFunc(r.providers, func(p *provider) bool { return p.id == id }); at >= 0 {
		return r.providers[at]
	}
	return nil
}

// Check returns an error that lists the providers, unless id is one of them.
func (r *Registry) Check(id string) error {
	if r.find(id) != nil {
		return nil
	}
	ids := make([]string, len(r.providers))
	for i, p := range r.providers {
		ids[i] = p.id
	}
	if len(id) > 24 { // perhaps a key, typed in the wrong place
		id = id[:4] + "…"
	}
	return fmt.Errorf("unknown provider %q; use one of %s, or add it under providers.custom", id, strings.Join(ids, ", "))
}

// Open returns a Model for one conversation. Any model name is accepted.
func (r *Registry) Open(ctx context.Context, id string) (llm.Model, error) {
	providerID, name, _ := strings.Cut(id, ":")
	if strings.TrimSpace(name) == "" {
		return nil, fmt.Errorf("the model %q is not of the form provider:model, such as %s", id, r.example(providerID))
	}
	if providerID == scriptProvider {
		model, err := script.Load(name)
		if err != nil {
			return nil, err
		}
		return model, nil
	}
	if err := r.Check(providerID); err != nil {
		return nil, err
	}
	p := r.find(providerID)
	facts := p.facts(name)
	c := wire.Config{Info: llm.Info{Provider: p.id, Name: name, Window: facts.window, Price: facts.price}, Transport: r.transport}
	var err error
	if c.BaseURL, err = p.base(); err != nil {
		return nil, err
	}
	if c.Header, c.Secrets, err = p.headers(); err != nil {
		return nil, err
	}
	r.learn(c.Secrets...)
	if err := setPatience(&c, p.local || isNearby(c.BaseURL.Hostname())); err != nil {
		return nil, err
	}
	format := p.format(name, facts, &c)
	if err := r.authorize(ctx, p, &c); err != nil {
		return nil, err
	}
	model := wire.New(format, c)
	if p.id == "ollama" {
		return ollama{model, c.BaseURL, r.transport}, nil
	}
	return model, nil
}

// example completes what the user may have meant: a provider, or a model without one.
func (r *Registry) example(half string) string {
	for _, p := range r.providers {
		if slices.Contains(p.suggestions(), half) {
			return p.id + ":" + half
		}
	}
	if id := r.Tier(half, ""); id != "" {
		return id
	}
	return r.Tier("anthropic", "")
}

func setPatience(c *wire.Config, local bool) error {
	c.Stall, c.DeepStall = defaultStall, longStall
	if local {
		c.Stall = longStall
	}
	seconds, err := numberFromEnv("POLYCODE_STALL_SECONDS", 1, 86_400, 0)
	if err != nil {
		return err
	}
	if seconds > 0 {
		c.Stall, c.DeepStall = time.Duration(seconds)*time.Second, 0
	}
	c.Retries, err = numberFromEnv("POLYCODE_MAX_RETRIES", 0, 100, defaultRetries)
	return err
}

func numberFromEnv(name string, least, most, unset int) (int, error) {
	text := strings.TrimSpace(os.Getenv(name))
	if text == "" {
		return unset, nil
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < least || n > most {
		return 0, fmt.Errorf("%s must be a whole number from %d to %d", name, least, most)
	}
	return n, nil
}

// Default chooses the model of a tier, which may be "", from the first provider
// that has a key. Keys in variables come first, so that they spare the keychain.
func (r *Registry) Default(ctx context.Context, tier string) (id string, err error) {
	var modelless *provider
	for _, stored := range []bool{false, true} {
		for _, p := range r.providers {
			if p.local && p.custom.Models == nil {
				continue
			}
			key := r.options.Keys.FromVariables(p.keyVars...)
			if stored {
				if key, err = r.lookUp(ctx, p); err != nil {
					return "", err
				}
			}
			// A server that the user has set up needs no key.
			if key.Source == "" && (!stored || !p.keyless || p.custom.ID == "" && os.Getenv(p.baseVar) == "") {
				continue
			}
			if id := p.tier(tier); id != "" {
				return id, nil
			}
			modelless = p
		}
	}
	if modelless != nil {
		return "", fmt.Errorf(`%w for a provider with a default model; name one with --model %s:MODEL, or "model" in config.json`, ErrNoKey, modelless.id)
	}
	return "", fmt.Errorf("%w is set; %s", ErrNoKey, r.withTrouble("run `poly keys set PROVIDER` (anthropic, openai, google and more: see `poly keys list`), "+
		"set a variable such as ANTHROPIC_API_KEY or OPENAI_API_KEY, or use a local model with --model ollama:MODEL"))
}

// Tier returns the "provider:model" id of a provider's model for a tier, or "" if it has none.
func (r *Registry) Tier(providerID, tier string) string {
	if p := r.find(providerID); p != nil {
		return p.tier(tier)
	}
	return ""
}

// Status says whether a provider is ready. It never holds the key.
type Status struct {
	ID, Source    string
	HasKey, Local bool
	Keyless       bool     // it can work without a key
	EnvKey        string   // the variable that holds the key, or the usual one
	Models        []string // names to suggest, the default first
	Movable       bool     // it is a server of the user's, whose address [Registry.Move] can set
	Address       string   // of a Movable one, if it has any
	Err           error    // why the stored keys could not be read
}

// Statuses describes every provider. It runs no keyCommand.
func (r *Registry) Statuses(ctx context.Context) []Status {
	statuses := make([]Status, len(r.providers))
	for i, p := range r.providers {
		key, err := r.lookUp(ctx, p)
		if key.Variable == "" && len(p.keyVars) > 0 {
			key.Variable = p.keyVars[0]
		}
		statuses[i] = Status{p.id, key.Source, key.Source != "", p.local, p.keyless, key.Variable, p.suggestions(), p.movable(), "", err}
		if p.movable() {
			statuses[i].Address = p.address()
		}
	}
	return statuses
}

// KeyVariables lists the variables that may hold a provider's key.
func (r *Registry) KeyVariables() []string {
	var names []string
	for _, p := range r.providers {
		names = append(names, p.keyVars...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}
