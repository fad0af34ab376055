package plan

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"polycode/internal/gitrepo"
	"polycode/redact"
)

// maxIncludes is how deep git follows includes.
const maxIncludes = 10

// matches reports whether a list holds a setting's key or its whole section.
func matches(s gitrepo.Setting, list string) bool {
	key := s.Key()
	for entry := range strings.FieldsSeq(list) {
		if entry == key || entry == s.Section {
			return true
		}
	}
	return false
}

// carried are the user's settings that git gets in the sandbox.
const carried = `user.name user.email author committer alias init.defaultbranch pull push merge rebase diff filter
	branch status log rerere apply stash fetch checkout advice lfs.concurrenttransfers commit.cleanup core.autocrlf core.eol
	core.safecrlf core.whitespace core.quotepath core.commentchar core.ignorecase core.filemode core.hookspath safe.directory`

// needsHost are the settings that would fail in the sandbox, or undo its own.
const needsHost = `commit.gpgsign tag.gpgsign tag.forcesignannotated core.excludesfile core.fsmonitor commit.template
	branch.autosetupmerge`

// inert are the settings by which git can run no program and read no other config.
const inert = `user.name user.email author committer init.defaultbranch advice index pack feature color gc.auto
	core.repositoryformatversion core.filemode core.bare core.logallrefupdates core.ignorecase core.precomposeunicode
	core.symlinks core.autocrlf core.eol core.safecrlf core.quotepath core.longpaths core.sparsecheckout core.sparsecheckoutcone
	extensions.objectformat extensions.refstorage extensions.worktreeconfig extensions.relativeworktrees extensions.partialclone
	remote.*.url remote.*.pushurl remote.*.fetch remote.*.push remote.*.mirror remote.*.tagopt remote.*.promisor
	remote.*.partialclonefilter branch.*.remote branch.*.pushremote branch.*.merge branch.*.rebase branch.*.description
	branch.*.vscode-merge-base submodule.active submodule.*.url submodule.*.active submodule.*.branch pull.rebase pull.ff
	push.default push.autosetupremote merge.conflictstyle commit.gpgsign tag.gpgsign maintenance.auto lfs.repositoryformatversion`

func namesSecret(name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc([]string{"token", "password", "passwd", "secret", "_auth", "apikey", "api-key", "extraheader", "cookie"},
		func(word string) bool { return strings.Contains(name, word) })
}

// withoutLogin removes the user and password from each web address in text.
func withoutLogin(text string) string {
	parts := strings.Split(text, "://")
	for i, part := range parts[1:] {
		host := part
		if end := strings.IndexAny(part, "/ \n"); end >= 0 {
			host = part[:end]
		}
		if at := strings.LastIndexByte(host, '@'); at >= 0 && (!strings.HasSuffix(parts[i], "ssh") || strings.Contains(host[:at], ":")) {
			parts[i+1] = part[at+1:]
		}
	}
	return strings.Join(parts, "://")
}

// forCommands returns settings without their secrets and what needs the host.
func forCommands(settings []gitrepo.Setting) (kept []gitrepo.Setting) {
	for _, s := range settings {
		s.Subsection, s.Value = withoutLogin(s.Subsection), withoutLogin(s.Value)
		if !matches(s, needsHost) && !matches(s, "credential sendemail") && !namesSecret(s.Name) && !redact.SecretValue(s.Value) {
			kept = append(kept, s)
		}
	}
	return kept
}

// included returns the file that a setting of the config file from includes, or "".
func included(s gitrepo.Setting, from string) string {
	if !matches(s, "include.path includeif.*.path") || s.Value == "" {
		return ""
	}
	return Expand(s.Value, filepath.Dir(from))
}

// userGit is what the user's own git config means for the project.
type userGit struct {
	files    []string          // the system's and the user's config files
	settings []gitrepo.Setting // those that commands get
	excludes []byte
	hooks    string // core.hooksPath, if absolute
}

func readUserGit(home string, repo *gitrepo.Repo) userGit {
	u := userGit{files: gitrepo.UserConfigs(home)}
	var all []gitrepo.Setting
	for _, file := range u.files {
		all = append(all, flatten(file, repo, 0)...)
	}
	ignore := filepath.Join(gitrepo.UserFolder(home), "ignore")
	for _, s := range all {
		switch path := Expand(s.Value, ""); {
		case s.Key() == "core.excludesfile" && filepath.IsAbs(path):
			ignore = path
		case s.Key() == "core.hookspath" && filepath.IsAbs(path):
			u.hooks = path
		}
	}
	u.excludes, _ = gitrepo.ReadSmall(ignore)
	u.settings = slices.DeleteFunc(forCommands(all), func(s gitrepo.Setting) bool { return !matches(s, carried) })
	if repo != nil {
		// The repository may take its identity from a file that commands cannot see.
		u.settings = append(u.settings, slices.DeleteFunc(flatten(filepath.Join(repo.CommonDir, "config"), repo, 0),
			func(s gitrepo.Setting) bool { return !matches(s, "user.name user.email") })...)
	}
	// A new branch cannot write its upstream to the config; other worktrees are
	// out of sight, not gone, and their logs are read-only; and upkeep must end
	// with its command.
	u.settings = append(u.settings,
		gitrepo.Setting{Section: "branch", Name: "autosetupmerge", Value: "false"},
		gitrepo.Setting{Section: "gc", Name: "worktreepruneexpire", Value: "never"},
		gitrepo.Setting{Section: "gc", Name: "reflogexpire", Value: "never"},
		gitrepo.Setting{Section: "gc", Name: "reflogexpireunreachable", Value: "never"},
		gitrepo.Setting{Section: "gc", Name: "autodetach", Value: "false"},
		gitrepo.Setting{Section: "maintenance", Name: "autodetach", Value: "false"})
	return u
}

// flatten reads a config file with the includes that apply to repo.
func flatten(file string, repo *gitrepo.Repo, depth int) (all []gitrepo.Setting) {
	settings, _ := gitrepo.ReadConfig(file)
	for _, s := range settings {
		if inner := included(s, file); inner == "" {
			all = append(all, s)
		} else if depth < maxIncludes && inner != file && (s.Subsection == "" || holds(s.Subsection, file, repo)) {
			all = append(all, flatten(inner, repo, depth+1)...)
		}
	}
	return all
}

// holds judges the condition of an includeIf in a config file.
func holds(condition, file string, repo *gitrepo.Repo) bool {
	if repo == nil {
		return false
	}
	kind, pattern, _ := strings.Cut(condition, ":")
	if strings.HasSuffix(pattern, "/") {
		pattern += "**"
	}
	switch kind {
	case "gitdir", "gitdir/i":
		if !filepath.IsAbs(pattern) && !strings.HasPrefix(pattern, "~/") && !strings.HasPrefix(pattern, "./") {
			pattern = "/**/" + pattern
		}
		pattern, _ = Trace(Expand(pattern, filepath.Dir(file)))
		pattern, dir := filepath.ToSlash(pattern), filepath.ToSlash(repo.GitDir)
		if kind == "gitdir/i" {
			pattern, dir = strings.ToLower(pattern), strings.ToLower(dir)
		}
		return doublestar.MatchUnvalidated(pattern, dir)
	case "onbranch":
		branch, ok := strings.CutPrefix(firstLine(filepath.Join(repo.GitDir, "HEAD")), "ref: refs/heads/")
		return ok && doublestar.MatchUnvalidated(pattern, branch)
	case "hasconfig":
		settings, _ := gitrepo.ReadConfig(filepath.Join(repo.CommonDir, "config"))
		return slices.ContainsFunc(settings, func(s gitrepo.Setting) bool {
			return s.Key() == "remote.*.url" && doublestar.MatchUnvalidated(strings.TrimPrefix(pattern, "remote.*.url:"), s.Value)
		})
	}
	return false
}

// firstLine returns a one-line file's text, as git reads it.
func firstLine(file string) string {
	text, _ := gitrepo.ReadSmall(file)
	line, _, _ := strings.Cut(strings.TrimRight(string(text), "\r\n"), "\x00")
	return line
}

// from resolves a path that a git file in dir holds. It does not clean the
// path first, since .. after a link leads to the target's parent.
func from(dir, path string) (real string, links []string) {
	if !filepath.IsAbs(path) {
		path = dir + string(os.PathSeparator) + cmp.Or(path, ".")
	}
	return Trace(path)
}
