package tree

import (
	"slices"
	"strings"
)

// Kind is the type of an entry. Links are never followed.
type Kind uint8

// The kinds.
const (
	Special Kind = iota // a FIFO, socket or device
	File
	Folder
	Link
)

// Entry is one name in a folder.
type Entry struct {
	Name  string
	Inode uint64 // 0 on Windows
	Dir   *Dir   // a folder's content; nil for .git, which is not entered
	Kind  Kind
}

// Dir is a folder at one moment. What it shows never changes, and a later
// snapshot holds the same pointer if nothing at or below it was added, removed
// or replaced.
type Dir struct {
	Path       string  // slash-separated, from the root; empty for the root
	Entries    []Entry // in the order that sorts whole paths
	Unreadable bool
	gitignore  string
	stamp      stamp // under the tree's lock; zero if too recent to prove that nothing changed
}

// Join returns the path of a name in the folder.
func (d *Dir) Join(name string) string { return join(d.Path, name) }

func join(dir, name string) string {
	if dir == "" {
		return name
	}
	return dir + "/" + name
}

// Lookup returns the entry at a path below d.
func (d *Dir) Lookup(path string) (Entry, bool) {
	e := Entry{Kind: Folder, Dir: d}
	if path == "" || path == "." {
		return e, true
	}
	for name := range strings.SplitSeq(path, "/") {
		parent, ok := e.Dir, false
		if e, ok = parent.find(Entry{Name: name, Kind: Folder}); !ok {
			if e, ok = parent.find(Entry{Name: name}); !ok {
				return Entry{}, false
			}
		}
	}
	return e, true
}

// find returns the entry that sorts as like does. d may be nil.
func (d *Dir) find(like Entry) (Entry, bool) {
	if d != nil {
		if i, ok := slices.BinarySearchFunc(d.Entries, like, compare); ok {
			return d.Entries[i], true
		}
	}
	return Entry{}, false
}

// compare sorts a folder as if its name ended in a slash.
func compare(a, b Entry) int {
	n := min(len(a.Name), len(b.Name))
	if c := strings.Compare(a.Name[:n], b.Name[:n]); c != 0 {
		return c
	}
	return a.byteAt(n) - b.byteAt(n)
}

func (e Entry) byteAt(i int) int {
	switch {
	case i < len(e.Name):
		return int(e.Name[i])
	case e.Kind == Folder:
		return '/'
	}
	return -1
}

// Added calls visit, parents first, for each entry below now that before lacks
// or holds differently. With a nil before, that is every entry.
func Added(before, now *Dir, visit func(parent *Dir, e Entry)) {
	if before == now || now == nil {
		return
	}
	var old []Entry
	if before != nil {
		old = before.Entries
	}
	for _, e := range now.Entries {
		for len(old) > 0 && old[0].Name != e.Name && compare(old[0], e) < 0 {
			old = old[1:]
		}
		var was Entry
		if len(old) > 0 && old[0].Name == e.Name {
			was = old[0]
		}
		if was != e {
			visit(now, e)
			Added(was.Dir, e.Dir, visit)
		}
	}
}
