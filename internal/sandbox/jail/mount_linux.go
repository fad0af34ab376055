package jail

import (
	"errors"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// Attributes of mounts.
const (
	writable       = unix.MOUNT_ATTR_NOSUID | unix.MOUNT_ATTR_NODEV
	readOnly       = writable | unix.MOUNT_ATTR_RDONLY
	readOnlyDevice = readOnly &^ unix.MOUNT_ATTR_NODEV // it can be written to, but not changed
)

// locate opens a path without following any link, the last included.
func locate(path string) (int, error) {
	return unix.Openat2(unix.AT_FDCWD, path, &unix.OpenHow{Flags: unix.O_PATH | unix.O_NOFOLLOW | unix.O_CLOEXEC, Resolve: unix.RESOLVE_NO_SYMLINKS})
}

// absent reports an error of locate which means that no command finds a file there.
func absent(err error) bool {
	return errors.Is(err, unix.ENOENT) || errors.Is(err, unix.ENOTDIR) || errors.Is(err, unix.ELOOP) || errors.Is(err, unix.EACCES)
}

func stat(fd int) (info unix.Statx_t, err error) {
	err = unix.Statx(fd, "", unix.AT_EMPTY_PATH, unix.STATX_TYPE|unix.STATX_MNT_ID, &info)
	return info, err
}

// clone returns a detached copy of the mounts at and below path.
func clone(path string, attributes uint64) (int, error) {
	source, err := locate(path)
	if err != nil {
		return -1, err
	}
	defer unix.Close(source)
	return cloneAt(source, attributes)
}

func cloneAt(source int, attributes uint64) (int, error) {
	tree, err := unix.OpenTree(source, "", unix.AT_EMPTY_PATH|unix.AT_RECURSIVE|unix.OPEN_TREE_CLONE|unix.OPEN_TREE_CLOEXEC)
	if err != nil {
		return -1, err
	}
	if err := restrict(tree, attributes); err != nil {
		unix.Close(tree)
		return -1, err
	}
	return tree, nil
}

// restrict sets attributes, and keeps out what the host mounts later.
func restrict(tree int, attributes uint64) error {
	return unix.MountSetattr(tree, "", unix.AT_EMPTY_PATH|unix.AT_RECURSIVE, &unix.MountAttr{Attr_set: attributes, Propagation: unix.MS_PRIVATE})
}

// newFS returns a detached mount of a new file system.
func newFS(kind string, attributes int, options ...string) (int, error) {
	config, err := unix.Fsopen(kind, unix.FSOPEN_CLOEXEC)
	if err != nil {
		return -1, err
	}
	defer unix.Close(config)
	for _, option := range options {
		if name, value, ok := strings.Cut(option, "="); ok {
			err = unix.FsconfigSetString(config, name, value)
		} else {
			err = unix.FsconfigSetFlag(config, name)
		}
		if err != nil {
			return -1, err
		}
	}
	if err := unix.FsconfigCreate(config); err != nil {
		return -1, err
	}
	return unix.Fsmount(config, unix.FSMOUNT_CLOEXEC, attributes)
}

func attach(tree, target int) error {
	return unix.MoveMount(tree, "", target, "", unix.MOVE_MOUNT_F_EMPTY_PATH|unix.MOVE_MOUNT_T_EMPTY_PATH)
}

// byDescriptor names an open file in an option, where commas and colons would need escapes.
func byDescriptor(fd int) string { return "/proc/self/fd/" + strconv.Itoa(fd) }
