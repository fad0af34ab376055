package workspace

import (
	"context"

	"polycode/internal/tree"
)

// View is the project at one moment. It never changes.
type View struct {
	Top       *tree.Dir             // everything, ignored and protected entries included
	Listing   *tree.Listing         // Top without what git ignores
	Protected func(rel string) bool // true for the topmost protected paths, not for those below
}

// View returns the project as it is now, at a cost that follows what changed.
func (w *Workspace) View(ctx context.Context) (View, error) {
	w.listMu.Lock()
	defer w.listMu.Unlock()
	snapshot, skipped, err := w.view(ctx)
	if err != nil {
		return View{}, err
	}
	w.list.listing = tree.List(snapshot, w.list.listing, w.excludes)
	return View{snapshot, w.list.listing, skipper(skipped)}, nil
}
