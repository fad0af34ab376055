//go:build unix

package tui_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"polycode/internal/polytest"
)

// This runs in tmux, which rewraps its rows on a resize as most terminals do.
func TestResize(t *testing.T) {
	t.Parallel()
	program := polytest.NeedProgram(t, "tmux")
	p, _ := project(t, polytest.Say(strings.Repeat("Filler.\n", 40)+"Short answer."))
	dir, err := os.MkdirTemp("", "tmux") // a socket's path must be short
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	tmux := func(args ...string) string {
		cmd := exec.Command(program, append([]string{"-u", "-f", os.DevNull, "-S", filepath.Join(dir, "socket")}, args...)...)
		cmd.Dir, cmd.Env = p.Dir, p.Env
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("tmux %q: %v: %s", args, err, out)
		}
		return string(out)
	}
	var screen string
	see := func(part string) {
		polytest.Eventually(t, part, func() bool {
			screen = tmux("capture-pane", "-p", "-S", "-")
			return strings.Contains(screen, part)
		})
	}
	tmux("new-session", "-d", "-x", "100", "-y", "30", polytest.Binary(t), "--sandbox", "local", "hello")
	t.Cleanup(func() {
		tmux("set", "remain-on-exit", "on", ";", "send-keys", "C-u", "C-d")
		polytest.Eventually(t, "the exit", func() bool { return tmux("display", "-p", "#{pane_dead}") == "1\n" })
		tmux("kill-server")
	})
	see("Short answer.")
	see(idle)
	tmux("send-keys", "-l", "a draft 日本語 that is long enough to be wrapped when the window gets narrow, END")
	for i, width := range []int{100, 60, 33, 120, 80} {
		tmux("resize-window", "-x", strconv.Itoa(width), "-y", "30")
		see("\n" + strings.Repeat("─", width) + "\n›")
		tmux("send-keys", "-l", strconv.Itoa(i))
		see("END" + "01234"[:i+1])
		rule := strings.Repeat("─", width)
		if strings.Count(screen, "─") != 2*strings.Count(rule, "─") || strings.Count(screen, "a draft") != 1 || !strings.Contains(screen, "Short answer.") {
			t.Fatalf("at %d columns:\n%s", width, screen)
		}
	}
}
