package workspace

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func TestProtectedNames(t *testing.T) {
	p := newProject(t, Options{}, `git init -q; echo node_modules > .gitignore
		mk .env .env.local a/b/.env.production .ssh/id a/.ssh/id .envrc prod.env .dev.vars .npmrc .netrc x.tfstate x.tfstate.backup
		mk node_modules/m/.env node_modules/m/index.js .env.example UP/.ENV
		mk env.go .environment a/env/x .github/ci.yml conf.env/x`)
	const hidden = `.dev.vars .env .env.example .env.local .envrc .netrc .npmrc .ssh UP/.ENV a/.ssh a/b/.env.production
		node_modules/m/.env prod.env x.tfstate x.tfstate.backup`
	p.wantHidden(hidden)
	p.wantRefused(ErrProtected, hidden+" .ssh/id .git/config .git/new .GIT/config .g\u200cit/config .\u017fsh/id new/.env a/../.env ./.env/ "+p.Abs(".env"))
	p.wantUsable("env.go .environment a/env/x .github/ci.yml conf.env/x node_modules/m/index.js " + p.Abs("env.go"))
	p.wantFiles(".environment .github/ci.yml .gitignore a/env/x conf.env/x env.go")
	if got := p.masks().GitEntries; !slices.Equal(got, []string{".git"}) {
		t.Errorf("git entries: %q", got)
	}
}

func TestSettingsFolder(t *testing.T) {
	p := newProject(t, Options{Expose: []string{".polycode/mcp.json"}}, `mk .polycode/mcp.json .polycode/commands/a.md`)
	p.wantRefused(ErrProtected, ".polycode/mcp.json .polycode/new.json .polycode/commands/a.md .polycode/reviews/../mcp.json .polycode/reviews/.env .polycode/reviews2")
	for _, path := range []string{".polycode/memory.md", ".polycode/reviews/one.md"} {
		if err := p.WriteFile(path, []byte("x")); err != nil {
			t.Fatal(err)
		}
	}
	p.wantUsable(".polycode/memory.md .polycode/reviews/one.md")
	p.wantFiles(".polycode/memory.md .polycode/reviews/one.md")
	p.sh("mk .polycode/reviews/.env")
	p.wantHidden(".polycode .polycode/reviews/.env")
	if got := p.masks().Hidden[0].Except; !slices.Equal(got, []string{".polycode/memory.md", ".polycode/reviews"}) {
		t.Errorf("except: %q", got)
	}
	p.sh("rm .polycode/memory.md; ln -s mcp.json .polycode/memory.md")
	p.wantRefused(ErrProtected, ".polycode/memory.md")
}

func TestOutside(t *testing.T) {
	p := newProject(t, Options{}, `mk ../other/x ../project2/x a/x; ln -s ../other out; ln -s ../other/new dangling; ln -s "$PWD/a" abs; ln -s ../project/a round`)
	p.wantRefused(ErrOutside, ".. ../other/x ../project2/x out/x out/new dangling out/../other/x ~/x "+filepath.Join(p.top, "../other/x"))
	p.wantUsable("abs/x round/x ../project/a/x")
}

func TestLinks(t *testing.T) {
	p := newProject(t, Options{}, `mk conf/real conf/other key .ssh/id .env.b ../far; ln -s hop .env; ln -s conf/real hop; ln -s ../key .ssh/key
		ln .env.b hard; ln .ssh/id conf/hard; ln -s .env.b alias; ln -s ../far .env.far; ln -s . .env.self; ln -s later .env.later; ln conf/other twin`)
	p.wantHidden(".env.b .ssh conf/hard conf/real hard key")
	p.wantRefused(ErrProtected, ".env hop conf/real key hard conf/hard alias .env.far later")
	p.wantUsable("conf/other twin")
	if got := p.masks().Outside; len(got) != 1 || filepath.Base(got[0]) != "far" {
		t.Errorf("outside: %q", got)
	}
	p.sh("mk later; ln .env.b hard2")
	p.wantHidden(".env.b .ssh conf/hard conf/real hard hard2 key later")
}

func TestVirtualenv(t *testing.T) {
	p := newProject(t, Options{}, `mk .env/pyvenv.cfg .env/lib/a.py b/.env/prod v/pyvenv.cfg; mkdir c; ln -s ../v c/.env`)
	p.wantHidden("b/.env")
	p.wantUsable(".env/lib/a.py v/pyvenv.cfg")
	p.wantRefused(ErrProtected, "b/.env/prod b/.env/pyvenv.cfg")
	p.sh("mkdir -p d/.env/bin")
	p.wantHidden("b/.env")
	p.sh("mk d/.env/pyvenv.cfg; mkdir -p e/.env")
	p.wantUsable("d/.env/pyvenv.cfg")
	p.sh("mk e/.env/prod")
	p.wantHidden("b/.env e/.env")
}

func TestTracked(t *testing.T) {
	p := newProject(t, Options{DenyRead: []string{"denied"}}, `git init -q
		mk .env.example .env.sample .env.template .npmrc ci.env .env.test .env.dirty denied .polycode/a.json; git add -A; git commit -qm x
		echo more >> .env.example; echo SECRET >> .env.dirty; mk .env.intent; git add -N .env.intent
		git init -q sub; cd sub; mk .env.example .npmrc; git add .env.example`)
	p.wantUsable(".env.example .env.sample .env.template .npmrc ci.env sub/.env.example")
	p.wantRefused(ErrProtected, ".env.test .env.dirty .env.intent sub/.npmrc")
	p.wantHidden(".env.dirty .env.intent .polycode denied sub/.npmrc")
	for i, want := range []Mask{{Tracked: true, Content: []byte(".env.dirty\n")}, {}, {Tracked: true}, {Tracked: true}, {}} {
		if got := p.masks().Hidden[i]; got.Tracked != want.Tracked || !slices.Equal(got.Content, want.Content) {
			t.Errorf("%s: tracked %v, content %q", got.Path, got.Tracked, got.Content)
		}
	}
	for path, refused := range map[string]bool{".env.test": false, ".env.example": false, ".git/config": false, "/etc/passwd": false, ".env.dirty": true, "new/.env": true, "denied": true} {
		if err := p.Named(t.Context(), path); (err != nil) != refused {
			t.Errorf("Named(%s): %v", path, err)
		}
	}
	// The same size and, as far as git's timestamps go, the same time.
	p.sh("cp -p .env.test ../t; echo SECRET123 > .env.test; touch -r ../t .env.test")
	p.wantHidden(".env.dirty .env.intent .env.test .polycode denied sub/.npmrc")
}

func TestDamagedIndexTracksNothing(t *testing.T) {
	p := newProject(t, Options{}, `git init -q; mk .env.example a; git add -A; echo junk > .git/index`)
	p.wantHidden(".env.example")
	p.wantUsable("a")
}

func TestChangedEvidenceUnprotectsNothing(t *testing.T) {
	for _, c := range []struct{ name, before, change, hidden string }{
		{"planted pyvenv.cfg", "mk .env/prod", "mk .env/pyvenv.cfg", ".env"},
		{"added to the index", "mk .npmrc .env .env.example", "git add -A", ".env .env.example .npmrc"},
		{"added to the index under a new parent", "mk d/.npmrc", "mv d e; git add -A", "e/.npmrc"},
		{"a repository made around it", "mk d/.npmrc", "cd d; git init -q; git add -A", "d/.npmrc"},
		{"link removed", "mk real; ln -s real .env", "rm .env", "real"},
		{"link removed, target saved again", "mk real; ln -s real .env", "rm .env; mk new; mv new real", "real"},
		{"target's parent renamed", "mk d/real; ln -s d/real .env", "mv d e", "e/real"},
		{"denied folder's parent renamed", "mk a/secrets/x", "mv a b", "b/secrets"},
		{"file renamed", "mk .env", "mv .env notes", "notes"},
		{"file moved out of a folder", "mk .ssh/id", "mv .ssh/id id; rmdir .ssh", "id"},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := newProject(t, Options{DenyRead: []string{"a/secrets/**"}}, "git init -q; mk open; "+c.before)
			p.masks()
			p.sh(c.change)
			p.wantHidden(c.hidden)
			p.wantRefused(ErrProtected, c.hidden)
			p.wantFiles("open")
		})
	}
}

func TestReusedInodeIsNotProtected(t *testing.T) {
	p := newProject(t, Options{}, "mk .env")
	p.wantHidden(".env")
	p.sh("rm .env; mk a b c")
	p.wantHidden("")
	p.wantUsable("a b c")
}

func TestDenyRules(t *testing.T) {
	p := newProject(t, Options{}, `mk secrets/a/x a/secrets/x k.pem a/k.pem a/k.pem.txt real/x real/y abs/x state/key 'app/[id]/k'; ln -s real link`)
	deny := []string{"secrets/**", "*.pem", "link/x", filepath.ToSlash(p.Abs("abs")) + "/*", "app/[id]/k", "~/.aws/**"}
	if err := p.Configure(Options{DenyRead: deny, Private: []string{p.Abs("state"), "/elsewhere"}, Expose: []string{"k.pem"}}); err != nil {
		t.Fatal(err)
	}
	p.wantHidden("a/k.pem abs/x app/[id]/k k.pem real/x secrets state")
	p.wantRefused(ErrProtected, "secrets/a/x secrets/new new.pem real/x state/key")
	p.wantFiles("a/k.pem.txt a/secrets/x link real/y")
	_, err := p.Resolve("k.pem")
	if refused, _ := errors.AsType[*Refused](err); refused == nil || refused.Remedy() != "remove Read(*.pem) from permissions.deny" {
		t.Errorf("no remedy in %v", err)
	}
	if p.Configure(Options{DenyRead: []string{"a["}}) == nil {
		t.Error("a broken glob was accepted")
	}
}

func TestExpose(t *testing.T) {
	p := newProject(t, Options{Expose: []string{".env", ".env.link", ".ssh/known_hosts"}}, `mk .env a/.env real .ssh/id .ssh/known_hosts; ln -s real .env.link`)
	p.wantHidden(".ssh a/.env")
	if got := p.masks().Hidden[0].Except; !slices.Equal(got, []string{".ssh/known_hosts"}) {
		t.Errorf("except: %q", got)
	}
	p.wantRefused(ErrProtected, ".env real .ssh/known_hosts")
	for path, refused := range map[string]bool{".env": false, ".env.link": false, ".ssh/known_hosts": false, "a/.env": true, ".ssh/id": true} {
		if err := p.Named(t.Context(), path); (err != nil) != refused {
			t.Errorf("Named(%s): %v", path, err)
		}
	}
	p.sh("ln .env copy")
	p.wantRefused(ErrProtected, "copy")
	p.wantHidden(".ssh a/.env")
	p.wantFiles("")
}

func TestMatch(t *testing.T) {
	for _, c := range []struct {
		pattern, rel string
		want         bool
	}{
		{"docs/**", "docs", true}, {"docs/**", "docs/a/b", true}, {"docs/**", "docs2/a", false}, {"docs/**", "a/docs/b", false},
		{"docs/", "a/docs/b", true}, {"*.md", "a/b.md", true}, {"/*.md", "a/b.md", false}, {"./*.md", "b.md", true},
		{"./b.md", "a/b.md", false}, {"**/k/*", "a/k/b/c", true}, {"*.{a,b}", "x.b", true}, {".", "a/b", true}, {"", "a", false},
	} {
		if got := Match(c.pattern, c.rel); got != c.want {
			t.Errorf("Match(%q, %q) = %v", c.pattern, c.rel, got)
		}
	}
	for rel, want := range map[string]bool{"a/.env.x": true, ".git/a": true, ".polycode": true, ".polycode/reviews/a": false, ".gitignore": false, ".npmrc": false} {
		if Protected(rel) != want {
			t.Errorf("Protected(%q) = %v", rel, !want)
		}
	}
}

func TestMasksFollowTheHost(t *testing.T) {
	p := newProject(t, Options{}, "mk .env a")
	first := p.masks()
	p.sh("mk b; echo more >> .env")
	if p.masks() != first {
		t.Error("new masks, though none changed")
	}
	changed := make(chan struct{}, 100)
	defer p.Watch(func() { changed <- struct{}{} })()
	p.sh("mk new; mv new .env")
	select {
	case <-changed:
	case <-time.After(time.Minute):
		t.Fatal("no notification")
	}
	if p.masks().Hidden[0].Inode == first.Hidden[0].Inode {
		t.Error("a save by rename kept the inode")
	}
}

func TestUnreadableFolderStandsInForItsSecret(t *testing.T) {
	if os.Getuid() == 0 {
		t.Skip("root can list any folder")
	}
	p := newProject(t, Options{}, "mk a/.env b/x c/.env; chmod 111 c")
	defer p.sh("chmod 755 a b c")
	p.wantHidden("a/.env c")
	p.sh("chmod 111 a b")
	p.wantHidden("a c")
	if got := p.masks().Unreadable; !slices.Equal(got, []string{"a", "b", "c"}) {
		t.Errorf("unreadable: %q", got)
	}
}

func TestSecrets(t *testing.T) {
	p := newProject(t, Options{Expose: []string{".env"}}, `git init -q; echo A=public > .env.example; git add -A; echo A=one > .env; mkdir a; echo B=two > real; ln -s ../real a/x.env`)
	want := func(values ...string) {
		t.Helper()
		if got := slices.Sorted(slices.Values(p.Secrets(t.Context()))); !slices.Equal(got, values) {
			t.Errorf("got %q, want %q", got, values)
		}
	}
	want("one", "two")
	p.sh("echo C=three >> .env")
	want("one", "three", "two")
}

func TestFindRoot(t *testing.T) {
	p := newProject(t, Options{}, "git init -q; mk a/b/x")
	if root, err := FindRoot(p.Abs("a/b")); err != nil || root != p.Root() {
		t.Errorf("got %s, %v", root, err)
	}
	t.Setenv("HOME", p.Abs("a"))
	for _, dir := range []string{"/", p.Root(), p.Abs("a")} {
		if _, err := FindRoot(dir); err == nil {
			t.Errorf("%s was accepted", dir)
		}
	}
	if root, err := FindRoot(p.Abs("a/b")); err != nil || root != p.Abs("a/b") {
		t.Errorf("below a repository that holds home: got %s, %v", root, err)
	}
}

func TestHardLinksAreProtected(t *testing.T) {
	p := newProject(t, Options{}, "mk .env .ssh/id a d/open; ln .env d/early; ln a b")
	p.wantHidden(".env .ssh d/early")
	p.sh("ln .ssh/id d/late")
	p.wantHidden(".env .ssh d/early d/late")
	p.wantRefused(ErrProtected, "d/early d/late")
	p.wantFiles("a b d/open")
}

func TestRepointedLinkProtectsItsNewTarget(t *testing.T) {
	p := newProject(t, Options{}, "mk one two; ln -s one .env")
	p.wantHidden("one")
	p.sh("rm .env; ln -s two .env")
	p.wantHidden("one two")
}

func TestToolsCannotSteerGit(t *testing.T) {
	p := newProject(t, Options{}, `git init -q; git init -q sub; mk .husky/_/h .husky/README.md scripts/check scripts/other pre-commit dotfiles/gitconfig
		git config core.hooksPath .husky/_; git config include.path ../team.cfg; git -C sub config core.hooksPath hooks
		ln -s ../../scripts/check .git/hooks/pre-push; ln -s "$PWD/dotfiles/gitconfig" ~/.gitconfig; : > dotfiles/gitconfig
		mk bare/x; echo 'ref: refs/heads/a' > bare/HEAD`)
	for _, rel := range []string{".husky/_/pre-commit", ".husky/commit-msg", "team.cfg", "scripts/check", "sub/hooks/post-merge", "dotfiles/gitconfig", "bare/config"} {
		if err := p.WriteFile(rel, []byte("x")); !errors.Is(err, ErrProtected) {
			t.Errorf("write %s: %v", rel, err)
		}
	}
	p.wantUsable(".husky/README.md scripts/other pre-commit bare/x")
	if heads := p.masks().Heads; !slices.Equal(heads, []string{"bare"}) {
		t.Errorf("heads: %q", heads)
	}
}

func TestFilesAreThoseThatGitLists(t *testing.T) {
	p := newProject(t, Options{}, `git init -q; git config --global core.excludesFile '~/ignore'; echo '*.swp' > ~/ignore; echo mine >> .git/info/exclude
		printf '\357\273\277*.o\r\n!keep.o\n/top\nbuild/\ndoc/**/*.pdf\n*.o.*\n\\#x\n[[:digit:]]n\nsp \n{a,b}\nlogs/*\n!logs/k\n' > .gitignore
		mk a.o keep.o top d/top d/build/x e/build doc/a.pdf doc/x/y/b.pdf c.pdf a.o.cmd '#x' 1n an sp a '{a,b}' logs/k logs/j x.swp mine d/b.o
		echo '!b.o' > d/.gitignore`)
	p.wantFiles(p.sh("git ls-files -co --exclude-standard"))
	p.sh("echo an >> .gitignore; rm d/.gitignore")
	p.wantFiles(p.sh("git ls-files -co --exclude-standard"))
}

func TestArchiveCannotIgnoreEverything(t *testing.T) {
	newProject(t, Options{}, `printf '*.o\n/*\n' > .gitignore; mk a.c a.o`).wantFiles(".gitignore a.c")
}
