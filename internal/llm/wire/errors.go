package wire

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"polycode/internal/llm"
)

type kind int

const (
	rejected kind = iota
	badKey
	noCredit
	notFound
	overflow
	staleReasoning
	badImage
	redirected
	untrusted
	oversized
	notAStream
	// The kinds from here on are retried.
	unreachable
	stalled
	broken
	busy
)

// Error is a failed request. Its text names the provider, the cause and the next step.
type Error struct {
	kind    kind
	feature Feature       // what the server refused, if that is the cause
	wait    time.Duration // what it asked for
	final   bool          // it said not to retry
	cause   string

	provider, advice string
}

func (e *Error) Error() string {
	text := e.provider + ": " + e.cause
	if e.advice != "" {
		text = strings.TrimSuffix(text, ".") + "; " + e.advice
	}
	return text
}

// Is matches llm.ErrOverflow.
func (e *Error) Is(target error) bool { return target == llm.ErrOverflow && e.kind == overflow }

// Broken returns the error for a reply that a second try may mend.
func Broken(cause string) error { return &Error{kind: broken, cause: cause} }

// StreamError returns the error that a server reported in the midst of a stream.
func StreamError(body []byte) error { return classify(0, nil, body) }

func tooLarge(what string, limit int) *Error {
	return &Error{kind: oversized, cause: fmt.Sprintf("%s is larger than %d MiB", what, limit>>20)}
}

// report is the union of the providers' error bodies.
type report struct {
	message, labels string
	status          int
	wait            time.Duration
}

// read takes what it can: a member of an unexpected type loses only itself.
func (r *report) read(body jsontext.Value, depth int) {
	var members map[string]jsontext.Value
	var list []jsontext.Value
	var text string
	switch {
	case depth > 4:
	case Unmarshal(body, &text) == nil:
		if text != "" && !strings.Contains(r.message, text) {
			r.message = strings.TrimPrefix(r.message+": "+text, ": ")
		}
	case Unmarshal(body, &list) == nil:
		for _, entry := range list[:min(len(list), 8)] {
			r.read(entry, depth+1)
		}
	case Unmarshal(body, &members) == nil:
		for _, name := range []string{"type", "status", "code", "status_code", "reason", "error_code", "param", "loc"} {
			label := strings.Trim(string(members[name]), `"`)
			r.labels += " " + label
			if status, _ := strconv.Atoi(label); 400 <= status && status < 600 {
				r.status = status
			}
		}
		if wait, err := time.ParseDuration(strings.Trim(string(members["retryDelay"]), `"`)); err == nil {
			r.wait = wait
		}
		for _, name := range []string{"error", "message", "detail", "msg", "metadata", "raw", "details"} {
			r.read(members[name], depth+1)
		}
	}
}

// classify judges an error body. The status is 0 inside a stream.
func classify(status int, header http.Header, body []byte) *Error {
	var r report
	r.read(body, 0)
	r.message = cmp.Or(r.message, strings.TrimSpace(string(body)), "no reason given")
	e := &Error{cause: r.message, wait: max(r.wait, retryAfter(header))}
	if status != 0 {
		e.cause = fmt.Sprintf("HTTP %d: %s", status, r.message)
	}
	text := strings.ToLower(r.message + r.labels)
	says := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(p string) bool { return strings.Contains(text, p) })
	}

	switch status = cmp.Or(status, r.status); {
	case status == http.StatusPaymentRequired || says("insufficient_quota", "enforced_spend_limit", "credit balance is too low"):
		e.kind = noCredit
	case status == http.StatusTooManyRequests:
		e.kind = busy
	case status == http.StatusUnauthorized || says("authentication_error", "api_key_invalid", "incorrect api key", "invalid_api_key"):
		e.kind = badKey
	case status == http.StatusRequestEntityTooLarge || says("context_length_exceeded", "prompt is too long", "prompt too long",
		"exceeds the maximum number of tokens", "maximum context length", "exceed_context_size", "maximum prompt length",
		"reduce the length of the messages", "too large for model", "greater than the context length", "exceeds the context window",
		"exceed context limit", "input is too long"):
		e.kind = overflow
	case says("invalid_encrypted_content", "bound to a different conversation", "invalid `signature`", "without its required",
		"thought signature", "thought_signature", "could not decrypt", "blocks in the latest assistant message cannot be modified"):
		e.kind = staleReasoning
	case says("could not process image", "unable to process input image", "image exceeds", "image dimensions", "image.source",
		"valid image", "unsupported image", "image_parse_error", "too many images"):
		e.kind = badImage
	case says("--jinja", "failed to parse tool call arguments", "image input is not supported"): // llama.cpp's 500s that no retry mends
	case says("tool_use_failed"):
		e.kind = broken
	case status == http.StatusForbidden:
		e.kind = badKey
	case status == http.StatusNotFound:
		e.kind = notFound
	case status == 0 && says("invalid_request", "invalid_prompt", "policy"):
	case status == 0, status == http.StatusRequestTimeout, status == http.StatusConflict, status >= 500:
		e.kind = busy
	}

	if e.kind == rejected || e.kind == notFound && says("image input") {
		e.feature = refusedFeature(says)
	}

	switch header.Get("X-Should-Retry") {
	case "false":
		e.final = true
	case "true":
		if e.kind == rejected {
			e.kind = busy
		}
	}
	return e
}

func refusedFeature(says func(phrases ...string) bool) Feature {
	unsupported := says("not supported", "unsupported", "not support", "only supported", "unknown", "unrecognized", "not permitted",
		"no endpoints", "invalid value", "does not match any", "input should be")
	switch {
	case says("reasoning.summary", "reasoning summaries", "thinking.display", "adaptive.display"):
		return Summaries
	case says("stream_options", "eager_input_streaming"):
		return StreamOptions
	case unsupported && says("max_completion_tokens"):
		return MaxTokens
	case unsupported && says("image"):
		return Images
	case unsupported && says("encrypted content", "thinking", "reasoning", "effort", "output_config"):
		return Reasoning
	}
	return 0
}

// retryAfter takes the longer wait: Azure sends 0 ms beside 1 s.
func retryAfter(header http.Header) time.Duration {
	number := func(name string, unit time.Duration) time.Duration {
		n, err := strconv.ParseFloat(header.Get(name), 64)
		if err != nil || !(n > 0) {
			return 0
		}
		return time.Duration(min(n, 1e9) * float64(unit))
	}
	wait := max(number("Retry-After-Ms", time.Millisecond), number("Retry-After", time.Second))
	if at, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		wait = max(wait, time.Until(at))
	}
	return wait
}

// transportError judges a request that got no answer.
func transportError(err error) *Error {
	e := &Error{kind: broken, cause: "the request failed: " + err.Error()}
	op, isOp := errors.AsType[*net.OpError](err)
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		e.kind = untrusted
	} else if isOp && (op.Op == "dial" || op.Op == "proxyconnect") {
		e.kind, e.cause = unreachable, "cannot connect: "+err.Error()
	}
	return e
}
