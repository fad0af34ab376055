package workspace

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"polycode/internal/gitrepo"
	"polycode/internal/tree"
)

// policy is the compiled form of Options.
type policy struct {
	deny, expose []glob
	private      []string
	state        func(root string) string
}

// ruling gives the reason, if any, that the options protect one entry.
func (p *policy) ruling(rel, name string) reason {
	if slices.Contains(p.private, rel) {
		return holdsState
	}
	for _, g := range p.deny {
		if g.matches(rel, name) {
			return deniedBy(g)
		}
	}
	return reason{}
}

func (p *policy) exposes(rel string) bool {
	for here, name := range steps(rel) {
		if slices.ContainsFunc(p.expose, func(g glob) bool { return g.matches(here, name) }) {
			return true
		}
	}
	return false
}

// guard knows which paths are protected. Commands can change the evidence that
// it goes by (git's index, pyvenv.cfg, links, the names of parent folders), so
// it forgets nothing: a path, and the file that was there, stay protected.
type guard struct {
	policy
	w *Workspace

	snapshot *tree.Dir // what the last survey saw
	surveyed bool
	paths    map[string]reason // protected for good, with all below them
	files    map[tree.ID]*held // likewise, under whatever name
	inodes   map[uint64]bool   // of files, to spot new names in a listing
	links    map[string]reason // protected links, whose targets are protected
	doubtful map[string]bool   // named like secrets, but so far visible to commands
	gits     map[string]bool   // .git entries
	gitDirs  map[string]bool   // where they lead, if into the project
	outside  map[string]bool   // links' targets outside the project
	closed   map[string]bool   // folders that could not be listed; true if from the start
	heads    map[string]bool   // entries named HEAD
	special  map[string]bool   // sockets and the like
	recorded []string          // what the ledger holds
	seek     bool              // a protected file may have names not yet seen
	indexes  indexCache
	masks    *Masks
	skipped  []string // sorted: what listings leave out
	version  int      // counts additions to paths and changes to doubtful
}

// held is a protected file or folder.
type held struct {
	reason
	pin *os.File // keeps its inode number from being given to another file
}

func newGuard(w *Workspace) *guard {
	return &guard{
		w: w, paths: map[string]reason{}, files: map[tree.ID]*held{}, inodes: map[uint64]bool{}, links: map[string]reason{},
		doubtful: map[string]bool{}, gits: map[string]bool{}, gitDirs: map[string]bool{}, outside: map[string]bool{},
		closed: map[string]bool{}, heads: map[string]bool{}, special: map[string]bool{}, indexes: indexCache{w: w},
	}
}

func (g *guard) release() {
	for _, h := range g.files {
		if h.pin != nil {
			_ = h.pin.Close()
		}
	}
}

// survey brings the guard up to date, at a cost that follows what changed.
func (g *guard) survey(ctx context.Context) error {
	now, err := g.w.tree.Snapshot(ctx)
	if err != nil {
		return fmt.Errorf("cannot scan the project for protected files: %w", err)
	}
	before, version := g.snapshot, g.version
	g.snapshot = now
	reindexed := g.indexes.refresh()
	if now != before {
		g.notice(before, now)
	}
	// A link can be replaced under its old inode number, which no snapshot shows.
	g.followLinks(now != before)
	for rel := range g.doubtful {
		if _, ok := now.Lookup(rel); !ok {
			delete(g.doubtful, rel)
		} else if r := g.byName(rel, path.Base(rel)); r.hides() {
			g.protect(rel, r)
		}
	}
	if before == nil && g.state != nil {
		if err := g.recall(); err != nil {
			g.snapshot = nil
			return err
		}
	}
	for g.seek {
		g.seek = false
		tree.Added(nil, now, g.noticeInode)
		g.followLinks(true)
	}
	g.surveyed = true
	if g.masks == nil || now != before || version != g.version || reindexed {
		g.publishMasks()
		g.publishSkipped()
		if g.state != nil {
			g.record()
		}
	}
	return nil
}

// notice judges the entries that are new since the last survey.
func (g *guard) notice(before, now *tree.Dir) {
	hasRules := len(g.deny)+len(g.private) > 0
	var folder *tree.Dir
	var inherited reason
	var holdsProtected map[string]bool
	if len(g.paths) > 0 {
		holdsProtected = map[string]bool{}
		for rel := range g.paths {
			holdsProtected[path.Dir(rel)] = true
		}
	}
	tree.Added(before, now, func(parent *tree.Dir, e tree.Entry) {
		if parent != folder {
			folder, inherited = parent, g.remembered(parent.Path)
		}
		if e.Dir != nil && e.Dir.Unreadable {
			g.closed[e.Dir.Path] = g.closed[e.Dir.Path] || !g.surveyed
		}
		if strings.EqualFold(e.Name, "HEAD") {
			g.heads[parent.Join(e.Name)] = true
		}
		if e.Kind == tree.Special {
			g.special[parent.Join(e.Name)] = true
		}
		kind := classify(e.Name)
		if kind == ordinary && !hasRules && !inherited.protects() && !holdsProtected[path.Clean(parent.Path)] {
			g.noticeInode(parent, e)
			return
		}
		rel := parent.Join(e.Name)
		r := g.ruling(rel, e.Name)
		if !r.protects() && inherited.protects() {
			if r = g.remembered(rel); r.protects() {
				g.hold(rel, e, r)
				return
			}
		}
		if !r.protects() {
			r = g.paths[rel]
		}
		switch {
		case r.hides():
			g.protect(rel, r)
		case kind == gitEntry:
			g.noticeGit(parent, rel)
		case kind != ordinary:
			g.doubtful[rel] = true
			g.version++
			if r = g.byName(rel, e.Name); r.protects() && (!r.toolsOnly || g.exposes(rel)) {
				g.protect(rel, r)
			}
		}
		g.noticeInode(parent, e)
	})
}

func (g *guard) noticeGit(parent *tree.Dir, rel string) {
	g.gits[rel] = true
	if repo := gitrepo.At(g.w.Abs(parent.Path)); repo != nil {
		for _, dir := range []string{repo.GitDir, repo.CommonDir} {
			if inside, err := g.w.locate(dir); err == nil && inside != "." && !Protected(inside) {
				g.gitDirs[inside] = true
				g.version++
			}
		}
	}
}

// noticeInode protects an entry that is a protected file under another name.
func (g *guard) noticeInode(parent *tree.Dir, e tree.Entry) {
	if !g.inodes[e.Inode] {
		return
	}
	rel := parent.Join(e.Name)
	if r := g.remembered(rel); r.hides() {
		return
	}
	if info, err := g.w.root.Lstat(rel); err == nil {
		if h := g.files[tree.Identify(g.w.root, rel, info)]; h != nil && (!h.toolsOnly || !g.paths[rel].protects()) {
			g.protect(rel, h.reason)
		}
	}
}

// protect remembers a path, and the files at and below it.
func (g *guard) protect(rel string, r reason) {
	if !r.firm && g.exposes(rel) {
		r.toolsOnly = true
	}
	if was := g.paths[rel]; r.outranks(was) {
		g.paths[rel] = r
		g.version++
	}
	if !r.toolsOnly {
		delete(g.doubtful, rel)
	}
	e, ok := g.snapshot.Lookup(rel)
	if !ok {
		return
	}
	g.hold(rel, e, r)
	tree.Added(nil, e.Dir, func(parent *tree.Dir, e tree.Entry) {
		inner := parent.Join(e.Name)
		if r := g.remembered(inner); r.protects() {
			g.hold(inner, e, r)
		}
	})
}

// outranks reports whether r protects more than other.
func (r reason) outranks(other reason) bool {
	return !other.protects() || other.toolsOnly && !r.toolsOnly || r.firm && !other.firm
}

// hold remembers one protected file by identity, or one protected link.
func (g *guard) hold(rel string, e tree.Entry, r reason) {
	if e.Kind == tree.Link {
		g.links[rel] = r
		return
	}
	info, err := g.w.root.Lstat(rel)
	// pnpm links a package's empty .env to every other empty file.
	if err != nil || info.Size() == 0 && !info.IsDir() && strings.Contains("/"+rel, "/node_modules/") {
		return
	}
	id := tree.Identify(g.w.root, rel, info)
	if h := g.files[id]; h != nil {
		if r.outranks(h.reason) {
			h.reason, g.seek = r, true
		}
		return
	}
	if id == (tree.ID{}) {
		return
	}
	g.files[id] = &held{r, g.pin(rel)}
	if e.Inode != 0 {
		g.inodes[e.Inode] = true
	}
	g.seek = g.seek || !info.IsDir() && tree.Links(info) > 1
}

// followLinks protects what protected links lead to now: all, or only those
// that are protected in their own right.
func (g *guard) followLinks(all bool) {
	done := map[string]bool{}
	for len(done) < len(g.links) {
		for _, rel := range slices.Collect(maps.Keys(g.links)) {
			if done[rel] {
				continue
			}
			done[rel] = true
			if !all && !g.paths[rel].protects() {
				continue
			}
			if e, _ := g.snapshot.Lookup(rel); e.Kind != tree.Link {
				continue
			}
			abs, err := followFrom(g.w.path, g.w.Abs(rel))
			target, inside := g.w.relative(abs)
			switch r := g.links[rel]; {
			case err != nil:
			case !inside:
				if !r.toolsOnly && !g.outside[abs] {
					g.outside[abs] = true
					g.version++
				}
			// A link to a folder above itself would hide the project.
			case target != "." && !within(rel, target) && classify(path.Base(target)) != gitEntry && r.outranks(g.paths[target]):
				g.protect(target, r)
			}
		}
	}
}

// remembered gives the reason, if any, that a path or a parent is in g.paths.
func (g *guard) remembered(rel string) (found reason) {
	if len(g.paths) == 0 {
		return found
	}
	for here := range steps(rel) {
		if r := g.paths[here]; r.protects() && r.outranks(found) && (!r.settings || !isShared(rel[len(here):])) {
			found = r
		}
	}
	return found
}

// judge gives the reason, if any, that a path is protected. It need not exist.
func (g *guard) judge(rel string) reason {
	if rel == "." {
		return reason{}
	}
	found := g.remembered(rel)
	for here, name := range steps(rel) {
		r := g.ruling(here, name)
		// A name that is followed by another is a folder's.
		if !r.protects() && (here == rel || classify(name) != localSecret) {
			r = g.byName(here, name)
		}
		if r.protects() && r.outranks(found) && (!r.settings || !isShared(rel[len(here):])) {
			found = r
		}
	}
	if found.protects() && !found.firm && g.exposes(rel) {
		found.toolsOnly = true
	}
	return found
}

// byName judges one entry by its name and the present evidence.
func (g *guard) byName(rel, name string) reason {
	kind := classify(name)
	switch {
	case kind == gitEntry || g.gitDirs[rel]:
		return belongsToGit
	case kind == ordinary:
		return reason{}
	case kind == settingsFolder:
		return holdsSettings
	}
	r := holdsSecrets
	r.toolsOnly = g.exposes(rel)
	if kind == sshFolder {
		return r
	}
	info, err := os.Stat(g.w.Abs(rel))
	if err == nil && info.IsDir() {
		if kind == localSecret {
			return reason{}
		}
		return g.envFolder(rel, r)
	}
	_, entry, tracked := g.indexes.lookup(rel)
	switch {
	case !tracked:
	case kind != envFile:
		return reason{}
	case err != nil || g.indexes.matches(rel, entry):
		r.toolsOnly = true // git holds it anyway
	}
	return r
}

// envFolder judges a folder named like an .env file: a virtualenv is ordinary.
func (g *guard) envFolder(rel string, otherwise reason) reason {
	if info, err := os.Lstat(g.w.Abs(rel + "/pyvenv.cfg")); err == nil && info.Mode().IsRegular() {
		return reason{}
	}
	// One that is being made right now has no pyvenv.cfg yet.
	parts := []string{"bin", "include", "lib", "lib64", "share", "Scripts", "Include", "Lib", "CACHEDIR.TAG", ".gitignore", ".lock"}
	entries, err := os.ReadDir(g.w.Abs(rel))
	if g.surveyed && err == nil && !slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
		return !slices.Contains(parts, e.Name()) && e.Name() != "pyvenv.cfg"
	}) {
		otherwise.toolsOnly = true
	}
	return otherwise
}
