package skill

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"polycode/internal/workspace"
)

const (
	// MaxDefinitions is how many of one kind are loaded.
	MaxDefinitions = 500
	// maxEntries and maxDepth bound the walk of one folder.
	maxEntries, maxDepth = 2000, 4
)

// Sources is where definitions are: the config folder, then .polycode, .agents
// and .claude in each folder from the start folder up to the project's top. The
// first definition of a name counts, so a repository cannot replace the user's.
type Sources struct {
	Config  string
	Project *workspace.Workspace
	Deny    []string             // the globs of Read(...) deny rules
	Skipped func(message string) // hears of each file that cannot be used, and why
}

// List returns the Markdown files in the subfolder sub, such as "agents". One
// at a/b.md is named a:b unless it has a name field.
func (s Sources) List(sub string) []Definition {
	return s.gather(sub, func(f folder, load loader) {
		for _, file := range f.files(s.skip) {
			if ext := path.Ext(file); strings.EqualFold(ext, ".md") && !strings.EqualFold(path.Base(file), "README.md") {
				load(f, file, strings.ReplaceAll(strings.TrimSuffix(file, ext), "/", ":"))
			}
		}
	})
}

// Skills returns each skills/NAME/SKILL.md.
func (s Sources) Skills() []Definition {
	return s.gather("skills", func(f folder, load loader) {
		entries, err := f.entries(".")
		s.skip(f.path, err)
		for _, entry := range entries {
			if entry.Type().IsRegular() {
				continue
			}
			own, err := f.enter(entry.Name())
			var inside []fs.DirEntry
			if err == nil {
				inside, err = own.entries(".")
			}
			s.skip(filepath.Join(f.path, entry.Name()), err)
			if i := slices.IndexFunc(inside, func(e fs.DirEntry) bool { return strings.EqualFold(e.Name(), "SKILL.md") }); i >= 0 {
				load(own, inside[i].Name(), entry.Name())
			}
		}
	})
}

type loader func(f folder, file, name string)

func (s Sources) gather(sub string, scan func(folder, loader)) (found []Definition) {
	for _, f := range s.folders(sub) {
		read := 0
		scan(f, func(in folder, file, name string) {
			if read++; read > MaxDefinitions {
				if read == MaxDefinitions+1 {
					s.skip("the rest of "+f.path, fmt.Errorf("the limit is %d; remove some", MaxDefinitions))
				}
				return
			}
			var d Definition
			data, err := in.read(file, MaxFile)
			if err == nil {
				d, err = parse(data, name)
			}
			d.Path, d.folder = filepath.Join(in.path, file), in
			if s.skip(d.Path, err); err == nil && !slices.ContainsFunc(found, func(known Definition) bool { return known.Name == d.Name }) {
				found = append(found, d)
			}
		})
	}
	return found
}

// folders costs one failed system call for each that is not there.
func (s Sources) folders(sub string) (folders []folder) {
	add := func(parent folder) {
		dir := filepath.Join(parent.path, sub)
		if info, err := os.Stat(dir); err != nil || !info.IsDir() {
			return
		}
		f, err := parent.enter(sub)
		if s.skip(dir, err); err == nil {
			folders = append(folders, f)
		}
	}
	add(folder{Sources: s, path: s.Config, kind: users})
	for dir := s.Project.Dir(); ; dir = filepath.Dir(dir) {
		add(folder{Sources: s, path: filepath.Join(dir, ".polycode"), kind: closed})
		add(folder{Sources: s, path: filepath.Join(dir, ".agents")})
		add(folder{Sources: s, path: filepath.Join(dir, ".claude")})
		if len(dir) <= len(s.Project.Root()) {
			return folders
		}
	}
}

func (s Sources) skip(what string, err error) {
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		s.Skipped(fmt.Sprintf("skipped %s: %v", what, err))
	}
}

// Files lists the files in a skill's folder, but for SKILL.md. Other definitions have none.
func (d Definition) Files() []string {
	if !strings.EqualFold(filepath.Base(d.Path), "SKILL.md") {
		return nil
	}
	return slices.DeleteFunc(d.folder.files(func(string, error) {}), func(file string) bool { return file == filepath.Base(d.Path) })
}

// Read returns a file of at most limit bytes from a skill's folder.
func (d Definition) Read(file string, limit int64) ([]byte, error) {
	if !filepath.IsLocal(file) {
		return nil, errors.New("give a path inside the skill's folder")
	}
	return d.folder.read(file, limit)
}

// InReach reports whether the file tools and commands can see the definition's folder.
func (d Definition) InReach() bool { return d.folder.kind == open }

// Rank is lower for the source that takes precedence.
func (d Definition) Rank() int { return int(users - d.folder.kind) }

// UserOnly reports a skill that only the user may invoke.
func (d Definition) UserOnly() bool { return d.Is("disable-model-invocation", "true") }
