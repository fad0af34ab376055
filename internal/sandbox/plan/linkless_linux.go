package plan

import "golang.org/x/sys/unix"

// linkless asks the kernel, in one step, whether the part of a path that exists holds no link.
func linkless(path string) bool {
	fd, err := unix.Openat2(unix.AT_FDCWD, path, &unix.OpenHow{Flags: unix.O_PATH | unix.O_CLOEXEC, Resolve: unix.RESOLVE_NO_SYMLINKS})
	if err == nil {
		unix.Close(fd)
	}
	return err == nil || err == unix.ENOENT
}
