package mcp

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	maxMessage = 16 << 20
	// What a server may send from one request of ours to the next.
	maxUnasked      = 2 * maxMessage
	maxUnaskedLines = 100_000
	logTail         = 8 << 10
)

var (
	errFlood  = fmt.Errorf("it sent more than %d MiB or %d lines for one request", maxUnasked>>20, maxUnaskedLines)
	errClosed = errors.New("it was stopped")
)

// link is one run of a server. Its context ends with it, and the cause says why.
type link struct {
	ctx      context.Context
	fail     context.CancelCauseFunc
	session  *sdk.ClientSession
	hangUp   func()       // asks the server to end, and waits a moment
	refusal  func() error // why an HTTP request last failed, in words that leave out its URL
	running  sync.WaitGroup
	log      tail
	readOnly bool // it started in plan mode

	bytes, lines atomic.Int64
	stale        atomic.Bool // the server has said that its tools changed
}

// close returns when the server's processes are gone.
func (l *link) close() {
	if l.session != nil && l.ctx.Err() == nil {
		l.hangUp()
	}
	l.fail(errClosed)
	l.running.Wait()
	if l.session != nil {
		go l.session.Close() //nolint:errcheck // its transport is gone already
	}
}

// request runs one exchange. It returns when ctx or the link ends, even if the
// SDK is stuck writing to a server that does not read.
func request[T any](ctx context.Context, l *link, exchange func(context.Context) (T, error)) (T, error) {
	l.bytes.Store(0)
	l.lines.Store(0)
	type outcome struct {
		value T
		err   error
	}
	done := make(chan outcome, 1)
	go func() {
		value, err := exchange(ctx)
		done <- outcome{value, err}
	}()
	var o outcome
	select {
	case o = <-done:
	case <-ctx.Done():
		o.err = ctx.Err()
	case <-l.ctx.Done():
		select { // a server may answer and exit at once
		case o = <-done:
		case <-time.After(100 * time.Millisecond):
			o.err = l.ctx.Err()
		}
	}
	switch {
	case o.err == nil:
	case ctx.Err() != nil:
		o.err = context.Cause(ctx)
	case l.ctx.Err() != nil:
		o.err = context.Cause(l.ctx)
	case l.refusal != nil:
		o.err = cmp.Or(l.refusal(), o.err)
	}
	return o.value, o.err
}

// metered ends the link when the server floods it.
func (l *link) metered(r io.ReadCloser) io.ReadCloser { return meter{r, l} }

type meter struct {
	io.ReadCloser
	l *link
}

func (m meter) Read(p []byte) (int, error) {
	n, err := m.ReadCloser.Read(p)
	if m.l.bytes.Add(int64(n)) > maxUnasked || m.l.lines.Add(int64(bytes.Count(p[:n], []byte("\n")))) > maxUnaskedLines {
		m.l.fail(errFlood)
		return 0, errFlood
	}
	return n, err
}

// tail keeps the end of what a program logs.
type tail struct {
	mu   sync.Mutex
	text []byte
	cut  bool
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, p[max(0, len(p)-logTail-1):]...)
	if over := len(t.text) - logTail; over > 0 {
		t.text, t.cut = t.text[:copy(t.text, t.text[over:])], true
	}
	return len(p), nil
}

// explain adds the last lines to an error. A line that was cut is left out,
// since the redactor would not know half a secret.
func (t *tail) explain(err error) error {
	const shown = 15
	t.mu.Lock()
	defer t.mu.Unlock()
	lines := strings.Split(strings.TrimSpace(string(t.text)), "\n")
	if t.cut {
		lines = lines[1:]
	}
	// A stack trace would push out the line that names the cause.
	lines = slices.DeleteFunc(lines, func(line string) bool { return strings.TrimSpace(line) == "" || strings.HasPrefix(line, "    at ") })
	if text := strings.Join(lines[max(0, len(lines)-shown):], "\n  "); text != "" {
		return fmt.Errorf("%w; it last wrote:\n  %s", err, text)
	}
	return err
}
