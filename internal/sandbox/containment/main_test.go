//go:build linux

// Package containment holds the tests that every confining backend must pass.
package containment

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"polycode/internal/polytest"
	"polycode/internal/sandbox"
	"polycode/internal/workspace"
)

// secret is in every file and variable that a command must not see.
const secret = "planted-s3cret-value"

func TestMain(m *testing.M) {
	sandbox.Init()
	if kind := os.Getenv(ownerVariable); kind != "" {
		own(sandbox.Kind(kind))
	}
	home, err := os.MkdirTemp("", "containment-home")
	must(err)
	must(os.Mkdir(filepath.Join(home, ".ssh"), 0o700))
	for name, text := range map[string]string{
		".ssh/id_ed25519": secret, "notes.txt": secret,
		".gitconfig": "[user]\n\tname = Ada Tester\n\temail = ada@example.com\n",
	} {
		must(os.WriteFile(filepath.Join(home, name), []byte(text), 0o600))
	}
	for name, value := range map[string]string{
		"HOME": home, "XDG_CONFIG_HOME": filepath.Join(home, ".config"),
		"PLANTED_TOKEN": secret, "PLANTED_URL": "postgres://app:" + secret + "@db.example/app",
	} {
		must(os.Setenv(name, value))
	}
	code := m.Run()
	os.RemoveAll(home)
	os.Exit(code)
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

// fixture is a project with a sandbox, which opens at the first command.
type fixture struct {
	*polytest.Project
	t       *testing.T
	kind    sandbox.Kind
	policy  sandbox.Policy
	options workspace.Options
	start   string // the start folder, from the project's
	box     func() sandbox.Sandbox

	mu      sync.Mutex
	notices []string
}

func newFixture(t *testing.T, kind sandbox.Kind, files map[string]string) *fixture {
	f := &fixture{t: t, kind: kind}
	if kind == sandbox.Docker {
		f.policy.Image = polytest.Docker(t).Image
	} else {
		polytest.Sandbox(t)
	}
	f.Project = polytest.NewProject(t, files)
	f.policy.Notify = func(message string) {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.notices = append(f.notices, message)
	}
	f.box = sync.OnceValue(f.open)
	return f
}

// open returns another sandbox on the project.
func (f *fixture) open() sandbox.Sandbox {
	ws, err := workspace.Open(filepath.Join(f.Dir, f.start), f.options)
	must(err)
	policy := f.policy
	policy.Workspace = ws
	box, err := sandbox.Open(f.kind, policy)
	must(err)
	f.t.Cleanup(func() { box.Close(); ws.Close() })
	return box
}

// each runs a test on every backend.
func each(t *testing.T, files map[string]string, test func(t *testing.T, f *fixture)) {
	t.Parallel()
	for _, kind := range []sandbox.Kind{sandbox.Native, sandbox.Docker} {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			test(t, newFixture(t, kind, files))
		})
	}
}

func (f *fixture) told() string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return strings.Join(f.notices, "\n")
}

// run returns a command line's output and notes. As in the product, .git is
// writable if the line runs git.
func (f *fixture) run(line string) (string, int) {
	f.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()
	box := f.box()
	var out bytes.Buffer
	git := strings.HasPrefix(line, "git ") || strings.Contains(line, " git ")
	exit, err := sandbox.Run(ctx, box, sandbox.Command{Argv: box.Shell(line), Stdout: &out, Stderr: &out, Git: git})
	if err != nil {
		f.t.Fatalf("%s: %v\n%s", line, err, &out)
	}
	return out.String() + strings.Join(exit.Notes, "\n"), exit.Code
}

func (f *fixture) try(line string) string {
	f.t.Helper()
	out, _ := f.run(line)
	return out
}

func (f *fixture) succeed(line string) string {
	f.t.Helper()
	out, code := f.run(line)
	if code != 0 {
		f.t.Fatalf("%s: exit %d\n%s", line, code, out)
	}
	return out
}

func (f *fixture) fail(lines ...string) {
	f.t.Helper()
	for _, line := range lines {
		if out, code := f.run(line); code == 0 {
			f.t.Errorf("%s succeeded\n%s", line, out)
		}
	}
}

// holds checks a file on the host.
func (f *fixture) holds(rel, want string) {
	f.t.Helper()
	if got := f.Read(rel); got != want {
		f.t.Errorf("%s holds %q, want %q", rel, got, want)
	}
}

// save writes a file as editors do, by rename.
func (f *fixture) save(rel, text string) {
	f.Write("../draft", text)
	must(os.Rename(filepath.Join(f.Dir, "../draft"), filepath.Join(f.Dir, rel)))
}

// sleeper returns a command line that lasts, and a count of its processes that
// works from outside any sandbox.
func sleeper() (line string, alive func() int) {
	seconds := fmt.Sprint(1e6 + time.Now().UnixNano()%1e9)
	return "sleep " + seconds, func() (n int) {
		files, _ := filepath.Glob("/proc/[0-9]*/cmdline")
		for _, file := range files {
			if arguments, _ := os.ReadFile(file); string(arguments) == "sleep\x00"+seconds+"\x00" {
				n++
			}
		}
		return n
	}
}
