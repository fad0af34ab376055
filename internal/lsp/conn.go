package lsp

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync"
	"time"
)

const (
	maxMessage = 16 << 20
	// maxUnread is how many messages may wait for a server that does not read.
	maxUnread = 512
	maxID     = 256
)

// The error codes after which a request may be sent again.
const contentModified, serverCancelled = -32801, -32802

type incoming struct {
	ID     json.RawMessage `json:"id"`
	Method string          `json:"method"`
	Params json.RawMessage `json:"params"`
	Result json.RawMessage `json:"result"`
	Error  *rpcError       `json:"error"`
}

type outgoing struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id,omitempty"`
	Method  string          `json:"method,omitempty"`
	Params  any             `json:"params,omitempty"`
	Result  json.RawMessage `json:"result,omitempty"`
	Error   *rpcError       `json:"error,omitempty"`
}

type rpcError struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

func (e *rpcError) Error() string { return e.Message }

// conn is JSON-RPC with the protocol's headers. Sending never blocks.
type conn struct {
	life   context.Context
	end    context.CancelCauseFunc
	outbox chan []byte

	mu      sync.Mutex
	lastID  int
	waiting map[string]chan incoming
}

func newConn(ctx context.Context) *conn {
	c := &conn{outbox: make(chan []byte, maxUnread), waiting: map[string]chan incoming{}}
	c.life, c.end = context.WithCancelCause(ctx)
	return c
}

func (c *conn) send(m outgoing) {
	m.Version = "2.0"
	body, err := json.Marshal(m)
	if err != nil {
		c.end(err)
		return
	}
	select {
	case c.outbox <- fmt.Appendf(nil, "Content-Length: %d\r\n\r\n%s", len(body), body):
	default:
		c.end(errors.New("it stopped reading its input"))
	}
}

func (c *conn) notify(method string, params any) { c.send(outgoing{Method: method, Params: params}) }

// call asks again while the server says that its state changed under the request, as it does while it loads a project.
func call[R any](ctx context.Context, c *conn, method string, params any) (R, error) {
	for wait := 10 * time.Millisecond; ; wait = min(2*wait, time.Second) {
		result, err := callOnce[R](ctx, c, method, params)
		if e, ok := errors.AsType[*rpcError](err); !ok || e.Code != contentModified && e.Code != serverCancelled {
			return result, err
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return result, context.Cause(ctx)
		}
	}
}

func callOnce[R any](ctx context.Context, c *conn, method string, params any) (result R, err error) {
	answer := make(chan incoming, 1)
	c.mu.Lock()
	c.lastID++
	id := strconv.Itoa(c.lastID)
	c.waiting[id] = answer
	c.mu.Unlock()
	defer c.take(id)
	c.send(outgoing{ID: json.RawMessage(id), Method: method, Params: params})
	select {
	case m := <-answer:
		if m.Error != nil {
			return result, m.Error
		}
		if m.Result != nil && json.Unmarshal(m.Result, &result) != nil {
			err = fmt.Errorf("its answer to %s does not follow the protocol", method)
		}
		return result, err
	case <-c.life.Done():
		return result, context.Cause(c.life)
	case <-ctx.Done():
		c.notify("$/cancelRequest", json.RawMessage(`{"id":`+id+`}`))
		return result, context.Cause(ctx)
	}
}

func (c *conn) take(id string) chan incoming {
	c.mu.Lock()
	defer c.mu.Unlock()
	defer delete(c.waiting, id)
	return c.waiting[id]
}

func (c *conn) write(to io.Writer) {
	for {
		select {
		case message := <-c.outbox:
			_, _ = to.Write(message) // the server's exit ends the connection
		case <-c.life.Done():
			return
		}
	}
}

// read gives handle the server's notifications and requests. For a request, nil refuses.
func (c *conn) read(from io.Reader, handle func(method string, params json.RawMessage) json.RawMessage) error {
	for stream := bufio.NewReader(from); ; {
		m, err := readMessage(stream)
		if err != nil {
			return err
		}
		if m.Method == "" {
			if answer := c.take(string(m.ID)); answer != nil {
				answer <- m
			}
			continue
		}
		reply := outgoing{ID: m.ID, Result: handle(m.Method, m.Params)}
		if reply.Result == nil {
			reply.Error = &rpcError{-32601, "not supported"}
		}
		if m.ID != nil {
			c.send(reply)
		}
	}
}

func readMessage(stream *bufio.Reader) (m incoming, err error) {
	garbled := errors.New("its output is not the Language Server Protocol; it may need an argument such as --stdio")
	length := -1
	// Lines that are no header, such as a launcher's banner, are passed over.
	for lines := 0; ; lines++ {
		line, err := stream.ReadSlice('\n')
		if errors.Is(err, bufio.ErrBufferFull) || lines > 100 {
			return m, garbled
		} else if err != nil {
			return m, err
		}
		name, value, _ := strings.Cut(strings.TrimSpace(string(line)), ":")
		if name == "" && length >= 0 {
			break
		}
		if strings.EqualFold(name, "Content-Length") {
			if length, err = strconv.Atoi(strings.TrimSpace(value)); err != nil {
				return m, garbled
			}
		}
	}
	if length > maxMessage {
		return m, fmt.Errorf("it sent a message of more than %d MiB", maxMessage>>20)
	}
	body := make([]byte, length)
	if _, err := io.ReadFull(stream, body); err != nil {
		return m, err
	}
	if json.Unmarshal(body, &m) != nil || len(m.ID) > maxID {
		return m, garbled
	}
	return m, nil
}
