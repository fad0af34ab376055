package docker

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// detached keeps Ctrl-C at the terminal from the client.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW | windows.CREATE_NEW_PROCESS_GROUP}
}
