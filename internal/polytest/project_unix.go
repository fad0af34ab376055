//go:build unix

package polytest

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

// Unprivileged makes later commands run as an ordinary user, who owns the
// project and the home folder. A test that is not root already is one.
func (p *Project) Unprivileged() {
	if os.Getuid() != 0 {
		return
	}
	const nobody = 65534
	base := filepath.Dir(p.Dir)
	p.must(os.Chmod(filepath.Dir(base), 0o755))
	p.prepare = func(cmd *exec.Cmd) {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		p.must(filepath.WalkDir(base, func(path string, _ fs.DirEntry, _ error) error {
			if info, err := os.Lstat(path); err == nil && info.Sys().(*syscall.Stat_t).Uid == 0 {
				return os.Lchown(path, nobody, nobody)
			}
			return nil
		}))
	}
}
