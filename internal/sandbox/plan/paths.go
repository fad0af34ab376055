package plan

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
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
