package tree

import (
	"io/fs"

	"golang.org/x/sys/unix"
)

// Info describes an entry of h. Its mode has no set-id bits.
func (h Handle) Info(name string) (Info, error) {
	var st unix.Stat_t
	err := unix.Fstatat(h.fd, name, &st, unix.AT_SYMLINK_NOFOLLOW)
	mode := fs.FileMode(st.Mode).Perm()
	switch st.Mode & unix.S_IFMT {
	case unix.S_IFREG:
	case unix.S_IFDIR:
		mode |= fs.ModeDir
	case unix.S_IFLNK:
		mode |= fs.ModeSymlink
	default:
		mode |= fs.ModeIrregular
	}
	return Info{mode, st.Size, st.Mtim.Nano(), st.Ctim.Nano(), st.Ino, int(st.Nlink)}, err
}

// Readlink returns the target of a link in h.
func (h Handle) Readlink(name string) (string, error) {
	var target [unix.PathMax]byte
	n, err := unix.Readlinkat(h.fd, name, target[:])
	return string(target[:max(n, 0)]), err
}
