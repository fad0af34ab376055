package sandbox

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"polycode/internal/polytest"
	"polycode/internal/sandbox/plan"
	"polycode/internal/workspace"
)

func init() { helpers = append(helpers, sweeperMain) }

// unconfined stands in for a sandbox-exec that enforces nothing. It keeps its arguments.
const unconfined = `#!/bin/sh
printf '%s\0' "$@" >"$0.args"
while [ "$1" != -- ]; do shift; done; shift
`

func pretendMac(t *testing.T, p *polytest.Project, sandboxExec string) *seatbeltBox {
	p.Write("../sandbox-exec", sandboxExec)
	t.Setenv("HOME", p.Home)
	ws, err := workspace.Open(p.Dir, workspace.Options{})
	if err != nil {
		t.Fatal(err)
	}
	box := &seatbeltBox{policy: Policy{Workspace: ws}, program: filepath.Join(p.Dir, "../sandbox-exec"), netstat: "true"}
	t.Cleanup(func() { box.Close(); ws.Close() })
	return box
}

func TestSeatbeltFailsClosed(t *testing.T) {
	const honest = "printf 'open\\nmade\\nfinished\\n'\n"
	for want, program := range map[string]string{
		"a hidden file could be read":         unconfined + `exec "$@"`,
		"a protected file could be changed":   unconfined + honest + "echo x >frozen",
		"a port of the host could be reached": unconfined + "echo connected\n" + honest,
		"sandbox_apply: not permitted":        unconfined + "echo 'sandbox_apply: not permitted' >&2; exit 71",
		"permission denied":                   "not a program",
		"":                                    unconfined + honest,
	} {
		p := polytest.NewProject(t, nil)
		box := pretendMac(t, p, program)
		_, err := Run(t.Context(), box, Command{Argv: []string{"touch", "ran"}})
		if want == "" && err != nil {
			t.Errorf("a sound profile was refused: %v", err)
		} else if want != "" {
			polytest.Contains(t, fmt.Sprint(err), want, "--sandbox docker")
		}
		if p.Has("ran") {
			t.Errorf("%s: the command ran", want)
		}
	}
}

// verdicts reads the last profile as Seatbelt is documented to: for one
// operation, the last rule whose path matches decides.
func verdicts(p *polytest.Project) func(operation, rel string) bool {
	args := strings.Split(p.Read("../sandbox-exec.args"), "\x00")
	rules := regexp.MustCompile(`(?m)^\((allow|deny) ([^(]+) .*\((subpath|literal) \(param "P(\d+)"\)`).FindAllStringSubmatch(args[slices.Index(args, "-p")+1], -1)
	return func(operation, rel string) (allowed bool) {
		path := filepath.Join(p.Dir, rel)
		for _, rule := range rules {
			at := slices.IndexFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "P"+rule[4]+"=") })
			_, value, _ := strings.Cut(args[at], "=")
			if slices.Contains(strings.Fields(rule[2]), operation) && (value == path || rule[3] == "subpath" && plan.Within(value, path)) {
				allowed = rule[1] == "allow"
			}
		}
		return allowed
	}
}

func TestSeatbeltProfileFollowsThePlan(t *testing.T) {
	p := polytest.NewProject(t, map[string]string{"a.txt": "", ".env.example": "", ".env.test": "", "../home/.rustup/tool": "tool", "../other/a": ""})
	p.Commit()
	p.Git("config", "commit.gpgsign", "true")
	for _, rel := range []string{".env", ".env.test", "a/.ssh/key", ".polycode/memory.md", ".polycode/mcp.json", "../home/.ssh/key"} {
		p.Write(rel, "changed")
	}
	t.Setenv("PLANTED_TOKEN", "planted-value")
	box := pretendMac(t, p, unconfined+`exec "$@"`)
	box.proven = true
	run := func(line string, git bool) string {
		var out strings.Builder
		exit, err := Run(t.Context(), box, Command{Argv: box.Shell(line), Git: git, Stdout: &out, Stderr: &out})
		if err != nil {
			t.Fatal(err)
		}
		return out.String() + strings.Join(exit.Notes, "\n")
	}
	check := func(want map[string]string) {
		t.Helper()
		allowed := verdicts(p)
		for rel, access := range want {
			if read, write := allowed("file-read-data", rel), allowed("file-write*", rel); read != (access != "") || write != (access == "rw") {
				t.Errorf("%s: read %v, write %v; want %q", rel, read, write, access)
			}
		}
	}
	out := run("env; cat ~/.rustup/tool ~/.ssh/key; git config user.name", false)
	polytest.Contains(t, out, "HTTPS_PROXY=http://127.0.0.1:", "tool", "Test")
	polytest.Lacks(t, out, "planted-value", "changed")
	check(map[string]string{
		"a.txt": "rw", "new": "rw", ".env.example": "rw", ".polycode/memory.md": "rw", ".git/HEAD": "r", ".git/config": "r", "../home/.rustup/tool": "r",
		".env": "", ".env.test": "", "a/.ssh/key": "", ".polycode/mcp.json": "", "../home/.ssh/key": "", "../home/.gitconfig": "", "../other/a": "",
	})
	if verdicts(p)("file-read-data", ".env.local") {
		t.Error("a .env.local that is saved later could be read")
	}
	polytest.Contains(t, run("echo ../elsewhere >.git/commondir", true), "Quarantined")
	check(map[string]string{".git/HEAD": "rw", ".git/config": "r", ".git/hooks/pre-commit": "r", ".env": ""})

	p.Git("remote", "add", "origin", "https://ada:hunter2hunter2@git.example/app.git")
	polytest.Contains(t, run("true", true), "holds a credential")
	check(map[string]string{".git/HEAD": "rw", ".git/config": ""})
}

func TestSweeperCleansUpWhenItsInputEnds(t *testing.T) {
	p := polytest.NewProject(t, nil)
	box := pretendMac(t, p, unconfined+`exec "$@"`)
	box.proven = true
	process, err := box.Start(t.Context(), Command{Argv: []string{"sh", "-c", "touch started; sleep 600"}})
	if err != nil {
		t.Fatal(err)
	}
	polytest.Eventually(t, "the command", func() bool { return p.Has("started") })
	box.run.release[0]() // as when poly dies
	if exit, _ := process.Wait(); exit.Code != 137 {
		t.Errorf("exit %v", exit)
	}
	if _, err := os.Stat(box.run.scratch); err == nil {
		t.Error("the scratch folder is left")
	}
}
