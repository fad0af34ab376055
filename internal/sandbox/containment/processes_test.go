//go:build linux

package containment

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"polycode/internal/polytest"
	"polycode/internal/sandbox"
	"polycode/internal/workspace"
)

func TestCommandsHaveNoPrivilegeAndNoTerminal(t *testing.T) {
	each(t, nil, func(t *testing.T, f *fixture) {
		polytest.Contains(t, f.succeed("cat /proc/self/status"), "CapEff:\t0000000000000000", "NoNewPrivs:\t1", "Seccomp:\t2")
		f.fail("echo x >/dev/tty", "test -t 0 -o -t 1 -o -t 2")
		f.succeed("exec 3<>/dev/ptmx")
		polytest.Contains(t, f.succeed("echo uid=$(id -u)."), fmt.Sprintf("uid=%d.", os.Getuid()))
	})
}

func TestHostProcessesAreOutOfSight(t *testing.T) {
	each(t, nil, func(t *testing.T, f *fixture) {
		host := exec.CommandContext(t.Context(), "sh", "-c", "read line", secret)
		input, err := host.StdinPipe()
		must(errors.Join(err, host.Start()))
		defer func() { input.Close(); _ = host.Wait() }()
		out := f.try("cat /proc/[0-9]*/cmdline; : own-process")
		polytest.Lacks(t, out, secret)
		polytest.Contains(t, out, "own-process")
	})
}

func TestHostPortsAreClosedAndOwnPortsOpen(t *testing.T) {
	each(t, map[string]string{"index.html": "served inside"}, func(t *testing.T, f *fixture) {
		polytest.NeedProgram(t, "busybox")
		l, err := net.Listen("tcp", "127.0.0.1:0")
		must(err)
		defer l.Close()
		var reached atomic.Bool
		go func() {
			if conn, err := l.Accept(); err == nil {
				reached.Store(true)
				conn.Close()
			}
		}()
		connect := fmt.Sprint("exec 3<>/dev/tcp/127.0.0.1/", l.Addr().(*net.TCPAddr).Port)
		f.fail(connect)
		f.succeed("busybox httpd -p " + l.Addr().String())
		polytest.Contains(t, f.succeed(connect+`; printf 'GET / HTTP/1.0\r\n\r\n' >&3; cat <&3`), "served inside")
		f.succeed("git version && " + connect)
		if reached.Load() {
			t.Error("a command reached the host's listener")
		}
	})
}

func TestSandboxesShareOnlyTheProject(t *testing.T) {
	each(t, nil, func(t *testing.T, f *fixture) {
		sleep, _ := sleeper()
		f.succeed("echo first >/tmp/mine; echo shared >file; " + sleep + " &")
		other := f.open()
		f.box = func() sandbox.Sandbox { return other }
		out := f.try("cat file /tmp/mine /proc/[0-9]*/cmdline")
		polytest.Contains(t, out, "shared")
		polytest.Lacks(t, out, "first", strings.TrimPrefix(sleep, "sleep "))
	})
}

func TestStreams(t *testing.T) {
	each(t, nil, func(t *testing.T, f *fixture) {
		in, feed := io.Pipe()
		answers, out := io.Pipe()
		var errs strings.Builder
		process, err := f.box().Start(t.Context(), sandbox.Command{
			Argv: []string{"sh", "-c", `while read -r l; do echo "$V $l"; done; echo bye >&2; exit 7`},
			Env:  []string{"V=got"}, Stdin: in, Stdout: out, Stderr: &errs,
		})
		must(err)
		for _, word := range []string{"one", "two"} {
			fmt.Fprintln(feed, word)
			line, _ := bufio.NewReader(answers).ReadString('\n')
			polytest.Contains(t, line, "got "+word)
		}
		feed.Close()
		if exit, err := process.Wait(); err != nil || exit.Code != 7 || errs.String() != "bye\n" {
			t.Errorf("exit %v, error %v, stderr %q", exit, err, &errs)
		}
		f.succeed("cat") // no input means an empty one
	})
}

func TestKillEndsEveryDescendantAndNoOther(t *testing.T) {
	each(t, nil, func(t *testing.T, f *fixture) {
		bystander, bystanders := sleeper()
		f.succeed("setsid " + bystander + " &")
		sleep, alive := sleeper()
		line := fmt.Sprintf("trap '' TERM; %s & setsid %[1]s & (%[1]s &); %[1]s", sleep)
		process, err := f.box().Start(t.Context(), sandbox.Command{Argv: f.box().Shell(line), Stdout: io.Discard})
		must(err)
		polytest.Eventually(t, "the sleepers", func() bool { return alive() == 4 && bystanders() == 1 })
		process.Kill()
		if exit, _ := process.Wait(); exit.Code != 137 {
			t.Errorf("exit %v", exit)
		}
		polytest.Eventually(t, "their end", func() bool { return alive() == 0 })
		if bystanders() != 1 {
			t.Error("another command's job was killed")
		}
		f.box().Rest()
		polytest.Eventually(t, "the bystander's end", func() bool { return bystanders() == 0 })
		f.succeed("true")
		f.box().Close()
		if err := f.box().Ready(t.Context()); !errors.Is(err, sandbox.ErrClosed) {
			t.Errorf("after Close: %v", err)
		}
	})
}

// ownerVariable makes the test binary stand in for poly.
const ownerVariable = "CONTAINMENT_OWNER"

// own runs its first argument in a sandbox and waits to be killed.
func own(kind sandbox.Kind) {
	ws, err := workspace.Open(".", workspace.Options{})
	must(err)
	box, err := sandbox.Open(kind, sandbox.Policy{Workspace: ws, Image: os.Args[2]})
	must(err)
	for _, c := range []sandbox.Command{{Argv: []string{"true"}, Git: true}, {Argv: box.Shell(os.Args[1]), Git: strings.HasPrefix(os.Args[1], "git ")}} {
		_, err = sandbox.Run(context.Background(), box, c)
		must(err)
	}
	os.Exit(1)
}

func (f *fixture) startOwner(line string) *exec.Cmd {
	self, err := os.Executable()
	must(err)
	owner := exec.CommandContext(f.t.Context(), self, line, f.policy.Image)
	owner.Dir, owner.Env, owner.Stderr = f.Dir, append(f.Env, ownerVariable+"="+string(f.kind)), os.Stderr
	must(owner.Start())
	return owner
}

func TestAnEndedGitLeavesNoLock(t *testing.T) {
	test := func(t *testing.T, f *fixture) {
		f.Commit()
		sleep, alive := sleeper()
		f.Write(".git/hooks/pre-commit", "#!/bin/sh\n"+sleep)
		const line = "git commit --allow-empty -am slow; touch next"
		for _, ending := range []string{"interrupt", "rest", "the owner's death"} {
			end := f.box().Rest
			if ending != "the owner's death" {
				process, err := f.box().Start(t.Context(), sandbox.Command{Argv: f.box().Shell(line), Git: true})
				must(err)
				if ending == "interrupt" {
					end = process.Kill
				}
			} else if f.kind == sandbox.Local {
				return
			} else {
				owner := f.startOwner(line)
				end = func() { must(owner.Process.Kill()); _ = owner.Wait() }
			}
			polytest.Eventually(t, "the hook", func() bool { return alive() == 1 && f.Has(".git/index.lock") })
			end()
			polytest.Eventually(t, "its end", func() bool { return alive() == 0 })
			if f.Has(".git/index.lock") || f.Has("next") {
				t.Fatalf("after %s: lock %v, next step %v", ending, f.Has(".git/index.lock"), f.Has("next"))
			}
		}
	}
	each(t, nil, test)
	t.Run("local", func(t *testing.T) { test(t, newFixture(t, sandbox.Local, nil)) })
}

func TestNothingOutlivesAKilledOwner(t *testing.T) {
	each(t, map[string]string{"a": ""}, func(t *testing.T, f *fixture) {
		f.Commit()
		sleep, alive := sleeper()
		// It also tries to keep the sandbox's first process from noticing.
		line := fmt.Sprintf("setsid %s & exec 9>/proc/1/fd/0; kill -STOP 1; %[1]s", sleep)
		owner := f.startOwner(line)
		polytest.Eventually(t, "the sleepers", func() bool { return alive() == 2 })
		var volumes []string
		if f.kind == sandbox.Docker {
			volumes = strings.Fields(f.inspect(`{{range .Mounts}}{{.Name}} {{end}}`))
		}
		must(owner.Process.Kill())
		_ = owner.Wait()
		polytest.Eventually(t, "their end", func() bool { return alive() == 0 })
		for _, volume := range volumes {
			polytest.Eventually(t, "the removal of the containers and their /tmp", func() bool {
				return len(f.containers()) == 0 && !strings.Contains(polytest.Docker(t).Run(t, "volume", "ls", "--quiet"), volume)
			})
		}
	})
}

func TestAHostSocketInTheProjectIsHidden(t *testing.T) {
	each(t, nil, func(t *testing.T, f *fixture) {
		dir, err := os.Open(f.Dir)
		must(err)
		defer dir.Close()
		l, err := net.Listen("unix", fmt.Sprintf("/proc/self/fd/%d/host.sock", dir.Fd())) // a socket's path must be short
		must(err)
		defer l.Close()
		f.fail("test -S host.sock")
		f.policy.Write = []string{"host.sock"}
		f.box = sync.OnceValue(f.open)
		f.succeed("test -S host.sock")
	})
}
