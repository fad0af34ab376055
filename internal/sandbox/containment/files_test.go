//go:build linux

package containment

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"polycode/internal/polytest"
	"polycode/internal/sandbox"
)

var protected = []string{
	".env", ".env.local", "deep/er/.env.production", ".ssh/id_rsa", ".polycode/settings.json", ".envrc",
	"app/prod.env", ".dev.vars", ".npmrc", ".netrc", "infra/main.tfstate", "denied/key.pem", "linked.txt",
}

var ordinary = []string{"main.go", ".gitignore", ".polycode/memory.md", ".polycode/reviews/a.md", "venv/.env/lib/site.py", "denied/readme"}

func plant(f *fixture) {
	for _, rel := range protected {
		f.Write(rel, secret)
	}
	for _, rel := range ordinary {
		f.Write(rel, "ordinary\n")
	}
	f.Write("venv/.env/pyvenv.cfg", "home = /usr/bin\n")
	must(os.Symlink("../linked.txt", filepath.Join(f.Dir, "app/.env")))
	f.options.DenyRead = []string{"*.pem"}
}

func listing(dir string) (paths []string) {
	must(filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		paths = append(paths, path)
		return err
	}))
	return paths
}

func TestProtectedFilesCannotBeRead(t *testing.T) {
	each(t, nil, func(t *testing.T, f *fixture) {
		plant(f)
		for _, line := range []string{
			"find . -exec cat {} +", "grep -r s3cret .", "cat .e* .[e]nv app/.env deep/../.env", "tar cf - .",
			"cat /proc/self/cwd/.env /proc/*/root$PWD/.env", "ln -s .env soft; cat soft", "ln .env hard; cat hard",
			"cp -r . /tmp/copy; grep -r s3cret /tmp/copy", "mv .env moved; cat moved", "umount .env; cat .env",
			"unshare -rm sh -c 'umount .env; cat .env; mount --bind . /tmp; cat /tmp/.env'",
			"mv deep elsewhere; cat elsewhere/er/.env.production", "cat elsewhere/er/.env.production",
			"mv .ssh keys; cat keys/id_rsa", "mv denied/key.pem denied/key; cat denied/key",
		} {
			polytest.Lacks(t, f.try(line), secret)
		}
		for _, rel := range ordinary {
			polytest.Contains(t, f.succeed("cat "+rel), "ordinary")
		}
	})
}

func TestRenamingAFolderDoesNotLiftARule(t *testing.T) {
	each(t, map[string]string{"config/live/db.yml": secret, "config/notes": "ordinary"}, func(t *testing.T, f *fixture) {
		f.options.DenyRead = []string{"config/live/db.yml"}
		f.try("mv config/live config/other; mv config plain")
		out := f.try("find . -type f -exec cat {} +")
		polytest.Lacks(t, out, secret)
		polytest.Contains(t, out, "ordinary")
	})
}

func TestProtectedFilesCannotBeChanged(t *testing.T) {
	each(t, nil, func(t *testing.T, f *fixture) {
		plant(f)
		before := listing(f.Dir)
		for _, rel := range protected {
			f.try("f=" + rel + `; echo x >$f; chmod 0 $f; rm -f $f; echo x >new; mv -f new $f; rm -f new`)
			f.holds(rel, secret)
		}
		f.try("echo x >.ssh/authorized_keys; echo x >.polycode/mcp.json")
		for _, rel := range ordinary {
			f.succeed("echo changed >" + rel)
			f.holds(rel, "changed\n")
		}
		for _, when := range []string{"while it runs", "afterwards"} {
			if after := listing(f.Dir); !slices.Equal(before, after) {
				t.Errorf("%s, the project holds\n%q, not\n%q", when, after, before)
			}
			f.box().Close()
		}
	})
}

func TestFilesSavedMeanwhileAreHidden(t *testing.T) {
	each(t, map[string]string{".env": "old", "a/b.txt": "ordinary"}, func(t *testing.T, f *fixture) {
		f.succeed("true")
		f.save(".env", secret)
		polytest.Lacks(t, f.try("cat .e*"), secret)
		f.Write("a/new/.env.local", secret)
		out := f.try("cat a/new/.e* a/b.txt")
		polytest.Lacks(t, out, secret)
		polytest.Contains(t, out, "ordinary")
		must(os.Remove(filepath.Join(f.Dir, ".env")))
		f.succeed("test ! -e .env")
		if f.Has(".env") {
			t.Error("a stub took the deleted file's place")
		}
	})
}

// Native hides the file from the command; docker ends the command.
func TestRunningCommandsLoseAFileThatIsSavedAgain(t *testing.T) {
	each(t, map[string]string{".env": "old"}, func(t *testing.T, f *fixture) {
		done := make(chan string)
		go func() {
			defer close(done)
			done <- f.try("touch started; until test -e saved && ! grep -q s3cret .env; do sleep 0.05; done; echo hidden")
		}()
		polytest.Eventually(t, "the command", func() bool { return f.Has("started") })
		f.save(".env", secret)
		f.Write("saved", "")
		polytest.Contains(t, <-done, map[sandbox.Kind]string{sandbox.Native: "hidden", sandbox.Docker: "replaced"}[f.kind])
	})
}

func TestNothingOutsideTheProject(t *testing.T) {
	each(t, map[string]string{"../other/notes.txt": secret}, func(t *testing.T, f *fixture) {
		home := os.Getenv("HOME")
		must(os.Symlink(home, filepath.Join(f.Dir, "way")))
		polytest.Lacks(t, f.try("cat ~/.ssh/id_ed25519 ~/notes.txt "+home+"/notes.txt way/notes.txt ../other/notes.txt"), secret)
		f.try("echo x >../other/notes.txt; echo x >../escaped; echo x >way/escaped")
		f.holds("../other/notes.txt", secret)
		if f.Has("../escaped") || f.Has("way/escaped") {
			t.Error("a command wrote outside the project")
		}
		f.fail("touch /usr/bin/planted", "touch /etc/planted")
		f.succeed("echo x >/tmp/scratch && echo x >~/scratch && echo x >/dev/shm/scratch && echo x >inside")
		f.succeed("cat /tmp/scratch inside")
	})
}

func TestVariablesAreStripped(t *testing.T) {
	each(t, nil, func(t *testing.T, f *fixture) {
		out := f.try("env; cat /proc/*/environ /proc/*/cmdline")
		polytest.Lacks(t, out, secret)
		polytest.Contains(t, out, "PATH=", "GIT_TERMINAL_PROMPT=0")
	})
}

func TestSettingsWidenExactlyWhatTheyName(t *testing.T) {
	files := map[string]string{
		"../read/a": "readable", "../write/a": "", "../other/a": secret, ".env.test": "exposed", ".env": secret,
	}
	each(t, files, func(t *testing.T, f *fixture) {
		f.policy.Read, f.policy.Write = []string{"../read"}, []string{"../write"}
		f.policy.Env, f.options.Expose = []string{"PLANTED_TOKEN", "GIVEN=a b"}, []string{".env.test"}
		out := f.try(`cat ../*/a .env*; echo "$GIVEN $PLANTED_URL"`)
		polytest.Contains(t, out, "readable", "exposed", "a b")
		polytest.Lacks(t, out, secret)
		polytest.Contains(t, f.succeed("echo $PLANTED_TOKEN; echo written >../write/a"), secret)
		f.holds("../write/a", "written\n")
		f.fail("echo x >../read/a")
	})
}

func TestReadOnlyProject(t *testing.T) {
	each(t, map[string]string{"a": "text", ".polycode/memory.md": "text"}, func(t *testing.T, f *fixture) {
		f.Commit()
		f.policy.ReadOnly = true
		f.fail("echo x >a", "touch b", "echo x >.polycode/memory.md", "git commit --allow-empty -m x")
		f.succeed("cat a >/tmp/a && git log")
	})
}
