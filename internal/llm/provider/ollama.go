package provider

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"polycode/internal/llm"
)

const (
	// A prompt that Ollama has cut keeps the system prompt and the tools, so it is no smaller than this.
	leastCutPrompt = 1000
	// bytesPerToken is high for code, so that a prompt that fits is not taken for a cut one.
	bytesPerToken = 4
)

// ollama voids a reply to a prompt that the server has silently cut to its own context size.
type ollama struct {
	llm.Model
	base      *url.URL
	transport http.RoundTripper
}

func (o ollama) Stream(ctx context.Context, req *llm.Request, watch llm.Watcher) (*llm.Reply, error) {
	reply, err := o.Model.Stream(ctx, req, watch)
	if err != nil {
		return nil, err
	}
	sent, info := promptBytes(req)/bytesPerToken, o.Info()
	if reply.Usage.Input < leastCutPrompt || reply.Usage.Input >= sent {
		return reply, nil
	}
	switch served := o.contextLength(ctx); {
	case served == 0 || sent <= served:
		return reply, nil
	case served >= info.Window:
		return nil, fmt.Errorf("ollama: %w", llm.ErrOverflow)
	default:
		return nil, fmt.Errorf(`ollama: the server runs %s with a context of %d tokens, and cut this conversation of about %d; `+
			`restart it with OLLAMA_CONTEXT_LENGTH=%d, or give its size as "window" under providers.custom`, info.Name, served, sent, info.Window)
	}
}

// promptBytes leaves out images and reasoning, which a template may not show the model.
func promptBytes(req *llm.Request) int {
	n := len(req.System)
	for _, spec := range req.Tools {
		n += len(spec.Description) + len(spec.Schema)
	}
	for _, m := range req.Messages {
		for _, p := range m.Parts {
			switch p.Kind {
			case llm.TextPart:
				n += len(p.Text)
			case llm.CallPart:
				n += len(p.Call.Input)
			case llm.ResultPart:
				n += len(p.Result.Text)
			}
		}
	}
	return n
}

// contextLength is that of the loaded model, or 0 if the server does not say.
func (o ollama) contextLength(ctx context.Context) int {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, o.base.JoinPath("../api/ps").String(), nil)
	if err != nil {
		return 0
	}
	response, err := o.transport.RoundTrip(request)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	var loaded struct {
		Models []struct {
			Name   string `json:"name"`
			Length int    `json:"context_length"`
		} `json:"models"`
	}
	_ = json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(&loaded) // any other answer lists none
	for _, m := range loaded.Models {
		if name := o.Info().Name; m.Name == name || m.Name == name+":latest" {
			return m.Length
		}
	}
	return 0
}
