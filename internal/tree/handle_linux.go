package tree

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"slices"
	"sync"

	"golang.org/x/sys/unix"
)

// Handle is an open folder. Nothing that opens through it follows a link. On
// Linux it is a bare descriptor: os.File triples the cost of a scan.
type Handle struct{ fd int }

// OpenHandle opens the folder at an absolute path.
func OpenHandle(path string) (Handle, error) { return Handle{unix.AT_FDCWD}.Folder(path) }

// Folder opens a folder in h.
func (h Handle) Folder(name string) (Handle, error) {
	fd, err := h.open(name, unix.O_DIRECTORY)
	return Handle{fd}, err
}

// Close releases the folder.
func (h Handle) Close() { _ = unix.Close(h.fd) }

// ID identifies the folder.
func (h Handle) ID() (ID, error) {
	var st unix.Stat_t
	err := unix.Fstat(h.fd, &st)
	return statID(&st), err
}

func statID(st *unix.Stat_t) ID {
	return ID{uint64(st.Dev), st.Ino} //nolint:unconvert // Dev is narrower on some processors
}

func (h Handle) open(name string, flags int) (int, error) {
	for {
		fd, err := unix.Openat(h.fd, name, flags|unix.O_RDONLY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
		if !errors.Is(err, unix.EINTR) {
			return fd, err
		}
	}
}

// Reader is an open regular file.
type Reader struct {
	ID   ID
	Size int64
	fd   int
}

// File opens a regular file in h. It never waits, as opening a FIFO would.
func (h Handle) File(name string) (Reader, error) {
	fd, err := h.open(name, unix.O_NONBLOCK|unix.O_NOCTTY)
	if err != nil {
		return Reader{}, err
	}
	var st unix.Stat_t
	if err = unix.Fstat(fd, &st); err == nil && st.Mode&unix.S_IFMT != unix.S_IFREG {
		err = ErrNotRegular
	}
	if err != nil {
		_ = unix.Close(fd)
		return Reader{}, err
	}
	return Reader{statID(&st), st.Size, fd}, nil
}

// ReadAt implements io.ReaderAt, for the size that the file had when opened.
func (r Reader) ReadAt(p []byte, offset int64) (n int, err error) {
	for n < len(p) {
		if offset+int64(n) >= r.Size {
			return n, io.EOF
		}
		got, err := unix.Pread(r.fd, p[n:], offset+int64(n))
		switch {
		case errors.Is(err, unix.EINTR):
		case err != nil:
			return n, err
		case got == 0:
			return n, io.EOF
		default:
			n += got
		}
	}
	return n, nil
}

// Close releases the file.
func (r Reader) Close() { _ = unix.Close(r.fd) }

// Gone reports whether an error of a Handle means that the name is missing or a link.
func Gone(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, unix.ENOTDIR) || errors.Is(err, unix.ELOOP) || errors.Is(err, unix.ESTALE)
}

func (h Handle) stamp() (stamp, error) {
	var st unix.Stat_t
	err := unix.Fstat(h.fd, &st)
	return stamp{st.Ino, st.Ctim.Nano()}, err
}

// scratch is the memory that one listing needs only while it runs.
type scratch struct {
	records [32 << 10]byte
	names   []byte
	ends    []int
	entries []Entry
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// list reads the entries, whose names share one allocation.
func (h Handle) list() ([]Entry, error) {
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	s.names, s.ends, s.entries = s.names[:0], s.ends[:0], s.entries[:0]
	for {
		n, err := unix.Getdents(h.fd, s.records[:])
		if errors.Is(err, unix.EINTR) {
			continue
		}
		if err != nil {
			return nil, err
		}
		if n == 0 {
			break
		}
		// struct linux_dirent64: inode, offset, record length, type, name.
		for rest := s.records[:n]; len(rest) > 0; rest = rest[binary.NativeEndian.Uint16(rest[16:]):] {
			name := rest[19 : 19+bytes.IndexByte(rest[19:], 0)]
			if string(name) == "." || string(name) == ".." {
				continue
			}
			s.names = append(s.names, name...)
			s.ends = append(s.ends, len(s.names))
			s.entries = append(s.entries, Entry{Inode: binary.NativeEndian.Uint64(rest), Kind: h.kind(rest[18], name)})
		}
	}
	entries, names, start := slices.Clone(s.entries), string(s.names), 0
	for i, end := range s.ends {
		entries[i].Name, start = names[start:end], end
	}
	return entries, nil
}

func (h Handle) kind(direntType byte, name []byte) Kind {
	if direntType == unix.DT_UNKNOWN {
		var st unix.Stat_t
		if unix.Fstatat(h.fd, string(name), &st, unix.AT_SYMLINK_NOFOLLOW) == nil {
			direntType = byte(st.Mode & unix.S_IFMT >> 12)
		}
	}
	switch direntType {
	case unix.DT_REG:
		return File
	case unix.DT_DIR:
		return Folder
	case unix.DT_LNK:
		return Link
	}
	return Special
}
