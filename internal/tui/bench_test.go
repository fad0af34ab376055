//go:build linux

package tui_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"polycode/internal/dirs"
	"polycode/internal/llm"
	"polycode/internal/polytest"
	"polycode/internal/session"
)

// bare is poly on a pseudo-terminal with no emulator, whose work would be measured too.
type bare struct {
	*os.File
	b   *testing.B
	pid int
}

func startBare(b *testing.B, p *polytest.Project, args ...string) (term bare, stop func()) {
	outer, inner, err := pty.Open()
	if err != nil {
		b.Fatal(err)
	}
	defer inner.Close()
	// Without echo and line editing, only poly can show a key that is typed at once.
	modes, _ := unix.IoctlGetTermios(int(inner.Fd()), unix.TCGETS)
	modes.Lflag &^= unix.ECHO | unix.ICANON
	_ = unix.IoctlSetTermios(int(inner.Fd()), unix.TCSETS, modes)
	_ = pty.Setsize(outer, &pty.Winsize{Cols: 120, Rows: 40})
	cmd := p.Command(args...)
	cmd.Env, cmd.Stdin, cmd.Stdout = append(cmd.Env, "TERM=xterm-256color"), inner, inner
	if err := cmd.Start(); err != nil {
		b.Fatal(err)
	}
	return bare{outer, b, cmd.Process.Pid}, func() {
		b.StopTimer()
		defer b.StartTimer()
		_ = cmd.Process.Signal(os.Interrupt)
		_, _ = io.Copy(io.Discard, outer)
		_ = cmd.Wait()
		_ = outer.Close()
	}
}

// await types keys, and reads until text is drawn.
func (term bare) await(keys, text string) {
	_, _ = term.WriteString(keys)
	for seen, buffer := []byte{}, make([]byte, 64<<10); !bytes.Contains(seen, []byte(text)); {
		n, err := term.Read(buffer)
		if err != nil {
			term.b.Fatalf("no %q, but %q: %v", text, seen, err)
		}
		seen = append(seen[max(len(seen)-200, 0):], buffer[:n]...)
	}
}

// resident is the memory of a process and its descendants, in MiB.
func resident(pid string) (total float64) {
	var size, pages int
	statm, _ := os.ReadFile("/proc/" + pid + "/statm")
	_, _ = fmt.Sscan(string(statm), &size, &pages)
	lists, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			total += resident(child)
		}
	}
	return total + float64(pages*os.Getpagesize())/(1<<20)
}

func BenchmarkFirstKey(b *testing.B) {
	p, _ := project(b)
	p.Succeed("--version") // builds it
	for b.Loop() {
		term, stop := startBare(b, p)
		term.await("ж", "ж")
		stop()
	}
	term, stop := startBare(b, p)
	defer stop()
	time.Sleep(2 * time.Second)
	b.ReportMetric(resident(fmt.Sprint(term.pid)), "idle-MiB")
}

func BenchmarkMemoryOver500Calls(b *testing.B) {
	var steps []polytest.Step
	for i := range 500 {
		if steps = append(steps, polytest.Bash(fmt.Sprint("seq 20; echo ", i))); i%100 == 99 {
			steps = append(steps, polytest.Say("Finished."))
		}
	}
	for b.Loop() {
		p, _ := project(b, steps...)
		term, stop := startBare(b, p, "--mode", "auto")
		term.await("", "% context")
		for calls := 100; calls <= 500; calls += 100 {
			term.await("go\r", "Finished.")
			time.Sleep(100 * time.Millisecond)
			defer b.ReportMetric(resident(fmt.Sprint(term.pid)), fmt.Sprint("MiB-at-", calls))
		}
		stop()
	}
}

func BenchmarkLongAnswer(b *testing.B) {
	const part = "## Part\n\nSome *text* with `code`, and enough words to fill a row.\n\n```go\nfunc f() int {\n\treturn g(\"x\")\n}\n```\n\n"
	for _, size := range []int{100 << 10, 400 << 10} {
		b.Run(fmt.Sprintf("%dKB", size>>10), func(b *testing.B) {
			polytest.Binary(b)
			for b.Loop() {
				p, _ := project(b, polytest.Step{Handler: func(w http.ResponseWriter, _ *http.Request) {
					for piece := range slices.Chunk([]byte(strings.Repeat(part, size/len(part))+"Finished."), 20) {
						fmt.Fprintf(w, `data: {"choices":[{"delta":{"content":%q}}]}`+"\n\n", piece)
					}
					fmt.Fprint(w, `data: {"choices":[{"delta":{},"finish_reason":"stop"}]}`+"\n\ndata: [DONE]\n\n")
				}})
				term, stop := startBare(b, p, "go")
				term.await("", "Finished.")
				stop()
			}
		})
	}
}

func BenchmarkResume(b *testing.B) {
	for _, messages := range []int{10_000, 40_000} {
		b.Run(fmt.Sprint(messages), func(b *testing.B) {
			p, _ := project(b)
			p.Succeed("--version")
			state := dirs.Dirs{State: filepath.Join(p.Home, ".local/state/polycode")}.ProjectState(p.Dir)
			log := session.Store{Dir: filepath.Join(state, "sessions")}.Create()
			for i := range messages {
				m := llm.UserText(fmt.Sprintf("%s\n\nmessage-%d.", strings.Repeat("Some **words** and `code`. ", 10), i+1))
				m.Role = []llm.Role{llm.User, llm.Assistant}[i%2]
				if err := log.Append(session.Record{Version: session.Version, Kind: session.KindMessage, Message: m}); err != nil {
					b.Fatal(err)
				}
			}
			_ = log.Close()
			for b.Loop() {
				term, stop := startBare(b, p, "--continue")
				term.await("", fmt.Sprintf("message-%d.", messages))
				stop()
			}
		})
	}
}
