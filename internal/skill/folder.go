package skill

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"polycode/internal/tree"
	"polycode/internal/workspace"
)

type folderKind int

const (
	open   folderKind = iota // in the project: the workspace judges each file
	closed                   // under .polycode: no link leads out of it
	users                    // in the config folder: likewise, but it may itself be a link
)

// folder holds definitions, or is one skill's. Unless it is open, its path holds no link.
type folder struct {
	Sources
	path string
	kind folderKind
}

var errLeaves = errors.New("it links out of its folder; put a copy there")

func (f folder) enter(name string) (folder, error) {
	f.path = filepath.Join(f.path, name)
	if f.kind == open {
		return f, nil
	}
	target, err := filepath.EvalSymlinks(f.path)
	if err != nil {
		return f, err
	}
	config, _ := filepath.EvalSymlinks(f.Config)
	if _, holdsKeys := inside(target, config); holdsKeys || f.kind == closed && target != f.path {
		return f, errLeaves
	}
	f.path = target
	return f, nil
}

func inside(dir, file string) (string, bool) {
	rel, err := filepath.Rel(dir, file)
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}

// locate returns the real path of an entry that may be read.
func (f folder) locate(name string) (string, error) {
	given := filepath.Join(f.path, name)
	if f.kind == open {
		rel, err := f.Project.Resolve(given)
		return f.Project.Abs(rel), err
	}
	target, err := filepath.EvalSymlinks(given)
	if err != nil {
		return "", err
	}
	for _, file := range []string{given, target} {
		inner, ok := inside(f.path, file)
		if !ok {
			return "", errLeaves
		}
		rel, inProject := inside(f.Project.Root(), file)
		if workspace.Sensitive(inner) || inProject && slices.ContainsFunc(f.Deny, func(glob string) bool { return workspace.Match(glob, rel) }) {
			return "", workspace.ErrProtected
		}
	}
	return target, nil
}

// entries lists a folder, without the names that start with a dot.
func (f folder) entries(name string) ([]fs.DirEntry, error) {
	dir, err := f.locate(name)
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	if len(entries) > maxEntries {
		return nil, fmt.Errorf("it has over %d entries; remove some", maxEntries)
	}
	return slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return strings.HasPrefix(e.Name(), ".") }), err
}

// files lists the slash-separated paths below the folder, the nearest first.
func (f folder) files(skip func(string, error)) (files []string) {
	seen := 0
	for dirs := []string{"."}; len(dirs) > 0; dirs = dirs[1:] {
		entries, err := f.entries(dirs[0])
		skip(filepath.Join(f.path, dirs[0]), err)
		if seen += len(entries); seen > maxEntries {
			skip("the rest of "+f.path, fmt.Errorf("it has over %d entries; remove some", maxEntries))
			break
		}
		for _, entry := range entries {
			name := path.Join(dirs[0], entry.Name())
			if info, err := os.Stat(filepath.Join(f.path, name)); err != nil || !info.IsDir() {
				files = append(files, name)
			} else if strings.Count(name, "/") < maxDepth && entry.Name() != "node_modules" {
				dirs = append(dirs, name)
			}
		}
	}
	return files
}

func (f folder) read(name string, limit int64) ([]byte, error) {
	if f.kind == open {
		return f.Project.ReadFile(filepath.Join(f.path, name), limit)
	}
	target, err := f.locate(name)
	if err != nil {
		return nil, err
	}
	top := f.path
	if f.kind == closed {
		top = f.Project.Root()
	}
	rel, _ := inside(top, target)
	root, err := os.OpenRoot(top)
	if err != nil {
		return nil, err
	}
	return readBelow(root, rel, limit)
}

// readBelow follows no link, so it reads the file that locate judged. It closes dir.
func readBelow(dir *os.Root, rel string, limit int64) ([]byte, error) {
	defer dir.Close()
	if name, rest, deeper := strings.Cut(rel, "/"); deeper {
		next, _, err := tree.OpenFolder(dir, name)
		if err != nil {
			return nil, err
		}
		return readBelow(next, rest, limit)
	}
	file, info, err := tree.OpenFile(dir, rel)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if tree.Links(info) > 1 {
		return nil, errors.New("it is a hard link, perhaps to a protected file; put a copy there")
	}
	if info.Size() > limit {
		return nil, fmt.Errorf("%w: %d bytes, and the limit is %d", workspace.ErrTooLarge, info.Size(), limit)
	}
	return io.ReadAll(io.LimitReader(file, limit))
}
