package docker

import (
	"bufio"
	"bytes"
	"io"
)

// copyUntil copies a stream up to end, which it consumes, and returns the rest
// of that line. It holds back only bytes that could begin end.
func copyUntil(to io.Writer, from *bufio.Reader, end []byte) (string, error) {
	for need := 1; ; {
		_, err := from.Peek(need)
		data, _ := from.Peek(from.Buffered())
		before, _, found := bytes.Cut(data, end)
		if !found && err == nil {
			before = data[:len(data)-begun(data, end)]
		}
		need = len(data) - len(before) + 1
		if len(before) > 0 {
			if _, err := to.Write(before); err != nil {
				return "", err
			}
		}
		_, _ = from.Discard(len(before))
		if found {
			_, _ = from.Discard(len(end))
			return readLine(from)
		}
		if err != nil {
			return "", err
		}
	}
}

// begun returns how many of data's last bytes are the start of end.
func begun(data, end []byte) int {
	n := min(len(data), len(end)-1)
	for !bytes.HasSuffix(data, end[:n]) {
		n--
	}
	return n
}

// readLine returns a line that fits the reader's buffer, without its end.
func readLine(from *bufio.Reader) (string, error) {
	line, err := from.ReadSlice('\n')
	return string(bytes.TrimSuffix(line, []byte("\n"))), err
}
