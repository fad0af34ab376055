package workspace

import (
	"context"
	"maps"
	"path"
	"reflect"
	"slices"

	"polycode/internal/tree"
)

// Masks is what a sandbox must keep from commands. Callers must not change it.
type Masks struct {
	// Hidden is sorted and holds no link. One lies inside another only below
	// the outer one's Except.
	Hidden     []Mask
	GitEntries []string // every .git file or folder at any depth
	Heads      []string // folders that hold a HEAD, as a bare repository does; "." for the top
	Special    []string // sockets, FIFOs and devices
	Unreadable []string // folders that cannot be listed now
	Links      []string // protected symbolic links; their targets are in Hidden or Outside
	Outside    []string // absolute targets of protected links, outside the project
}

// Mask is one existing file or folder to hide.
type Mask struct {
	Path    string // from the top of the project
	Dir     bool
	Inode   uint64   // differs after a save by rename
	Tracked bool     // git's index holds it or, for a folder, something in it
	Content []byte   // the index's text, to show in its place; nil under a deny rule
	Except  []string // existing paths inside, from the top of the project, that stay usable
}

// Masks is current as of the call. It returns the same pointer while nothing
// in it has changed.
func (w *Workspace) Masks(ctx context.Context) (*Masks, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if err := w.guard.survey(ctx); err != nil {
		return nil, err
	}
	return w.guard.masks, nil
}

// Watch calls f, on another goroutine, soon after the masks may have changed.
func (w *Workspace) Watch(f func()) (stop func()) {
	w.mu.RLock()
	last := w.guard.masks
	w.mu.RUnlock()
	return w.tree.Subscribe(func() {
		if now, _ := w.Masks(context.Background()); now != last {
			last = now
			f()
		}
	})
}

// publishMasks replaces g.masks if they have changed.
func (g *guard) publishMasks() {
	now := &Masks{Outside: slices.Sorted(maps.Keys(g.outside))}
	now.GitEntries, now.Special = g.present(g.gits), g.present(g.special)
	for _, rel := range g.present(g.heads) {
		now.Heads = append(now.Heads, path.Dir(rel))
	}
	slices.Sort(now.Heads)
	hidden := map[string]reason{}
	for _, rel := range slices.Sorted(maps.Keys(g.closed)) {
		if e, _ := g.snapshot.Lookup(rel); e.Dir != nil && e.Dir.Unreadable {
			if now.Unreadable = append(now.Unreadable, rel); g.closed[rel] {
				hidden[rel] = holdsSecrets
			}
		}
	}
	for rel, r := range g.paths {
		if r.toolsOnly || !r.firm && g.exposes(rel) {
			continue
		}
		// A folder that was made unreadable stands in for what it held.
		for here := range steps(rel) {
			if e, ok := g.snapshot.Lookup(here); ok && (here == rel || e.Dir != nil && e.Dir.Unreadable) {
				hidden[here] = r
			}
		}
	}
	excepted := map[string][]string{}
	for _, rel := range slices.Sorted(maps.Keys(hidden)) {
		e, _ := g.snapshot.Lookup(rel)
		switch {
		case covered(rel, excepted):
		case e.Kind == tree.Link:
			now.Links = append(now.Links, rel)
		default:
			m := g.mask(rel, e, hidden[rel])
			now.Hidden, excepted[rel] = append(now.Hidden, m), m.Except
		}
	}
	if !reflect.DeepEqual(now, g.masks) {
		g.masks = now
	}
}

// present sorts the paths of a set that exist.
func (g *guard) present(set map[string]bool) (paths []string) {
	for _, rel := range slices.Sorted(maps.Keys(set)) {
		if _, ok := g.snapshot.Lookup(rel); ok {
			paths = append(paths, rel)
		}
	}
	return paths
}

// covered reports whether a parent's mask hides rel already.
func covered(rel string, excepted map[string][]string) bool {
	for here := range steps(rel) {
		except, masked := excepted[here]
		if masked && !slices.ContainsFunc(except, func(open string) bool { return within(rel, open) }) {
			return true
		}
	}
	return false
}

func (g *guard) mask(rel string, e tree.Entry, r reason) Mask {
	m := Mask{Path: rel, Dir: e.Kind == tree.Folder, Inode: e.Inode}
	if !m.Dir {
		co, entry, tracked := g.indexes.lookup(rel)
		if m.Tracked = tracked; tracked && !r.firm {
			m.Content = co.text(entry)
		}
		return m
	}
	if co, inner := g.indexes.holder(rel); co != nil {
		m.Tracked = len(co.index.Under(inner)) > 0
	}
	switch {
	case r.settings:
		for _, name := range shared {
			if inner, ok := e.Dir.Lookup(name); ok && inner.Kind != tree.Link {
				m.Except = append(m.Except, path.Join(rel, name))
			}
		}
	case !r.firm && len(g.expose) > 0:
		tree.Added(nil, e.Dir, func(parent *tree.Dir, inner tree.Entry) {
			if open := parent.Join(inner.Name); inner.Kind != tree.Link && g.exposes(open) && !g.exposes(parent.Path) {
				m.Except = append(m.Except, open)
			}
		})
	}
	return m
}
