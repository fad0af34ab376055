package sandbox_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"polycode/internal/egress"
	"polycode/internal/netguard"
	"polycode/internal/polytest"
	"polycode/internal/sandbox"
	"polycode/internal/sandbox/jail"
)

const python = "/usr/bin/python3"

func newNative(t testing.TB, files map[string]string) *fixture {
	polytest.Sandbox(t)
	return newFixture(t, sandbox.Native, files)
}

// Root and other users take different paths through the kernel's checks.
func TestAsAnOrdinaryUser(t *testing.T) {
	if os.Getuid() != 0 {
		t.Skip("the other tests run as one")
	}
	polytest.Sandbox(t)
	p := polytest.NewProject(t, nil)
	self, err := os.ReadFile("/proc/self/exe")
	program := filepath.Join(p.Dir, "sandbox.test")
	if err := errors.Join(err, os.WriteFile(program, self, 0o755), os.Chmod(filepath.Dir(filepath.Dir(p.Dir)), 0o755)); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(program, "-test.run=^TestNative")
	cmd.Dir, cmd.Env = p.Dir, []string{"PATH=/usr/local/bin:/usr/bin:/bin", "CI=" + os.Getenv("CI")}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}

func TestNativeInitIsOutOfReach(t *testing.T) {
	f := newNative(t, nil)
	polytest.NeedProgram(t, python)
	f.works("echo kept > /tmp/mark")
	f.works(`for task in /proc/1/task/*; do for signal in $(seq 64); do kill -$signal ${task##*/}; done; done 2>/dev/null; true`)
	for _, entry := range []string{"environ", "mem", "root/etc/passwd", "cwd/.", "fd/0", "ns/mnt"} {
		f.works(`for task in /proc/1/task/*; do ! (: < $task/` + entry + `) || exit 1; done`)
	}
	f.prints(python+` -c '
import ctypes, os, subprocess
seize = lambda pid: ctypes.CDLL(None).ptrace(0x4206, pid, 0, 0)
print({seize(int(task)) for task in os.listdir("/proc/1/task")}, seize(subprocess.Popen(["sleep", "1"]).pid))'`, "{-1} 0\n")
	f.prints("ls /proc/self/fd", "0\n1\n2\n3\n")
	f.prints("cat /tmp/mark", "kept\n")
}

func TestNativeRefusesRiskyCalls(t *testing.T) {
	f := newNative(t, nil)
	polytest.NeedProgram(t, python)
	f.works("grep -E '^(Cap|NoNew|Seccomp:)' /proc/self/status", "CapEff:\t0000000000000000", "CapBnd:\t0000000000000000", "NoNewPrivs:\t1", "Seccomp:\t2")
	for _, c := range []struct {
		call string
		want syscall.Errno
	}{
		{fmt.Sprint(unix.SYS_KEYCTL, ", 0, -1, 1"), unix.EPERM},
		{fmt.Sprint(unix.SYS_IO_URING_SETUP, ", 0, 0"), unix.ENOSYS},
		{fmt.Sprint(unix.SYS_CLONE3, ", 0, 0"), unix.ENOSYS},
		{fmt.Sprint(unix.SYS_UNSHARE, ", ", unix.CLONE_NEWUSER), unix.EPERM},
		{fmt.Sprint(unix.SYS_UNSHARE, ", ", unix.CLONE_FILES), 0},
		{fmt.Sprint(unix.SYS_SOCKET, ", ", unix.AF_VSOCK, ", 1, 0"), unix.EAFNOSUPPORT},
		{fmt.Sprint(unix.SYS_SOCKET, ", ", unix.AF_INET, ", 1, 0"), 0},
		{fmt.Sprint(unix.SYS_IOCTL, ", 1, ", unix.TIOCSTI, ", 0"), unix.EPERM},
		{fmt.Sprint(unix.SYS_IOCTL, ", 1, ", unix.TIOCGWINSZ, ", 0"), unix.ENOTTY},
		{fmt.Sprint(unix.SYS_CHROOT, `, b"/tmp"`), unix.EPERM},
	} {
		f.prints(python+` -c 'import ctypes as c; c.CDLL(None, use_errno=True).syscall(`+c.call+`); print(c.get_errno())'`, fmt.Sprintf("%d\n", c.want))
	}
	// The mark by which Kill finds descendants cannot be shed.
	f.fails("ulimit -S -x 0")
	f.works("ulimit -S -n 100")
}

func TestNativeLeavesTheMachineAlone(t *testing.T) {
	f := newNative(t, nil)
	for _, path := range []string{"/proc/sys/kernel/core_pattern", "/proc/sysrq-trigger", "/etc/passwd", "/usr/bin", "/sys/kernel/mm", "/", ".."} {
		f.fails("test -w " + path)
	}
	f.fails("head -c0 /etc/shadow")
	f.works("head -c0 /etc/group")
	f.fails("chmod 666 /dev/null")
	f.fails("chmod 666 /dev/stdin")
	f.works("echo > /dev/null; head -c1 /dev/urandom > /dev/shm/x; echo out > /dev/stdout", "out")
	f.fails("touch ../beside", "sandbox.write")
	f.fails("cat ~/.aws/credentials", "sandbox.read")
}

func TestNativePtysAndSharedMemory(t *testing.T) {
	f := newNative(t, nil)
	polytest.NeedProgram(t, python)
	f.works(python+` -c 'import pty; pty.spawn(["sh", "-c", "tty > /dev/tty"])'`, "/dev/pts/0")
	f.prints(python+` -c 'import multiprocessing as m; print(m.Pool(2).map(abs, [-1, -2]))'`, "[1, 2]\n")
}

func TestNativeLimitsProcesses(t *testing.T) {
	f := newNative(t, map[string]string{"threads.py": fmt.Sprintf(`
import _thread, os, time
_thread.stack_size(65536)
count = 0
try:
    while count < %d:
        _thread.start_new_thread(time.sleep, (600,))
        count += 1
    time.sleep(20) # where the kernel has no limit for root, the init ends this
except RuntimeError:
    pass
print(count, flush=True)
os._exit(0)`, jail.MaxProcesses+100)})
	polytest.NeedProgram(t, python)
	out, code := f.run(python + " threads.py")
	if count, _ := strconv.Atoi(strings.TrimSpace(out)); code != 137 && (count > jail.MaxProcesses || count < jail.MaxProcesses/2) {
		t.Errorf("exit code %d, output %q; want nearly %d threads", code, out, jail.MaxProcesses)
	}
	f.prints("echo alive", "alive\n")
}

func TestNativeKillFindsADescendantThatHides(t *testing.T) {
	f := newNative(t, nil)
	f.works("sleep 601 &")
	box := f.open()
	process, err := box.Start(t.Context(), sandbox.Command{Argv: box.Shell(`(env -i setsid sh -c 'trap "" TERM; touch up; exec sleep 602' &)`)})
	f.must(err)
	polytest.Eventually(t, "the descendant", func() bool { return f.Has("up") })
	process.Kill()
	polytest.Lacks(t, f.works("cat /proc/[0-9]*/cmdline", "601"), "602")
}

func TestNativeStartsAgainAfterRest(t *testing.T) {
	f := newNative(t, nil)
	box := f.open()
	process, err := box.Start(t.Context(), sandbox.Command{Argv: []string{"sleep", "600"}})
	f.must(err)
	box.Rest()
	if exit, err := process.Wait(); exit.Code != 137 || err != nil || len(exit.Notes) > 0 {
		t.Errorf("got %+v, %v", exit, err)
	}
	f.prints("echo again", "again\n")
	f.must(box.Close())
	if err := box.Ready(t.Context()); !errors.Is(err, sandbox.ErrClosed) {
		t.Errorf("after Close: %v", err)
	}
}

func TestNativeCommands(t *testing.T) {
	f := newNative(t, map[string]string{"sub/tool": "#!/bin/sh\npwd", "plain": ""})
	run := func(c sandbox.Command) (string, error) {
		var out bytes.Buffer
		c.Stdout = &out
		_, err := sandbox.Run(context.Background(), f.open(), c)
		return out.String(), err
	}
	for _, c := range []struct {
		sandbox.Command
		out, err string
	}{
		{Command: sandbox.Command{Argv: []string{"printf", "%s", "caf\xe9"}}, out: "caf\xe9"},
		{Command: sandbox.Command{Argv: []string{"./tool"}, Dir: "sub"}, out: f.Dir + "/sub\n"},
		{Command: sandbox.Command{Argv: []string{"tool"}, Env: []string{"PATH=sub"}}, out: f.Dir + "\n"},
		{Command: sandbox.Command{Argv: []string{"no-such-program"}}, err: "not found"},
		{Command: sandbox.Command{Argv: []string{"./plain"}}, err: "permission denied"},
		{Command: sandbox.Command{Argv: []string{"true"}, Dir: "gone"}, err: "there is no folder"},
		{Command: sandbox.Command{Argv: []string{"true", strings.Repeat("x", 8<<20)}}, err: "argument list too long"},
	} {
		if out, err := run(c.Command); out != c.out || (err == nil) != (c.err == "") || err != nil && !strings.Contains(err.Error(), c.err) {
			t.Errorf("%s: got %q, %v", c.Argv[0], out, err)
		}
	}
	var wg sync.WaitGroup
	for i := range 40 {
		wg.Go(func() {
			if out, err := run(sandbox.Command{Argv: []string{"printf", strconv.Itoa(i)}, Git: i%2 == 0}); out != strconv.Itoa(i) {
				t.Errorf("command %d printed %q, %v", i, out, err)
			}
		})
	}
	wg.Wait()
}

func TestNativeUnixSockets(t *testing.T) {
	f := newNative(t, nil)
	polytest.NeedProgram(t, python)
	connect := func(path string) string {
		return python + ` -c 'import socket; socket.socket(socket.AF_UNIX).connect("` + path + `")'`
	}
	t.Chdir(f.Dir) // a socket's path must be short
	for _, path := range []string{"host.sock", "../granted.sock"} {
		l, err := net.Listen("unix", path)
		f.must(err)
		defer l.Close()
	}
	f.policy.Write = []string{"../granted.sock"}
	f.works(connect("../granted.sock"))
	f.works(`: git ; ` + python + ` -c '
import os, socket, time
s = socket.socket(socket.AF_UNIX); s.bind("own.sock"); s.listen()
os.fork() or time.sleep(600)'`)
	f.works(connect("own.sock"))
	f.fails(connect("host.sock"))

	// One that appears while the sandbox's processes live, and one that is dead.
	late, err := net.Listen("unix", "late.sock")
	f.must(err)
	f.fails(connect("late.sock"))
	late.(*net.UnixListener).SetUnlinkOnClose(false)
	late.Close()
	f.reopen()
	f.works("rm late.sock own.sock")
}

func TestNativeNetwork(t *testing.T) {
	f := newNative(t, nil)
	polytest.NeedProgram(t, python)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "hello") }))
	defer server.Close()
	own := server.Listener.Addr().String()
	internet := &polytest.Internet{
		Names:   map[string][]string{"allowed.example.com": {"93.184.216.34"}},
		Servers: map[string]string{"93.184.216.34:80": own, "10.1.2.3:81": own, "[fd00::5]:81": own},
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	f.must(errors.Join(err, free.Close()))
	port := netip.MustParseAddrPort(free.Addr().String()).Port()
	f.policy.Net = egress.Policy{
		AllowHosts: []string{"allowed.example.com"}, Private: []string{"10.1.2.3:81", "[fd00::5]:81"}, Ports: []int{int(port)},
		Guard: netguard.Guard{Resolver: internet, Dialer: internet},
	}
	fetch := func(host string) string { // as a program that ignores proxy variables
		return python + ` -c 'import http.client as h; c = h.HTTPConnection("` + host + `"); c.request("GET", "/"); print(c.getresponse().read())'`
	}
	f.works(fetch("allowed.example.com"), "hello")
	f.works(fetch("10.1.2.3:81"), "hello")
	if _, err := os.Stat("/proc/net/if_inet6"); err == nil {
		f.works(fetch("[fd00::5]:81"), "hello")
	}
	f.fails(fetch("other.example.com"), "sandbox.allowHosts")
	f.fails(fetch("10.1.2.4:81"), "unreachable", "sandbox.allowHosts")
	f.works(fmt.Sprint(python, " -m http.server -b 127.0.0.1 ", port, " &"))
	polytest.Eventually(t, "the shown port", func() bool {
		response, err := http.Head("http://" + free.Addr().String())
		return err == nil && response.Body.Close() == nil
	})
}
