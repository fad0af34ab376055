package gitrepo

import (
	"iter"
	"slices"
)

// All yields every entry, in the order of their paths.
func (x *Index) All() iter.Seq[IndexEntry] { return slices.Values(x.entries) }
