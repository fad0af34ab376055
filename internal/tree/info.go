package tree

import "io/fs"

// Info is what the system records about an entry. Times are in Unix nanoseconds.
type Info struct {
	Mode              fs.FileMode
	Size              int64
	Modified, Changed int64
	Inode             uint64
	Links             int
}

// Len returns how many files, links and folders are directly in l, which may be nil.
func (l *Listing) Len() int {
	if l == nil {
		return 0
	}
	return len(l.items)
}

// At returns the path of the i-th of them, in the order of Dir.Entries, and its
// listing if it is a folder.
func (l *Listing) At(i int) (path string, folder *Listing) { return l.items[i].path, l.items[i].sub }
