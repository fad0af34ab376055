//go:build unix

package screen

import (
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// typedAhead takes the whole lines that wait before the terminal is raw. It has
// turned their Enter into a newline, which would be read as Ctrl+J.
func typedAhead() (keys string) {
	var line [4096]byte
	for {
		// Select, since macOS cannot poll a terminal.
		var stdin unix.FdSet
		stdin.Set(unix.Stdin)
		if ready, _ := unix.Select(unix.Stdin+1, &stdin, nil, nil, new(unix.Timeval)); ready <= 0 {
			return keys
		}
		n, err := os.Stdin.Read(line[:])
		if keys += strings.ReplaceAll(string(line[:n]), "\n", "\r"); err != nil || len(keys) > len(line) {
			return keys
		}
	}
}

// Suspend stops poly until the shell brings it back.
func (s *Screen) Suspend() error {
	return s.Lend(func() {
		continued := make(chan os.Signal, 1)
		signal.Notify(continued, syscall.SIGCONT)
		defer signal.Stop(continued)
		_ = syscall.Kill(0, syscall.SIGTSTP)
		select {
		case <-continued:
		case <-time.After(time.Second): // with no shell above, the signal is ignored
		}
	})
}
