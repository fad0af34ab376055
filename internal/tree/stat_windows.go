package tree

import (
	"io/fs"
	"os"
	"syscall"
)

// Identify returns the ID of the file at name in root, or zero if it has none.
func Identify(root *os.Root, name string, _ fs.FileInfo) ID {
	f, err := root.Open(name)
	if err != nil {
		return ID{}
	}
	defer f.Close()
	var info syscall.ByHandleFileInformation
	if syscall.GetFileInformationByHandle(syscall.Handle(f.Fd()), &info) != nil {
		return ID{}
	}
	return ID{uint64(info.VolumeSerialNumber), uint64(info.FileIndexHigh)<<32 | uint64(info.FileIndexLow)}
}

// Inode returns 0: listings on Windows do not give file numbers.
func Inode(fs.FileInfo) uint64 { return 0 }

// Links returns 1, for the same reason.
func Links(fs.FileInfo) int { return 1 }

// ChangeTime returns when the file was last written, in Unix nanoseconds.
func ChangeTime(info fs.FileInfo) int64 { return info.ModTime().UnixNano() }
