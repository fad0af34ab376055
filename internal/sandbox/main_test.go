package sandbox_test

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"polycode/internal/polytest"
	"polycode/internal/sandbox"
	"polycode/internal/workspace"
)

func TestMain(m *testing.M) {
	sandbox.Init()
	os.Exit(m.Run())
}

// fixture is a project, with a home of its own, and a sandbox that starts on first use.
type fixture struct {
	*polytest.Project
	t       testing.TB
	kind    sandbox.Kind
	start   string // the start folder
	options workspace.Options
	policy  sandbox.Policy
	box     sandbox.Sandbox
}

func newFixture(t testing.TB, kind sandbox.Kind, files map[string]string) *fixture {
	p := polytest.NewProject(t, files)
	t.Setenv("HOME", p.Home)
	for _, name := range []string{"XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "GIT_CONFIG_GLOBAL"} {
		t.Setenv(name, "")
	}
	return &fixture{Project: p, t: t, kind: kind, start: p.Dir}
}

func (f *fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) open() sandbox.Sandbox {
	f.t.Helper()
	if f.box != nil {
		return f.box
	}
	ws, err := workspace.Open(f.start, f.options)
	f.must(err)
	f.policy.Workspace = ws
	box, err := sandbox.Open(f.kind, f.policy)
	f.must(err)
	f.t.Cleanup(func() {
		f.must(box.Close())
		f.must(ws.Close())
	})
	f.box = box
	return box
}

// reopen makes the next command use a new sandbox, as a later run of poly does.
func (f *fixture) reopen() {
	f.must(f.box.Close())
	f.box = nil
}

// run returns a command line's exit code, and its output with the notes that
// the model would get. A line that holds "git " may write to .git.
func (f *fixture) run(line string) (string, int) {
	f.t.Helper()
	var out bytes.Buffer
	box := f.open()
	exit, err := sandbox.Run(f.t.Context(), box, sandbox.Command{
		Argv: box.Shell(line), Stdout: &out, Stderr: &out, Git: strings.Contains(" "+line, " git "),
	})
	f.must(err)
	if exit.Code != 0 {
		exit.Notes = append(exit.Notes, sandbox.Explain(f.policy, out.String())...)
	}
	return out.String() + strings.Join(exit.Notes, "\n"), exit.Code
}

// works runs a command line that must succeed and print every part.
func (f *fixture) works(line string, parts ...string) string {
	f.t.Helper()
	out, code := f.run(line)
	if code != 0 {
		f.t.Fatalf("%s: exit code %d\n%s", line, code, out)
	}
	polytest.Contains(f.t, out, parts...)
	return out
}

// fails runs a command line that must fail and print every part.
func (f *fixture) fails(line string, parts ...string) string {
	f.t.Helper()
	out, code := f.run(line)
	if code == 0 {
		f.t.Errorf("%s succeeded:\n%s", line, out)
	}
	polytest.Contains(f.t, out, parts...)
	return out
}

// prints runs a command line that must succeed with exactly this output.
func (f *fixture) prints(line, want string) {
	f.t.Helper()
	if out := f.works(line); out != want {
		f.t.Errorf("%s printed %q, want %q", line, out, want)
	}
}
