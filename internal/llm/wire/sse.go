package wire

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

// The limits of one reply.
const (
	maxEvent     = 16 << 20
	maxReply     = 16 << 20
	MaxParts     = 4096
	maxStream    = 1 << 30
	maxErrorBody = 64 << 10
)

// events reads server-sent events.
type events struct {
	lines *bufio.Scanner
	data  []byte
	// stray is what is not part of any event: a bare error, or a body that is no stream at all.
	stray []byte
	read  int
}

func newEvents(r io.Reader) *events {
	lines := bufio.NewScanner(r)
	lines.Buffer(make([]byte, 2048), maxEvent)
	return &events{lines: lines}
}

// next returns the data of the next event, valid until the next call, or io.EOF.
func (e *events) next() (data []byte, isError bool, err error) {
	e.data = e.data[:0]
	for e.lines.Scan() {
		line := e.lines.Bytes()
		if e.read == 0 {
			line = bytes.TrimPrefix(line, []byte("\ufeff"))
		}
		if e.read += len(line) + 1; e.read > maxStream {
			return nil, false, tooLarge("the stream", maxStream)
		}
		field, value, _ := bytes.Cut(line, []byte(":"))
		value = bytes.TrimSpace(value)
		switch string(field) {
		case "":
			if len(line) == 0 && len(e.data) > 0 {
				return bytes.TrimSpace(e.data), isError, nil
			}
		case "data":
			if len(e.data)+len(value) > maxEvent {
				return nil, false, tooLarge("an event", maxEvent)
			}
			e.data = append(append(e.data, value...), '\n')
		case "event":
			isError = string(value) == "error"
		case "id", "retry":
		default:
			if len(e.stray) < maxErrorBody {
				e.stray = append(append(e.stray, line[:min(len(line), maxErrorBody)]...), '\n')
			}
		}
	}
	switch err := e.lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, false, tooLarge("an event", maxEvent)
	case err != nil:
		return nil, false, err
	case len(e.data) > 0: // some servers end the last event with no blank line
		return bytes.TrimSpace(e.data), isError, nil
	}
	return nil, false, io.EOF
}
