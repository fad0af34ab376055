package workspace

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"polycode/internal/polytest"
)

// project is a temporary folder and, once opened, its workspace.
type project struct {
	*Workspace
	t   *testing.T
	top string
}

// newProject runs a shell script in an empty folder and opens the result.
func newProject(t *testing.T, o Options, script string) *project {
	t.Helper()
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
	p := &project{t: t, top: filepath.Join(t.TempDir(), "project")}
	if err := os.Mkdir(p.top, 0o755); err != nil {
		t.Fatal(err)
	}
	p.sh(script)
	var err error
	if p.Workspace, err = Open(p.top, o); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = p.Close() })
	return p
}

// sh runs a script in the project. `mk PATH...` makes files that hold their paths.
func (p *project) sh(script string) string {
	p.t.Helper()
	if strings.Contains(script, "git ") {
		polytest.NeedProgram(p.t, "git")
	}
	cmd := exec.Command(polytest.NeedProgram(p.t, "sh"), "-ec", `mk() { for f; do mkdir -p "$(dirname "$f")"; echo "$f" > "$f"; done; }; `+script)
	cmd.Dir = p.top
	cmd.Env = append(os.Environ(), "GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_NAME=a", "GIT_AUTHOR_EMAIL=a@example.com", "GIT_COMMITTER_NAME=a", "GIT_COMMITTER_EMAIL=a@example.com")
	out, err := cmd.CombinedOutput()
	if err != nil {
		p.t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

func (p *project) masks() *Masks {
	p.t.Helper()
	m, err := p.Masks(p.t.Context())
	if err != nil {
		p.t.Fatal(err)
	}
	return m
}

// wantHidden checks the whole list of masks.
func (p *project) wantHidden(paths string) {
	p.t.Helper()
	var got []string
	for _, m := range p.masks().Hidden {
		got = append(got, m.Path)
	}
	if !slices.Equal(got, strings.Fields(paths)) {
		p.t.Errorf("hidden: %q, want %s", got, paths)
	}
}

// wantFiles checks the whole listing.
func (p *project) wantFiles(paths string) {
	p.t.Helper()
	if got, err := p.Files(p.t.Context()); err != nil || !slices.Equal(got, strings.Fields(paths)) {
		p.t.Errorf("files: %q, %v; want %s", got, err, paths)
	}
}

// wantRefused checks that tools can neither read nor write the paths.
func (p *project) wantRefused(kind error, paths string) {
	p.t.Helper()
	for path := range strings.FieldsSeq(paths) {
		if data, err := p.ReadFile(path, 1000); !errors.Is(err, kind) {
			p.t.Errorf("read %s: %q, %v; want %v", path, data, err, kind)
		}
		if err := p.WriteFile(path, []byte("x")); !errors.Is(err, kind) {
			p.t.Errorf("write %s: %v; want %v", path, err, kind)
		}
	}
}

// wantUsable checks that tools can read the files and write them back.
func (p *project) wantUsable(paths string) {
	p.t.Helper()
	for path := range strings.FieldsSeq(paths) {
		data, err := p.ReadFile(path, 1000)
		if err == nil {
			err = p.WriteFile(path, data)
		}
		if err != nil {
			p.t.Errorf("%s: %v", path, err)
		}
	}
}
