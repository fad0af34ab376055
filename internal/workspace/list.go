package workspace

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"polycode/internal/gitrepo"
	"polycode/internal/tree"
)

// fileList is the last answer of Files, and what it was made from.
type fileList struct {
	listing *tree.Listing
	listed  *tree.Listing
	skipped []string
	files   []string
}

// Files returns the project's files and symbolic links as they are now: sorted
// paths from the top, without ignored or protected ones. Callers share the
// slice and must not change it.
func (w *Workspace) Files(ctx context.Context) ([]string, error) {
	w.listMu.Lock()
	defer w.listMu.Unlock()
	snapshot, skipped, err := w.view(ctx)
	if err != nil {
		return nil, err
	}
	l := &w.list
	l.listing = tree.List(snapshot, l.listing, w.excludes)
	if l.listed != l.listing || !slices.Equal(l.skipped, skipped) {
		l.listed, l.skipped, l.files = l.listing, skipped, l.listing.Files(skipper(skipped))
	}
	return l.files, nil
}

// FilesUnder is Files for one folder, as Resolve returned it. A folder that is
// itself ignored is listed all the same, since it was asked for by name.
func (w *Workspace) FilesUnder(ctx context.Context, rel string) ([]string, error) {
	files, err := w.Files(ctx)
	if err != nil || rel == "." {
		return files, err
	}
	first, _ := slices.BinarySearch(files, rel+"/")
	end, _ := slices.BinarySearch(files, rel+"0") // '0' follows '/'
	if first < end {
		return files[first:end], nil
	}
	snapshot, skipped, err := w.view(ctx)
	if err != nil {
		return nil, err
	}
	if e, _ := snapshot.Lookup(rel); e.Dir != nil {
		return tree.List(e.Dir, nil, w.excludes).Files(skipper(skipped)), nil
	}
	return nil, nil
}

// Ignored returns a test of whether git ignores a path, which need not exist,
// by the ignore files as they are now. Its answers never change.
func (w *Workspace) Ignored(ctx context.Context) (func(rel string, folder bool) bool, error) {
	w.listMu.Lock()
	defer w.listMu.Unlock()
	snapshot, err := w.tree.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	w.list.listing = tree.List(snapshot, w.list.listing, w.excludes)
	return w.list.listing.Ignored, nil
}

// Changes returns the paths that changed after a cursor, ignored and protected
// ones included, or says that it cannot tell.
func (w *Workspace) Changes(ctx context.Context, since tree.Cursor) (tree.Changes, error) {
	return w.tree.Changes(ctx, since)
}

// view returns the present tree and the sorted paths in it that tools skip.
func (w *Workspace) view(ctx context.Context) (*tree.Dir, []string, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if err := w.guard.survey(ctx); err != nil {
		return nil, nil, err
	}
	return w.guard.snapshot, w.guard.skipped, nil
}

// publishSkipped replaces g.skipped if it has changed.
func (g *guard) publishSkipped() {
	var skipped []string
	for rel, r := range g.paths {
		e, _ := g.snapshot.Lookup(rel)
		if !r.settings || e.Dir == nil {
			skipped = append(skipped, rel)
			continue
		}
		for _, inner := range e.Dir.Entries {
			if !isShared("/" + inner.Name) {
				skipped = append(skipped, e.Dir.Join(inner.Name))
			}
		}
	}
	for _, set := range []map[string]bool{g.doubtful, g.gits, g.gitDirs} {
		for rel := range set {
			if g.byName(rel, path.Base(rel)).protects() {
				skipped = append(skipped, rel)
			}
		}
	}
	slices.Sort(skipped)
	if skipped = slices.Compact(skipped); !slices.Equal(skipped, g.skipped) {
		g.skipped = skipped
	}
}

// skipper tests for membership, mostly by a path's length alone.
func skipper(skipped []string) func(string) bool {
	var lengths [256]bool
	for _, rel := range skipped {
		lengths[byte(len(rel))] = true
	}
	return func(rel string) bool {
		if !lengths[byte(len(rel))] {
			return false
		}
		_, found := slices.BinarySearch(skipped, rel)
		return found
	}
}

// excludes implements tree.Excludes.
func (w *Workspace) excludes(dir string) string {
	repo := gitrepo.At(w.Abs(dir))
	if repo == nil {
		return ""
	}
	return readExcludes(w.userExcludes()) + "\n" + readExcludes(filepath.Join(repo.CommonDir, "info", "exclude"))
}

func readExcludes(file string) string {
	text, _ := gitrepo.ReadSmall(file)
	return strings.TrimPrefix(string(text), "\ufeff")
}
