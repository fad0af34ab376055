package plan

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"polycode/internal/gitrepo"
	"polycode/internal/workspace"
)

// gitGuard keeps commands from making git run code on the host. Each file that
// git obeys is either the user's, and frozen, or new, and then it is
// quarantined unless it is harmless.
type gitGuard struct {
	*Planner
	user        userGit
	lastVisited map[string]bool
	users       map[string]bool // the user's, as of the last survey
	made        map[string]bool // harmless, and left to the commands that made them
	tops        []string        // the work trees that the last survey found
	steps       map[string]bool // the lines of unfinished rebases that are the user's
}

func newGitGuard(p *Planner) gitGuard {
	return gitGuard{Planner: p, user: readUserGit(p.Home, p.options.Workspace.Repo()), steps: map[string]bool{}}
}

// sharedFolder returns the git folder, outside the project, of a linked
// worktree or a submodule. The project's .git file can name any folder, so that
// folder must name the project in turn.
func (g *gitGuard) sharedFolder() string {
	repo := g.options.Workspace.Repo()
	if repo == nil {
		return ""
	}
	dir, _ := Trace(repo.GitDir)
	common, _ := Trace(repo.CommonDir)
	if Within(g.root, dir) {
		return ""
	}
	if back, _ := from(dir, firstLine(filepath.Join(dir, "gitdir"))); back == g.abs(".git") && filepath.Dir(dir) == filepath.Join(common, "worktrees") {
		return common
	}
	settings, _ := gitrepo.ReadConfig(filepath.Join(dir, "config"))
	for _, s := range settings {
		if s.Key() == "core.worktree" {
			if back, _ := from(dir, s.Value); back == g.root {
				return dir
			}
		}
	}
	return ""
}

// gitSurvey is one pass over all that git obeys.
type gitSurvey struct {
	*gitGuard
	reach Reach
	moment
	nowUsers  map[string]bool
	nowMade   map[string]bool
	visited   map[string]bool
	hookPaths map[string][]string // core.hooksPath, by config file with its includes

	rules   []Rule // for every command
	history []Rule // and for those that do not run git
	notes   []string
	err     error
}

func (g *gitGuard) survey(masks *workspace.Masks, reach Reach, when moment) *gitSurvey {
	if g.lastVisited == nil {
		reach = ReachNothing
	}
	s := &gitSurvey{
		gitGuard: g, reach: reach, moment: when,
		nowUsers: map[string]bool{}, nowMade: map[string]bool{}, visited: map[string]bool{}, hookPaths: map[string][]string{},
	}
	for _, file := range g.user.files {
		s.config(file, 0)
	}
	// A repository stays known if a folder above it can no longer be listed.
	tops := append(g.tops, g.root)
	g.tops = nil
	for _, top := range slices.Compact(slices.Sorted(slices.Values(tops))) {
		s.checkout(top)
	}
	if masks != nil {
		for _, rel := range masks.GitEntries {
			s.checkout(filepath.Dir(g.abs(rel)))
		}
		for _, rel := range masks.Unreadable {
			s.unlisted(g.abs(rel))
		}
		for _, rel := range masks.Heads {
			s.bareRepository(g.abs(rel))
		}
	}
	g.users, g.made, g.lastVisited = s.nowUsers, s.nowMade, s.visited
	return s
}

// first reports whether the survey meets a path, in a role, for the first time.
func (s *gitSurvey) first(role, path string) bool {
	met := s.visited[role+path]
	s.visited[role+path] = true
	return !met
}

// named surveys a path that one of the user's settings names. If that setting
// is new, the user has just chosen what is there.
func (s *gitSurvey) named(path string, survey func()) {
	if s.first("named", path); !s.lastVisited["named"+path] {
		defer func(reach Reach) { s.reach = reach }(s.reach)
		s.reach = ReachNothing
	}
	survey()
}

// reachable reports whether a command may have written path since the last survey.
func (s *gitSurvey) reachable(path string) bool {
	if s.reach == ReachNothing || !s.writable(path) {
		return false
	}
	return s.reach == ReachGit || s.current == nil || accessOf(s.current.Rules).at(path) != Frozen
}

// claim reports whether an existing path is the user's. If not, and danger
// gives a reason, the caller's file is quarantined; kept then is false.
func (s *gitSurvey) claim(path string, danger func() string) (users, kept bool) {
	id := identity(path)
	if !s.users[id] && !s.nowUsers[id] {
		reachable := s.reachable(path)
		reason := ""
		if reachable || s.made[path] {
			reason = danger()
		}
		if reachable && reason != "" {
			s.quarantine(path, reason)
			return false, false
		}
		top := s.moment == starting && Within(s.abs(".git"), path) && !s.users[s.abs(".git")]
		if (reachable || s.made[path]) && reason == "" && !top {
			s.nowMade[path] = true
			return false, true
		}
	}
	s.nowUsers[id] = true
	return true, true
}

// identity tells a link from what replaces it, since not every backend can pin one.
func identity(path string) string {
	if target, err := os.Readlink(path); err == nil {
		return path + "\x00" + target
	}
	return path
}

// protect adds a rule for one of the user's paths, which then cannot be moved.
func (s *gitSurvey) protect(path string, access Access) {
	s.rules = append(append(s.rules, existing(path, access)...), s.pinParents(path)...)
}

// follow returns where a path that git obeys leads, if it exists. The user's
// links on the way are pinned; a command's is quarantined.
func (s *gitSurvey) follow(dir, path string) (string, fs.FileInfo) {
	real, links := from(dir, path)
	info, err := os.Lstat(real)
	if errors.Is(err, fs.ErrPermission) && s.reachable(real) {
		_ = s.inRoot(real, func(*os.Root, string) error {
			real, links = from(dir, path)
			info, err = os.Lstat(real)
			return err
		})
	}
	if errors.Is(err, fs.ErrPermission) {
		s.protect(real, Hidden)
	}
	for _, link := range links {
		if users, _ := s.claim(link, func() string { return "it is a link, which could lead git anywhere" }); !users {
			return "", nil
		}
		s.protect(link, Pinned)
	}
	return real, info
}

// checkout surveys the repository whose work tree is top.
func (s *gitSurvey) checkout(top string) {
	if !s.first("checkout", top) {
		return
	}
	dir, info := s.follow(top, ".git")
	if info == nil {
		return
	}
	s.tops = append(s.tops, top)
	if !info.IsDir() {
		file, target := dir, strings.TrimPrefix(firstLine(dir), "gitdir: ")
		users, kept := s.claim(file, func() string {
			if real, _ := from(top, target); !s.writable(real) {
				return "it leads git to a folder outside the project"
			}
			return ""
		})
		if users {
			s.protect(file, Frozen)
		}
		if !kept {
			return
		}
		if dir, info = s.follow(top, target); info == nil {
			return
		}
	}
	common := s.gitFolder(dir)
	for _, file := range append(slices.Clone(s.user.files), filepath.Join(common, "config"), filepath.Join(dir, "config.worktree")) {
		for _, path := range s.hookPaths[file] {
			s.named(path, func() {
				s.hooks(top, path)
				if filepath.Base(path) == "_" { // husky's stubs run the scripts beside their folder
					s.hooks(top, filepath.Dir(path))
				}
			})
		}
	}
}

// gitFolder surveys a git folder, and returns the one that holds its config.
func (s *gitSurvey) gitFolder(dir string) (common string) {
	common = dir
	if file, info := s.follow(dir, "commondir"); info != nil {
		users, kept := s.claim(file, func() string {
			beingWritten := info.Mode().IsRegular() && info.Size() == 0
			if real, _ := from(dir, firstLine(file)); filepath.Dir(dir) != filepath.Join(real, "worktrees") && !beingWritten {
				return "it leads git to another repository's config"
			}
			return ""
		})
		if users {
			s.protect(file, Frozen)
		}
		if kept {
			common, _ = s.follow(dir, firstLine(file))
		}
	}
	if common == "" || !s.first("folder", dir) {
		return common
	}
	if users, _ := s.claim(dir, func() string { return "" }); users {
		s.protect(dir, Pinned)
		if Within(dir, s.root) { // a worktree inside its bare repository
			s.history = slices.Concat(s.history, existing(filepath.Join(dir, "objects"), Frozen), existing(filepath.Join(dir, "refs"), Frozen))
		} else {
			s.history = append(s.history, existing(dir, Frozen)...)
		}
	}
	s.config(filepath.Join(dir, "config.worktree"), 0)
	s.rebase(dir)
	s.nested(dir, "modules", 0)
	if common != dir {
		// Git would prune a worktree that it cannot see.
		if back, _ := from(dir, firstLine(filepath.Join(dir, "gitdir"))); s.nowUsers[dir] && !Within(s.root, back) {
			s.protect(dir, Frozen)
		} else if s.nowUsers[dir] {
			s.protect(filepath.Join(dir, "gitdir"), Frozen)
		}
		s.gitFolder(common)
		return common
	}
	s.config(filepath.Join(dir, "config"), 0)
	s.hooks(dir, "hooks")
	s.nested(dir, "worktrees", 0)
	return common
}

// nested surveys the git folders of submodules or worktrees, whose names may hold slashes.
func (s *gitSurvey) nested(parent, name string, depth int) {
	dir, info := s.follow(parent, name)
	if info == nil || !info.IsDir() || !s.first("nested", dir) {
		return
	}
	if depth > 0 && slices.ContainsFunc([]string{"HEAD", "config", "commondir"}, func(name string) bool {
		info, err := os.Lstat(filepath.Join(dir, name))
		return err == nil && !info.IsDir()
	}) {
		s.gitFolder(dir)
		return
	}
	for _, entry := range s.list(dir) {
		s.nested(dir, entry.Name(), depth+1)
	}
}

// config surveys a config file and all that it may include.
func (s *gitSurvey) config(path string, depth int) {
	if depth > maxIncludes || !s.first("config", path) {
		return
	}
	file, info := s.follow("", path)
	if info == nil {
		return
	}
	settings, err := gitrepo.ReadConfig(file)
	if users, _ := s.claim(file, func() string { return s.configDanger(file, settings, err) }); !users {
		return
	}
	s.protect(file, Frozen)
	if shown := forCommands(settings); !slices.Equal(shown, settings) || err != nil && info.Mode().IsRegular() {
		for _, r := range existing(file, Replaced) {
			r.Content = gitrepo.FormatConfig(shown)
			s.rules = append(s.rules, r)
		}
	}
	for _, setting := range settings {
		if inner := included(setting, path); inner != "" {
			s.named(inner, func() { s.config(inner, depth+1) })
			s.hookPaths[path] = append(s.hookPaths[path], s.hookPaths[inner]...)
		} else if setting.Key() == "core.hookspath" && setting.Value != "" {
			s.hookPaths[path] = append(s.hookPaths[path], Expand(setting.Value, ""))
		}
	}
}

// hooks surveys a folder of hooks, and the scripts that they link to.
func (s *gitSurvey) hooks(base, path string) {
	dir, info := s.follow(base, path)
	if info == nil || !info.IsDir() || !s.writable(dir) || !s.first("hooks", dir) {
		return
	}
	hooks := slices.DeleteFunc(s.list(dir), func(entry fs.DirEntry) bool { return !gitrepo.IsHook(entry.Name()) })
	users := false
	if !Within(dir, s.root) {
		var kept bool
		if users, kept = s.claim(dir, func() string { return hooksDanger(hooks) }); !kept {
			return
		}
	}
	if users {
		s.protect(dir, Frozen)
	}
	for _, hook := range hooks {
		if users { // no command can have written it
			s.nowUsers[identity(filepath.Join(dir, hook.Name()))] = true
		}
		if script, info := s.follow(dir, hook.Name()); info != nil {
			if users, _ := s.claim(script, func() string { return "git would run it as a hook" }); users {
				s.protect(script, Frozen)
			}
		}
	}
}
