package tree

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
)

// ID tells a file from every other that exists at the same time.
type ID struct{ Device, Inode uint64 }

// ErrNotRegular is the error for opening a folder, FIFO, socket or device as a file.
var ErrNotRegular = errors.New("not a regular file")

// ErrReplaced is the error for a name that is a link, or was swapped for
// another file while it was being opened.
var ErrReplaced = errors.New("replaced while it was being opened; try again")

// text returns the start of a file, or nothing if it cannot be read.
func (h Handle) text(name string, limit int64) string {
	r, err := h.File(name)
	if err != nil {
		return ""
	}
	defer r.Close()
	data := make([]byte, min(r.Size, limit))
	n, _ := r.ReadAt(data, 0)
	return string(data[:n])
}

// OpenFolder opens a folder in parent without following a link.
func OpenFolder(parent *os.Root, name string) (*os.Root, fs.FileInfo, error) {
	// The final dot makes a FIFO an error, where opening it would wait.
	dir, err := parent.OpenRoot(name + "/.")
	if err != nil {
		return nil, nil, err
	}
	info, err := dir.Stat(".")
	if err == nil {
		err = stillNamed(parent, name, info)
	}
	if err != nil {
		_ = dir.Close()
		return nil, nil, err
	}
	return dir, info, nil
}

// OpenFile opens a regular file in parent without following a link or waiting.
func OpenFile(parent *os.Root, name string) (*os.File, fs.FileInfo, error) {
	// Merely opening a device can have effects.
	if info, err := parent.Lstat(name); err == nil && !info.Mode().IsRegular() {
		return nil, nil, ErrNotRegular
	}
	f, err := parent.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK|syscall.O_NOCTTY, 0)
	if err != nil {
		return nil, nil, err
	}
	info, err := f.Stat()
	if err == nil {
		err = stillNamed(parent, name, info)
	}
	if err == nil && !info.Mode().IsRegular() {
		err = ErrNotRegular
	}
	if err != nil {
		_ = f.Close()
		return nil, nil, err
	}
	return f, info, nil
}

// stillNamed checks that name is the opened file itself: os.Root follows links
// that stay inside it.
func stillNamed(parent *os.Root, name string, opened fs.FileInfo) error {
	named, err := parent.Lstat(name)
	if err == nil && !os.SameFile(named, opened) {
		return ErrReplaced
	}
	return err
}
