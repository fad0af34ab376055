package plan

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"polycode/internal/gitrepo"
)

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

// bareRepository surveys a folder that holds a HEAD, since git obeys a bare
// repository's config when it is run there.
func (s *gitSurvey) bareRepository(dir string) {
	if exists(filepath.Join(dir, "commondir")) || exists(filepath.Join(dir, "objects")) && exists(filepath.Join(dir, "refs")) {
		// Such a folder is often a fixture, to which tests write.
		history := s.history
		s.gitFolder(dir)
		s.history = history
	}
}

// unlisted surveys the submodules in a folder that cannot be scanned, which git enters all the same.
func (s *gitSurvey) unlisted(dir string) {
	const gitlink = 0o160000
	s.checkout(dir)
	repo := gitrepo.Find(filepath.Dir(dir))
	if _, err := os.Lstat(dir + separator + "."); repo == nil || err != nil { // closed to git too
		return
	}
	index, err := repo.ReadIndex()
	if err != nil {
		return
	}
	for entry := range index.All() {
		if top := filepath.Join(repo.WorkTree, entry.Path); entry.Mode == gitlink && Within(dir, top) {
			s.checkout(top)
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
	if _, err := os.ReadDir(top); errors.Is(err, fs.ErrPermission) {
		_ = os.Chmod(top, 0o700)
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
