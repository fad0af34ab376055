package sandbox_test

import (
	"os"
	"path/filepath"
	"testing"

	"polycode/internal/polytest"
)

const secret = "s3cr3t-value"

// save replaces a file as editors do.
func (f *fixture) save(rel, text string) {
	f.Write(rel+"~", text)
	f.must(os.Rename(filepath.Join(f.Dir, rel+"~"), filepath.Join(f.Dir, rel)))
}

func TestNativeMasks(t *testing.T) {
	f := newNative(t, map[string]string{
		".env": secret, "app/.env.local": secret, "a/b/key.txt": secret, "a/b/open.txt": "open", ".ssh/id": secret, "caf\xe9, x:/.env": secret,
	})
	f.options.DenyRead = []string{"a/b/key.txt"}
	f.Git("init", "-q")
	f.fails("cat .env", "Permission denied", "sandbox.expose")
	f.fails("cat a/b/key.txt", "remove Read(a/b/key.txt)")
	f.fails("test -f .env") // so loaders of .env files skip it
	for _, line := range []string{"ln .env copy", "mv .env copy", "rm .env", "echo > .env", "chmod 777 .env", "mv a/b a/c", "mv a c", ": git ; mv app .git", "touch .ssh/new"} {
		f.fails(line)
	}
	// A pinned folder is still on the project's file system.
	f.works("ln a/b/open.txt linked && mkdir new && mv new a/b")
	polytest.Lacks(t, f.works("grep -rs '' .; true", "open"), secret)
	f.reopen()
	f.policy.Write = []string{".."}
	f.works("touch ../beside")
	f.fails("mv ../project ../moved")
	if f.Read(".env") != secret {
		t.Error(".env has changed")
	}
}

func TestNativeMasksFollowTheHost(t *testing.T) {
	f := newNative(t, map[string]string{".env": secret, ".polycode/memory.md": "one", ".polycode/hooks.json": secret, ".polycode/reviews/a": "review"})
	f.works("sleep 600 &")
	for range 3 {
		f.save(".env", secret)
		f.fails("cat .env")
		f.fails(": git ; cat .env")
	}
	f.prints("cat .polycode/memory.md .polycode/reviews/a; ls .polycode", "onereviewmemory.md\nreviews\n")
	f.save(".polycode/memory.md", "two")
	f.prints("echo -n + >> .polycode/memory.md; cat .polycode/memory.md", "two+")
	f.fails("touch .polycode/new.json")
	f.must(os.Remove(filepath.Join(f.Dir, ".env")))
	f.fails("ls .env", "No such file")
	if f.Has(".env") {
		t.Error("a stub is left on the host")
	}
}

func TestNativeUnmasksWhatBecomesExposed(t *testing.T) {
	f := newNative(t, map[string]string{".env": secret})
	f.fails("cat .env")
	f.options.Expose = []string{".env"}
	f.must(f.policy.Workspace.Configure(f.options))
	f.prints("cat .env", secret)
}

func TestNativeSettingsChangeOnlyThroughGit(t *testing.T) {
	f := newNative(t, map[string]string{"polycode.config.json": "{}", ".mcp.json": "{}"})
	f.Commit()
	f.Write(".mcp.json", "{ }")
	f.Commit()
	f.fails("echo x > polycode.config.json", "edit tool")
	f.fails("rm .mcp.json", "edit tool")
	f.prints("git switch -q --detach HEAD~ && cat .mcp.json", "{}")
	f.fails("echo x > .mcp.json")
}

func TestNativeToolchainsComeWithoutCredentials(t *testing.T) {
	const tool = "#!/bin/sh\necho ran"
	f := newNative(t, map[string]string{
		"../home/.cargo/bin/fake-cargo":   tool,
		"../home/.cargo/credentials.toml": secret,
		"../home/.cargo/config.toml":      "[registry]\ntoken = \"" + secret + "\"\n[net]\noffline = true\n",
		"../home/.npmrc":                  "registry=https://me:" + secret + "@npm.example.com/\n//npm.example.com/:_authToken=" + secret + "\n",
		"../home/sdk/bin/fake-sdk":        "#!/bin/sh\ncat ~/sdk/lib/data",
		"../home/.m2/settings.xml": `<?xml version="1.0" encoding="ISO-8859-1"?><settings xmlns="http://maven.apache.org/SETTINGS/1.0.0">
			<servers><server><id>corp</id><password>` + secret + `</password></server></servers>
			<mirrors><mirror><id>corp</id><mirrorOf>*</mirrorOf><url>https://me:` + secret + `@maven.example.com/</url></mirror></mirrors>
			<profiles><profile><id>a</id><properties><gpg.passphrase>` + secret + `</gpg.passphrase></properties></profile></profiles></settings>`,
		"../home/sdk/lib/data":            "ran",
		"../home/sdk/.env":                secret,
		"../home/sdk/etc/npmrc":           secret,
		"../home/other/bin/fake-other":    tool,
		"../home/other/lib/code":          secret,
		"../home/other/.git/HEAD":         secret,
		"../home/scripts/linked":          tool,
		"../home/scripts/notes":           secret,
		"../home/.local/bin/.keep":        "",
		"../home/.local/share/keyrings/a": secret,
		"../home/notes":                   secret,
	})
	f.must(os.Symlink("../../scripts/linked", f.Home+"/.local/bin/fake-linked"))
	f.must(os.Symlink(f.Home+"/scripts", f.Dir+"/planted"))
	path := os.Getenv("PATH") + ":" + f.Dir + "/planted:" + f.Home
	for _, dir := range []string{".cargo/bin", "sdk/bin", "other/bin", ".local/bin"} {
		path += ":" + filepath.Join(f.Home, dir)
	}
	t.Setenv("PATH", path)
	f.prints("fake-cargo; fake-other; fake-linked; fake-sdk", "ran\nran\nran\nran")
	polytest.Lacks(t, f.works("grep -rs '' ~; true", "offline = true", "<url>https://maven.example.com/</url>"), secret)
	f.fails("touch ~/.cargo/bin/planted")
	f.works("touch ~/scratch")
	if f.Has("../home/scratch") {
		t.Error("a file reached the host's home")
	}
}

func TestNativeHidesItsOwnFolders(t *testing.T) {
	f := newNative(t, map[string]string{"../home/.config/polycode/credentials.json": secret, "../home/.config/other": "open", "../home/.cache/polycode/a": secret})
	f.policy.Private = []string{f.Home + "/.config/polycode", f.Home + "/.cache/polycode"}
	f.policy.Write, f.policy.Read = []string{"~/.config"}, []string{"~/.cache"}
	polytest.Lacks(t, f.works("grep -rs '' ~", "open"), secret)
	f.fails("mv ~/.config/polycode ~/.config/moved")
	f.reopen()
	f.policy.Write = []string{"~/.config/polycode"}
	if err := f.open().Ready(t.Context()); err == nil {
		t.Error("sandbox.write opened poly's own folder")
	}
}

func TestNativeCaches(t *testing.T) {
	f := newNative(t, map[string]string{"../home/.m2/repository/lib.jar": "host", "../home/.m2/settings.xml": secret, "../home/.cache/go-build/other": secret})
	t.Setenv("GOCACHE", "")
	f.policy.CacheDir = f.Home + "/state, of:poly"
	polytest.Lacks(t, f.works("grep -rs '' ~", "host"), secret)
	f.works("echo -n poisoned > ~/.m2/repository/lib.jar; echo -n + > ~/.cache/built")
	first := f.box
	f.box = nil // a second sandbox at the same time has its own layer
	f.prints("cat ~/.m2/repository/lib.jar ~/.cache/built", "host+")
	f.must(first.Close())
	f.reopen()
	f.prints("cat ~/.m2/repository/lib.jar ~/.cache/built", "poisoned+")
	if f.Read("../home/.m2/repository/lib.jar") != "host" || f.Has("../home/.cache/built") {
		t.Error("the host's caches have changed")
	}

	// A link left in a cache must not lead a later sandbox's mount to the host.
	f.works("ln -s " + f.Dir + " ~/.cache/node")
	f.Write("../home/.cache/node/corepack/a", "")
	f.reopen()
	f.policy.Read = []string{"~/.cache/go-build"}
	f.prints("touch ~/.cache/go-build/new; cat ~/.cache/go-build/other", secret)
	if f.Has("corepack") || f.Has("../home/.cache/go-build/new") {
		t.Error("a file reached the host")
	}
}
