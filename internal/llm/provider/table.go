package provider

import (
	"cmp"
	"strings"
	"sync/atomic"

	"polycode/internal/config"
	"polycode/internal/llm/anthropic"
	"polycode/internal/llm/chat"
	"polycode/internal/llm/gemini"
	"polycode/internal/llm/responses"
	"polycode/internal/llm/wire"
)

// The wire formats.
const (
	chatWire      = "chat"
	responsesWire = "responses"
	anthropicWire = "anthropic"
	geminiWire    = "gemini"
)

// provider is a row of the table, or a custom entry.
type provider struct {
	id, wire string
	baseURL  string
	baseVar  string                 // a variable that replaces baseURL
	moved    atomic.Pointer[string] // an address from Registry.Move, which replaces baseURL
	keyVars  []string
	keyless  bool // works without a key
	local    bool // runs on the user's machine

	strong, cheap string // the tiers; strong is also the default, and has the longest window
	window        int    // for unknown models

	quirks chat.Quirks
	// marksCacheFor is the prefix of the models that need cache_control on the chat wire.
	marksCacheFor string

	custom config.CustomProvider
}

// builtins lists the providers in the order in which a default is chosen.
func builtins() []*provider {
	return []*provider{
		{id: "anthropic", wire: anthropicWire, baseURL: "https://api.anthropic.com", baseVar: "ANTHROPIC_BASE_URL",
			keyVars: []string{"ANTHROPIC_API_KEY", anthropicToken},
			strong:  "claude-opus-5-5", cheap: "claude-sonnet-5-5", window: 200_000},
		{id: "openai", wire: responsesWire, baseURL: "https://api.openai.com/v1", baseVar: "OPENAI_BASE_URL",
			keyVars: []string{"OPENAI_API_KEY"}, strong: "gpt-6.1-sol", cheap: "gpt-6-luna", window: 272_000},
		{id: "google", wire: geminiWire, baseURL: "https://generativelanguage.googleapis.com/v1beta",
			keyVars: []string{"GEMINI_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY", "GOOGLE_API_KEY"},
			strong:  "gemini-4-argon", cheap: "gemini-3.8-flash", window: 1_048_576},
		{id: "xai", wire: responsesWire, baseURL: "https://api.x.ai/v1",
			keyVars: []string{"XAI_API_KEY"}, strong: "grok-4.5", cheap: "grok-4.3", window: 200_000},
		{id: "openrouter", wire: chatWire, baseURL: "https://openrouter.ai/api/v1", keyVars: []string{"OPENROUTER_API_KEY"},
			strong: "anthropic/claude-opus-5.5", cheap: "anthropic/claude-sonnet-5.5",
			quirks: chat.Quirks{ReasoningObject: true}, marksCacheFor: "anthropic/"},
		{id: "deepseek", wire: chatWire, baseURL: "https://api.deepseek.com", keyVars: []string{"DEEPSEEK_API_KEY"},
			strong: "deepseek-v4-pro", cheap: "deepseek-v4-flash", quirks: chat.Quirks{ReasoningContent: true, MaxEffort: true}},
		{id: "groq", wire: chatWire, baseURL: "https://api.groq.com/openai/v1", keyVars: []string{"GROQ_API_KEY"},
			strong: "moonshotai/kimi-k2-instruct-0905", cheap: "qwen/qwen3-32b", quirks: chat.Quirks{NoReasoningReplay: true}},
		{id: "mistral", wire: chatWire, baseURL: "https://api.mistral.ai/v1", keyVars: []string{"MISTRAL_API_KEY"},
			strong: "mistral-large-latest", cheap: "mistral-small-latest",
			quirks: chat.Quirks{NoStreamOptions: true, NoUserAfterTool: true, NoReasoningReplay: true}},
		{id: "ollama", wire: chatWire, baseURL: "http://localhost:11434/v1", keyVars: []string{"OLLAMA_API_KEY"},
			keyless: true, local: true, window: 32_768},
		{id: "llamacpp", wire: chatWire, baseURL: "http://localhost:8080/v1", keyVars: []string{"LLAMA_API_KEY"},
			keyless: true, local: true, strong: "default", window: 32_768},
		{id: "openai-compatible", wire: chatWire, baseVar: "POLYCODE_BASE_URL", keyVars: []string{"POLYCODE_API_KEY"}, keyless: true},
	}
}

// anthropicToken is sent as a bearer token, not as x-api-key.
const anthropicToken = "ANTHROPIC_AUTH_TOKEN"

// format chooses the protocol for a model, and completes c for it.
func (p *provider) format(name string, m facts, c *wire.Config) wire.Format {
	c.KeyHeader = "Authorization"
	switch p.wire {
	case responsesWire:
		return responses.Format{Model: name, MaxOutput: m.maxOutput}
	case anthropicWire:
		if !strings.HasSuffix(c.BaseURL.Path, "/v1") { // Anthropic's own clients add it
			c.BaseURL = c.BaseURL.JoinPath("v1")
		}
		c.Header.Set("Anthropic-Version", cmp.Or(c.Header.Get("Anthropic-Version"), anthropic.Version))
		c.KeyHeader, c.Breakpoints = "X-Api-Key", true
		return anthropic.Format{Model: name, MaxOutput: m.maxOutput}
	case geminiWire:
		if !strings.Contains(c.BaseURL.Path, "/v1") {
			c.BaseURL = c.BaseURL.JoinPath("v1beta")
		}
		c.KeyHeader = "X-Goog-Api-Key"
		return gemini.Format{Model: name, MaxOutput: m.maxOutput}
	}
	c.Breakpoints = p.marksCacheFor != "" && strings.HasPrefix(name, p.marksCacheFor)
	return chat.Format{Model: name, MaxOutput: m.maxOutput, Breakpoints: c.Breakpoints, Quirks: p.quirks}
}
