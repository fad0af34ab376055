package workspace

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"polycode/internal/gitrepo"
	"polycode/internal/tree"
)

// indexCache answers from the index of the innermost repository that holds a
// path. An index that cannot be read tracks nothing, which protects the most.
type indexCache struct {
	w     *Workspace
	repos map[string]*checkout // by the folder that holds .git
}

type checkout struct {
	repo  *gitrepo.Repo
	state fileState // of the index file
	index *gitrepo.Index
	blobs map[string][]byte
}

// fileState differs once a file has been replaced or written.
type fileState struct {
	inode         uint64
	size, changed int64
}

func stateOf(info fs.FileInfo, err error) fileState {
	if err != nil {
		return fileState{}
	}
	return fileState{tree.Inode(info), info.Size(), tree.ChangeTime(info)}
}

func indexState(repo *gitrepo.Repo) fileState {
	return stateOf(os.Stat(filepath.Join(repo.GitDir, "index")))
}

// refresh drops the indexes that have changed, and reports whether any had.
func (c *indexCache) refresh() (changed bool) {
	for dir, co := range c.repos {
		if indexState(co.repo) != co.state {
			delete(c.repos, dir)
			changed = true
		}
	}
	return changed
}

// holder returns the checkout that holds rel, or nil, and the path within it.
func (c *indexCache) holder(rel string) (*checkout, string) {
	for dir := rel; dir != "."; {
		dir = path.Dir(dir)
		if _, ok := c.w.guard.snapshot.Lookup(path.Join(dir, ".git")); !ok {
			continue
		}
		co := c.repos[dir]
		if co == nil {
			repo := gitrepo.At(c.w.Abs(dir))
			if repo == nil {
				continue
			}
			co = &checkout{repo: repo, state: indexState(repo), blobs: map[string][]byte{}}
			var err error
			if co.index, err = repo.ReadIndex(); err != nil {
				co.index = &gitrepo.Index{}
			}
			if c.repos == nil {
				c.repos = map[string]*checkout{}
			}
			c.repos[dir] = co
		}
		return co, strings.TrimPrefix(rel, dir+"/")
	}
	return nil, ""
}

func (c *indexCache) lookup(rel string) (*checkout, gitrepo.IndexEntry, bool) {
	co, inner := c.holder(rel)
	if co == nil {
		return nil, gitrepo.IndexEntry{}, false
	}
	entry, ok := co.index.Lookup(inner)
	return co, entry, ok
}

// matches reports whether rel is a regular file that holds the entry's text.
func (c *indexCache) matches(rel string, entry gitrepo.IndexEntry) bool {
	content, err := c.w.readUnjudged(rel, gitrepo.MaxBlob)
	return err == nil && entry.Matches(content)
}

// text returns what the index holds for an entry, or nil if it cannot be read.
func (co *checkout) text(entry gitrepo.IndexEntry) []byte {
	content, ok := co.blobs[entry.ID]
	if !ok {
		content, _ = co.repo.ReadBlob(entry)
		co.blobs[entry.ID] = content
	}
	return content
}
