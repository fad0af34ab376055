//go:build unix

package main

import (
	"bufio"
	"bytes"
	"cmp"
	"os"
	"slices"
	"testing"
	"time"

	"polycode/internal/polytest"
)

// BenchmarkTurn times the parts of a -p run of 20 commands, in the project that
// POLYCODE_BENCH_TREE names or else in a tiny one. It changes no file there.
func BenchmarkTurn(b *testing.B) {
	polytest.Sandbox(b)
	p := polytest.NewProject(b, fileSet{"a": ""})
	p.Dir = cmp.Or(os.Getenv("POLYCODE_BENCH_TREE"), p.Dir)
	run := func() (reply time.Duration, results []time.Duration, exit time.Duration) {
		p.Use(polytest.NewModel(b, slices.Repeat([]polytest.Step{polytest.Bash("true")}, 20)...))
		cmd := p.Command("-p", "go", "--mode", "auto", "--json")
		stdout, _ := cmd.StdoutPipe()
		start := time.Now()
		if err := cmd.Start(); err != nil {
			b.Fatal(err)
		}
		for lines := bufio.NewScanner(stdout); lines.Scan(); {
			if reply = cmp.Or(reply, time.Since(start)); bytes.Contains(lines.Bytes(), []byte(`"isError":false`)) {
				results = append(results, time.Since(start))
			}
		}
		if err := cmd.Wait(); err != nil || len(results) != 20 {
			b.Fatal(err, len(results))
		}
		return reply, results, time.Since(start)
	}
	_, ever, _ := run() // takes the project's first checkpoint
	var firstReply, firstCommand, laterCommand, toExit time.Duration
	for b.Loop() {
		reply, results, exit := run()
		firstReply, firstCommand = firstReply+reply, firstCommand+results[0]
		laterCommand, toExit = laterCommand+(results[19]-results[0])/19, toExit+exit-results[19]
	}
	b.ReportMetric(ever[0].Seconds()*1000, "ms-first-command-ever")
	for unit, sum := range map[string]time.Duration{
		"ms-first-reply": firstReply, "ms-first-command": firstCommand, "ms-later-command": laterCommand, "ms-exit": toExit,
	} {
		b.ReportMetric(sum.Seconds()*1000/float64(b.N), unit)
	}
}
