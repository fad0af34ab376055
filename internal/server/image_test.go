package server_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"polycode/internal/polytest"
	"polycode/internal/session"
)

// buildImage builds the Dockerfile on stand-ins, so that nothing is pulled.
// The stand-in for Go checks that every source file has arrived, and hands over
// the binary that the tests have already compiled.
func buildImage(t *testing.T, engine polytest.Engine) (tag string) {
	list := exec.Command("go", "list", "-deps", "-f", `{{if and .Module .Module.Main}}{{$dir := slice .ImportPath 9}}`+
		`{{range .GoFiles}}{{$dir}}/{{.}} {{end}}{{range .EmbedFiles}}{{$dir}}/{{.}} {{end}}{{end}}`, "polycode/cmd/poly")
	sources, err := list.Output()
	must(t, err)
	standIn := polytest.NewProject(t, map[string]string{
		"Dockerfile": "FROM " + engine.Image + "\nCOPY . /usr/bin/\n",
		"go":         "#!/bin/sh\nls go.mod go.sum " + strings.Join(strings.Fields(string(sources)), " ") + " >/dev/null && cp /usr/bin/compiled /poly\n",
	})
	for name, source := range map[string]string{"compiled": polytest.Binary(t), "docker": polytest.NeedProgram(t, "docker")} {
		program, err := os.ReadFile(source)
		must(t, err)
		must(t, os.WriteFile(filepath.Join(standIn.Dir, name), program, 0o755))
	}
	tag = "polycode-test:hosted-" + session.NewID()
	t.Cleanup(func() {
		engine.Run(t, "rmi", "--force", tag)
		engine.Run(t, append([]string{"rmi", "--force", tag + "-base"}, strings.Fields(engine.Run(t, "images", "-q", "-f", "dangling=true", "-f", "label="+tag))...)...)
	})
	standIn.Write("Dockerfile", standIn.Read("Dockerfile")+"LABEL "+tag+"=1\n")
	engine.Run(t, "build", "--quiet", "--tag", tag+"-base", standIn.Dir)
	engine.Run(t, "build", "--quiet", "--force-rm", "--network", "none", "--tag", tag, "--build-arg", "GO_IMAGE="+tag+"-base", "--build-arg", "BASE_IMAGE="+tag+"-base", "../..")
	return tag
}

// The test's engine stands for the sidecar: it has the project at the same path.
func TestTheImage(t *testing.T) {
	t.Parallel()
	engine, db := polytest.Docker(t), polytest.Postgres(t)
	p := polytest.NewProject(t, map[string]string{
		"script.json": `[{"calls": [{"name": "bash", "input": {"command": "id -u > made.txt; grep -rh 'NOTE[=]' .; echo ended $((6*7))"}}]}, {"text": "Done."}]`,
		".env":        "NOTE=kept-from-commands\n",
	})
	p.Config(`{"profile": "company", "mode": "auto", "sandbox": {"image": "` + engine.Busybox + `"}}`)
	must(t, os.Chmod(p.Dir, 0o777))
	socket := strings.TrimPrefix(engine.Host, "unix://")
	group, err := exec.Command("stat", "--format=%g", socket).Output()
	must(t, err)
	id := engine.Run(t, "run", "--detach", "--network", "none", "--cap-drop", "ALL", "--security-opt", "no-new-privileges",
		"--group-add", strings.TrimSpace(string(group)), "--volume", socket+":/run/engine/docker.sock", "--env", "DOCKER_HOST=unix:///run/engine/docker.sock",
		"--volume", p.Dir+":"+p.Dir, "--workdir", p.Dir, "--volume", p.Home+"/.config/polycode:/etc/poly/polycode:ro",
		"--volume", db.Dir+":"+db.Dir, "--env", "POLYCODE_DATABASE_URL="+db.URL, "--health-interval", "200ms",
		"--env", "POLYCODE_AUTH_TOKEN="+ownerToken, "--env", "POLYCODE_MODEL=script:script.json", buildImage(t, engine))
	t.Cleanup(func() { engine.Run(t, "rm", "--force", id) })
	polytest.Eventually(t, "the health check to pass", func() bool {
		state := engine.Run(t, "inspect", "--format", "{{.State.Status}} {{.State.Health.Status}}", id)
		if !strings.HasPrefix(state, "running") {
			t.Fatal(engine.Run(t, "logs", id))
		}
		return state == "running healthy"
	})
	stream := engine.Run(t, "exec", id, "wget", "-qO-", "--header", "X-Api-Key: "+ownerToken, "--header", "Content-Type: application/json",
		"--post-data", message("go", ""), "http://127.0.0.1:8787/chat")
	polytest.Contains(t, stream, "ended 42", `"stop":"done"`)
	polytest.Lacks(t, stream, "NOTE=", "Permission denied")
	polytest.Contains(t, p.Read("made.txt"), "1000")
	polytest.Contains(t, db.SQL("SELECT title FROM conversations"), "go")
	engine.Run(t, "stop", "--time", "60", id)
	polytest.Contains(t, engine.Run(t, "logs", id), "url=http://0.0.0.0:8787 mode=auto sandbox=docker")
	polytest.Contains(t, engine.Run(t, "inspect", "--format", "{{.Config.User}} exit {{.State.ExitCode}}", id), "1000:1000 exit 0")
}
