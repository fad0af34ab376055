package tree

import "slices"

// maxJournal is how many paths the journal holds before it starts afresh.
const maxJournal = 1 << 16

// Cursor is a place in the journal of changes. The zero value is before all.
type Cursor struct{ at int64 }

// Changes is what happened after a cursor. It lacks a write through a hard
// link that lies elsewhere, and through a memory map that is still open.
type Changes struct {
	// Everything means that the journal cannot tell: compare every file.
	Everything bool
	// Paths may have been made, written, removed or given another mode; sorted.
	// One that is or was a folder stands for everything below it.
	Paths []string
	Next  Cursor
}

// journal lists changed paths in order.
type journal struct {
	first  int64 // the place of paths[0]; an earlier cursor has missed something
	paths  []string
	recent map[string]bool // the paths after the last cursor given out
}

// add records a path. The empty one is the whole tree.
func (j *journal) add(path string) {
	switch {
	case path == "" || len(j.paths) == maxJournal:
		*j = journal{first: j.first + int64(len(j.paths)) + 1}
	case !j.recent[path]:
		if j.recent == nil {
			j.recent = map[string]bool{}
		}
		j.recent[path], j.paths = true, append(j.paths, path)
	}
}

func (j *journal) since(c Cursor) Changes {
	j.recent = nil
	changes := Changes{Next: Cursor{j.first + int64(len(j.paths))}}
	if changes.Everything = c.at < j.first || c.at > changes.Next.at; !changes.Everything {
		changes.Paths = slices.Compact(slices.Sorted(slices.Values(j.paths[c.at-j.first:])))
	}
	return changes
}
