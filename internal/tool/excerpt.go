package tool

import (
	"fmt"
	"strings"
)

// Excerpt keeps the head and the tail of a stream of any length.
type Excerpt struct {
	Limit int // bytes, for both together

	head, tail []byte
	total      int64
}

// Write implements [io.Writer].
func (e *Excerpt) Write(p []byte) (int, error) {
	half, size := e.Limit/2, len(p)
	e.total += int64(size)
	room := min(half-len(e.head), size)
	e.head, p = append(e.head, p[:room]...), p[room:]
	if len(p) >= half {
		e.tail, p = e.tail[:0], p[len(p)-half:]
	} else if len(e.tail)+len(p) > 2*half {
		e.tail = e.tail[:copy(e.tail, e.tail[len(e.tail)-half:])]
	}
	e.tail = append(e.tail, p...)
	return size, nil
}

// String returns valid UTF-8 that says how much is left out of the middle.
func (e *Excerpt) String() string {
	tail := e.tail[max(len(e.tail)-e.Limit/2, 0):]
	gap := ""
	if rest := e.total - int64(len(e.head)+len(tail)); rest > 0 {
		gap = fmt.Sprintf("\n[… %d bytes omitted …]\n", rest)
	}
	return strings.ToValidUTF8(string(e.head)+gap+string(tail), "\uFFFD")
}

// Shorten cuts the middle out of a text of more than limit bytes.
func Shorten(text string, limit int) string {
	if len(text) <= limit {
		return strings.ToValidUTF8(text, "\uFFFD")
	}
	e := Excerpt{Limit: limit}
	_, _ = e.Write([]byte(text))
	return e.String()
}
