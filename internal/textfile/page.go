package textfile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"polycode/redact"
)

const (
	// MaxLine is the most bytes of one line that a page shows.
	MaxLine = 10_000
	// CutMark follows a line that is not shown whole.
	CutMark = " [... rest of the line not shown]"
	// window is how much of a file is in memory at a time, besides a Margin.
	window = 256 << 10
)

// Page returns numbered lines from the line first on, redacted, within count
// lines and about budget bytes. A last line says how to go on, if there is more.
func Page(ctx context.Context, f io.ReaderAt, size int64, r *redact.Redactor, first, count, budget int) (string, error) {
	buf := make([]byte, 0, min(2*size+1, Margin+window))
	buf, start, whole, err := seek(ctx, NewReader(f, size), buf, first)
	if err != nil {
		return "", err
	}
	// A log may hold a stray NUL; only the start tells that a file is binary.
	if first == 1 && bytes.IndexByte(buf[:min(len(buf), 8000)], 0) >= 0 {
		return "", ErrBinary
	}
	text := r.String(string(buf))
	for range bytes.Count(buf[:start], []byte("\n")) {
		_, text, _ = strings.Cut(text, "\n")
	}
	if !whole { // the window may end inside a secret
		text = text[:max(len(text)-Margin, 1)]
	}
	if text == "" {
		return "(empty file)", nil
	}
	var out []byte
	number := first
	for line := range strings.Lines(text) {
		line, ended := strings.CutSuffix(Shown(line), "\n")
		cut := len(line) > MaxLine || !ended && !whole
		if line = Clip(line, MaxLine); number-first == count || number > first && (len(out)+len(line) > budget || !ended && !whole) {
			whole = false
			break
		}
		out = append(append(strconv.AppendInt(out, int64(number), 10), '\t'), line...)
		if cut {
			out = append(out, CutMark...)
		}
		out = append(out, '\n')
		number++
	}
	if !whole {
		out = fmt.Appendf(out, "[more follows; continue with offset %d]", number)
	}
	return string(out), nil
}

// seek fills buf with the text from a line on, after up to a Margin of what
// precedes it. It reports where the line starts and whether the text ends in buf.
func seek(ctx context.Context, in io.Reader, buf []byte, line int) (_ []byte, start int, whole bool, err error) {
	fill := func() {
		drop := max(start-Margin, 0)
		buf, start = buf[:copy(buf, buf[drop:])], start-drop
		var n int
		n, err = io.ReadFull(in, buf[len(buf):cap(buf)])
		buf = buf[:len(buf)+n]
		if whole = errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF); whole || err == nil {
			err = ctx.Err()
		}
	}
	at := 1
	for fill(); err == nil; fill() {
		n := bytes.Count(buf[start:], []byte("\n"))
		if at+n >= line {
			for ; at < line; at++ {
				start += bytes.IndexByte(buf[start:], '\n') + 1
			}
			if !whole {
				fill()
			}
			break
		}
		if at, start = at+n, len(buf); whole {
			break
		}
	}
	if err == nil && line > 1 && start == len(buf) {
		if len(buf) == 0 || buf[len(buf)-1] == '\n' {
			at--
		}
		err = fmt.Errorf("offset %d is past the end; the file has %d lines", line, at)
	}
	return buf, start, whole, err
}
