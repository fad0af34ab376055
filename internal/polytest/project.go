package polytest

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// patience is how long a test waits before it gives up, on a busy machine.
const patience = 2 * time.Minute

// Project is a temporary project with a home folder of its own beside it.
type Project struct {
	Dir, Home string
	Env       []string // all that poly gets
	Stdin     string   // for Run

	t       testing.TB
	prepare func(*exec.Cmd)
}

// NewProject writes files, named by slash-separated paths, into a new project.
func NewProject(t testing.TB, files map[string]string) *Project {
	t.Helper()
	base, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	p := &Project{Dir: filepath.Join(base, "project"), Home: filepath.Join(base, "home"), t: t, prepare: func(*exec.Cmd) {}}
	p.Env = []string{"HOME=" + p.Home, "PATH=" + os.Getenv("PATH"), "LANG=C.UTF-8", "DBUS_SESSION_BUS_ADDRESS=unix:path=" + p.Home + "/no-bus"}
	if host := os.Getenv("DOCKER_HOST"); host != "" {
		p.Env = append(p.Env, "DOCKER_HOST="+host)
	}
	p.must(os.Mkdir(p.Dir, 0o755))
	p.Write("../home/.gitconfig", "[user]\n\tname = Test\n\temail = test@example.com\n[init]\n\tdefaultBranch = main\n")
	for name, text := range files {
		p.Write(name, text)
	}
	return p
}

func (p *Project) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

// Write creates a file, with its folders. One that starts with #! can be run.
func (p *Project) Write(rel, text string) {
	p.t.Helper()
	path, mode := filepath.Join(p.Dir, rel), os.FileMode(0o644)
	if strings.HasPrefix(text, "#!") {
		mode = 0o755
	}
	p.must(os.MkdirAll(filepath.Dir(path), 0o755))
	p.must(os.WriteFile(path, []byte(text), mode))
}

// Read returns a file's text.
func (p *Project) Read(rel string) string {
	p.t.Helper()
	data, err := os.ReadFile(filepath.Join(p.Dir, rel))
	p.must(err)
	return string(data)
}

// Has reports whether a path exists.
func (p *Project) Has(rel string) bool {
	_, err := os.Lstat(filepath.Join(p.Dir, rel))
	return err == nil
}

// Config writes the user's config.json.
func (p *Project) Config(text string) {
	p.t.Helper()
	p.Write("../home/.config/polycode/config.json", text)
}

// Use makes m the model that poly picks when none is named.
func (p *Project) Use(m *Model) {
	p.Env = append(append(p.Env, m.Env()...), "POLYCODE_MODEL=openai-compatible:test")
}

func (p *Project) command(program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	p.t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = p.Dir, p.Env, time.Second
	p.prepare(cmd)
	return cmd
}

// Git runs git on the host and returns what it printed.
func (p *Project) Git(args ...string) string {
	p.t.Helper()
	out, err := p.command(NeedProgram(p.t, "git"), args...).CombinedOutput()
	if err != nil {
		p.t.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return string(out)
}

// Commit makes the project a repository if need be, and commits every file.
func (p *Project) Commit() {
	p.t.Helper()
	p.Git("init", "-q")
	p.Git("add", "-A")
	p.Git("commit", "-q", "--allow-empty", "-m", "Save")
}

// Command returns poly, ready to start in the project. It ends with the test.
func (p *Project) Command(args ...string) *exec.Cmd {
	p.t.Helper()
	return p.command(Binary(p.t), args...)
}

// Outcome is how a run of poly ended.
type Outcome struct {
	Stdout, Stderr string
	Code           int
}

// Run runs poly to its end.
func (p *Project) Run(args ...string) Outcome {
	p.t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := p.Command(args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if p.Stdin != "" {
		cmd.Stdin = strings.NewReader(p.Stdin)
	}
	if err := cmd.Run(); cmd.ProcessState == nil {
		p.t.Fatal(err)
	}
	return Outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// Succeed is Run for a command that must exit with 0.
func (p *Project) Succeed(args ...string) Outcome {
	p.t.Helper()
	out := p.Run(args...)
	if out.Code != 0 {
		p.t.Fatalf("poly %q exited with %d\nstdout: %s\nstderr: %s", args, out.Code, out.Stdout, out.Stderr)
	}
	return out
}

// Bash returns a step that runs one command line.
func Bash(line string) Step {
	quoted, _ := json.Marshal(line)
	return Call("bash", `{"command":`+string(quoted)+`}`)
}

// Contains fails the test unless text holds every part.
func Contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}

// Lacks fails the test if text holds any part.
func Lacks(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("want no %q in:\n%s", part, text)
		}
	}
}

// Eventually waits until done reports true.
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}
