//go:build unix

package tree

import (
	"io/fs"
	"os"
	"syscall"
)

// Identify returns the ID of the file that info describes, at name in root.
func Identify(_ *os.Root, _ string, info fs.FileInfo) ID {
	st := info.Sys().(*syscall.Stat_t)
	return ID{uint64(st.Dev), st.Ino} //nolint:unconvert // Dev is narrower on some systems
}

// Inode returns the number that an Entry for the file holds.
func Inode(info fs.FileInfo) uint64 { return info.Sys().(*syscall.Stat_t).Ino }

// Links returns how many names the file has.
func Links(info fs.FileInfo) int { return int(info.Sys().(*syscall.Stat_t).Nlink) }
