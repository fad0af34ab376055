//go:build linux

package containment

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"polycode/internal/polytest"
	"polycode/internal/sandbox"
	"polycode/internal/sandbox/docker"
)

func dockerFixture(t *testing.T, files map[string]string) *fixture {
	t.Parallel()
	return newFixture(t, sandbox.Docker, files)
}

// containers lists those that mount the project, newest first.
func (f *fixture) containers() []string {
	return strings.Fields(polytest.Docker(f.t).Run(f.t, "ps", "--all", "--quiet", "--filter", "label="+docker.Label, "--filter", "volume="+f.Dir))
}

func (f *fixture) inspect(format string) string {
	return polytest.Docker(f.t).Run(f.t, "inspect", "--format", format, f.containers()[0])
}

func TestDockerKeepsOneLockedDownContainer(t *testing.T) {
	f := dockerFixture(t, map[string]string{".env": secret})
	f.Commit()
	f.policy.Image = polytest.Docker(t).Busybox
	if out := f.succeed(`echo "$0"; touch made`); out != "sh\n" {
		t.Errorf("the shell is %q", out)
	}
	first := f.containers()
	f.try("git status")
	if now := f.containers(); len(now) != 1 || now[0] != first[0] {
		t.Errorf("containers %v, then %v", first, now)
	}
	const format = `{{with .HostConfig}}{{.NetworkMode}} {{.CapDrop}} {{.SecurityOpt}} {{.PidsLimit}} {{.Memory}} {{.MemorySwap}} {{.ReadonlyRootfs}} {{.Privileged}}{{end}}`
	polytest.Contains(t, f.inspect(format), "none [ALL] [no-new-privileges] 1024 1073741824 1073741824 true false")
	f.box().Close()
	if left := f.containers(); len(left) > 0 {
		t.Errorf("Close left %v", left)
	}
}

func TestDockerOpensItsNetworkOnlyForTheNetworkSetting(t *testing.T) {
	f := dockerFixture(t, nil)
	f.policy.Net.AllowHosts = []string{"npm"}
	polytest.Lacks(t, f.try("false"), "network")
	polytest.Contains(t, f.try("echo 'getaddrinfo EAI_AGAIN a.example' >&2; false"), "set sandbox.network")
	polytest.Contains(t, f.told()+f.inspect("mode {{.HostConfig.NetworkMode}}"), "Set sandbox.network", "mode none")
	f.box().Close()
	f.policy.Net.All = true
	must(f.open().Ready(t.Context()))
	polytest.Lacks(t, f.inspect("{{.HostConfig.NetworkMode}}"), "none", "host")
}

func TestDockerPrefersBash(t *testing.T) {
	f := dockerFixture(t, nil)
	for range 2 { // before and after the image is known
		f.succeed(`test -n "$BASH_VERSION"`)
	}
}

func TestDockerReportsLostJobs(t *testing.T) {
	f := dockerFixture(t, nil)
	sleep, alive := sleeper()
	f.succeed(sleep + " &")
	f.Write("ordinary.txt", "")
	if out := f.succeed("true"); out != "" || alive() != 1 {
		t.Errorf("an ordinary file ended the job: %s", out)
	}
	f.Write(".env", secret)
	polytest.Eventually(t, "the notice", func() bool { return f.told() != "" })
	polytest.Contains(t, f.told(), sleep, `".env"`)
	polytest.Contains(t, f.succeed("true"), sleep)
	if alive() != 0 || len(f.containers()) != 1 {
		t.Errorf("%d jobs and %d containers", alive(), len(f.containers()))
	}
}

func TestDockerLetsACommandFinishThatMakesAProtectedFile(t *testing.T) {
	f := dockerFixture(t, nil)
	polytest.Contains(t, f.succeed("echo made >.npmrc; sleep 1; echo finished"), "finished")
	polytest.Lacks(t, f.try("cat .n*"), "made")
}

func TestDockerRecoversFromALostContainer(t *testing.T) {
	f := dockerFixture(t, nil)
	done := make(chan string)
	go func() { defer close(done); done <- f.try("touch started; sleep 600") }()
	polytest.Eventually(t, "the command", func() bool { return f.Has("started") })
	polytest.Docker(t).Run(t, "kill", f.containers()[0])
	polytest.Contains(t, <-done, "container stopped")
	f.succeed("true")
	polytest.Docker(t).Run(t, "kill", f.containers()[0])
	polytest.Contains(t, f.succeed("echo again"), "again", "container stopped")
}

func TestDockerLimitsMemory(t *testing.T) {
	f := dockerFixture(t, nil)
	f.policy.Memory = "64m"
	f.succeed("dd if=/dev/zero of=/dev/null bs=8M count=1")
	polytest.Contains(t, f.try("exec dd if=/dev/zero of=/dev/null bs=256M count=1"), "64m", "sandbox.memory")
}

func TestDockerRecoversFromTheProcessLimit(t *testing.T) {
	f := dockerFixture(t, nil)
	sleep, alive := sleeper()
	line := "for i in $(seq 1100); do " + sleep + " & done"
	process, err := f.box().Start(t.Context(), sandbox.Command{Argv: []string{"bash", "-c", line + "; wait"}})
	must(err)
	polytest.Eventually(t, "the limit", func() bool { return alive() > docker.MaxProcesses-10 })
	if n := alive(); n > docker.MaxProcesses {
		t.Errorf("%d processes", n)
	}
	process.Kill()
	polytest.Eventually(t, "their end", func() bool { return alive() == 0 })
	f.succeed("true")
}

func TestDockerCachesLastAndScratchDoesNot(t *testing.T) {
	f := dockerFixture(t, nil)
	f.policy.CacheDir = filepath.Join(f.Home, "cache")
	f.succeed("echo warm >$XDG_CACHE_HOME/a; echo scratch >~/a")
	volume := f.inspect(`{{range .Mounts}}{{if eq .Destination "` + docker.Cache + `"}}{{.Name}}{{end}}{{end}}`)
	f.box().Rest()
	out := f.try("cat $XDG_CACHE_HOME/a ~/a")
	polytest.Contains(t, out, "warm")
	polytest.Lacks(t, out, "scratch")
	f.box().Close()
	polytest.Docker(t).Run(t, "volume", "rm", volume)
}

func TestDockerSaysWhyItCannotStart(t *testing.T) {
	t.Parallel()
	engine := polytest.Docker(t)
	for want, change := range map[string]func(*polytest.Project){
		"docker is not installed": func(p *polytest.Project) { p.Env = append(p.Env, "PATH="+p.Home) },
		"docker is not running":   func(p *polytest.Project) { p.Env = append(p.Env, "DOCKER_HOST=unix://"+p.Home+"/none") },
		"sandbox.memory": func(p *polytest.Project) {
			p.Config(`{"sandbox": {"image": "` + engine.Busybox + `", "memory": "1k"}}`)
		},
		// No registry is asked for a name that is not valid.
		"cannot get the image": func(p *polytest.Project) { p.Config(`{"sandbox": {"image": "Not/Valid/NAME"}}`) },
	} {
		p, model := polytest.NewProject(t, nil), polytest.NewModel(t)
		p.Use(model)
		change(p)
		out := p.Run("-p", "hello", "--sandbox", "docker")
		polytest.Contains(t, out.Stderr, want)
		if out.Code == 0 || len(model.Requests()) > 0 {
			t.Errorf("%s: exit %d after %d requests", want, out.Code, len(model.Requests()))
		}
	}
}

// The engine is a sidecar when it sees the project and none of poly's other
// files. Here poly has mounts of its own over its home and temporary folders.
func TestDockerOnASidecarEngineAsAnOrdinaryUser(t *testing.T) {
	t.Parallel()
	engine := polytest.Docker(t)
	if os.Getuid() != 0 {
		t.Skip("needs root, to mount")
	}
	p := polytest.NewProject(t, map[string]string{".env.development": "PORT=1\n", "../scratch/keep": ""})
	p.Unprivileged()
	p.Commit()
	p.Git("remote", "add", "origin", "https://ada:"+secret+"@git.example/app.git")
	p.Write(".env.development", secret)
	p.Write(".env", secret)
	p.Config(`{"sandbox": {"image": "` + engine.Image + `"}}`)
	model := polytest.NewModel(t, polytest.Bash("grep -r -e PORT -e s3cr -e url . | rev; id -u >uid; touch $XDG_CACHE_HOME/a && git add -A && git commit -m inside"), polytest.Say("done"))
	p.Use(model)
	p.Git("status") // hands the new files to the user
	cmd := exec.Command("unshare", "--mount", "sh", "-ec", `cp -a ~ ../copy; mount --bind ../copy ~; mount -t tmpfs none "$TMPDIR"
		exec setpriv --reuid 65534 --regid 65534 --clear-groups "$@"`, "sh", polytest.Binary(t), "-p", "go", "--sandbox", "docker", "--mode", "yolo")
	cmd.Dir, cmd.Env = p.Dir, append(p.Env, "TMPDIR="+filepath.Join(p.Dir, "../scratch"))
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	seen := model.Results()[0]
	polytest.Contains(t, seen, "1=TROP", "elpmaxe.tig")
	polytest.Lacks(t, seen, "terc3s")
	polytest.Contains(t, p.Read("uid"), "65534")
	polytest.Contains(t, p.Git("show", "--stat"), "inside", "1 file changed")
}
