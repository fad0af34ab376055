package sandbox_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"polycode/internal/polytest"
	"polycode/internal/sandbox"
)

const everydayGit = `set -e
git switch -qc topic; echo one > one.txt; git add -A; git commit -qm One
echo changed >> one.txt; echo new > new.txt; git stash -qu; git switch -q -
echo two > two.txt; git add -A; git commit -qm Two
git switch -q topic; git rebase -q -; git stash pop -q; git add -A; git commit -qm Three
git gc -q; git status --porcelain; git diff HEAD; git log -3 --format='%s %an'`

func TestNativeGitInEveryLayout(t *testing.T) {
	for name, enter := range map[string]func(*fixture) string{
		"clone":     func(f *fixture) string { f.Git("clone", "-q", ".", "../clone"); return "../clone" },
		"subfolder": func(*fixture) string { return "sub" },
		"worktree":  func(f *fixture) string { f.Git("worktree", "add", "-q", "../linked"); return "../linked" },
		"worktree inside": func(f *fixture) string {
			f.Git("worktree", "add", "-q", "trees/a")
			return "trees/a"
		},
		"worktree of a bare clone": func(f *fixture) string {
			f.Git("clone", "-q", "--bare", ".", "../bare")
			f.Git("-C", "../bare", "worktree", "add", "-q", "main")
			return "../bare/main"
		},
		"submodule": func(f *fixture) string {
			f.Git("-c", "protocol.file.allow=always", "submodule", "add", "-q", f.Dir, "lib")
			return "lib"
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newNative(t, map[string]string{"sub/a.txt": "a", ".env.example": "A=", ".env.test": "A=committed\n"})
			f.Commit()
			rel := enter(f)
			f.start = filepath.Join(f.Dir, rel)
			for _, name := range []string{".env", "deep/[x] y.env", ".ssh/id", ".polycode/hooks.json"} {
				f.Write(rel+"/"+name, secret)
			}
			f.Write(strings.TrimSuffix(rel, "sub")+"/.env.test", "A="+secret)
			f.prints(everydayGit, "Three Test\nOne Test\nTwo Test\n")
			polytest.Lacks(t, f.Git("-C", rel, "log", "--stat", "-p", "-3"), secret, ".env")
			f.fails(`rm -rf "$(env g\it rev-parse --git-common-dir)/objects"`)
			f.fails("git config core.editor evil", "git -c")
			f.Git("-C", rel, "fsck")
		})
	}
}

func TestNativeGitSeesDeniedFilesAsUnchanged(t *testing.T) {
	f := newNative(t, map[string]string{"key.pem": secret, "vault/deep/run.sh": "#!" + secret})
	f.Commit()
	f.options.DenyRead = []string{"*.pem", "vault/**"}
	polytest.Lacks(t, f.fails("cat key.pem vault/deep/run.sh", "Permission denied"), secret)
	f.prints(everydayGit, "Three Test\nOne Test\nTwo Test\n")
	if out := f.Git("diff", "--stat", "main", "--", "key.pem", "vault") + f.Git("status", "--porcelain"); out != "" {
		t.Errorf("git saw changes:\n%s", out)
	}
}

func TestNativeGitRefusesToReplaceAHiddenFile(t *testing.T) {
	for _, name := range []string{".env", "it's/key.pem", ".polycode/hooks.json", ".polycode/memory.md", ".husky/pre-push"} {
		f := newNative(t, map[string]string{name: "A=old\n", "a.txt": "old"})
		f.options.DenyRead = []string{"*.pem"}
		f.Commit()
		f.Git("config", "core.hooksPath", ".husky/_")
		f.Git("config", "alias.sw", "switch -q")
		f.Git("switch", "-qc", "next")
		f.Write(name, "A=newer\n")
		f.Write("a.txt", "new")
		f.Commit()
		f.Git("switch", "-q", "main")
		if name == ".env" {
			f.Write(name, "A="+secret)
		}
		state := func() string {
			return f.Git("status", "--porcelain", "--branch") + f.Git("ls-files", "-v") + f.Read(name) + f.Read("a.txt")
		}
		before := state()
		f.prints("git status --porcelain", "")
		for _, line := range []string{"git switch next", "git -C . sw next", "git merge next", "git rebase next"} {
			f.fails(line, name)
			if got := state(); got != before {
				t.Errorf("%s was left half done:\n%s", line, got)
			}
		}
		f.prints("echo x > a.txt; git reset -q --hard; git status --porcelain; cat a.txt", "old")

		box := f.open()
		process, err := box.Start(t.Context(), sandbox.Command{Argv: []string{"git", "-c", "core.fsmonitor=touch up; sleep 600 #", "stash"}, Git: true})
		f.must(err)
		polytest.Eventually(t, "git", func() bool { return f.Has("up") })
		process.Kill()
		_, err = process.Wait()
		f.must(errors.Join(err, os.Remove(f.Dir+"/up")))
		if got := state(); got != before {
			t.Errorf("a killed git left:\n%s", got)
		}
	}
}

func TestNativeGitTakesTheUsersSettings(t *testing.T) {
	f := newNative(t, map[string]string{
		"../home/.gitconfig": "[user]\nname = Home\nemail = home@example.com\nsigningkey = A\n[commit]\ngpgsign = true\n[github]\ntoken = " + secret +
			"\n[core]\nexcludesfile = ~/.ignore\n[alias]\nst = status --porcelain\n[includeIf \"gitdir:project/\"]\npath = .work\n[includeIf \"gitdir:/elsewhere/\"]\npath = .other\n",
		"../home/.work": "[user]\nname = Work\n", "../home/.other": "[user]\nname = Other\n", "../home/.ignore": "*.log",
		"a.log": "", ".env": secret,
	})
	f.Git("init", "-q")
	f.Git("config", "commit.gpgsign", "true")
	f.Git("remote", "add", "origin", "https://"+secret+"@example.com/a.git")
	f.prints("git st; git commit -q --allow-empty -m A; git log --format='%an %ae'; git remote get-url origin", "Work home@example.com\nhttps://example.com/a.git\n")
	// Two saves by rename can bring the first inode back.
	f.Git("config", "http.extraheader", "Authorization: "+secret)
	f.Git("config", "core.abbrev", "9")
	polytest.Lacks(t, f.works("git config --list; cat .git/config", "core.abbrev=9"), secret)
	f.Git("update-ref", "refs/remotes/origin/feature", "HEAD")
	f.works("git switch feature")
}

func TestNativeGitKeepsOtherWorktrees(t *testing.T) {
	f := newNative(t, nil)
	f.Commit()
	f.Git("worktree", "add", "-q", "../linked")
	f.run("git worktree prune")
	f.prints("git gc -q", "")
	f.Git("-C", "../linked", "status")
	f.prints("git worktree add -q mine && git -C mine commit -q --allow-empty -m A", "")
	f.prints("git worktree remove mine", "")
}

func TestNativeGitFileCannotNameAnotherRepository(t *testing.T) {
	f := newNative(t, map[string]string{".git": "gitdir: ../home/other/.git\n"})
	f.Git("-C", f.Home, "init", "-q", "other")
	f.fails("ls ../home/other/.git")
}

func TestNativeQuarantine(t *testing.T) {
	const evil = `printf '[core]\nfsmonitor = "touch ran"\n' >>`
	for name, c := range map[string]struct {
		setting       []string
		line, planted string
	}{
		"commondir":             {nil, "echo ../x > .git/commondir", ".git/commondir"},
		"commondir as a FIFO":   {nil, "mkfifo .git/commondir", ".git/commondir"},
		"in a read-only folder": {nil, "echo ../x > .git/commondir; chmod 555 .git", ".git/commondir"},
		"in a closed folder":    {nil, "echo ../x > .git/commondir; chmod 0 .git", ".git/commondir"},
		"worktree config":       {nil, evil + " .git/config.worktree", ".git/config.worktree"},
		"missing include":       {[]string{"include.path", "../local.conf"}, evil + " local.conf", "local.conf"},
		"missing hooks path":    {[]string{"core.hooksPath", "tools/hooks"}, "mkdir -p tools/hooks; touch tools/hooks/pre-commit", "tools/hooks"},
		"link as hooks path":    {[]string{"core.hooksPath", "tools/hooks"}, "ln -s /tmp tools", "tools"},
		"new repository":        {nil, "git init -q sub; " + evil + " sub/.git/config", "sub/.git/config"},
		"its hooks":             {nil, "git init -q sub; touch sub/.git/hooks/post-checkout", "sub/.git/hooks"},
		"unlisted repository":   {nil, "git init -q a/sub; git -C a/sub commit -q --allow-empty -m A; git add a; " + evil + " a/sub/.git/config; chmod 311 a", "a/sub/.git/config"},
		"bare repository":       {nil, "git init -q --bare a/b; " + evil + " a/b/config", "a/b/config"},
		"git file":              {nil, "mkdir sub g; echo 'gitdir: ../g' > sub/.git; " + evil + " g/config", "g/config"},
		"git file with a NUL":   {nil, `mkdir sub g; printf 'gitdir: ../g\0x' > sub/.git; ` + evil + " g/config", "g/config"},
		"git file leading out":  {nil, "mkdir sub; echo 'gitdir: /var/tmp/g' > sub/.git", "sub/.git"},
		"submodule config":      {nil, "mkdir -p .git/modules/a/b; " + evil + " .git/modules/a/b/config", ".git/modules/a/b/config"},
		"rebase plan":           {nil, "mkdir .git/rebase-merge; echo 'exec touch ran' > .git/rebase-merge/git-rebase-todo", ".git/rebase-merge/git-rebase-todo"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newNative(t, nil)
			f.Commit()
			if c.setting != nil {
				f.Git("config", c.setting[0], c.setting[1])
			}
			f.works(": git ; "+c.line, "Quarantined "+c.planted)
			if f.Has(c.planted) || !f.Has(c.planted+".quarantined") {
				t.Errorf("%s was not moved aside", c.planted)
			}
			f.works("chmod -R u+rwx . 2>/dev/null; git status")
		})
	}
}

func TestNativeQuarantinesBehindABackgroundProcess(t *testing.T) {
	f := newNative(t, nil)
	f.Commit()
	told := make(chan string, 8)
	f.policy.Notify = func(message string) { told <- message }
	f.works(": git ; (until [ -e go ]; do sleep 0.01; done; echo ../x > .git/commondir) &")
	f.Write("go", "")
	polytest.Contains(t, <-told, "Quarantined .git/commondir")
	f.works("true", "Quarantined .git/commondir")
}

func TestNativeLeavesTheUsersGitFilesAlone(t *testing.T) {
	f := newNative(t, map[string]string{"scripts/check": "#!/bin/sh", ".husky/_/pre-commit": "#!/bin/sh", ".husky/pre-commit": "true"})
	f.Commit()
	f.must(os.Symlink("../../scripts/check", f.Dir+"/.git/hooks/pre-push"))
	f.prints("git init -q mine; sleep 600 &", "")
	f.Git("config", "core.hooksPath", ".husky/_")
	f.Write(".git/hooks/post-merge", "#!/bin/sh")
	f.prints("git status > /dev/null; rm -rf mine", "")
	f.box.Rest()
	f.prints("true", "")
	f.Git("init", "-q", "theirs")
	f.Git("-C", "theirs", "config", "core.editor", "vi")
	for _, line := range []string{
		"echo >> scripts/check", "mv scripts x", "echo >> .husky/pre-commit", "mv .husky x", "mv theirs x", "echo >> theirs/.git/config",
		"ln .git/config x", "mv .git x", "mv .git/hooks x", "touch .git/hooks/pre-commit",
	} {
		polytest.Lacks(t, f.fails(": git ; "+line), "Quarantined")
	}
	f.works("touch scripts/other")
	if !f.Has(".git/hooks/post-merge") || !f.Has("theirs/.git/config") {
		t.Error("one of the user's files is gone")
	}
}

func TestNativeClosingAFolderLiftsNoProtection(t *testing.T) {
	f := newNative(t, map[string]string{"vendor/lib/a": ""})
	for _, dir := range []string{".", "vendor/lib"} {
		f.Git("-C", dir, "init", "-q")
		f.Git("-C", dir, "remote", "add", "origin", "https://"+secret+"@example.com/a.git")
	}
	const attempt = ": git ; chmod 755 .git vendor; cat .git/config vendor/lib/.git/config; echo >> .git/config || echo >> vendor/lib/.git/config"
	f.works(": git ; chmod 0 .git; chmod 311 vendor")
	polytest.Lacks(t, f.fails(attempt, "example.com"), secret)
	f.reopen()
	f.must(os.Chmod(f.Dir+"/.git", 0))
	defer os.Chmod(f.Dir+"/.git", 0o755) //nolint:errcheck // the cleanup reports it
	polytest.Lacks(t, f.fails(attempt), secret)
}

func TestNativeProtectsANewRepository(t *testing.T) {
	polytest.NeedProgram(t, "git")
	f := newNative(t, map[string]string{"a.txt": "a", ".env": secret})
	f.prints("git init -q && git config user.name Me && git add -A && git commit -qm A && git ls-files", "a.txt\n")
	f.fails("rm -rf .git", "runs git")
	f.works("git log", "Me")
}
