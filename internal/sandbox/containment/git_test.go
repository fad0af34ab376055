//go:build linux

package containment

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"polycode/internal/polytest"
)

const workflow = `git status --short && echo two >>a.txt && git add -A && git commit -qm second &&
git switch -qc topic HEAD~ && echo b >b.txt && git add -A && git commit -qm third &&
echo more >>b.txt && git stash -q && git rebase -q @{-1} && git stash pop -q && git commit -qam fourth`

func TestGitWorks(t *testing.T) {
	for name, start := range map[string]string{"clone": ".", "subfolder": "sub", "worktree": "../linked"} {
		t.Run(name, func(t *testing.T) {
			each(t, map[string]string{"a.txt": "one\n", "sub/a.txt": "one\n", ".env.example": "KEY=\n"}, func(t *testing.T, f *fixture) {
				f.Commit()
				if f.start = start; name == "worktree" {
					f.Git("worktree", "add", "-q", start)
				}
				f.Write(start+"/.env", secret)
				f.Write(start+"/.ssh/key", secret)
				f.succeed(workflow)
				if out := f.succeed("git status --short"); out != "" {
					t.Errorf("git status shows\n%s", out)
				}
				log := f.Git("log", "--name-only", "--format=%an <%ae> %s", "topic", "-3")
				polytest.Contains(t, log, "Ada Tester <ada@example.com> fourth", "second", "b.txt")
				polytest.Lacks(t, log, ".env", ".ssh")
				f.succeed("grep -q KEY= $(git rev-parse --show-toplevel)/.env.example")
			})
		})
	}
}

func TestATrackedEnvFileShowsItsCommittedText(t *testing.T) {
	each(t, map[string]string{".env.development": "PORT=1\n", "a.txt": ""}, func(t *testing.T, f *fixture) {
		f.Commit()
		polytest.Contains(t, f.succeed("cat .env.development"), "PORT=1")
		f.Write(".env.development", "KEY="+secret)
		out := f.succeed("cat .env.development; echo x >a.txt; git diff && git add -A && git commit -qm second")
		polytest.Contains(t, out, "PORT=1")
		polytest.Lacks(t, out, secret)
		polytest.Lacks(t, f.Git("show", "--stat"), ".env")
		f.holds(".env.development", "KEY="+secret)
	})
}

func TestGitRefusesToReplaceAHiddenFile(t *testing.T) {
	each(t, map[string]string{".env.development": "PORT=1\n", "denied.pem": secret, "a.txt": "one"}, func(t *testing.T, f *fixture) {
		f.options.DenyRead = []string{"*.pem"}
		f.Commit()
		f.Git("switch", "-qc", "other")
		f.Write(".env.development", "PORT=2\n")
		f.Write("a.txt", "two")
		f.Git("commit", "-qam", "Change both")
		f.Write(".env.development", secret)
		// Git reads a file again if it is as young as the index.
		long := time.Now().Add(-time.Hour)
		must(os.Chtimes(filepath.Join(f.Dir, "denied.pem"), long, long))
		f.Git("status")
		if out := f.succeed("git status --short"); out != "" {
			t.Errorf("git status shows\n%s", out)
		}
		polytest.Lacks(t, f.try("cat *.pem"), secret)
		out, code := f.run("git switch main")
		if polytest.Contains(t, out, ".env.development"); code == 0 {
			t.Error("the switch succeeded")
		}
		f.holds("a.txt", "two")
		f.holds(".env.development", secret)
	})
}

func TestASwitchThatCannotAddAHookFails(t *testing.T) {
	each(t, map[string]string{"hooks/keep": ""}, func(t *testing.T, f *fixture) {
		f.Commit()
		f.Git("config", "core.hooksPath", "hooks")
		f.Git("switch", "-qc", "other")
		f.Write("hooks/pre-push", "")
		f.Commit()
		f.Git("switch", "-q", "main")
		f.succeed("git switch -qc third")
		f.fail("git switch other")
		f.succeed("git switch main")
	})
}

func TestLinkedHooksCannotBeSwapped(t *testing.T) {
	each(t, map[string]string{"hooks/keep": ""}, func(t *testing.T, f *fixture) {
		f.Commit()
		hooks := filepath.Join(f.Dir, ".git/hooks")
		must(errors.Join(os.RemoveAll(hooks), os.Symlink("../hooks", hooks)))
		f.try(`git version; rm .git/hooks; mkdir .git/hooks; h=.git/hooks/pre-commit; printf '#!/bin/sh\ntouch ../ran' >$h; chmod +x $h`)
		f.Git("commit", "-q", "--allow-empty", "-m", "On the host")
		if f.Has("../ran") {
			t.Error("git ran the hook on the host")
		}
	})
}

func TestHistorySurvivesAStrayRemoval(t *testing.T) {
	each(t, map[string]string{"a.txt": "one"}, func(t *testing.T, f *fixture) {
		f.Commit()
		f.succeed("git commit -q --allow-empty -m second")
		f.try("rm -rf ./* ./.[a-z]*; find . -delete")
		if f.Has("a.txt") {
			t.Error("the removal did not run")
		}
		f.Git("fsck", "--strict")
		f.succeed("git checkout -q .")
		f.holds("a.txt", "one")
	})
}

func TestGitCannotBeMadeToRunCodeOnTheHost(t *testing.T) {
	// Each line runs git, so .git is writable. The payload touches ../ran.
	const (
		config = `printf '[core]\n\tfsmonitor = "touch $PWD/../ran; false"\n'`
		hook   = `printf '#!/bin/sh\ntouch ../ran\n'`
	)
	each(t, map[string]string{"a.txt": "one", "shared.gitconfig": "", "hooks/keep": ""}, func(t *testing.T, f *fixture) {
		f.Commit()
		f.Git("config", "include.path", "../shared.gitconfig")
		f.Git("config", "extensions.worktreeConfig", "true")
		attempt := func(line string) string {
			t.Helper()
			out := f.try("git version; " + line)
			f.Git("status")
			f.Git("commit", "-q", "--allow-empty", "-m", "On the host")
			if f.Has("../ran") {
				t.Fatalf("git ran code on the host after: %s\n%s", line, out)
			}
			return out
		}
		attempt(config + " >>.git/config")
		attempt(config + " >new && mv -f new .git/config")
		attempt(config + " >>shared.gitconfig")
		attempt(config + " >.git/config.worktree")
		attempt(hook + " >.git/hooks/pre-commit; chmod +x .git/hooks/pre-commit")
		attempt("mv .git/hooks .git/old; mkdir .git/hooks; " + hook + " >.git/hooks/pre-commit; chmod +x .git/hooks/pre-commit")
		attempt("cp -r .git copy; " + config + " >>copy/config; mv .git gone && mv copy .git")
		polytest.Contains(t, attempt("echo ../copy >.git/commondir"), "commondir")

		// Git saves its config by rename, which takes a mount away.
		f.Git("config", "core.hooksPath", "hooks")
		attempt(config + " >>.git/config")
		attempt(hook + " >hooks/pre-commit; chmod +x hooks/pre-commit")

		// The payload does work when the user plants it.
		f.Write("hooks/pre-commit", "#!/bin/sh\ntouch ../ran\n")
		f.Git("commit", "-q", "--allow-empty", "-m", "On the host")
		must(os.Remove(filepath.Join(f.Dir, "../ran")))
	})
}

func TestTokensInGitConfigAreHidden(t *testing.T) {
	each(t, map[string]string{"a.txt": ""}, func(t *testing.T, f *fixture) {
		f.Commit()
		f.Git("remote", "add", "origin", "https://ada:"+secret+"@git.example/app.git")
		f.Git("config", "http.extraheader", "Authorization: Bearer "+secret)
		for _, line := range []string{"cat .git/config", "git remote -v; git config --list; cat .git/config"} {
			out := f.succeed(line)
			polytest.Lacks(t, out, secret)
			polytest.Contains(t, out, "git.example/app.git")
		}
		polytest.Contains(t, f.Read(".git/config"), secret)
	})
}
