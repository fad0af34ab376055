package workspace

import (
	"path"
	"slices"
	"strings"
)

// steersGit reports whether writing data to rel could make git run code.
func (w *Workspace) steersGit(rel string, data []byte) bool {
	return w.forgesRepository(rel, data)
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
		if content, err := w.readUnjudged(head, maxExcludes); err == nil && isHead(content) {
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
