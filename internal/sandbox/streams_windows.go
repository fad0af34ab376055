package sandbox

import (
	"io"
	"time"

	"golang.org/x/sys/windows"
)

func (o *output) copy() {
	defer o.pipe.Close()
	err := pump(o.to, o.pipe)
	close(o.copied)
	if err != nil {
		_ = pump(io.Discard, o.pipe)
	}
}

// finish cancels the read that background children keep waiting, since these
// pipes have no deadlines. A read waits only while the pipe is empty.
func (o *output) finish() {
	for {
		select {
		case <-o.copied:
			return
		case <-time.After(50 * time.Millisecond):
			if raw, err := o.pipe.SyscallConn(); err == nil {
				_ = raw.Control(func(pipe uintptr) { _ = windows.CancelIoEx(windows.Handle(pipe), nil) })
			}
		}
	}
}
