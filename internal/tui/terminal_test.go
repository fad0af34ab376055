//go:build unix

package tui_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"

	"polycode/internal/polytest"
)

// What the screen says when poly waits for a message, and for an answer.
const (
	idle   = "Ask anything"
	asking = "Press a key"
)

// terminal is the real binary on a pseudo-terminal, with an emulator as its screen.
type terminal struct {
	t      testing.TB
	cmd    *exec.Cmd
	pty    *os.File
	closed chan struct{}

	mu     sync.Mutex
	screen *vt.Emulator
	raw    strings.Builder
}

func project(t testing.TB, steps ...polytest.Step) (*polytest.Project, *polytest.Model) {
	p, model := polytest.NewProject(t, map[string]string{"notes.txt": "one\ntwo\n"}), polytest.NewModel(t, steps...)
	p.Use(model)
	return p, model
}

// open starts poly with no sandbox, which most of the interface has nothing to do with.
func open(t testing.TB, p *polytest.Project, args ...string) *terminal {
	return openSandboxed(t, p, append(args, "--sandbox", "local")...)
}

func openSandboxed(t testing.TB, p *polytest.Project, args ...string) *terminal {
	t.Helper()
	term := &terminal{t: t, cmd: p.Command(args...), screen: vt.NewEmulator(80, 24), closed: make(chan struct{})}
	term.cmd.Env = append(term.cmd.Env, "TERM=xterm-256color")
	var err error
	if term.pty, err = pty.StartWithSize(term.cmd, &pty.Winsize{Cols: 80, Rows: 24}); err != nil {
		t.Fatal(err)
	}
	go func() { _, _ = io.Copy(term.pty, term.screen) }() // the answers to queries
	go func() {
		defer close(term.closed)
		_, _ = io.Copy(term, term.pty)
		_ = term.cmd.Wait()
	}()
	t.Cleanup(func() {
		_ = term.cmd.Process.Signal(os.Interrupt)
		<-term.closed
		_ = term.screen.InputPipe().(io.Closer).Close()
		_ = term.pty.Close()
	})
	return term
}

// openBare writes keys before poly starts, to a terminal that answers no query and is read by nobody.
func openBare(t *testing.T, p *polytest.Project, keys string, args ...string) (*exec.Cmd, *os.File) {
	master, tty, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer tty.Close()
	cmd := p.Command(append(args, "--sandbox", "local")...)
	cmd.Env = append(cmd.Env, "TERM=xterm-256color")
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = tty, tty, tty, &syscall.SysProcAttr{Setsid: true, Setctty: true}
	if _, err = master.WriteString(keys); err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = master.Close(), cmd.Process.Kill() })
	return cmd, master
}

func (term *terminal) Write(p []byte) (int, error) {
	term.mu.Lock()
	defer term.mu.Unlock()
	term.raw.Write(p)
	return term.screen.Write(p)
}

// output is every byte that poly has written.
func (term *terminal) output() string {
	term.mu.Lock()
	defer term.mu.Unlock()
	return term.raw.String()
}

// text is the scrollback and the screen, once a whole update has arrived.
func (term *terminal) text() string {
	for range 1000 {
		if raw := term.output(); strings.LastIndex(raw, "\x1b[?2026h") <= strings.LastIndex(raw, "\x1b[?2026l") {
			break
		}
		time.Sleep(time.Millisecond)
	}
	term.mu.Lock()
	defer term.mu.Unlock()
	var b strings.Builder
	if !term.screen.IsAltScreen() {
		for _, line := range term.screen.Scrollback().Lines() {
			b.WriteString(line.String() + "\n")
		}
	}
	return b.String() + term.screen.String()
}

func (term *terminal) until(what string, done func(text string) bool) string {
	term.t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
		text := term.text()
		if done(text) {
			return text
		}
		if time.Now().After(deadline) {
			term.t.Fatalf("gave up waiting for %s on this screen:\n%s", what, text)
		}
	}
}

// see waits until the screen shows every part, and returns it.
func (term *terminal) see(parts ...string) string {
	term.t.Helper()
	return term.until(fmt.Sprintf("%q", parts), func(text string) bool {
		for _, part := range parts {
			if !strings.Contains(text, part) {
				return false
			}
		}
		return true
	})
}

func (term *terminal) gone(part string) string {
	term.t.Helper()
	return term.until("the end of "+part, func(text string) bool { return !strings.Contains(text, part) })
}

func (term *terminal) press(keys string) {
	term.t.Helper()
	if _, err := term.pty.WriteString(keys); err != nil {
		term.t.Fatal(err)
	}
}

// say sends a message once poly waits for one.
func (term *terminal) say(text string) {
	term.t.Helper()
	term.see(idle)
	term.press(text + "\r")
}

// answer presses keys once a question takes them.
func (term *terminal) answer(keys string) {
	term.t.Helper()
	term.see(asking)
	term.press(keys)
}

func (term *terminal) exitCode() int {
	<-term.closed
	return term.cmd.ProcessState.ExitCode()
}

// slowly is a reply that sends text, and then waits to be released before it
// makes one call, if any.
func slowly(text, tool, input string) (step polytest.Step, release func()) {
	released := make(chan struct{})
	return polytest.Step{Handler: func(w http.ResponseWriter, r *http.Request) {
		send := func(format string, args ...any) { fmt.Fprintf(w, `data: {"choices":[{`+format+"}]}\n\n", args...) }
		send(`"delta":{"content":%q}`, text)
		w.(http.Flusher).Flush()
		select {
		case <-released:
		case <-r.Context().Done():
			return
		}
		if tool != "" {
			send(`"delta":{"tool_calls":[{"index":0,"id":"slow","type":"function","function":{"name":%q,"arguments":%q}}]}`, tool, input)
		}
		send(`"delta":{},"finish_reason":"stop"`)
		fmt.Fprint(w, "data: [DONE]\n\n")
	}}, func() { close(released) }
}

func lastRequest(model *polytest.Model) string {
	requests := model.Requests()
	return string(requests[len(requests)-1])
}

// savedFile returns one of the files in the project's state folder.
func savedFile(t testing.TB, p *polytest.Project, name string) string {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(p.Home, ".local/state/polycode/*/*", name))
	if len(paths) != 1 {
		t.Fatalf("want one %s, got %q", name, paths)
	}
	return p.Read("../home" + strings.TrimPrefix(paths[0], p.Home))
}
