package wire

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"time"

	"polycode/internal/llm"
)

// linger is how long a server may take to finish a reply whose outcome is already known.
const linger = 2 * time.Second

var errIdle = errors.New("no progress")

// exchange makes one attempt.
func (m *Model) exchange(ctx context.Context, req *llm.Request, resume []byte, key string, b *Builder) error {
	body, err := m.encoder.body(req, resume)
	if err != nil {
		return err
	}
	stall := m.config.Stall
	if req.Effort == "high" || req.Effort == "max" {
		stall = max(stall, m.config.DeepStall)
	}
	// The connection outlives ctx while the end of a finished reply is drained.
	connection, hangUp := context.WithCancelCause(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, func() { hangUp(ctx.Err()) })()
	idle := time.AfterFunc(stall, func() { hangUp(errIdle) })
	release := func() {
		idle.Stop()
		hangUp(nil)
	}

	response, err := m.send(connection, body, key) //nolint:bodyclose // closed below, or by the goroutine that drains it
	if err == nil {
		err = m.receive(response, b, idle, stall)
		if err == nil {
			idle.Reset(linger)
			go func() {
				_, _ = io.CopyN(io.Discard, response.Body, maxErrorBody)
				response.Body.Close()
				release()
			}()
			return nil
		}
		response.Body.Close()
	}
	if errors.Is(context.Cause(connection), errIdle) && (response == nil || response.StatusCode == http.StatusOK) {
		err = &Error{kind: stalled, cause: fmt.Sprintf("the reply stalled: no progress for %s", stall)}
	}
	release()
	return err
}

func (m *Model) send(ctx context.Context, body net.Buffers, key string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, m.url, nil)
	if err != nil {
		return nil, err
	}
	for _, piece := range body {
		request.ContentLength += int64(len(piece))
	}
	request.GetBody = func() (io.ReadCloser, error) { return bodyReader(body, request.ContentLength), nil }
	request.Body = bodyReader(body, request.ContentLength)

	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "text/event-stream")
	request.Header.Set("User-Agent", "polycode")
	if key != "" {
		if m.config.KeyHeader == "Authorization" {
			key = "Bearer " + key
		}
		request.Header.Set(m.config.KeyHeader, key)
	}
	for name, values := range m.config.Header {
		request.Header[name] = values
	}
	response, err := m.config.Transport.RoundTrip(request)
	if err != nil {
		return nil, transportError(err)
	}
	return response, nil
}

// bodyReader joins only a small body, which net/http then sends without flushing the headers first.
func bodyReader(body net.Buffers, size int64) io.ReadCloser {
	if size <= 32<<10 {
		return io.NopCloser(bytes.NewReader(bytes.Join(body, nil)))
	}
	pieces := slices.Clone(body) // reading consumes the list
	return io.NopCloser(&pieces)
}

func (m *Model) receive(response *http.Response, b *Builder, idle *time.Timer, stall time.Duration) error {
	if status := response.StatusCode; status/100 == 3 {
		e := &Error{kind: redirected, cause: fmt.Sprintf("HTTP %d: redirected", status)}
		if to, err := response.Location(); err == nil {
			e.cause += " to " + to.Scheme + "://" + to.Host + to.Path
		}
		return e
	} else if status != http.StatusOK {
		idle.Reset(linger)
		body, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorBody))
		return classify(status, response.Header, body)
	}

	stream, decoder := newEvents(response.Body), m.encoder.format.NewDecoder(b)
	for !b.Done {
		data, isError, err := stream.next()
		if err != nil {
			if err := judgeEnd(stream, b, err); err != nil {
				return err
			}
			break
		}
		if isError {
			return StreamError(data)
		}
		size, stop := b.size, b.Stop
		b.Done = string(data) == "[DONE]"
		if bytes.HasPrefix(data, []byte("{")) { // the rest are keep-alives
			err = decoder.Event(data)
		}
		switch _, reported := errors.AsType[*Error](err); {
		case reported:
			return err
		case err != nil:
			return Broken("the stream is cut or malformed: " + err.Error())
		case b.size > maxReply:
			return tooLarge("the reply", maxReply)
		case len(b.pieces) > MaxParts:
			return &Error{kind: oversized, cause: fmt.Sprintf("the reply has more than %d parts", MaxParts)}
		case b.size == size && b.Stop == stop: // no progress
		case b.Stop != "" && stop == "":
			idle.Reset(linger)
		default:
			idle.Reset(stall)
		}
	}
	if err := decoder.Finish(); err != nil || b.Stop != "" {
		return err
	}
	return Broken("the stream ended with no stop reason")
}

// judgeEnd accepts a stream that ends without its last event only if the server said why the reply ends.
func judgeEnd(stream *events, b *Builder, err error) error {
	if _, reported := errors.AsType[*Error](err); reported {
		return err
	}
	var stray struct {
		Error any `json:"error"`
	}
	switch {
	case Unmarshal(stream.stray, &stray) == nil && stray.Error != nil:
		return StreamError(stream.stray)
	case b.Stop != "":
		return nil
	case b.size == 0 && bytes.ContainsAny(stream.stray, "{< "):
		return &Error{kind: notAStream, cause: "the answer is not an event stream: " + string(stream.stray)}
	case errors.Is(err, io.EOF):
		return Broken("the stream ended before the reply was complete")
	}
	return Broken("the stream broke before the reply was complete: " + err.Error())
}
