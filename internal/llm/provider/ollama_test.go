package provider

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"polycode/internal/config"
	"polycode/internal/llm"
	"polycode/internal/polytest"
)

func TestOllamaCannotCutAPromptSilently(t *testing.T) {
	ask := func(served, tokens int) *outcome {
		mux := http.NewServeMux()
		mux.HandleFunc("POST /v1/chat/completions", func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, `data: {"choices":[{"delta":{"content":"Hi"},"finish_reason":"stop"}],"usage":{"prompt_tokens":2000}}`)
		})
		mux.HandleFunc("GET /api/ps", func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprintf(w, `{"models":[{"name":"other:latest","context_length":1},{"name":"qwen3:latest","context_length":%d}]}`, served)
		})
		server := httptest.NewServer(mux)
		defer server.Close()
		model := open(t, newRegistry(t, config.CustomProvider{ID: "ollama", BaseURL: server.URL}), "ollama:qwen3")
		return send(t, model, &llm.Request{Messages: []*llm.Message{llm.UserText(strings.Repeat("word", tokens))}})
	}
	polytest.Contains(t, ask(4096, 6000).failure(t), "context of 4096 tokens", "OLLAMA_CONTEXT_LENGTH=32768")
	same(t, errors.Is(ask(32_768, 40_000).err, llm.ErrOverflow), true)
	check(t, errors.Join(ask(4096, 3000).err, ask(32_768, 6000).err, ask(0, 6000).err))
}

func TestChatRenamesAnOutputLimitThatIsRefused(t *testing.T) {
	r := newRegistry(t, config.CustomProvider{ID: "g", BaseURL: "https://gateway.example", Models: []config.CustomModel{{ID: "o3", MaxOutput: 900}}})
	s := serve(r, answer{Status: 400, Body: "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."}, turn("chat"))
	check(t, send(t, open(t, r, "g:o3"), hello()).err)
	same(t, []any{at(s.bodies[0], "max_tokens"), at(s.last(), "max_tokens"), at(s.last(), "max_completion_tokens")}, []any{900.0, nil, 900.0})
}
