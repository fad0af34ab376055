package plan

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"polycode/internal/tree"
)

const separator = string(filepath.Separator)

// Within reports whether path is dir or lies under it. Both must be clean.
func Within(dir, path string) bool {
	rest, ok := strings.CutPrefix(path, dir)
	return ok && dir != "" && (rest == "" || rest[0] == filepath.Separator || strings.HasSuffix(dir, separator))
}

func withinAny(dirs []string, path string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool { return Within(dir, path) })
}

// Trace follows the links in an absolute path, which need not exist. It
// returns where the path leads and each link on the way.
func Trace(path string) (real string, links []string) {
	if filepath.IsAbs(path) && !strings.Contains(path, "..") && linkless(path) {
		return filepath.Clean(path), nil
	}
	const maxLinks = 40
	rest := filepath.FromSlash(path)
	for rest != "" {
		if filepath.IsAbs(rest) {
			volume := filepath.VolumeName(rest)
			real, rest = volume+separator, strings.TrimLeft(rest[len(volume):], separator)
		}
		var name string
		name, rest, _ = strings.Cut(rest, separator)
		rest = strings.TrimLeft(rest, separator)
		next := filepath.Join(real, name)
		target, err := os.Readlink(next)
		if err != nil || len(links) == maxLinks {
			real = next
			continue
		}
		links = append(links, next)
		rest = target + separator + rest
	}
	return real, links
}

// Expand makes a path from the settings absolute: from home if it begins with
// ~, else from base.
func Expand(path, base string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, path[1:])
		}
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// accessMap finds the rule that governs a path.
type accessMap map[string]Access

func accessOf(rules []Rule) accessMap {
	m := make(accessMap, len(rules))
	for _, r := range rules {
		if m[r.Path] = r.Access; r.Seeded {
			m[r.Path] = ReadOnly // as far as the host's files go
		}
	}
	return m
}

func (m accessMap) at(path string) Access {
	for {
		if access, ok := m[path]; ok || path == filepath.Dir(path) {
			return access
		}
		path = filepath.Dir(path)
	}
}

// existing returns the rule for a path as a list: empty if there is no such path.
// A folder that is closed to the search is hidden instead, since a command
// could open it again.
func existing(path string, access Access) []Rule {
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrPermission) && path != filepath.Dir(path) {
		return existing(filepath.Dir(path), Hidden)
	} else if err != nil {
		return nil
	}
	r := Rule{Path: path, Access: access, Dir: info.IsDir(), Inode: tree.Inode(info)}
	if !r.Dir && access != Writable && access != ReadOnly {
		r.Time = time.Unix(0, tree.ChangeTime(info))
	}
	return []Rule{r}
}

// pinParents keeps a path from being moved with a folder above it.
func (p *Planner) pinParents(path string) (rules []Rule) {
	for dir := filepath.Dir(path); p.writable(filepath.Dir(dir)) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		rules = append(rules, existing(dir, Pinned)...)
	}
	return rules
}

// writable reports whether the base rules let commands change the host's path.
func (p *Planner) writable(path string) bool {
	for _, r := range slices.Backward(p.Base) {
		if Within(r.Path, path) {
			return r.Access == Writable
		}
	}
	return false
}
