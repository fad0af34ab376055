package server_test

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"polycode/internal/polytest"
)

// Run these with: go test ./internal/server -run '^$' -bench . -benchtime 1x

// loaded starts a server whose model answers every request with reply.
func loaded(tb testing.TB, reply func(w http.ResponseWriter, request []byte), env []string, args ...string) (*host, *httptest.Server) {
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		request, _ := io.ReadAll(r.Body)
		w.Header().Set("Content-Type", "text/event-stream")
		reply(w, request)
	}))
	tb.Cleanup(model.Close)
	p, _ := project(tb)
	p.Env = append(append(p.Env, "POLYCODE_BASE_URL="+model.URL), env...)
	p.Config(`{"hosted": {` + roomy + `, "idleSeconds": 1}}`)
	return serve(tb, p, args...), model
}

func (h *host) figure(text, name string) float64 {
	n, err := strconv.ParseFloat(regexp.MustCompile(`(?m)^` + name + `\s+(\d+)`).FindStringSubmatch(text)[1], 64)
	must(h.t, err)
	return n
}

type footprint struct{ goroutines, descriptors, sandboxes int }

// footprint leaves out the connections that are only kept for reuse, and the
// one watch on the project, which begins once scanning has cost enough.
func (h *host) footprint(model *httptest.Server) footprint {
	model.CloseClientConnections()
	http.DefaultClient.CloseIdleConnections()
	goroutines := h.figure(h.get("/metrics").body, "go_goroutines")
	open, err := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", h.cmd.Process.Pid))
	must(h.t, err)
	f := footprint{int(goroutines), len(open), h.children()}
	if slices.ContainsFunc(open, func(fd string) bool {
		target, _ := os.Readlink(fd)
		return target == "anon_inode:inotify"
	}) {
		f.goroutines, f.descriptors = f.goroutines-1, f.descriptors-1
	}
	return f
}

// crowd runs n turns that all stream at the same moment, each after command if
// there is one. It checks that the server then returns to its baseline, and
// returns the server's peak memory in MB.
func crowd(tb testing.TB, n int, command string, args ...string) float64 {
	var gather atomic.Pointer[sync.WaitGroup]
	h, model := loaded(tb, func(w http.ResponseWriter, request []byte) {
		if command != "" && !bytes.Contains(request, []byte(`"tool_call_id"`)) {
			fmt.Fprintf(w, callChunk, "bash", quote(`{"command":`+quote(command)+`}`))
			return
		}
		for i := range 50 {
			fmt.Fprintf(w, textChunk, "A few words of the answer. ")
			_ = http.NewResponseController(w).Flush()
			if i == 25 {
				gather.Load().Done()
				gather.Load().Wait()
			}
		}
		fmt.Fprint(w, lastChunk)
	}, nil, args...)
	wave := func(n int) {
		var all, clients sync.WaitGroup
		all.Add(n)
		gather.Store(&all)
		for range n {
			request := h.request(tb.Context(), http.MethodPost, "/chat", message("go", ""))
			clients.Go(func() {
				response, err := http.DefaultClient.Do(request)
				if err != nil {
					tb.Error(err)
					return
				}
				defer response.Body.Close()
				body, _ := io.ReadAll(response.Body)
				if text := string(body); !strings.Contains(text, `"stop":"done"`) || command != "" && !strings.Contains(text, `"isError":false`) {
					tb.Errorf("%.2000s", text)
				}
			})
		}
		clients.Wait()
		polytest.Eventually(tb, "idle conversations to end", func() bool {
			return h.figure(h.get("/metrics").body, "polycode_conversations_idle") == 0 && h.children() == 0
		})
	}
	wave(1) // what is made once is part of the baseline
	before := h.footprint(model)
	wave(n)
	polytest.Eventually(tb, fmt.Sprintf("the baseline of %+v", before), func() bool {
		after := h.footprint(model)
		return after.goroutines <= before.goroutines && after.descriptors <= before.descriptors && after.sandboxes == 0
	})
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", h.cmd.Process.Pid))
	must(tb, err)
	return h.figure(string(status), "VmHWM:") * 1024 / 1e6
}

func TestACrowdLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	polytest.Sandbox(t)
	crowd(t, 12, "cat a.txt", "--sandbox", "native", "--mode", "auto")
}

func BenchmarkThousandStreams(b *testing.B) {
	for b.Loop() {
		b.ReportMetric(crowd(b, 1000, ""), "peak-MB")
	}
}

func BenchmarkHundredSandboxes(b *testing.B) {
	polytest.Sandbox(b)
	for b.Loop() {
		b.ReportMetric(crowd(b, 100, "cat a.txt", "--sandbox", "native", "--mode", "auto"), "peak-MB")
	}
}

// BenchmarkFirstToken compares a new conversation with asking the model directly.
func BenchmarkFirstToken(b *testing.B) {
	for _, store := range []string{"files", "postgres"} {
		b.Run(store, func(b *testing.B) {
			var env []string
			if store == "postgres" {
				db := polytest.Postgres(b)
				env = []string{"POLYCODE_DATABASE_URL=" + db.URL}
			}
			h, model := loaded(b, func(w http.ResponseWriter, _ []byte) { fmt.Fprintf(w, textChunk+lastChunk, "Hello there.\n") }, env)
			median := func(to *host) time.Duration {
				times := make([]time.Duration, 201)
				for i := range times {
					start := time.Now()
					response, err := http.DefaultClient.Do(to.request(b.Context(), http.MethodPost, "/chat", message("hi", "")))
					must(b, err)
					for lines := bufio.NewScanner(response.Body); lines.Scan(); {
						if times[i] == 0 && strings.Contains(lines.Text(), "Hello") {
							times[i] = time.Since(start)
						}
					}
					if response.Body.Close(); times[i] == 0 {
						b.Fatal("no token")
					}
				}
				slices.Sort(times)
				return times[len(times)/2]
			}
			for b.Loop() {
				b.ReportMetric((median(h)-median(&host{t: b, url: model.URL})).Seconds()*1000, "added-ms")
			}
		})
	}
}
