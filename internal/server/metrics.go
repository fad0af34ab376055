package server

import (
	"bytes"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"

	"polycode/internal/event"
)

// counter is a metric's name, then its help.
type counter string

const (
	requestsTotal  counter = "polycode_requests_total Requests answered, by route and status."
	turnsTotal     counter = "polycode_turns_total Turns ended, by how they stopped."
	turnSeconds    counter = "polycode_turn_seconds_total Time spent in turns."
	toolCallsTotal counter = "polycode_tool_calls_total Tool calls, by decision."
	tokensTotal    counter = "polycode_tokens_total Model tokens, by direction."
	costTotal      counter = "polycode_cost_usd_total Model cost, where the price is known."
)

// metrics holds counters by their labels, which no client can choose. The
// format is a few lines; Prometheus's client would slow every start of poly.
type metrics struct {
	mu     sync.Mutex
	values map[counter]map[string]float64
}

func (m *metrics) add(c counter, labels string, n float64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.values == nil {
		m.values = map[counter]map[string]float64{}
	}
	if m.values[c] == nil {
		m.values[c] = map[string]float64{}
	}
	m.values[c][labels] += n
}

func (m *metrics) count(end event.TurnComplete) {
	m.add(turnsTotal, fmt.Sprintf("stop=%q", end.Stop), 1)
	m.add(tokensTotal, `direction="input"`, float64(end.Usage.Input))
	m.add(tokensTotal, `direction="output"`, float64(end.Usage.Output))
	m.add(costTotal, "", end.Cost)
}

func (s *Server) writeMetrics(x *exchange) error {
	var text bytes.Buffer
	family := func(kind, described string, values map[string]float64) {
		name, _, _ := strings.Cut(described, " ")
		fmt.Fprintf(&text, "# HELP %s\n# TYPE %s %s\n", described, name, kind)
		for _, labels := range slices.Sorted(maps.Keys(values)) {
			fmt.Fprintf(&text, "%s%s %g\n", name, strings.TrimSuffix("{"+labels+"}", "{}"), values[labels])
		}
	}
	gauge := func(described string, n int) { family("gauge", described, map[string]float64{"": float64(n)}) }
	gauge("go_goroutines Goroutines that exist.", runtime.NumGoroutine())
	gauge("polycode_turns_running Turns that are running.", int(s.running.Load()))
	gauge("polycode_conversations_idle Conversations kept in memory between turns.", s.pool.idleCount())
	s.metrics.mu.Lock()
	for _, c := range slices.Sorted(maps.Keys(s.metrics.values)) {
		family("counter", string(c), s.metrics.values[c])
	}
	s.metrics.mu.Unlock()
	x.w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	_, _ = x.w.Write(text.Bytes())
	return nil
}
