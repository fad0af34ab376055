//go:build unix

package main

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"polycode/internal/polytest"
)

type fileSet = map[string]string

// scripted returns a project that needs the native sandbox, and a model that plays the steps in it.
func scripted(t *testing.T, files fileSet, steps ...polytest.Step) (*polytest.Project, *polytest.Model) {
	t.Helper()
	polytest.Sandbox(t)
	p := polytest.NewProject(t, files)
	return p, rescript(t, p, steps...)
}

// rescript gives the project a new model for its next run.
func rescript(t *testing.T, p *polytest.Project, steps ...polytest.Step) *polytest.Model {
	m := polytest.NewModel(t, steps...)
	p.Use(m)
	return m
}

// asEachUser runs the test as whoever runs the tests and, if that is root, as an ordinary user too.
func asEachUser(t *testing.T, test func(t *testing.T, become func(*polytest.Project))) {
	t.Run("self", func(t *testing.T) { test(t, func(*polytest.Project) {}) })
	if os.Getuid() == 0 {
		t.Run("ordinary", func(t *testing.T) { test(t, (*polytest.Project).Unprivileged) })
	}
}

func wantExit(t *testing.T, out polytest.Outcome, code int, inStderr ...string) {
	t.Helper()
	if out.Code != code {
		t.Errorf("exit code %d, want %d\nstderr: %s", out.Code, code, out.Stderr)
	}
	polytest.Contains(t, out.Stderr, inStderr...)
}

// everythingSent joins the model's requests.
func everythingSent(m *polytest.Model) string {
	var b strings.Builder
	for _, request := range m.Requests() {
		b.Write(request)
	}
	return b.String()
}

// eventTypes lists the types in the output of --json.
func eventTypes(t *testing.T, stdout string) string {
	t.Helper()
	var types []string
	for line := range strings.Lines(stdout) {
		var e struct{ Type string }
		if err := json.Unmarshal([]byte(line), &e); err != nil {
			t.Fatalf("%v in %q", err, line)
		}
		types = append(types, e.Type)
	}
	return strings.Join(types, " ")
}

// storedFiles lists the files of one name under the state folder.
func storedFiles(t *testing.T, p *polytest.Project, name string) (paths []string) {
	t.Helper()
	_ = filepath.WalkDir(filepath.Join(p.Home, ".local/state"), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == name {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

// running reports whether any process has the marker in its command line.
func running(marker string) bool {
	lines, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range lines {
		if line, _ := os.ReadFile(path); strings.Contains(string(line), marker) {
			return true
		}
	}
	return false
}
