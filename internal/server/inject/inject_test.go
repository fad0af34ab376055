package inject

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"polycode/internal/polytest"
	"polycode/internal/server/private"
	"polycode/internal/server/state"
	"polycode/internal/workspace"
)

// ledger calls onSave in place of storing, if it is set.
type ledger struct {
	saved  state.Saved
	onSave func(state.Saved) error
}

func (l *ledger) Saved(context.Context) (state.Saved, error) { return l.saved, nil }

func (l *ledger) Save(_ context.Context, s state.Saved) error {
	if hook := l.onSave; hook != nil {
		l.onSave = nil
		return hook(s)
	}
	l.saved = s
	return nil
}

type fixture struct {
	*polytest.Project
	*ledger
	t      *testing.T
	target Project
}

func setUp(t *testing.T) fixture {
	p, l := polytest.NewProject(t, map[string]string{MCP: "old"}), &ledger{}
	p.Commit()
	p.Write(Env, "old")
	ws, err := workspace.Open(p.Dir, workspace.Options{})
	f := fixture{p, l, t, Project{ws, l}}
	f.must(err)
	t.Cleanup(func() { ws.Close() })
	return f
}

func (f fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f fixture) write(text string) error {
	return f.target.Write(f.t.Context(), Batch{Env: text, MCP: text})
}

// want settles the project, as a start does, and checks both files.
func (f fixture) want(text string) {
	f.t.Helper()
	f.must(f.target.Settle(f.t.Context(), func(state.Saved) error { return nil }))
	if env, mcp := f.Read(Env), f.Read(MCP); env != text || mcp != text || len(f.glob("*/new")) > 0 {
		f.t.Errorf(".env is %q and .mcp.json %q, want %q; staged: %v", env, mcp, text, f.glob("*/new"))
	}
}

func (f fixture) glob(pattern string) []string {
	found, _ := filepath.Glob(filepath.Join(f.Dir, ".polycode/injected", pattern))
	return found
}

func TestWriteIsPrivateAndKeepsBackups(t *testing.T) {
	f := setUp(t)
	f.must(f.write("new"))
	f.want("new")
	backup := f.glob("*/.env")[0]
	if old, _ := os.ReadFile(backup); string(old) != "old" {
		t.Errorf("the backup holds %q", old)
	}
	for path, want := range map[string]os.FileMode{f.Dir + "/.env": 0o600, f.Dir + "/.mcp.json": 0o644, backup: 0o600, filepath.Dir(backup): 0o700} {
		if info, _ := os.Stat(path); info.Mode().Perm() != want {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
	}
	if status := f.Git("status", "--porcelain"); status != " M .mcp.json\n" {
		t.Errorf("git sees %q", status)
	}
	for range keptBackups + 2 {
		f.must(f.target.Write(t.Context(), Batch{Env: "new"}))
	}
	f.want("new")
	if env, mcp := f.glob("*/.env"), f.glob("*/.mcp.json"); len(env) != keptBackups || len(mcp) != 1 || len(f.glob("2*")) != keptBackups+1 || f.saved.MCP != Digest([]byte("new")) {
		t.Errorf("backups: %v and %v; saved %v", env, mcp, f.saved)
	}
}

func TestCrashAtEachStep(t *testing.T) {
	crash := errors.New("crash")
	for moved := -1; moved <= 2; moved++ { // -1: before the commit
		t.Run(fmt.Sprint(moved), func(t *testing.T) {
			f, want := setUp(t), "old"
			f.onSave = func(s state.Saved) error {
				if moved >= 0 {
					f.saved, want = s, "new"
					for _, name := range []string{Env, MCP}[:moved] {
						f.must(os.Rename(f.glob("*/new/" + name)[0], filepath.Join(f.Dir, name)))
					}
				}
				return crash
			}
			if err := f.write("new"); !errors.Is(err, crash) {
				t.Fatal(err)
			}
			f.want(want)
		})
	}
}

func TestFirstFileIsRestoredIfTheSecondFails(t *testing.T) {
	f := setUp(t)
	f.onSave = func(s state.Saved) error {
		f.saved = s
		f.must(os.Remove(f.Dir + "/.mcp.json"))
		return os.MkdirAll(f.Dir+"/.mcp.json/in-the-way", 0o755)
	}
	if f.write("new") == nil || f.saved != (state.Saved{}) {
		t.Fatalf("no error, or still committed: %v", f.saved)
	}
	f.must(os.RemoveAll(f.Dir + "/.mcp.json"))
	f.Write(MCP, "old")
	f.want("old")
}

func TestARepositoryCannotPlantABatch(t *testing.T) {
	f := setUp(t)
	f.Write(".polycode/injected/planted/new/.env", "planted")
	f.want("old")
}

func TestRefusals(t *testing.T) {
	f := setUp(t)
	f.Git("add", Env)
	if err := f.write("new"); !errors.Is(err, ErrCommitted) {
		t.Errorf("a tracked .env: %v", err)
	}
	f.want("old")

	f = setUp(t)
	f.Write(".gitignore", "!.*\n")
	if err := f.write("new"); !errors.Is(err, ErrCommitted) {
		t.Errorf("a .env that is not ignored: %v", err)
	}
	f.want("old")

	f = setUp(t)
	f.must(os.Rename(f.Dir+"/.mcp.json", f.Home+"/outside"))
	f.must(os.Symlink(f.Home+"/outside", f.Dir+"/.mcp.json"))
	if err := f.write("new"); !errors.Is(err, private.ErrIrregular) {
		t.Errorf("a link: %v", err)
	}
	f.want("old")
}

func TestConcurrentBatchesDoNotMix(t *testing.T) {
	f := setUp(t)
	dir := t.TempDir()
	var writers sync.WaitGroup
	for i := range 8 {
		s, err := state.OpenFiles(dir, f.Dir)
		f.must(err)
		writers.Go(func() {
			p := Project{f.target.Workspace, s}
			err := errors.Join(p.Write(t.Context(), Batch{Env: fmt.Sprint(i), MCP: fmt.Sprint(i)}), p.Settle(t.Context(), func(saved state.Saved) error {
				if env := f.Read(Env); env != f.Read(MCP) || saved.MCP != Digest([]byte(env)) {
					return errors.New("the files come from different batches")
				}
				return nil
			}))
			if err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
}
