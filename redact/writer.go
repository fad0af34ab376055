package redact

import (
	"bytes"
	"io"
)

// chunkSize is how much of a Write is scanned at a time.
const chunkSize = 64 << 10

// A Writer redacts a stream. Its output does not depend on how the input is
// cut into writes. It is not safe for concurrent use.
type Writer struct {
	r       *Redactor
	w       io.Writer
	scanner scanner
	buf     []byte // context, then the text that is held back
	sent    int    // buf[:sent] has been passed on
	scanned int    // len(buf) after the last scan
	out     []byte
	err     error
}

// Writer returns a Writer that passes text on to w as soon as it cannot be
// part of a secret.
func (r *Redactor) Writer(w io.Writer) *Writer {
	return &Writer{r: r, w: w}
}

// Write implements io.Writer.
func (w *Writer) Write(p []byte) (n int, err error) {
	for n < len(p) && w.err == nil {
		chunk := p[n:min(n+chunkSize, len(p))]
		w.buf = append(w.buf, chunk...)
		n += len(chunk)
		// A long token that arrives bytewise is not read again for each byte.
		held := w.scanned - w.sent
		if held < 256 || len(w.buf)-w.scanned > held/8 || bytes.ContainsAny(chunk, " \n") {
			w.flush(false)
		}
	}
	return n, w.err
}

// Close writes what is held back. It leaves the underlying writer open, and a
// later Write starts a new stream.
func (w *Writer) Close() error {
	if w.err == nil {
		w.flush(true)
	}
	*w = Writer{r: w.r, w: w.w, err: w.err}
	return w.err
}

func (w *Writer) flush(final bool) {
	matches, settled := w.scanner.scan(w.buf, final, w.r.needles())
	out := w.buf[w.sent:settled]
	if len(matches) > 0 {
		w.out = w.r.appendReplaced(w.out[:0], w.buf[:settled], w.sent, matches)
		out = w.out
	}
	w.sent = settled
	if len(out) > 0 {
		_, w.err = w.w.Write(out)
	}
	if drop := w.scanner.oldest() - lookBehind; drop > lookBehind {
		w.buf = w.buf[:copy(w.buf, w.buf[drop:])]
		w.sent -= drop
		w.scanner.shift(drop)
	}
	w.scanned = len(w.buf)
}
