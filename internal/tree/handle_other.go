//go:build !linux

package tree

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
)

// Handle is an open folder. Nothing that opens through it follows a link.
type Handle struct{ root *os.Root }

// OpenHandle opens the folder at an absolute path.
func OpenHandle(path string) (Handle, error) {
	root, err := os.OpenRoot(path)
	return Handle{root}, err
}

// Folder opens a folder in h.
func (h Handle) Folder(name string) (Handle, error) {
	root, _, err := OpenFolder(h.root, name)
	return Handle{root}, err
}

// Close releases the folder.
func (h Handle) Close() { _ = h.root.Close() }

// ID identifies the folder.
func (h Handle) ID() (ID, error) {
	info, err := h.root.Stat(".")
	if err != nil {
		return ID{}, err
	}
	return Identify(h.root, ".", info), nil
}

// Reader is an open regular file.
type Reader struct {
	ID   ID
	Size int64
	file *os.File
}

// File opens a regular file in h. It never waits, as opening a FIFO would.
func (h Handle) File(name string) (Reader, error) {
	f, info, err := OpenFile(h.root, name)
	if err != nil {
		return Reader{}, err
	}
	return Reader{Identify(h.root, name, info), info.Size(), f}, nil
}

// ReadAt implements io.ReaderAt.
func (r Reader) ReadAt(p []byte, offset int64) (int, error) { return r.file.ReadAt(p, offset) }

// Close releases the file.
func (r Reader) Close() { _ = r.file.Close() }

// Gone reports whether an error of a Handle means that the name is missing or a link.
func Gone(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, ErrReplaced)
}

func (h Handle) stamp() (stamp, error) {
	info, err := h.root.Stat(".")
	if err != nil {
		return stamp{}, err
	}
	return stamp{Inode(info), ChangeTime(info)}, nil
}

func (h Handle) list() ([]Entry, error) {
	found, err := fs.ReadDir(h.root.FS(), ".")
	entries := make([]Entry, len(found))
	for i, f := range found {
		entries[i].Name = f.Name()
		if info, err := f.Info(); err == nil {
			entries[i].Inode = Inode(info)
		}
		switch f.Type() {
		case 0:
			entries[i].Kind = File
		case fs.ModeDir:
			entries[i].Kind = Folder
		case fs.ModeSymlink:
			entries[i].Kind = Link
		}
	}
	return entries, err
}
