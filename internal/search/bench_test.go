package search

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"polycode/internal/workspace"
	"polycode/redact"
)

// The benchmarks run on the tree that POLYCODE_BENCH_TREE names, in turns with
// the rg on PATH. They check that both find the same, and report the time as a
// multiple of rg's: "first" opens the project anew, and "later" keeps it open.

var benchPatterns = []struct{ name, pattern string }{
	{"literal", `PM_RESUME`},
	{"anycase", `(?i)\bdeadlock_detected\b`},
	{"alternation", `ERR_SYS|PME_TURN_OFF|LINK_REQ_RST|CFG_BME_EVT`},
	{"frequent", `EXPORT_SYMBOL_NS`},
	{"classes", `\w{5}\s+\w{5}\s+\w{5}\s+\w{5}\s+\w{5}\s+\w{5}\s+\w{5}`}, // no literal: takes minutes on a large tree
}

func BenchmarkGrep(b *testing.B) {
	r := redact.New(nil)
	for _, c := range benchPatterns {
		b.Run(c.name, func(b *testing.B) {
			beside(b, []string{"-no", "--replace=", "--crlf", "-e", c.pattern}, func(ws *workspace.Workspace) []string {
				return places(grepAll(b, ws, r, c.pattern, math.MaxInt32).Hits)
			})
		})
	}
}

func BenchmarkGlob(b *testing.B) {
	glob, _ := CompileGlob("**/*.h")
	beside(b, []string{"--files", "--type-add=only:*.h", "--type=only"}, func(ws *workspace.Workspace) (found []string) {
		files, _ := ws.Files(b.Context())
		for _, rel := range files {
			if glob.Match(rel) {
				found = append(found, rel)
			}
		}
		return found
	})
}

func beside(b *testing.B, args []string, ours func(*workspace.Workspace) []string) {
	top := os.Getenv("POLYCODE_BENCH_TREE")
	if top == "" {
		b.Skip("set POLYCODE_BENCH_TREE to a large source tree")
	}
	for _, when := range []string{"first", "later"} {
		b.Run(when, func(b *testing.B) {
			ws := open(b, top)
			same(b, ws, ours(ws), ripgrep(b, top, args...))
			own, theirs := time.Hour, time.Hour
			for b.Loop() {
				if when == "first" {
					_ = ws.Close()
					ws = open(b, top)
				}
				time.Sleep(100 * time.Millisecond) // the kernel frees the old watches
				start := time.Now()
				ours(ws)
				own, start = min(own, time.Since(start)), time.Now()
				ripgrep(b, top, args...)
				theirs = min(theirs, time.Since(start))
			}
			b.ReportMetric(float64(own), "ns/op")
			b.ReportMetric(float64(theirs), "rg-ns/op")
			b.ReportMetric(float64(own)/float64(theirs), "x-rg")
		})
	}
}

func open(t testing.TB, top string) *workspace.Workspace {
	t.Helper()
	ws, err := workspace.Open(top, workspace.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = ws.Close() })
	return ws
}

func grepAll(t testing.TB, ws *workspace.Workspace, r *redact.Redactor, pattern string, limit int) Found {
	t.Helper()
	p, err := Compile(pattern)
	if err != nil {
		t.Fatal(err)
	}
	files, err := ws.Files(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	found, err := Grep(t.Context(), ws, r, p, files, limit)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func places(hits []Hit) (lines []string) {
	for _, h := range hits {
		lines = append(lines, fmt.Sprintf("%s:%d:", h.Path, h.Line))
	}
	return lines
}

func ripgrep(t testing.TB, top string, args ...string) []byte {
	t.Helper()
	cmd := exec.Command("rg", append([]string{"--no-config", "--hidden", "--no-ignore-dot", "--glob=!.git"}, args...)...)
	cmd.Dir = top
	out, err := cmd.Output()
	if err != nil && cmd.ProcessState.ExitCode() != 1 {
		t.Fatal(err)
	}
	return out
}

// same compares with rg's lines, apart from links, which only we list, and
// protected files, which only it does.
func same(t testing.TB, ws *workspace.Workspace, ours []string, out []byte) {
	t.Helper()
	sides := map[string]int{}
	for line := range bytes.Lines(out) {
		sides[strings.TrimRight(string(line), "\r\n")] = 1
	}
	for _, line := range ours {
		sides[line] |= 2
	}
	var odd []string
	for line, side := range sides {
		if side == 3 {
			continue
		}
		rel, _, _ := strings.Cut(line, ":")
		if resolved, _ := ws.Resolve(rel); resolved == rel {
			odd = append(odd, []string{1: "only rg: ", 2: "only ours: "}[side]+line)
		}
	}
	if slices.Sort(odd); odd != nil {
		t.Errorf("%d of %d lines differ: %q", len(odd), len(sides), odd[:min(len(odd), 10)])
	}
}
