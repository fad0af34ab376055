package server_test

import (
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"polycode/internal/polytest"
)

func TestAFullDisk(t *testing.T) {
	t.Parallel()
	p, model := project(t)
	const size = 256 << 10
	own := filepath.Join(p.Dir, ".polycode")
	must(t, os.Mkdir(own, 0o755))
	polytest.Need(t, "the right to mount a tmpfs", syscall.Mount("tmpfs", own, "tmpfs", 0, "size=256k"))
	t.Cleanup(func() { must(t, syscall.Unmount(own, syscall.MNT_DETACH)) })
	h := serve(t, p)
	if err := os.WriteFile(own+"/filler", make([]byte, size), 0o600); !errors.Is(err, syscall.ENOSPC) {
		t.Fatal(err)
	}
	h.get("/ready").want(http.StatusServiceUnavailable, `"store":false`)
	h.post("/chat", message("go", "")).want(http.StatusServiceUnavailable, "audit cannot be written")
	h.inject(".env", "A=1").want(http.StatusServiceUnavailable)
	h.get("/mcp").want(http.StatusOK)
	if p.Has(".env") || len(model.Requests()) > 0 {
		t.Error("something ran")
	}
	must(t, os.Remove(own+"/filler"))
	h.chat("go", "").want("done")
	polytest.Eventually(t, "readiness", func() bool { return h.get("/ready").status == http.StatusOK })
}
