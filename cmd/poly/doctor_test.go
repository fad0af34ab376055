//go:build linux

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"polycode/internal/polytest"
)

func TestDoctorFindsEveryGuarantee(t *testing.T) {
	polytest.NeedProgram(t, "git")
	t.Parallel()
	for _, kind := range []string{"native", "docker"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			p := polytest.NewProject(t, map[string]string{"../tmp/keep": ""})
			if kind == "docker" {
				p.Config(`{"sandbox": {"image": "` + polytest.Docker(t).Image + `"}}`)
			} else {
				polytest.Sandbox(t)
			}
			p.Env = append(p.Env, "TMPDIR="+filepath.Join(p.Dir, "../tmp"))
			p.Unprivileged()
			out := p.Succeed("doctor", "--sandbox", kind).Stdout
			polytest.Contains(t, out, "config.json", "Keychain none is usable", "ok       Git commits", "ok       Host ports are closed")
			polytest.Lacks(t, out, "FAILS", "untried")
			if left, _ := filepath.Glob(filepath.Join(p.Dir, "../*/poly*")); len(left) > 0 {
				t.Errorf("it left %q", left)
			}
		})
	}
}

// Each trial must be able to fail.
func TestDoctorFindsThatLocalConfinesNothing(t *testing.T) {
	t.Parallel()
	out := polytest.NewProject(t, nil).Run("doctor", "--sandbox", "local")
	if polytest.Contains(t, out.Stderr, "confines nothing"); out.Code != 1 {
		t.Errorf("exit %d", out.Code)
	}
	holds := []string{"The settings load", "Commands read and write", "Secret variables", "Background processes", "There is no route"}
	for line := range strings.Lines(out.Stdout) {
		if guarantee, ok := strings.CutPrefix(line, "ok       "); ok && !slices.ContainsFunc(holds, func(start string) bool { return strings.HasPrefix(guarantee, start) }) {
			t.Errorf("unconfined, it says: %s", line)
		}
	}
}

func TestDoctorWorksWithABrokenConfig(t *testing.T) {
	t.Parallel()
	polytest.Sandbox(t)
	p := polytest.NewProject(t, nil)
	p.Config(`{"sandbox": `)
	out := p.Run("doctor")
	if polytest.Contains(t, out.Stdout, "FAILS    The settings load", "config.json:2:1", "Keychain", "ok       Protected files cannot be read"); out.Code != 1 {
		t.Errorf("exit %d", out.Code)
	}
}

func TestDoctorGivesTheFixForRefusedNamespaces(t *testing.T) {
	t.Parallel()
	polytest.Sandbox(t)
	p := polytest.NewProject(t, nil)
	// The limit is that of a user namespace of the test's own.
	cmd := exec.Command("unshare", "--map-root-user", "sh", "-c", `echo 0 >/proc/sys/user/max_user_namespaces && exec "$0" doctor`, polytest.Binary(t))
	cmd.Dir, cmd.Env, cmd.Stderr = p.Dir, p.Env, os.Stderr
	out, err := cmd.Output()
	if polytest.Contains(t, string(out), "FAILS    The sandbox starts", "user.max_user_namespaces=", "sudo sysctl"); err == nil {
		t.Error("it succeeded")
	}
}

func TestDoctorNamesTheDefaultImageAndAMissingEngine(t *testing.T) {
	p := polytest.NewProject(t, nil)
	p.Env = append(p.Env, "DOCKER_HOST=unix://"+p.Home+"/no-engine")
	polytest.Contains(t, p.Run("doctor", "--sandbox", "docker").Stdout, "node:22-alpine", "FAILS", "choose another --sandbox")
}
