package sandbox_test

import (
	"fmt"
	"os"
	"testing"
	"time"

	"polycode/internal/sandbox"
)

func (f *fixture) runTrue() {
	_, err := sandbox.Run(f.t.Context(), f.open(), sandbox.Command{Argv: []string{"/bin/true"}})
	f.must(err)
}

// BenchmarkColdStart starts a sandbox, runs one command and stops.
func BenchmarkColdStart(b *testing.B) {
	f := newNative(b, map[string]string{".env": "A=b"})
	f.Commit()
	for b.Loop() {
		f.runTrue()
		f.box.Rest()
	}
}

// BenchmarkCommand runs a command in a sandbox that has started. The large tree
// may cost at most twice what the tiny one does.
func BenchmarkCommand(b *testing.B) {
	for _, c := range []struct {
		kind  sandbox.Kind
		files int
	}{{sandbox.Local, 10}, {sandbox.Native, 10}, {sandbox.Native, 100_000}} {
		b.Run(fmt.Sprintf("%s/files=%d", c.kind, c.files), func(b *testing.B) {
			f := newNative(b, map[string]string{".env": "A=b"})
			f.kind = c.kind
			f.Git("init", "-q")
			for i := range c.files {
				f.Write(fmt.Sprintf("d%d/d%d/f%d", i/1000, i/20, i), "")
			}
			for range 10 {
				f.runTrue()
			}
			for b.Loop() {
				f.runTrue()
			}
		})
	}
}

// BenchmarkGoBuild compiles the same packages from scratch outside and inside,
// in turns. The ratio may be at most 1.05.
func BenchmarkGoBuild(b *testing.B) {
	home := os.Getenv("HOME")
	f := newNative(b, map[string]string{"go.mod": "module sample", "main.go": "package main\nimport _ \"encoding/json\"\nfunc main() {}"})
	b.Setenv("HOME", home)
	f.policy.CacheDir = f.Home + "/cache"
	inside := f.open()
	outside, err := sandbox.Open(sandbox.Local, f.policy)
	f.must(err)
	defer outside.Close()
	build := func(box sandbox.Sandbox, env ...string) time.Duration {
		start := time.Now()
		exit, err := sandbox.Run(b.Context(), box, sandbox.Command{Argv: []string{"go", "build", "-a"}, Env: env, Stderr: os.Stderr})
		if err != nil || exit.Code != 0 {
			b.Fatal(exit, err)
		}
		return time.Since(start)
	}
	var in, out time.Duration
	for b.Loop() {
		out += build(outside, "GOCACHE="+f.Home+"/outside")
		in += build(inside)
	}
	b.ReportMetric(float64(in)/float64(out), "inside/outside")
}
