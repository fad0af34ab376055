package sandbox

import (
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// HostShell returns the arguments that run a command line on the host: the
// bash of Git for Windows, else PowerShell.
func HostShell(line string) []string {
	bash := filepath.Join(os.Getenv("ProgramFiles"), "Git", "bin", "bash.exe")
	if _, err := os.Stat(bash); err == nil && filepath.IsAbs(bash) {
		return []string{bash, "-c", line}
	}
	return []string{"powershell.exe", "-NoProfile", "-NonInteractive", "-Command", line}
}

func exitCode(state *os.ProcessState) int { return state.ExitCode() }

// family is an unconfined command and its descendants, held in a job object.
type family struct {
	owner string // the sandbox that it must not outlive, if any
	job   windows.Handle
}

var owned = struct {
	sync.Mutex
	families map[string][]*family
}{families: map[string][]*family{}}

func newFamily(owner string) *family { return &family{owner: owner} }

func (f *family) start(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW | windows.CREATE_NEW_PROCESS_GROUP}
	if err := cmd.Start(); err != nil {
		return err
	}
	if err := f.adopt(cmd.Process.Pid); err != nil {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		return err
	}
	return nil
}

func (f *family) adopt(pid int) (err error) {
	owned.Lock()
	defer owned.Unlock()
	if f.job, err = windows.CreateJobObject(nil, nil); err != nil {
		return err
	}
	if f.owner != "" {
		owned.families[f.owner] = append(owned.families[f.owner], f)
		var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
		limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
		if _, err := windows.SetInformationJobObject(f.job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))); err != nil {
			return err
		}
	}
	process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, uint32(pid))
	if err != nil {
		return err
	}
	defer windows.CloseHandle(process)
	// This fails for a command that has exited already.
	_ = windows.AssignProcessToJobObject(f.job, process)
	return nil
}

func (f *family) leaderExited() {}

func (f *family) kill(bool) {
	owned.Lock()
	defer owned.Unlock()
	if f.job != 0 {
		_ = windows.TerminateJobObject(f.job, 137)
		_ = windows.CloseHandle(f.job)
		f.job = 0
	}
}

// killOwned ends what is left of every family of one owner.
func killOwned(owner string) {
	owned.Lock()
	families := owned.families[owner]
	delete(owned.families, owner)
	owned.Unlock()
	for _, f := range families {
		f.kill(false)
	}
}
