package wire

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strings"
	"time"

	"polycode/internal/llm"
)

const (
	// MaxWait is the longest Retry-After that poly waits for.
	MaxWait = 5 * time.Minute

	maxBackoff  = 30 * time.Second
	fewRetries  = 2 // for a server that is absent or stalls
	maxCauseLen = 1000
)

// Config is what a Model needs besides its Format.
type Config struct {
	Info      llm.Info
	BaseURL   *url.URL
	Transport http.RoundTripper // used directly, so no redirect is ever followed
	Header    http.Header
	// KeyHeader carries the key; Authorization carries it as a bearer token.
	KeyHeader string
	// Key returns the key, which may be empty. Given one that the server refused, it looks for a newer one.
	Key func(ctx context.Context, refused string) (string, error)
	// KeyAdvice is the next step after a refused key.
	KeyAdvice string
	// Secrets are kept out of errors, as the key is.
	Secrets []string
	// Breakpoints asks for cache_control marks. Every user turn must then end in a list of blocks.
	Breakpoints bool
	// Stall is how long a reply may go without progress. High efforts get at least DeepStall.
	Stall, DeepStall time.Duration
	Retries          int
}

// Model is an llm.Model for one conversation.
type Model struct {
	config  Config
	url     string
	encoder encoder
}

// New returns a Model that speaks f.
func New(f Format, c Config) *Model {
	path, query, _ := strings.Cut(f.Path(), "?")
	endpoint := c.BaseURL.JoinPath(path)
	endpoint.RawQuery = strings.Trim(endpoint.RawQuery+"&"+query, "&")
	return &Model{c, endpoint.String(), encoder{format: f, origin: c.Info.ID(), breakpoints: c.Breakpoints}}
}

// Info describes the model.
func (m *Model) Info() llm.Info { return m.config.Info }

// Stream sends the request until it succeeds, fails for good, or ctx ends.
func (m *Model) Stream(ctx context.Context, req *llm.Request, watch llm.Watcher) (*llm.Reply, error) {
	key, err := m.config.Key(ctx, "")
	if err != nil {
		return nil, err
	}
	var whole Builder
	renewed, pauses := false, 0
	for attempt, retries := 1, 0; ; attempt++ {
		b := &Builder{watch: watch}
		err := m.exchange(ctx, whole.sequel(req, m.config.Info), whole.Resume, key, b)
		if err == nil {
			whole.join(b, m.config.Info.Price)
			if !whole.Paused || pauses == maxPauses || whole.size > maxReply || len(whole.pieces) > MaxParts {
				return whole.reply(m.config.Info, req.Messages), nil
			}
			pauses, attempt, retries = pauses+1, 0, 0
			continue
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		failure := m.present(err, key)
		var wait time.Duration
		switch {
		case whole.Paused && failure.kind == rejected && b.size == 0: // what came is kept, as a cut reply
			return whole.reply(m.config.Info, req.Messages), nil
		case m.encoder.yield(failure):
		case failure.kind == badKey && !renewed:
			newer, err := m.config.Key(ctx, key)
			if err != nil {
				return nil, err
			}
			if newer == key {
				return nil, m.advise(failure, retries)
			}
			m.config.Secrets = append(m.config.Secrets, key)
			key, renewed = newer, true
		case retries < m.retriesFor(failure):
			wait = backoff(failure, retries)
			retries++
		default:
			return nil, m.advise(failure, retries)
		}
		watch.Retry(attempt, wait, failure)
		whole.repeat(watch)
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (m *Model) retriesFor(e *Error) int {
	switch {
	case e.kind < unreachable || e.final || e.wait > MaxWait:
		return 0
	case e.kind == unreachable || e.kind == stalled:
		return min(m.config.Retries, fewRetries)
	}
	return m.config.Retries
}

func backoff(e *Error, retries int) time.Duration {
	if e.wait > 0 {
		return e.wait
	}
	wait := 250 * time.Millisecond
	if e.kind == busy {
		wait = time.Second
	}
	wait = min(wait<<min(retries, 10), maxBackoff)
	return (wait - rand.N(wait/4)).Round(time.Millisecond)
}

// present makes an error fit to show: one bounded line, without the secrets that a server may echo.
func (m *Model) present(err error, key string) *Error {
	e, ok := errors.AsType[*Error](err)
	if !ok {
		e = &Error{cause: err.Error()}
	}
	for _, secret := range append([]string{key}, m.config.Secrets...) {
		if len(secret) >= 8 { // shorter ones are dummies, such as "ollama"
			e.cause = strings.NewReplacer(secret, "[key]", url.QueryEscape(secret), "[key]").Replace(e.cause)
		}
	}
	e.cause = strings.Join(strings.Fields(e.cause), " ")
	if len(e.cause) > maxCauseLen {
		e.cause = e.cause[:maxCauseLen] + "…"
	}
	e.provider, e.cause = m.config.Info.Provider, strings.ToValidUTF8(e.cause, "")
	return e
}

// advise returns a copy of e with the next step.
func (m *Model) advise(failure *Error, retries int) error {
	e, host := *failure, m.config.BaseURL.Host
	switch e.kind {
	case badKey:
		e.advice = m.config.KeyAdvice
	case noCredit:
		e.advice = "add credit or raise the account's limit, or choose another provider with --model"
	case notFound:
		e.advice = fmt.Sprintf("check the model id %q and the base URL", m.config.Info.Name)
	case overflow:
		e.advice = "run /compact, start a new conversation, or choose a model with a larger window"
	case redirected:
		e.advice = "poly follows no redirects, so that a key stays with its host; set the base URL to the final address"
	case untrusted:
		e.advice = "if your network uses its own CA, add it to the system's store or name its file in SSL_CERT_FILE"
	case notAStream:
		e.advice = "check the base URL, which often ends in /v1, and the wire format"
	case unreachable:
		e.advice = "check that " + host + " is running and reachable, and HTTPS_PROXY if you use a proxy"
	case stalled:
		e.advice = "try again, or allow a slow model more time with POLYCODE_STALL_SECONDS"
	case broken, busy:
		e.advice = "try again later, or choose another model with --model"
		if e.wait > MaxWait {
			e.advice = fmt.Sprintf("try again in %s, as the provider asks, or choose another model with --model", e.wait.Round(time.Second))
		}
	default:
		e.advice = "check the model's settings, or choose another model with --model"
	}
	if retries > 0 {
		e.cause = fmt.Sprintf("%s (after %d tries)", strings.TrimSuffix(e.cause, "."), retries+1)
	}
	return &e
}
