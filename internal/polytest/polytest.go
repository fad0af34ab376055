// Package polytest helps tests drive the built binary.
package polytest

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"
)

// Need skips the test where something that it needs is missing, except in CI,
// where that is a failure.
func Need(t testing.TB, what string, missing error) {
	t.Helper()
	if missing == nil {
		return
	}
	if os.Getenv("CI") != "" {
		t.Fatalf("CI must provide %s: %v", what, missing)
	}
	t.Skipf("needs %s: %v", what, missing)
}

// NeedProgram returns the path of a program, or skips as Need does.
func NeedProgram(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	Need(t, name, err)
	return path
}

// Binary returns the path of poly, built from this checkout. Any user can run it.
func Binary(t testing.TB) string {
	t.Helper()
	path, err := build()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// The environment is taken before any test changes HOME, which holds Go's caches.
var startEnv = os.Environ()

var startDir, _ = os.Getwd()

// build links once per checkout: the packages' tests share one output file.
var build = sync.OnceValues(func() (string, error) {
	goTool := func(args ...string) (string, error) {
		cmd := exec.Command("go", args...)
		cmd.Dir, cmd.Env = startDir, append(startEnv, "CGO_ENABLED=0")
		out, err := cmd.CombinedOutput()
		if err != nil {
			return "", fmt.Errorf("go %s: %w\n%s", args[0], err, out)
		}
		return strings.TrimSpace(string(out)), nil
	}
	module, err := goTool("env", "GOMOD")
	if err != nil {
		return "", err
	}
	sum := sha256.Sum256([]byte(module))
	dir := filepath.Join(os.TempDir(), fmt.Sprintf("polytest-%d-%x", os.Getuid(), sum[:6]))
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	lock := flock.New(filepath.Join(dir, "lock"))
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()
	if _, err := goTool("build", "-ldflags=-s -w", "-o", dir+string(filepath.Separator), "polycode/cmd/poly"); err != nil {
		return "", err
	}
	return exec.LookPath(filepath.Join(dir, "poly"))
})
