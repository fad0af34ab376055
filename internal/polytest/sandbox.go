package polytest

import (
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"sync"
	"testing"
)

// Sandbox skips as Need does where the native sandbox cannot start. It asks the
// system, not poly, so that a broken sandbox fails its tests.
func Sandbox(t testing.TB) {
	t.Helper()
	Need(t, "user namespaces", namespaces())
}

var namespaces = sync.OnceValue(func() error {
	if runtime.GOOS != "linux" {
		return errors.New("they are Linux's")
	}
	if out, err := exec.Command("unshare", "--map-root-user", "--net", "--pid", "--fork", "--mount-proc", "true").CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, out)
	}
	return nil
})
