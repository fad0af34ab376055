package jail

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"polycode/internal/sandbox/plan"
)

// spawner is a thread that is confined as commands are, so that starting one
// costs a fork and an exec. It keeps the two capabilities that it needs to
// change views; an exec drops them.
type spawner struct {
	thread thread
	view   *view
}

func newSpawner(first *view, rules []plan.Rule) (*spawner, error) {
	s := &spawner{thread: newThread()}
	err := s.thread.run(func() error {
		if err := unix.Unshare(unix.CLONE_FS); err != nil {
			return err
		}
		if err := s.enter(first); err != nil {
			return fmt.Errorf("entering the new root: %w", err)
		}
		if err := dropPrivileges(); err != nil {
			return fmt.Errorf("dropping privileges: %w", err)
		}
		if err := applyLandlock(rules); err != nil {
			return fmt.Errorf("applying Landlock: %w", err)
		}
		if err := applySeccomp(); err != nil {
			return fmt.Errorf("applying seccomp: %w", err)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return s, nil
}

func (s *spawner) enter(v *view) error {
	if s.view == v {
		return nil
	}
	s.view = nil
	if err := unix.Setns(v.namespace, unix.CLONE_NEWNS); err != nil { // its root is now the store
		return err
	}
	if err := unix.Chroot(rootFolder); err != nil {
		return err
	}
	if err := unix.Chdir("/"); err != nil {
		return err
	}
	s.view = v
	return nil
}

// dropPrivileges leaves no way for a program, even root's, to get a capability.
func dropPrivileges() error {
	for capability := uintptr(0); ; capability++ {
		if err := unix.Prctl(unix.PR_CAPBSET_DROP, capability, 0, 0, 0); errors.Is(err, unix.EINVAL) {
			break
		} else if err != nil {
			return err
		}
	}
	const kept = 1<<unix.CAP_SYS_ADMIN | 1<<unix.CAP_SYS_CHROOT
	sets := [2]unix.CapUserData{{Effective: kept, Permitted: kept}} // none inheritable, so none ambient
	if err := unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &sets[0]); err != nil {
		return err
	}
	return unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
}

func (s *spawner) spawn(v *view, c Command, streams [3]*os.File) (pid int, err error) {
	err = s.thread.run(func() error {
		if err := s.enter(v); err != nil {
			return err
		}
		if info, err := os.Stat(c.Dir); err != nil || !info.IsDir() {
			return fmt.Errorf("there is no folder %s in the sandbox", c.Dir)
		}
		program, err := lookPath(c)
		if err != nil {
			return err
		}
		var fds []uintptr
		for _, stream := range streams {
			if stream == nil { // opened here, since root could change the host's own device
				if stream, err = os.OpenFile(os.DevNull, os.O_RDWR, 0); err != nil {
					return err
				}
				defer stream.Close()
			}
			fds = append(fds, stream.Fd())
		}
		pid, err = syscall.ForkExec(program, c.Argv, &syscall.ProcAttr{Dir: c.Dir, Env: c.Env, Files: fds, Sys: &syscall.SysProcAttr{Setsid: true}})
		return err
	})
	return pid, err
}

// lookPath searches the command's own PATH. It fails with ENOENT.
func lookPath(c Command) (string, error) {
	if strings.Contains(c.Argv[0], "/") {
		return c.Argv[0], nil
	}
	path := "/usr/local/bin:/usr/bin:/bin"
	for _, entry := range c.Env {
		if value, ok := strings.CutPrefix(entry, "PATH="); ok {
			path = value
		}
	}
	for _, dir := range filepath.SplitList(path) {
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(c.Dir, dir)
		}
		if program, err := exec.LookPath(filepath.Join(dir, c.Argv[0])); err == nil {
			return program, nil
		}
	}
	return "", unix.ENOENT
}
