package sandbox_test

import (
	"strings"
	"testing"

	"polycode/internal/sandbox"
)

func TestExplain(t *testing.T) {
	f := newFixture(t, sandbox.Local, map[string]string{".env": "A=b", "run.sh": "", "api/.env": "", "node_modules/p/.env": "", "hooks/pre-push": ""})
	f.Commit()
	f.Git("rm", "-q", "--cached", ".env", "api/.env", "node_modules/p/.env")
	f.Git("config", "core.hooksPath", "hooks")
	f.open()
	for output, want := range map[string]string{
		"PermissionError: [Errno 13] Permission denied: '.env'":                                                "sandbox.expose",
		"/bin/bash: line 1: /usr/lib/x: Read-only file system":                                                 "/usr/lib/x is outside",
		"Error: EROFS: read-only file system, mkdir '/usr/lib/node_modules/a'":                                 "sandbox.write",
		"fatal: Unable to create '/elsewhere/.git/worktrees/a/index.lock': Read-only file system":              "itself runs git",
		"error: could not write config file .git/config: Device or resource busy":                              "git -c",
		"cat: ../sibling/a: No such file or directory":                                                         "sandbox.read",
		"Cannot connect to the Docker daemon at unix:///var/run/docker.sock. Is the docker daemon running?":    "host: true",
		"dial tcp 127.0.0.1:5432: connect: connection refused":                                                 "127.0.0.1:PORT",
		"bash: fork: retry: Resource temporarily unavailable":                                                  "number of processes",
		"npm error EBUSY: resource busy or locked, rmdir '" + f.Dir + "/node_modules/p'":                       "holds node_modules/p/.env",
		"rm: cannot remove 'node_modules/p/.env': Device or resource busy":                                     `"**/node_modules" to sandbox.expose`,
		"fatal: renaming 'api' failed: Device or resource busy":                                                "api/.env is protected",
		"fatal: renaming 'a' failed: Invalid cross-device link":                                                "Use mv",
		"fatal: Unable to create '/a/.git/index.lock': File exists.":                                           "left over",
		"error: unable to create file hooks/post-merge: Read-only file system":                                 "git would run",
		"error: Your local changes to the following files would be overwritten by checkout:\n\thooks/pre-push": "cannot replace hooks/pre-push",

		"error: Your local changes to the following files would be overwritten by checkout:\n\trun.sh": "",
		"bash: ./run.sh: Permission denied":           "",
		"cat: missing.txt: No such file or directory": "",
		"cat: .env.local: No such file or directory":  "",
		"--- FAIL: TestReadsDotEnv (.env)":            "",
	} {
		notes := sandbox.Explain(f.policy, strings.Repeat(output+"\n", 3))
		if got := strings.Join(notes, "\n"); len(notes) > 1 || !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s\ngot %q, want %q", output, notes, want)
		}
	}
}
