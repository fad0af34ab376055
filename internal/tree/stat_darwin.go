package tree

import (
	"io/fs"
	"syscall"
)

// ChangeTime returns when the file last changed, by a clock that no program
// can set back, in Unix nanoseconds.
func ChangeTime(info fs.FileInfo) int64 { return info.Sys().(*syscall.Stat_t).Ctimespec.Nano() }
