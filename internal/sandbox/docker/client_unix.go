//go:build unix

package docker

import "syscall"

// detached keeps Ctrl-C at the terminal from the client.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
