//go:build !linux

package tree

import "io/fs"

// Info describes an entry of h. Its mode has no set-id bits.
func (h Handle) Info(name string) (Info, error) {
	info, err := h.root.Lstat(name)
	if err != nil {
		return Info{}, err
	}
	mode := info.Mode() & (fs.ModeType | fs.ModePerm)
	return Info{mode, info.Size(), info.ModTime().UnixNano(), ChangeTime(info), Inode(info), Links(info)}, nil
}

// Readlink returns the target of a link in h.
func (h Handle) Readlink(name string) (string, error) { return h.root.Readlink(name) }
