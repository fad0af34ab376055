// Package gitrepo reads a git repository's files without running git, so
// nothing in the repository can make it run code.
package gitrepo

import (
	"os"
	"path/filepath"
	"strings"
)

// Repo is where a checkout keeps its parts. The paths are absolute. They come
// from files in the project, so check them before you grant access to them.
type Repo struct {
	WorkTree  string
	GitDir    string // HEAD and the index
	CommonDir string // objects, refs and config; differs in a linked worktree
}

// Find returns the checkout that holds the absolute path dir, or nil.
func Find(dir string) *Repo {
	for {
		if repo := At(dir); repo != nil {
			return repo
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return nil
		}
		dir = parent
	}
}

// At returns the checkout whose top folder is dir, or nil.
func At(dir string) *Repo {
	gitDir := pointer(filepath.Join(dir, ".git"), "gitdir: ", filepath.Join(dir, ".git"))
	if _, err := os.Lstat(filepath.Join(gitDir, "HEAD")); err != nil {
		return nil
	}
	return &Repo{WorkTree: dir, GitDir: gitDir, CommonDir: pointer(filepath.Join(gitDir, "commondir"), "", gitDir)}
}

// pointer follows a one-line file that names a folder.
func pointer(file, prefix, otherwise string) string {
	const maxPointer = 4096
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > maxPointer {
		return otherwise
	}
	text, err := os.ReadFile(file)
	target, ok := strings.CutPrefix(strings.TrimSpace(string(text)), prefix)
	if err != nil || !ok {
		return otherwise
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(file), target)
	}
	return filepath.Clean(target)
}
