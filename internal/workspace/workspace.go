// Package workspace is the one way to a project's files, and holds the one list
// of protected paths.
package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"polycode/internal/gitrepo"
	"polycode/internal/tree"
)

// maxLinks is how many symbolic links one path may pass through.
const maxLinks = 40

// Options adds to what is protected, or takes from it.
type Options struct {
	DenyRead []string // the globs of Read(...) deny rules
	Expose   []string // protected files that commands, not tools, may see; globs from the top of the project
	Private  []string // poly's own folders, absolute; hidden if inside the project
	// State returns the folder in which to remember a project's protected files between runs.
	State func(root string) string
}

// Workspace is a project. It is safe for concurrent use.
type Workspace struct {
	path string // absolute, links followed
	dir  string
	repo *gitrepo.Repo
	root *os.Root
	tree *tree.Tree

	mu    sync.RWMutex
	guard *guard
	env   envValues

	listMu       sync.Mutex
	list         fileList
	userExcludes func() string // the path of the user's ignore file
}

// FindRoot returns the absolute path of the project that holds startDir.
func FindRoot(startDir string) (string, error) {
	w, err := find(startDir)
	if err != nil {
		return "", err
	}
	return w.path, nil
}

func find(startDir string) (*Workspace, error) {
	dir, err := filepath.Abs(startDir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot open the start folder: %w", err)
	}
	if repo := gitrepo.Find(dir); repo != nil && !holdsHome(repo.WorkTree) {
		return &Workspace{path: repo.WorkTree, dir: dir, repo: repo}, nil
	}
	if holdsHome(dir) {
		return nil, fmt.Errorf("%s cannot be a project, since the agent would see all your files; start poly in a project's folder", dir)
	}
	return &Workspace{path: dir, dir: dir}, nil
}

// Open finds the project that holds startDir. It scans nothing.
func Open(startDir string, o Options) (*Workspace, error) {
	w, err := find(startDir)
	if err != nil {
		return nil, err
	}
	if w.root, err = os.OpenRoot(w.path); err != nil {
		return nil, fmt.Errorf("cannot open the project: %w", err)
	}
	w.tree, w.guard = tree.New(w.path), newGuard(w)
	w.userExcludes = sync.OnceValue(func() string { return w.repo.Obeyed().Excludes })
	if err := w.Configure(o); err != nil {
		_ = w.Close()
		return nil, err
	}
	return w, nil
}

// holdsHome reports whether dir is home, above it, or the top of a disk.
func holdsHome(dir string) bool {
	if dir == filepath.Dir(dir) {
		return true
	}
	info, err := os.Stat(dir)
	home, homeErr := os.UserHomeDir()
	if err != nil || homeErr != nil {
		return false
	}
	for home, _ = follow(home); home != filepath.Dir(home); home = filepath.Dir(home) {
		if other, err := os.Stat(home); err == nil && os.SameFile(info, other) {
			return true
		}
	}
	return false
}

// Configure replaces the options, as after the user approves a project's
// config. What a deny rule has hidden stays hidden.
func (w *Workspace) Configure(o Options) error {
	p := policy{state: o.State}
	for _, text := range o.DenyRead {
		if !doublestar.ValidatePattern(text) {
			return fmt.Errorf(`the rule Read(%s) is not a valid glob; close each [ and {, or put \ before it`, text)
		}
		p.deny = append(append(p.deny, compileGlob(text)), w.rooted(text)...)
	}
	for _, text := range o.Expose {
		p.expose = append(append(p.expose, compileGlob("/"+filepath.ToSlash(text))), w.rooted(text)...)
	}
	for _, dir := range o.Private {
		if rel, err := w.locate(dir); err == nil && dir != "" {
			if rel == "." {
				return fmt.Errorf("%s holds poly's own keys or state and cannot be a project; start poly in another folder", dir)
			}
			p.private = append(p.private, rel)
		}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.guard.policy, w.guard.snapshot = p, nil
	return nil
}

// rooted respells a glob whose fixed part is absolute, starts at ~ or passes
// through a link, if it leads into the project.
func (w *Workspace) rooted(text string) []glob {
	if !strings.Contains(filepath.ToSlash(text), "/") {
		return nil
	}
	base, rest := doublestar.SplitPattern(filepath.ToSlash(text))
	if base = expandHome(base); !filepath.IsAbs(base) {
		base = filepath.Join(w.path, base)
	}
	rel, err := w.locate(base)
	if err != nil {
		return nil
	}
	g := compileGlob("/" + rel + "/" + rest)
	if g.text = text; g == compileGlob(text) {
		return nil
	}
	return []glob{g}
}

// Root returns the project's absolute path, with links followed.
func (w *Workspace) Root() string { return w.path }

// Dir returns the absolute start folder, where relative paths begin.
func (w *Workspace) Dir() string { return w.dir }

// Repo returns the project's git repository, or nil.
func (w *Workspace) Repo() *gitrepo.Repo { return w.repo }

// Abs turns a path as Resolve and Files give it into one that they accept,
// whatever the start folder.
func (w *Workspace) Abs(rel string) string { return filepath.Join(w.path, filepath.FromSlash(rel)) }

// Display spells a path as Resolve and Files give it from the start folder.
func (w *Workspace) Display(rel string) string {
	if w.dir == w.path {
		return rel
	}
	shown, _ := filepath.Rel(w.dir, w.Abs(rel))
	return filepath.ToSlash(shown)
}

// Close releases the project.
func (w *Workspace) Close() error {
	w.tree.Close()
	w.mu.Lock()
	defer w.mu.Unlock()
	w.guard.release()
	return w.root.Close()
}

// Resolve returns the slash-separated path from the top of the project ("." for
// the top itself), with links followed. The file need not exist. The error is a
// *Refused if the path is outside the project or protected.
func (w *Workspace) Resolve(path string) (string, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if err := w.guard.survey(context.Background()); err != nil {
		return "", err
	}
	return w.resolve(path, reason.protects)
}

// Named returns a *Refused if a command that names path must not run, since it
// could not see a file there. Unlike Resolve, it passes paths outside the
// project, .git, exposed files and tracked .env files. To be cheap, it knows
// links' targets only as of the last other query.
func (w *Workspace) Named(ctx context.Context, path string) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.guard.snapshot == nil {
		if err := w.guard.survey(ctx); err != nil {
			return err
		}
	}
	if _, err := w.resolve(path, reason.hides); errors.Is(err, ErrProtected) {
		return err
	}
	return nil
}

func (w *Workspace) resolve(path string, refuses func(reason) bool) (string, error) {
	rel, err := w.locate(path)
	// The name counts as well as the file: .env may be a link.
	if named, ok := w.relative(filepath.Clean(w.absolute(path))); ok && named != rel {
		if r := w.guard.judge(named); refuses(r) {
			return "", r.refuse(path)
		}
	}
	if err != nil {
		return "", err
	}
	if r := w.guard.judge(rel); refuses(r) {
		return "", r.refuse(path)
	}
	return rel, nil
}

// locate is Resolve without the question of protection.
func (w *Workspace) locate(path string) (string, error) {
	if path == "" || strings.ContainsRune(path, 0) {
		return "", errors.New("the path is empty or holds a NUL byte; give a path in the project")
	}
	target, err := followFrom(w.path, w.absolute(path))
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	rel, ok := w.relative(target)
	if !ok {
		return "", &Refused{Path: path, kind: ErrOutside, why: "file tools work only inside " + w.path}
	}
	return rel, nil
}

// absolute does not clean the path: .. means something else after a link.
func (w *Workspace) absolute(path string) string {
	if path = expandHome(filepath.FromSlash(path)); filepath.IsAbs(path) {
		return path
	}
	return w.dir + string(filepath.Separator) + path
}

func (w *Workspace) relative(abs string) (string, bool) {
	rel, err := filepath.Rel(w.path, abs)
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}

func expandHome(path string) string {
	if within(filepath.ToSlash(path), "~") {
		if home, err := os.UserHomeDir(); err == nil {
			return home + path[1:]
		}
	}
	return path
}

func follow(abs string) (string, error) { return followFrom("", abs) }

// followFrom follows the links in an absolute path whose end may be missing,
// as filepath.EvalSymlinks cannot. The folder known, if given, has none.
func followFrom(known, abs string) (string, error) {
	const separator = string(filepath.Separator)
	split := func(abs string) (done, rest string) {
		if known != "" && strings.HasPrefix(abs, known+separator) {
			return known, abs[len(known):]
		}
		volume := filepath.VolumeName(abs)
		return volume + separator, abs[len(volume):]
	}
	done, rest := split(abs)
	for links := 0; rest != ""; {
		var name string
		name, rest, _ = strings.Cut(rest, separator)
		next := filepath.Join(done, name)
		if name == "" || name == "." || name == ".." {
			done = next
			continue
		}
		if info, err := os.Lstat(next); err != nil || info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) == 0 {
			done = next
			continue
		}
		target, err := os.Readlink(next)
		if err != nil {
			done = next
			continue
		}
		if links++; links > maxLinks {
			return "", errors.New("too many levels of symbolic links")
		}
		if rest = target + separator + rest; filepath.IsAbs(target) {
			done, rest = split(rest)
		}
	}
	return done, nil
}
