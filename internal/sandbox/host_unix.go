//go:build unix

package sandbox

import (
	"crypto/rand"
	"os"
	"os/exec"
	"sync/atomic"
	"syscall"
	"time"
)

// HostShell returns the arguments that run a command line on the host.
func HostShell(line string) []string {
	for _, bash := range []string{"/bin/bash", "/usr/bin/bash", "/usr/local/bin/bash", "/run/current-system/sw/bin/bash"} {
		if _, err := os.Stat(bash); err == nil {
			return []string{bash, "-c", line}
		}
	}
	return []string{"/bin/sh", "-c", line}
}

func exitCode(state *os.ProcessState) int {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}

// familyVariable marks a command's descendants, which may leave its session.
const familyVariable = "POLYCODE_COMMAND="

// family is an unconfined command and its descendants.
type family struct {
	owner string       // the sandbox that it must not outlive, if any
	mark  string       // its entry in the environment
	group atomic.Int64 // its process group, while that number is surely ours
}

func newFamily(owner string) *family {
	return &family{owner: owner, mark: familyVariable + owner + rand.Text()}
}

func (f *family) start(cmd *exec.Cmd) error {
	cmd.Env = append(cmd.Env, f.mark)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if f.owner != "" {
		dieWithParent(cmd.SysProcAttr)
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	f.group.Store(int64(cmd.Process.Pid))
	return nil
}

func (f *family) leaderExited() { f.group.Store(0) }

// kill ends the family. If git may be in it, that first gets a moment to remove its lock files.
func (f *family) kill(git bool) {
	const grace = time.Second
	if group := f.group.Load(); group != 0 {
		if git && syscall.Kill(-int(group), syscall.SIGTERM) == nil {
			for start := time.Now(); syscall.Kill(-int(group), 0) == nil && time.Since(start) < grace; {
				time.Sleep(time.Millisecond)
			}
		}
		_ = syscall.Kill(-int(group), syscall.SIGKILL)
	}
	killMarked(f.mark)
}

// killOwned ends what is left of every family of one owner.
func killOwned(owner string) { killMarked(familyVariable + owner) }

// killMarked kills each process whose environment holds mark, with its process
// group, until a pass finds no new one.
func killMarked(mark string) {
	killed := map[int]bool{}
	for more := true; more; {
		more = false
		for _, pid := range marked([]byte(mark)) {
			if killed[pid] {
				continue
			}
			if group, err := syscall.Getpgid(pid); err == nil && group > 1 && group != syscall.Getpgrp() {
				_ = syscall.Kill(-group, syscall.SIGKILL)
			}
			_ = syscall.Kill(pid, syscall.SIGKILL)
			killed[pid], more = true, true
		}
	}
}
