//go:build unix

package workspace

import (
	"io/fs"
	"os"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// inherit gives a new file the mode of the one that it replaces and, as far as
// this user may, its owner and extended attributes, which include ACLs.
func inherit(to, from *os.File, info fs.FileInfo) error {
	st, mode := info.Sys().(*syscall.Stat_t), info.Mode()
	if to.Chown(int(st.Uid), int(st.Gid)) != nil {
		_ = to.Chown(-1, int(st.Gid))
		mode &^= fs.ModeSetuid | fs.ModeSetgid
	}
	if size, err := unix.Flistxattr(int(from.Fd()), nil); err == nil && size > 0 {
		const maxAttribute = 64 << 10
		names, value := make([]byte, size), make([]byte, maxAttribute)
		size, _ = unix.Flistxattr(int(from.Fd()), names)
		for name := range strings.SplitSeq(string(names[:max(size, 0)]), "\x00") {
			if n, err := unix.Fgetxattr(int(from.Fd()), name, value); err == nil && name != "security.capability" {
				_ = unix.Fsetxattr(int(to.Fd()), name, value[:n], 0)
			}
		}
	}
	// File systems without modes, such as FAT, refuse to set one.
	if now, err := to.Stat(); err == nil && now.Mode() == mode {
		return nil
	}
	return to.Chmod(mode)
}
