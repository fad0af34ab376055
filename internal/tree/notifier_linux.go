package tree

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

const (
	nameEvents = unix.IN_CREATE | unix.IN_DELETE | unix.IN_MOVED_FROM | unix.IN_MOVED_TO
	// A write through a memory map shows only when the file is closed.
	fileEvents = unix.IN_MODIFY | unix.IN_ATTRIB | unix.IN_CLOSE_WRITE
)

// notifier is an inotify instance.
type notifier struct {
	fd   int
	file *os.File // owns fd, and waits for it
	buf  [32 << 10]byte
}

// openNotifier returns nil if the user has no instance left. The limit leaves
// half of the user's watches to editors and dev servers.
func openNotifier() (_ *notifier, limit int) {
	text, _ := os.ReadFile("/proc/sys/fs/inotify/max_user_watches")
	allowed, _ := strconv.Atoi(strings.TrimSpace(string(text)))
	fd, err := unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC)
	if err != nil {
		return nil, 0
	}
	return &notifier{fd: fd, file: os.NewFile(uintptr(fd), "inotify")}, allowed / 2
}

// add fails for a file system that another machine or a host can change, since
// that raises no event.
func (n *notifier) add(h Handle) (id int32, ok bool) {
	const zfs = 0x2fc12fc1
	var st unix.Statfs_t
	if unix.Fstatfs(h.fd, &st) != nil {
		return 0, false
	}
	switch uint32(st.Type) {
	case unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.TMPFS_MAGIC, unix.F2FS_SUPER_MAGIC,
		unix.OVERLAYFS_SUPER_MAGIC, unix.BCACHEFS_SUPER_MAGIC, unix.ECRYPTFS_SUPER_MAGIC, zfs:
		wd, err := unix.InotifyAddWatch(n.fd, "/proc/self/fd/"+strconv.Itoa(h.fd), nameEvents|fileEvents|unix.IN_MOVE_SELF|unix.IN_EXCL_UNLINK)
		return int32(wd), err == nil
	}
	return 0, false
}

func (n *notifier) remove(id int32) { _, _ = unix.InotifyRmWatch(n.fd, uint32(id)) }

// read handles the events that are queued now, and reports whether any were.
func (n *notifier) read(handle func(id int32, name string, what happening)) bool {
	queued, err := unix.IoctlGetInt(n.fd, unix.TIOCINQ)
	for left := queued; left > 0 && err == nil; {
		var size int
		if size, err = unix.Read(n.fd, n.buf[:]); errors.Is(err, unix.EINTR) {
			err = nil
		}
		// struct inotify_event: watch, mask, cookie, length, padded name.
		for rest := n.buf[:max(size, 0)]; len(rest) > 0; {
			end := unix.SizeofInotifyEvent + int(binary.NativeEndian.Uint32(rest[12:]))
			name := string(bytes.TrimRight(rest[unix.SizeofInotifyEvent:end], "\x00"))
			if what, ok := meaning(binary.NativeEndian.Uint32(rest[4:]), name); ok {
				handle(int32(binary.NativeEndian.Uint32(rest)), name, what)
			}
			rest, left = rest[end:], left-end
		}
	}
	if err != nil {
		handle(0, "", overflowed)
	}
	return queued > 0
}

func meaning(mask uint32, name string) (_ happening, matters bool) {
	switch {
	case mask&unix.IN_Q_OVERFLOW != 0:
		return overflowed, true
	case name == "":
		return unwatched, mask&(unix.IN_IGNORED|unix.IN_MOVE_SELF) != 0
	case mask&(nameEvents|unix.IN_ISDIR) != 0:
		return renamed, true
	}
	return written, true
}

// wait blocks until events are queued. It is false once n is closed.
func (n *notifier) wait() bool {
	conn, err := n.file.SyscallConn()
	return err == nil && conn.Read(func(fd uintptr) bool {
		queued, _ := unix.IoctlGetInt(int(fd), unix.TIOCINQ)
		return queued > 0
	}) == nil
}

// close does not wait for the kernel to free the watches, which takes several
// milliseconds and would delay the exit. The last reference is left in a socket
// that holds itself, for the kernel's collector of such cycles to close.
func (n *notifier) close() {
	if pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0); err == nil {
		_ = unix.Sendmsg(pair[0], []byte{0}, unix.UnixRights(n.fd, pair[1]), nil, unix.MSG_DONTWAIT)
		// The collector runs when a socket is released, so this order matters.
		defer unix.Close(pair[0])
		defer unix.Close(pair[1])
	}
	_ = n.file.Close()
}
