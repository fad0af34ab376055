package tree

import (
	"runtime"
	"strings"
	"sync"
)

// Listing is a snapshot without what git ignores. It never changes.
type Listing struct {
	dir      *Dir
	outer    *rules // in force above the folder
	rules    *rules // in force inside it
	excludes string // set at the top of a repository
	items    []item
	count    int
	repos    []*Listing // repositories at or below it
}

// item is a file or link, or a folder with its listing.
type item struct {
	path string
	sub  *Listing
}

// Excludes returns the ignore patterns that the repository at a folder keeps
// outside its work tree, weakest first.
type Excludes func(dir string) string

// List filters a snapshot. It reuses what still holds of previous, which may be
// nil, and returns previous itself if all does. A repository inside another
// starts afresh, as it does for git; .gitignore also counts outside any, where
// the top one cannot ignore everything.
func List(top *Dir, previous *Listing, excludes Excludes) *Listing {
	l := lister{top, excludes, make(chan struct{}, 2*runtime.GOMAXPROCS(0))}
	return l.list(top, nil, previous)
}

type lister struct {
	top      *Dir
	excludes Excludes
	workers  chan struct{}
}

func (l lister) excludesCurrent(old *Listing) bool {
	for _, repo := range old.repos {
		if l.excludes(repo.dir.Path) != repo.excludes {
			return false
		}
	}
	return true
}

func (l lister) list(dir *Dir, outer *rules, old *Listing) *Listing {
	if old != nil && old.dir == dir && old.outer == outer && l.excludesCurrent(old) {
		return old
	}
	now := &Listing{dir: dir, outer: outer, items: make([]item, 0, len(dir.Entries))}
	_, isRepo := dir.Lookup(".git")
	if isRepo {
		now.excludes, now.repos = l.excludes(dir.Path), []*Listing{now}
	}
	switch {
	case old != nil && old.outer == outer && old.dir.gitignore == dir.gitignore && old.excludes == now.excludes && old.isRepo() == isRepo:
		now.rules = old.rules
	case isRepo:
		now.rules = (*rules)(nil).push(dir.Path, now.excludes).push(dir.Path, dir.gitignore)
	case dir == l.top:
		now.rules = outer.push(dir.Path, withoutCatchAll(dir.gitignore))
	case dir.gitignore != "":
		now.rules = outer.push(dir.Path, dir.gitignore)
	default:
		now.rules = outer
	}
	l.fill(now, old)
	for _, it := range now.items {
		if it.sub == nil {
			now.count++
			continue
		}
		now.count += it.sub.count
		now.repos = append(now.repos, it.sub.repos...)
	}
	return now
}

func (l *Listing) isRepo() bool { return len(l.repos) > 0 && l.repos[0] == l }

func (l lister) fill(now, old *Listing) {
	var before map[string]*Listing
	if old != nil {
		before = map[string]*Listing{}
		for _, it := range old.items {
			if it.sub != nil {
				before[it.path] = it.sub
			}
		}
	}
	// The paths of one folder share an allocation.
	var paths strings.Builder
	prefix, size := now.dir.Join(""), 0
	for _, e := range now.dir.Entries {
		size += len(prefix) + len(e.Name)
	}
	paths.Grow(size)
	var group sync.WaitGroup
	for _, e := range now.dir.Entries {
		start := paths.Len()
		paths.WriteString(prefix)
		paths.WriteString(e.Name)
		path := paths.String()[start:]
		if e.Name == ".git" || e.Kind == Special || e.Kind == Folder && e.Dir == nil || now.rules.ignores(path, e.Name, e.Kind == Folder) {
			continue
		}
		now.items = append(now.items, item{path: path})
		if e.Kind != Folder {
			continue
		}
		it, dir := &now.items[len(now.items)-1], e.Dir
		visit := func() { it.sub = l.list(dir, now.rules, before[it.path]) }
		if old != nil {
			visit()
			continue
		}
		select {
		case l.workers <- struct{}{}:
			group.Go(func() {
				visit()
				<-l.workers
			})
		default:
			visit()
		}
	}
	group.Wait()
}

// Files returns the sorted paths of the files and links, without those, and
// without the folders, that skip accepts.
func (l *Listing) Files(skip func(path string) bool) []string {
	return l.appendFiles(make([]string, 0, l.count), skip)
}

func (l *Listing) appendFiles(files []string, skip func(string) bool) []string {
	for _, it := range l.items {
		switch {
		case skip(it.path):
		case it.sub != nil:
			files = it.sub.appendFiles(files, skip)
		default:
			files = append(files, it.path)
		}
	}
	return files
}

// Ignored reports whether git ignores a path, which need not exist.
func (l *Listing) Ignored(path string, folder bool) bool {
	inForce := l.rules
	for start := 0; ; {
		name, _, more := strings.Cut(path[start:], "/")
		here := path[:start+len(name)]
		if name == "" || name == "." {
			return false
		}
		if inForce.ignores(here, name, more || folder) {
			return true
		}
		if !more {
			return false
		}
		if l = l.sub(here); l != nil {
			inForce = l.rules
		}
		start = len(here) + 1
	}
}

// sub returns the listing of a folder in l, or nil. l may be nil.
func (l *Listing) sub(path string) *Listing {
	if l != nil {
		for _, it := range l.items {
			if it.sub != nil && it.path == path {
				return it.sub
			}
		}
	}
	return nil
}
