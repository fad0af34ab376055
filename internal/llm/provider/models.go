package provider

import (
	"cmp"
	"slices"
	"strings"

	"polycode/internal/llm"
)

const defaultWindow = 128_000

// facts is what is known of one model.
type facts struct {
	window    int
	maxOutput int // only if the user states it
	price     *llm.Price
}

// A window is the most that a prompt may hold. Prices are list prices for short
// prompts, from Charm's catwalk catalogue (MIT) of 28 October 2026.
var catalogue = [...]struct {
	provider, name                       string
	window                               int
	input, output, cacheRead, cacheWrite float64
}{
	{"anthropic", "claude-fable-5-1", 1_000_000, 10, 50, 0.25, 12.5},
	{"anthropic", "claude-fable-5", 1_000_000, 10, 50, 1, 12.5},
	{"anthropic", "claude-opus-5-5", 1_000_000, 4, 20, 0.2, 5},
	{"anthropic", "claude-opus-5", 1_000_000, 5, 25, 0.5, 6.25},
	{"anthropic", "claude-opus-4-8", 1_000_000, 5, 25, 0.5, 6.25},
	{"anthropic", "claude-opus-4-7", 1_000_000, 5, 25, 0.5, 6.25},
	{"anthropic", "claude-opus-4-6", 200_000, 5, 25, 0.5, 6.25},
	{"anthropic", "claude-opus-4-5", 200_000, 5, 25, 0.5, 6.25},
	{"anthropic", "claude-sonnet-5-5", 1_000_000, 2, 10, 0.1, 2.5},
	{"anthropic", "claude-sonnet-5", 1_000_000, 2, 10, 0.2, 2.5},
	{"anthropic", "claude-sonnet-4-6", 200_000, 3, 15, 0.3, 3.75},
	{"anthropic", "claude-sonnet-4-5", 200_000, 3, 15, 0.3, 3.75},
	{"anthropic", "claude-haiku-4-5", 200_000, 1, 5, 0.1, 1.25},
	{"openai", "gpt-6.1-sol", 922_000, 2, 10, 0.1, 2.5},
	{"openai", "gpt-6.1-terra", 922_000, 1, 5, 0.05, 1.25},
	{"openai", "gpt-6-astra", 922_000, 10, 50, 1, 12.5},
	{"openai", "gpt-6-sol", 922_000, 2, 10, 0.2, 2.5},
	{"openai", "gpt-6-luna", 922_000, 0.1, 0.5, 0.01, 0.125},
	{"openai", "gpt-5.6-sol", 922_000, 4, 20, 0.4, 5},
	{"openai", "gpt-5.6-terra", 922_000, 2, 12, 0.2, 2.5},
	{"openai", "gpt-5.6-luna", 922_000, 0.2, 1.2, 0.02, 0.25},
	{"openai", "gpt-5.5", 922_000, 5, 30, 0.5, 5},
	{"openai", "gpt-5.4", 922_000, 2.5, 15, 0.25, 2.5},
	{"openai", "gpt-5.4-mini", 272_000, 0.75, 4.5, 0.075, 0.75},
	{"openai", "gpt-5.3-codex", 272_000, 1.75, 14, 0.175, 1.75},
	{"openai", "gpt-5", 272_000, 1.25, 10, 0.125, 1.25},
	{"openai", "gpt-5-mini", 272_000, 0.25, 2, 0.025, 0.25},
	{"openai", "gpt-4.1", 1_000_000, 2, 8, 0.5, 2},
	{"openai", "gpt-4o", 128_000, 2.5, 10, 1.25, 2.5},
	{"openai", "gpt-4o-mini", 128_000, 0.15, 0.6, 0.075, 0.15},
	{"google", "gemini-4-argon", 1_048_576, 2, 10, 0.1, 2},
	{"google", "gemini-3.8-flash", 1_048_576, 0.75, 3.75, 0.075, 0.75},
	{"google", "gemini-3.7-flash", 1_048_576, 0.75, 3.75, 0.075, 0.75},
	{"google", "gemini-2.5-pro", 1_048_576, 1.25, 10, 0.125, 1.25},
	{"google", "gemini-2.5-flash", 1_048_576, 0.3, 2.5, 0.03, 0.3},
	{"xai", "grok-4.7", 200_000, 2, 6, 0.5, 2},
	{"xai", "grok-4.5", 500_000, 2, 6, 0.3, 2},
	{"xai", "grok-4.3", 200_000, 1.25, 2.5, 0.2, 1.25},
	{"deepseek", "deepseek-v4-pro", 1_000_000, 0.435, 0.87, 0.003625, 0.435},
	{"deepseek", "deepseek-v4-flash", 1_000_000, 0.14, 0.28, 0.0028, 0.14},
	{"groq", "moonshotai/kimi-k2-instruct-0905", 131_072, 1, 3, 0.5, 1},
	{"groq", "qwen/qwen3-32b", 131_072, 0.29, 0.59, 0.29, 0.29},
}

// facts prefers the user's word, then the catalogue, then the provider's usual window.
func (p *provider) facts(name string) facts {
	f := facts{window: cmp.Or(p.window, defaultWindow)}
	for _, m := range catalogue {
		if !p.local && sameModel(name, m.name) {
			f.window, f.price = m.window, &llm.Price{Input: m.input, Output: m.output, CacheRead: m.cacheRead, CacheWrite: m.cacheWrite}
		}
	}
	f.window = cmp.Or(p.custom.Window, f.window)
	if p.local {
		f.price = &llm.Price{}
	}
	for _, m := range p.custom.Models {
		if m.ID != name {
			continue
		}
		f.window, f.maxOutput = cmp.Or(m.Window, f.window), m.MaxOutput
		if c := m.Price; c != nil {
			f.price = &llm.Price{Input: c.Input, Output: c.Output, CacheRead: cmp.Or(c.CacheRead, c.Input), CacheWrite: cmp.Or(c.CacheWrite, c.Input)}
		}
	}
	return f
}

// sameModel sees through what gateways and snapshots add: anthropic/claude-haiku-4.5, claude-haiku-4-5-20251001.
func sameModel(name, known string) bool {
	plain := func(s string) string { return strings.ReplaceAll(s[strings.LastIndexByte(s, '/')+1:], ".", "-") }
	suffix, ok := strings.CutPrefix(plain(name), plain(known))
	return ok && (suffix == "" || len(suffix) == len("-20251001") && strings.HasPrefix(suffix, "-20"))
}

// suggestions lists model names, the default first.
func (p *provider) suggestions() []string {
	var names []string
	add := func(name string) {
		if name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	for _, m := range p.custom.Models {
		add(m.ID)
	}
	add(p.strong)
	add(p.cheap)
	for _, m := range catalogue {
		if m.provider == p.id {
			add(m.name)
		}
	}
	return names
}

// tier returns a model id, or "" if the provider has no models to suggest.
func (p *provider) tier(tier string) string {
	var name string
	if names := p.suggestions(); len(names) > 0 {
		name = names[0]
	}
	switch tier {
	case "cheap":
		name = cmp.Or(p.cheap, name)
	case "strong", "long":
		name = cmp.Or(p.strong, name)
	}
	if name == "" {
		return ""
	}
	return p.id + ":" + name
}
