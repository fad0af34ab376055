package sandbox

import (
	"bytes"
	"os"
	"strconv"
	"syscall"
	"time"
)

func dieWithParent(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGKILL }

// marked lists the processes whose first environment holds mark.
func marked(mark []byte) []int {
	entries, _ := os.ReadDir("/proc")
	var pids []int
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		if bytes.Contains(environment("/proc/"+entry.Name()), mark) {
			pids = append(pids, pid)
		}
	}
	return pids
}

// environment reads a process's first environment, which is cut short or empty
// while the process is in the middle of an exec.
func environment(dir string) (env []byte) {
	settled := false
	for range 1000 {
		var err error
		if env, err = os.ReadFile(dir + "/environ"); err != nil || settled || bytes.HasSuffix(env, []byte{0}) {
			break
		}
		if _, err := os.Readlink(dir + "/exe"); err != nil { // a zombie, or the kernel's
			break
		}
		args, _ := os.ReadFile(dir + "/cmdline")
		if settled = len(args) > 0; !settled {
			time.Sleep(time.Millisecond)
		}
	}
	return env
}
