//go:build unix

package sandbox

import (
	"errors"
	"io"
	"os"
	"syscall"
	"time"
)

// maxPipe is the most that a pipe can hold. It bounds the last read, which a
// chatty background child could otherwise keep going.
const maxPipe = 1 << 20

func (o *output) copy() {
	defer o.pipe.Close()
	err := pump(o.to, o.pipe)
	exited := errors.Is(err, os.ErrDeadlineExceeded)
	if exited {
		_ = o.pipe.SetReadDeadline(time.Time{})
		_ = pump(o.to, io.LimitReader(pending{o.pipe}, maxPipe))
	}
	close(o.copied)
	if exited {
		_ = pump(io.Discard, o.pipe)
	}
}

func (o *output) finish() {
	_ = o.pipe.SetReadDeadline(time.Unix(1, 0)) // fails if the copy has ended already
	<-o.copied
}

// pending reads what a pipe holds now, and ends where a read would wait.
type pending struct{ pipe *os.File }

func (p pending) Read(buffer []byte) (n int, err error) {
	raw, err := p.pipe.SyscallConn()
	if err != nil {
		return 0, err
	}
	if err := raw.Control(func(fd uintptr) { n, _ = syscall.Read(int(fd), buffer) }); err != nil || n <= 0 {
		return 0, io.EOF
	}
	return n, nil
}
