package sandbox

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"polycode/internal/polytest"
)

func TestRefusalNamesTheRemedy(t *testing.T) {
	apparmor := "apparmor_parser -r /etc/apparmor.d/poly"
	if inContainer() {
		apparmor = "--security-opt apparmor=unconfined"
	}
	for _, c := range []struct {
		err                  error
		setting, value, want string
	}{
		{syscall.EPERM, "unprivileged_userns_clone", "0", "kernel.unprivileged_userns_clone=1"},
		{syscall.EACCES, "apparmor_restrict_unprivileged_userns", "1", apparmor},
		{syscall.EPERM, "apparmor_restrict_unprivileged_userns", "0", "--security-opt seccomp=unconfined"},
	} {
		p := polytest.NewProject(t, map[string]string{filepath.Join("kernel", c.setting): c.value + "\n"})
		polytest.Contains(t, refusal(c.err, p.Dir).Error(), c.want, "--sandbox docker")
	}
}

func TestNothingRunsWhereNamespacesAreRefused(t *testing.T) {
	polytest.Sandbox(t)
	p := polytest.NewProject(t, nil)
	// The limit belongs to a user namespace that is made for this test.
	cmd := exec.Command("unshare", "--map-root-user", "sh", "-c",
		`echo 0 > /proc/sys/user/max_user_namespaces && exec "$0" exec -- touch ran`, polytest.Binary(t))
	cmd.Dir, cmd.Env = p.Dir, p.Env
	out, err := cmd.CombinedOutput()
	polytest.Contains(t, string(out), "the native sandbox cannot start", "user.max_user_namespaces=")
	if _, missing := os.Stat(p.Dir + "/ran"); err == nil || missing == nil {
		t.Errorf("the command ran: %v", err)
	}
}
