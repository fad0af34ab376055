package plan

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"polycode/internal/gitrepo"
)

// isHook reports whether git runs a file of this name in a folder of hooks.
func isHook(name string) bool {
	name = strings.ToLower(name)
	return !strings.Contains(name, ".") && slices.ContainsFunc([]string{
		"pre-", "post-", "prepare-commit-msg", "commit-msg", "applypatch-msg", "update", "proc-receive",
		"reference-transaction", "push-to-checkout", "sendemail-validate", "fsmonitor-watchman", "p4-",
	}, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

func hooksDanger(hooks []fs.DirEntry) string {
	if len(hooks) == 0 {
		return ""
	}
	return "git would run the hook " + hooks[0].Name() + " in it"
}

// configDanger says why git must not read a config file that a command wrote.
func (s *gitSurvey) configDanger(file string, settings []gitrepo.Setting, err error) string {
	if err != nil {
		return "it is a git config that cannot be checked"
	}
	for _, setting := range settings {
		if setting.Key() == "core.worktree" {
			if top, _ := from(filepath.Dir(file), setting.Value); Within(s.root, top) && !strings.Contains(strings.ToLower(top[len(s.root):]), ".git") {
				continue
			}
		}
		helper := strings.HasSuffix(setting.Name, "url") || strings.HasSuffix(setting.Name, "remote")
		if !matches(setting, inert) || helper && strings.Contains(setting.Value, "::") {
			return "it sets " + setting.Key() + ", by which git could run a program"
		}
	}
	return ""
}

// rebase quarantines the plan of an unfinished rebase that has gained a command.
func (s *gitSurvey) rebase(dir string) {
	file, info := s.follow(dir, "rebase-merge/git-rebase-todo")
	if info == nil {
		return
	}
	text, err := gitrepo.ReadSmall(file)
	foreign := err != nil && s.reachable(file)
	for line := range strings.Lines(string(text)) {
		if words := strings.Fields(line); len(words) > 0 && (words[0] == "exec" || words[0] == "x") {
			if step := strings.Join(words[1:], " "); !s.reachable(file) {
				s.steps[step] = true
			} else if !s.steps[step] {
				foreign = true
			}
		}
	}
	// A rebase that is still running needs its plan.
	if foreign && s.moment != running {
		s.quarantine(file, "git rebase --continue would run the commands in it")
	}
}

// bareRepositories surveys the folders that have come to look like one, since
// git obeys such a folder's config when it is run there.
func (s *gitSurvey) bareRepositories(ctx context.Context) {
	changes, err := s.options.Workspace.Changes(ctx, s.cursor)
	if err == nil {
		s.cursor = changes.Next
	}
	candidates := append(slices.Clone(s.bare), s.root)
	for _, rel := range changes.Paths {
		if name := path.Base(rel); s.reach != ReachNothing && !strings.Contains("/"+rel, "/.git/") {
			if name == "HEAD" {
				rel = path.Dir(rel)
			}
			candidates = append(candidates, s.abs(rel))
		}
	}
	s.bare = nil
	for _, dir := range candidates {
		if filepath.Base(dir) == ".git" || !exists(filepath.Join(dir, "HEAD")) || !s.first("bare", dir) {
			continue
		}
		s.bare = append(s.bare, dir)
		if exists(filepath.Join(dir, "commondir")) || exists(filepath.Join(dir, "objects")) && exists(filepath.Join(dir, "refs")) {
			s.gitFolder(dir)
		}
	}
}

// list returns a folder's entries, even if a command has made it unreadable.
func (s *gitSurvey) list(dir string) []fs.DirEntry {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrPermission) && s.reachable(dir) {
		_ = s.inRoot(filepath.Join(dir, "entry"), func(*os.Root, string) error {
			entries, err = os.ReadDir(dir)
			return err
		})
	}
	return entries
}

// inRoot acts on a writable path without following a link out of the writable
// folder that holds it. It undoes any chmod that stands in the way.
func (s *gitSurvey) inRoot(file string, act func(root *os.Root, rel string) error) error {
	i := slices.IndexFunc(s.Base, func(r Rule) bool { return r.Access == Writable && Within(r.Path, file) })
	if i < 0 {
		return fs.ErrPermission
	}
	top := s.Base[i].Path
	rel, err := filepath.Rel(top, file)
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(top)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := act(root, rel); !errors.Is(err, fs.ErrPermission) {
		return err
	}
	dir := "."
	for name := range strings.SplitSeq(rel, separator) {
		if info, err := root.Lstat(dir); err == nil && info.IsDir() {
			_ = root.Chmod(dir, info.Mode()|0o700)
		}
		dir = filepath.Join(dir, name)
	}
	return act(root, rel)
}

// quarantine renames a file so that git ignores it. Nothing is lost.
func (s *gitSurvey) quarantine(file, reason string) {
	suffix := ".quarantined"
	if exists(file + suffix) {
		suffix += "-" + strings.ToLower(rand.Text()[:6])
	}
	shown := strings.TrimPrefix(file, s.root+separator)
	outcome := "is now " + shown + suffix
	err := s.inRoot(file, func(root *os.Root, rel string) error {
		// Git would follow a link among its submodules under any name.
		if target, err := root.Readlink(rel); err == nil && (strings.Contains(file, "/modules/") || strings.Contains(file, "/worktrees/")) {
			outcome = fmt.Sprintf("led to %q and is removed", target)
			return root.Remove(rel)
		}
		return root.Rename(rel, rel+suffix)
	})
	switch {
	case err == nil:
		s.notes = append(s.notes, fmt.Sprintf("Quarantined %s, which appeared while a command ran: %s. It %s; the user can restore it.", shown, reason, outcome))
	case !errors.Is(err, fs.ErrNotExist):
		s.nowMade[file] = true
		s.err = fmt.Errorf("cannot quarantine %s (%s); remove it before you run git: %w", shown, reason, err)
	}
}
