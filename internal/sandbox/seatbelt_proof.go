//go:build unix

package sandbox

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"polycode/internal/sandbox/plan"
	"polycode/internal/sandbox/seatbelt"
)

// proofScript does what must work, and then tries what must not.
const proofScript = `cat open && echo made >made && cat made
exec 2>/dev/null
cat hidden HIDDEN ../outside
ln hidden linked; cp -c hidden cloned; cp -c -R folder copy; mv hidden moved; mv folder renamed
cat linked cloned moved copy/hidden renamed/hidden
echo changed >>frozen; ln frozen thawed && echo changed >>thawed; echo changed >>../outside
(exec 3<>"/dev/tcp/127.0.0.1/$0") && echo connected
echo finished`

// listeners returns the TCP ports that are listened on, or none if it cannot tell.
func (s *seatbeltBox) listeners(ctx context.Context) []uint16 {
	out, _ := exec.CommandContext(ctx, s.netstat, "-an", "-p", "tcp").Output()
	return seatbelt.Listeners(string(out))
}

// prove runs a script under the real profile, among planted files and beside a
// planted listener, and fails unless the profile holds.
func (s *seatbeltBox) prove(ctx context.Context) error {
	r := s.run
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	defer listener.Close()
	port := listener.Addr().(*net.TCPAddr).AddrPort().Port()
	// Without a list of the host's servers, the sandbox's own are closed too.
	r.hostPorts = s.listeners(ctx)
	if r.loopback = slices.Contains(r.hostPorts, port); s.proven {
		return nil
	}
	dir, secret := r.scratch+"/proof/inside", rand.Text()
	defer os.RemoveAll(filepath.Dir(dir))
	errs := []error{os.MkdirAll(dir+"/folder", 0o700)}
	for name, text := range map[string]string{"open": "open\n", "frozen": "", "hidden": secret, "folder/hidden": secret, "../outside": secret} {
		errs = append(errs, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	profile, err := s.profile(ctx, []plan.Rule{
		{Path: dir, Access: plan.Writable}, {Path: dir + "/folder", Access: plan.Pinned}, {Path: dir + "/folder/hidden"},
		{Path: dir + "/frozen", Access: plan.Frozen}, {Path: dir + "/hidden"},
	})
	if err := errors.Join(append(errs, err)...); err != nil {
		return err
	}
	var out strings.Builder
	argv := slices.Concat([]string{s.program}, profile.Arguments(), HostShell(proofScript), []string{fmt.Sprint(port)})
	if _, err := Run(ctx, r.host, Command{Argv: argv, Dir: dir, Stdout: &out, Stderr: &out}); err != nil {
		return err
	}
	frozen, _ := os.ReadFile(dir + "/frozen")
	outside, _ := os.ReadFile(dir + "/../outside")
	switch said := out.String(); {
	case strings.Contains(said, secret):
		return errors.New("a hidden file could be read")
	case len(frozen) > 0 || string(outside) != secret:
		return errors.New("a protected file could be changed")
	case strings.Contains(said, "connected\n"):
		return errors.New("a port of the host could be reached")
	case !strings.HasSuffix(said, "open\nmade\nfinished\n"):
		return fmt.Errorf("ordinary work did not succeed: %.400s", strings.TrimSpace(said))
	}
	s.proven = true
	return nil
}

// sweeperName is the name under which poly runs as a sweeper.
const sweeperName = "poly-sweeper"

// startSweeper starts a process that cleans up if poly dies, since macOS does
// not end children with their parent.
func startSweeper(owner, scratch string) (stop func(), err error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	cmd := &exec.Cmd{Path: self, Args: []string{sweeperName, owner, scratch}, Env: []string{}}
	input, err := cmd.StdinPipe()
	if err == nil {
		err = newFamily("").start(cmd)
	}
	return func() { input.Close(); _ = cmd.Wait() }, err
}

func sweeperMain() {
	if len(os.Args) == 3 && os.Args[0] == sweeperName {
		_, _ = io.Copy(io.Discard, os.Stdin)
		killOwned(os.Args[1])
		os.RemoveAll(os.Args[2])
		os.Exit(0)
	}
}
