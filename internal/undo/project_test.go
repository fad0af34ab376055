package undo

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"polycode/internal/gate"
	"polycode/internal/shell"
	"polycode/internal/workspace"
)

// tester is what testing.TB and rapid.T share.
type tester interface {
	Helper()
	Cleanup(func())
	Context() context.Context
	Fatalf(string, ...any)
}

// A project is a temporary one, as one poly process sees it.
type project struct {
	t          tester
	dir, state string
	*Store
}

func newProject(t tester, setup string) *project {
	t.Helper()
	base, err := os.MkdirTemp("", "undo")
	p := &project{t: t, dir: filepath.Join(base, "project"), state: filepath.Join(base, "state")}
	p.must(err)
	t.Cleanup(func() {
		_ = filepath.WalkDir(base, func(path string, e fs.DirEntry, err error) error {
			if err == nil && e.IsDir() {
				_ = os.Chmod(path, 0o700)
			}
			return nil
		})
		_ = os.RemoveAll(base)
	})
	p.must(os.Mkdir(p.dir, 0o755))
	if setup != "" {
		p.sh(setup)
	}
	return p.another()
}

// another returns the project as a new process sees it.
func (p *project) another() *project {
	ws, err := workspace.Open(p.dir, workspace.Options{})
	p.must(err)
	q := &project{p.t, p.dir, p.state, New(ws, p.state)}
	p.t.Cleanup(q.exit)
	return q
}

func (p *project) exit() {
	p.Close()
	_ = p.ws.Close()
}

func (p *project) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatalf("%v", err)
	}
}

func (p *project) sh(script string) string {
	p.t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = p.dir
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_NAME=t", "GIT_AUTHOR_EMAIL=t@example.com", "GIT_COMMITTER_NAME=t", "GIT_COMMITTER_EMAIL=t@example.com"}
	out, err := cmd.CombinedOutput()
	if err != nil {
		p.t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

var command = gate.Effects{Command: new(shell.Line)}

func edit(paths ...string) gate.Effects { return gate.Effects{Writes: paths} }

func (p *project) call(t *Turn, e gate.Effects, run func()) {
	p.t.Helper()
	p.must(t.Before(p.t.Context(), e))
	run()
	p.must(t.After(p.t.Context(), e))
}

// turn runs each script as one command of a new turn.
func (p *project) turn(scripts ...string) *Turn {
	p.t.Helper()
	t := p.Begin("c", "a task")
	for _, script := range scripts {
		p.call(t, command, func() { p.sh(script) })
	}
	return t
}

func (p *project) revert(r Request) Report {
	p.t.Helper()
	report, err := p.Revert(p.t.Context(), r)
	p.must(err)
	return report
}

func (p *project) undo() Report { p.t.Helper(); return p.revert(Request{}) }
func (p *project) redo() Report { p.t.Helper(); return p.revert(Request{Redo: true}) }

// picture describes every path, .git included.
func (p *project) picture() map[string]string {
	p.t.Helper()
	picture := map[string]string{}
	p.must(filepath.WalkDir(p.dir, func(path string, e fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := e.Info()
		if err != nil {
			return err
		}
		target, _ := os.Readlink(path)
		var data []byte
		if info.Mode().IsRegular() {
			data, err = os.ReadFile(path)
		}
		picture[path[len(p.dir):]] = fmt.Sprintf("%v %s%q", info.Mode(), target, data)
		return err
	}))
	return picture
}

func (p *project) looksLike(want map[string]string) {
	p.t.Helper()
	got := p.picture()
	for _, path := range slices.Concat(slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want))) {
		if got[path] != want[path] {
			p.t.Fatalf("%q is %.200s, want %.200s", path, got[path], want[path])
		}
	}
}

func (p *project) prints(script, want string) {
	p.t.Helper()
	if got := p.sh(script); got != want {
		p.t.Fatalf("%s printed %q, want %q", script, got, want)
	}
}

func (p *project) names(r Report, o Outcome, want ...string) {
	p.t.Helper()
	if got := slices.Sorted(slices.Values(r.Paths[o])); !slices.Equal(got, want) {
		p.t.Fatalf("outcome %d names %q, want %q\n%s", o, got, want, r)
	}
}
