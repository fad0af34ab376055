package undo

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// BenchmarkTree runs on 100,000 files in 5,000 folders, or on the checkout that
// POLY_BENCH_TREE names, where it writes and removes one file.
func BenchmarkTree(b *testing.B) {
	p := newProject(b, "")
	if dir := os.Getenv("POLY_BENCH_TREE"); dir != "" {
		p.dir = dir
		b.Cleanup(func() { _ = os.Remove(filepath.Join(dir, "poly-bench")) })
	} else {
		for i := range 100_000 {
			dir := fmt.Sprintf("part%d/folder%d", i/1000, i/20)
			if i%20 == 0 {
				p.must(os.MkdirAll(filepath.Join(p.dir, dir), 0o755))
			}
			p.write(fmt.Sprintf("%s/file%d.c", dir, i), strings.Repeat(fmt.Sprintln("line of file", i), 50))
		}
		p.sh("git init -q; git -c core.bigFileThreshold=1 add .; git -c gc.auto=0 commit -qm all; sleep 3; git status")
	}
	inNewProcess := func(b *testing.B) {
		q := p.another()
		p.must(q.Begin("c", "").Before(b.Context(), command))
		b.StopTimer()
		q.exit()
		b.StartTimer()
	}
	b.Run("first checkpoint", func(b *testing.B) {
		for b.Loop() {
			p.must(os.RemoveAll(p.state))
			inNewProcess(b)
		}
		b.ReportMetric(float64(len(p.stored())>>20), "MiB-stored")
	})
	b.Run("git status", func(b *testing.B) {
		for b.Loop() {
			p.sh("git status --porcelain")
		}
	})
	b.Run("checkpoint in a new process", func(b *testing.B) {
		for b.Loop() {
			inNewProcess(b)
		}
	})
	b.Run("the same once the sandbox has scanned the tree", func(b *testing.B) {
		q := p.another()
		_, err := q.ws.Masks(b.Context())
		p.must(err)
		for b.Loop() {
			s := New(q.ws, p.state)
			p.must(s.Begin("c", "").Before(b.Context(), command))
			s.Close()
		}
	})
	q := p.another()
	turn := q.turn("true")
	b.Run("checkpoint at the start of a turn", func(b *testing.B) {
		for b.Loop() {
			p.must(q.checkpoint(b.Context(), true))
		}
	})
	b.Run("command that changes nothing", func(b *testing.B) {
		for b.Loop() {
			q.call(turn, command, func() {})
		}
	})
	b.Run("command that writes a file", func(b *testing.B) {
		for b.Loop() {
			q.call(turn, command, func() { p.write("poly-bench", noise(100)) })
		}
	})
	b.Run("edit", func(b *testing.B) {
		for b.Loop() {
			q.call(turn, edit("poly-bench"), func() { p.write("poly-bench", noise(100)) })
		}
	})
}
