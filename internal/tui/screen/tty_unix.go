//go:build unix

package screen

import (
	"os"
	"os/signal"
	"syscall"
	"time"
)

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
