package provider

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"polycode/internal/config"
	"polycode/internal/polytest"
)

func TestEachKeyGoesToItsOwnHost(t *testing.T) {
	const bearer = "Authorization"
	for _, c := range []struct{ id, variable, header, url string }{
		{"anthropic:m", "ANTHROPIC_API_KEY", "X-Api-Key", "https://api.anthropic.com/v1/messages"},
		{"anthropic:m", "ANTHROPIC_AUTH_TOKEN", bearer, "https://api.anthropic.com/v1/messages"},
		{"openai:m", "OPENAI_API_KEY", bearer, "https://api.openai.com/v1/responses"},
		{"xai:m", "XAI_API_KEY", bearer, "https://api.x.ai/v1/responses"},
		{"google:models/m", "GEMINI_API_KEY", "X-Goog-Api-Key", "https://generativelanguage.googleapis.com/v1beta/models/m:streamGenerateContent?alt=sse"},
		{"google:../m?", "GOOGLE_GENERATIVE_AI_API_KEY", "X-Goog-Api-Key", "https://generativelanguage.googleapis.com/v1beta/models/..%2Fm%3F:streamGenerateContent?alt=sse"},
		{"openrouter:a/m:free", "OPENROUTER_API_KEY", bearer, "https://openrouter.ai/api/v1/chat/completions"},
		{"deepseek:m", "DEEPSEEK_API_KEY", bearer, "https://api.deepseek.com/chat/completions"},
		{"groq:m", "GROQ_API_KEY", bearer, "https://api.groq.com/openai/v1/chat/completions"},
		{"mistral:m", "MISTRAL_API_KEY", bearer, "https://api.mistral.ai/v1/chat/completions"},
		{"ollama:m:7b", "OLLAMA_API_KEY", bearer, "http://localhost:11434/v1/chat/completions"},
		{"llamacpp:m", "LLAMA_API_KEY", bearer, "http://localhost:8080/v1/chat/completions"},
	} {
		r := newRegistry(t)
		p := r.find(strings.Split(c.id, ":")[0])
		for _, name := range r.KeyVariables() {
			if !slices.Contains(p.keyVars, name) {
				t.Setenv(name, "another-providers-key")
			}
		}
		if _, err := r.Open(t.Context(), c.id); errors.Is(err, ErrNoKey) == p.keyless {
			t.Errorf("%s with no key: %v", c.id, err)
		}
		t.Setenv(c.variable, testKey)
		s := serve(r, turn(p.wire))
		check(t, send(t, open(t, r, c.id), hello()).err)
		sent := s.requests[0]
		same(t, sent.URL.String(), c.url)
		same(t, strings.TrimPrefix(sent.Header.Get(c.header), "Bearer "), testKey)
		same(t, strings.Count(fmt.Sprint(sent.Header), testKey), 1)
		same(t, sent.Header.Get("Anthropic-Version") != "", p.id == "anthropic")
	}
}

func TestBaseURLsAsPeopleWriteThem(t *testing.T) {
	for _, c := range []struct{ wire, base, want string }{
		{"chat", "https://g.test/v1/", "/v1/chat/completions"},
		{"chat", " https://g.test/v1/chat/completions?api-version=1", "/v1/chat/completions?api-version=1"},
		{"responses", "https://g.test/v1/responses/", "/v1/responses"},
		{"anthropic", "https://g.test/claude", "/claude/v1/messages"},
		{"anthropic", "https://g.test/v1/messages", "/v1/messages"},
		{"gemini", "https://g.test", "/v1beta/models/m:streamGenerateContent?alt=sse"},
	} {
		r := gateways(t, c.base)
		s := serve(r, turn(c.wire))
		check(t, send(t, open(t, r, c.wire+"-wire:m"), hello()).err)
		same(t, s.requests[0].URL.String(), "https://g.test"+c.want)
	}
}

func TestBadCustomProviders(t *testing.T) {
	for want, c := range map[string]config.CustomProvider{
		`"id" must`:            {ID: "a:b", BaseURL: nowhere},
		`"baseURL" is missing`: {ID: "g"},
		"http or https URL":    {ID: "g", BaseURL: "gateway.test"},
		"user or password":     {ID: "g", BaseURL: "https://me:" + testKey + "@g.test"},
		"use chat, responses":  {ID: "g", BaseURL: nowhere, Wire: "openai"},
		"not the key itself":   {ID: "g", BaseURL: nowhere, EnvKey: testKey},
		"keeps its address":    {ID: "openai", BaseURL: nowhere},
		"negative":             {ID: "g", BaseURL: nowhere, Window: -1},
	} {
		_, err := New(Options{Custom: []config.CustomProvider{c}})
		polytest.Contains(t, fmt.Sprint(err), want)
		polytest.Lacks(t, fmt.Sprint(err), testKey)
	}
	newRegistry(t, config.CustomProvider{ID: "ollama", BaseURL: nowhere}, config.CustomProvider{ID: "openai", Window: 1000})
}

func TestGatewayHeadersAndKeyCommand(t *testing.T) {
	r := newRegistry(t, config.CustomProvider{ID: "g", BaseURL: nowhere, KeyCommand: "mint", Headers: map[string]string{"x-team": "t-${TEAM}"}})
	var learned []string
	runs := 0
	r.options.Learn = func(values ...string) { learned = append(learned, values...) }
	r.options.RunKeyCommand = func(_ context.Context, line string) (string, error) {
		runs++
		return fmt.Sprintf("%sed-key-%d\n", line, runs), nil
	}
	t.Setenv("TEAM", "")
	_, err := r.Open(t.Context(), "g:m")
	polytest.Contains(t, fmt.Sprint(err), "needs the variable TEAM")

	t.Setenv("TEAM", "team-secret")
	s := serve(r, turn("chat"), refusal(401, "expired"), turn("chat"), refusal(401, "team-secret minted-key-2 minted-key-3"))
	check(t, send(t, open(t, r, "g:m"), hello()).err)
	check(t, send(t, open(t, r, "g:m"), hello()).err)
	same(t, s.requests[0].Header.Get("X-Team"), "t-team-secret")
	same(t, s.requests[1].Header.Get("Authorization"), "Bearer minted-key-1")
	same(t, s.requests[2].Header.Get("Authorization"), "Bearer minted-key-2")
	polytest.Contains(t, send(t, open(t, r, "g:m"), hello()).failure(t), "[key] [key] [key]; check what its keyCommand prints")
	same(t, runs, 3)
	polytest.Contains(t, fmt.Sprint(learned), "team-secret", "minted-key-1", "minted-key-3")
}

func TestDefaultModel(t *testing.T) {
	r := newRegistry(t)
	_, err := r.Default(t.Context(), "")
	same(t, errors.Is(err, ErrNoKey), true)
	polytest.Contains(t, err.Error(), "poly keys set", "ANTHROPIC_API_KEY", "ollama:")

	t.Setenv("POLYCODE_BASE_URL", nowhere)
	_, err = r.Default(t.Context(), "")
	polytest.Contains(t, fmt.Sprint(err), "--model openai-compatible:MODEL")

	must(r.options.Keys.Set(t.Context(), "openai", testKey))
	same(t, must(r.Default(t.Context(), "cheap")), "openai:gpt-6-luna")
	t.Setenv("GOOGLE_API_KEY", testKey)
	same(t, must(r.Default(t.Context(), "")), "google:gemini-4-argon")

	for id, want := range map[string]string{"gpt-6-luna": "such as openai:gpt-6-luna", "xai": "such as xai:grok", "nope:m": `unknown provider "nope"`} {
		_, err := r.Open(t.Context(), id)
		polytest.Contains(t, fmt.Sprint(err), want)
	}
}

func TestCost(t *testing.T) {
	priced := config.CustomModel{ID: "m", Window: 5000, Price: &config.ModelPrice{Input: 1, Output: 10}}
	for id, want := range map[string]struct {
		window int
		cost   float64
	}{
		"g:claude-haiku-4-5-20251001": {200_000, 40*1 + 800*0.1 + 60*1.25 + 50*5},
		"g:m":                         {5000, 900*1 + 50*10},
		"g:unknown":                   {defaultWindow, 0},
	} {
		r := newRegistry(t, config.CustomProvider{ID: "g", Wire: "anthropic", BaseURL: nowhere, Models: []config.CustomModel{priced}})
		serve(r, turn("anthropic"))
		model := open(t, r, id)
		same(t, model.Info().Window, want.window)
		same(t, math.Round(send(t, model, hello()).Cost*1e6), want.cost)
	}
}
