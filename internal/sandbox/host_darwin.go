package sandbox

import (
	"bytes"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// dieWithParent does nothing: macOS has no such signal.
func dieWithParent(*syscall.SysProcAttr) {}

// marked lists the user's processes whose first environment holds mark.
func marked(mark []byte) []int {
	processes, _ := unix.SysctlKinfoProcSlice("kern.proc.uid", os.Getuid())
	var pids []int
	for _, process := range processes {
		pid := int(process.Proc.P_pid)
		if args, _ := unix.SysctlRaw("kern.procargs2", pid); bytes.Contains(args, mark) {
			pids = append(pids, pid)
		}
	}
	return pids
}
