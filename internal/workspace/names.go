package workspace

import (
	"iter"
	"path"
	"runtime"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"
)

// class is what a name alone says about a file.
type class uint8

const (
	ordinary       class = iota
	envFile              // .env and .env.*
	envTemplate          // ordinary when tracked
	localSecret          // protected only when untracked
	sshFolder            // .ssh
	settingsFolder       // .polycode
	gitEntry             // .git
)

// classify is the one list of protected names.
func classify(name string) class {
	switch name = fold(name); name {
	case ".git":
		return gitEntry
	case ".ssh":
		return sshFolder
	case ".polycode":
		return settingsFolder
	case ".env.example", ".env.sample", ".env.template":
		return envTemplate
	case ".env":
		return envFile
	case ".envrc", ".dev.vars", ".npmrc", ".netrc":
		return localSecret
	}
	switch {
	case strings.HasPrefix(name, ".env."):
		return envFile
	case strings.HasSuffix(name, ".env"), strings.HasSuffix(name, ".tfstate"), strings.HasSuffix(name, ".tfstate.backup"):
		return localSecret
	}
	return ordinary
}

// fold reduces a name to one spelling of all that some file system takes for
// it: in any case, with invisible characters, and on Windows with a stream or
// trailing dots.
func fold(name string) string {
	if runtime.GOOS == "windows" {
		name, _, _ = strings.Cut(name, ":")
		name = strings.TrimRight(name, ". ")
	}
	for i := range len(name) {
		if name[i] > unicode.MaxASCII {
			return strings.Map(func(r rune) rune {
				if unicode.Is(unicode.Cf, r) {
					return -1
				}
				return unicode.ToLower(unicode.ToUpper(r))
			}, name)
		}
	}
	return strings.ToLower(name)
}

// Protected reports whether a slash-separated path is protected by name alone:
// .env, .env.*, .git, .ssh and .polycode (bar memory.md and reviews/) at any
// depth. Only a Workspace knows the exceptions and the other kinds.
func Protected(rel string) bool {
	for here, name := range steps(rel) {
		switch classify(name) {
		case envFile, envTemplate, sshFolder, gitEntry:
			return true
		case settingsFolder:
			if !isShared(rel[len(here):]) {
				return true
			}
		}
	}
	return false
}

// Sensitive is Protected, and also true of every name that a Workspace would
// protect in some cases, such as an untracked prod.env.
func Sensitive(rel string) bool {
	for _, name := range steps(rel) {
		if classify(name) != ordinary {
			return true
		}
	}
	return false
}

// shared are the entries of .polycode that the agent may use.
var shared = [...]string{"memory.md", "reviews"}

// isShared judges what follows ".polycode" in a path.
func isShared(rest string) bool {
	return rest == "/"+shared[0] || within(rest, "/"+shared[1])
}

// steps yields each leading part of a path with its last name.
func steps(rel string) iter.Seq2[string, string] {
	return func(yield func(here, name string) bool) {
		end := -1
		for name := range strings.SplitSeq(rel, "/") {
			end += 1 + len(name)
			if !yield(rel[:end], name) {
				return
			}
		}
	}
}

// within reports whether rel is dir or lies below it.
func within(rel, dir string) bool {
	return strings.HasPrefix(rel, dir) && (len(rel) == len(dir) || rel[len(dir)] == '/')
}

// Match is the meaning of a rule's path glob. A pattern with no slash, or only
// a final one, matches at any depth; any other starts at the top of the project.
// What matches a folder matches all below it. Case counts except on macOS and
// Windows.
func Match(pattern, rel string) bool {
	g := compileGlob(pattern)
	for here, name := range steps(rel) {
		if g.matches(here, name) {
			return true
		}
	}
	return false
}

const foldsCase = runtime.GOOS == "darwin" || runtime.GOOS == "windows"

type glob struct {
	text     string // as written
	pattern  string
	anchored bool
}

func compileGlob(text string) glob {
	pattern := strings.TrimSuffix(text, "/")
	g := glob{text: text, anchored: strings.Contains(pattern, "/"), pattern: strings.TrimPrefix(path.Clean(pattern), "/")}
	if g.pattern == "." && text != "" {
		g.pattern = "**"
	}
	if foldsCase {
		g.pattern = strings.ToLower(g.pattern)
	}
	return g
}

// matches judges one entry, not its parents. A pattern also matches its own
// text, so that app/[id]/keys.ts needs no escapes.
func (g glob) matches(rel, name string) bool {
	if !g.anchored {
		rel = name
	}
	if foldsCase {
		rel = strings.ToLower(rel)
	}
	return rel == strings.TrimSuffix(g.pattern, "/**") || doublestar.MatchUnvalidated(g.pattern, rel)
}
