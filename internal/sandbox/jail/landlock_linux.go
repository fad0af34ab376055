package jail

import (
	"unsafe"

	"golang.org/x/sys/unix"

	"polycode/internal/sandbox/plan"
)

// Landlock's rights. The libraries for it confine every thread, and the init's
// others must go on mounting.
const (
	mayRead        = unix.LANDLOCK_ACCESS_FS_EXECUTE | unix.LANDLOCK_ACCESS_FS_READ_FILE | unix.LANDLOCK_ACCESS_FS_READ_DIR
	mayWriteFile   = unix.LANDLOCK_ACCESS_FS_WRITE_FILE | unix.LANDLOCK_ACCESS_FS_TRUNCATE
	mayWrite       = unix.LANDLOCK_ACCESS_FS_TRUNCATE<<1 - 1
	mayConnectUnix = unix.LANDLOCK_ACCESS_FS_RESOLVE_UNIX // to a socket that was made outside the domain
)

// applyLandlock repeats the base rules for the calling thread, in case a mount
// lets something through. From version 9 it also keeps commands from the
// host's sockets in visible folders.
func applyLandlock(rules []plan.Rule) error {
	version, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	if errno != 0 || version < 2 { // the first forbids every move between folders
		return nil
	}
	attr := unix.LandlockRulesetAttr{Handled_access_fs: mayWrite}
	if version < 3 {
		attr.Handled_access_fs &^= unix.LANDLOCK_ACCESS_FS_TRUNCATE
	}
	if version >= 6 {
		attr.Scoped = unix.LANDLOCK_SCOPE_SIGNAL | unix.LANDLOCK_SCOPE_ABSTRACT_UNIX_SOCKET
	}
	if version >= 9 {
		attr.Handled_access_fs |= mayConnectUnix
	}
	ruleset, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&attr)), unsafe.Sizeof(attr), 0)
	if errno != 0 {
		return errno
	}
	defer unix.Close(int(ruleset))

	rights := map[string]uint64{"/": mayRead, "/dev": mayWriteFile, "/proc": mayWriteFile, "/dev/shm": mayWrite}
	for _, r := range rules {
		switch r.Access {
		case plan.ReadOnly:
			rights[r.Path] = mayRead
		case plan.Writable, plan.Scratch, plan.Cache:
			rights[r.Path] = mayWrite
		}
	}
	for path, allowed := range rights {
		if err := allow(ruleset, path, allowed, attr.Handled_access_fs); err != nil {
			return err
		}
	}
	if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, ruleset, 0, 0); errno != 0 {
		return errno
	}
	return nil
}

func allow(ruleset uintptr, path string, rights, handled uint64) error {
	fd, err := locate(path)
	if absent(err) {
		return nil
	} else if err != nil {
		return err
	}
	defer unix.Close(fd)
	info, err := stat(fd)
	if err != nil {
		return err
	}
	if kind := info.Mode & unix.S_IFMT; kind != unix.S_IFDIR {
		rights &= unix.LANDLOCK_ACCESS_FS_EXECUTE | unix.LANDLOCK_ACCESS_FS_READ_FILE | mayWriteFile
		if kind == unix.S_IFSOCK { // the settings name this very socket
			rights |= mayConnectUnix
		}
	}
	rule := unix.LandlockPathBeneathAttr{Allowed_access: rights & handled, Parent_fd: int32(fd)}
	if _, _, errno := unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE, ruleset, unix.LANDLOCK_RULE_PATH_BENEATH, uintptr(unsafe.Pointer(&rule)), 0, 0, 0); errno != 0 {
		return errno
	}
	return nil
}
