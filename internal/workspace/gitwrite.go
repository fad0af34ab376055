package workspace

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"polycode/internal/gitrepo"
)

// steersGit reports whether writing data to rel could make git run code.
func (w *Workspace) steersGit(rel string, data []byte) bool {
	if w.forgesRepository(rel, data) || w.obeys(w.repo, rel) {
		return true
	}
	for here := range steps(rel) {
		dir := w.Abs(path.Dir(here))
		if repo := gitrepo.At(dir); repo != nil && (dir != w.path || w.repo == nil) && w.obeys(repo, rel) {
			return true
		}
	}
	return false
}

// RunByGit reports whether a path is one of the repository's hooks or config files.
func (w *Workspace) RunByGit(path string) bool {
	rel, err := w.locate(path)
	return err == nil && w.obeys(w.repo, rel)
}

// obeys reports whether rel is, or would be, a config file or a hook of repo.
func (w *Workspace) obeys(repo *gitrepo.Repo, rel string) bool {
	leadsTo := func(abs, rel string) bool {
		target, err := w.locate(abs)
		return err == nil && fold(target) == fold(rel)
	}
	o := repo.Obeyed()
	for _, dir := range o.Hooks {
		if gitrepo.IsHook(fold(path.Base(rel))) && leadsTo(dir, path.Dir(rel)) {
			return true
		}
		hooks, _ := os.ReadDir(dir + "/.") // the dot keeps a FIFO from being opened
		for _, hook := range hooks {
			if hook.Type()&fs.ModeSymlink != 0 && gitrepo.IsHook(hook.Name()) && leadsTo(dir+"/"+hook.Name(), rel) {
				return true
			}
		}
	}
	return slices.ContainsFunc(o.Configs, func(file string) bool { return leadsTo(file, rel) })
}

// forgesRepository reports whether the write would make a folder look like a
// bare repository, whose config git obeys, or would change one.
func (w *Workspace) forgesRepository(rel string, data []byte) bool {
	if fold(path.Base(rel)) == "head" && isHead(data) {
		return true
	}
	parts := []string{"config", "config.worktree", "commondir", "hooks", "objects", "refs", "modules", "worktrees"}
	for here, name := range steps(rel) {
		if !slices.Contains(parts, fold(name)) {
			continue
		}
		head := path.Join(path.Dir(here), "HEAD")
		if target, err := w.root.Readlink(head); err == nil && strings.HasPrefix(target, "refs/") {
			return true
		}
		if content, err := w.readUnjudged(head, gitrepo.MaxConfig); err == nil && isHead(content) {
			return true
		}
	}
	return false
}

// isHead reports whether git would take content for a HEAD file.
func isHead(content []byte) bool {
	const hashLength = 40
	start := string(content[:min(len(content), hashLength)])
	return strings.HasPrefix(start, "ref:") || len(start) == hashLength && strings.Trim(start, "0123456789abcdefABCDEF") == ""
}
