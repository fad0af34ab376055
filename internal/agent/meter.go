package agent

import (
	"fmt"
	"sync"

	"polycode/internal/llm"
)

// Meter holds an agent and its subagents to one budget. It is safe for concurrent use.
type Meter struct {
	MaxCost float64 // USD; 0 for no cap

	mu       sync.Mutex
	cost     float64
	unpriced string // a model whose cost is not in the sum
}

func (m *Meter) add(model llm.Info, reply *llm.Reply) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.cost += reply.Cost
	if model.Price == nil && reply.Cost == 0 {
		m.unpriced = model.ID()
	}
}

// check says whether another request may be sent.
func (m *Meter) check() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	switch {
	case m.MaxCost > 0 && m.unpriced != "":
		return fmt.Errorf("--max-cost cannot be kept, since the price of %s is not known; give it under providers.custom, or use --max-steps", m.unpriced)
	case m.MaxCost > 0 && m.cost >= m.MaxCost:
		return fmt.Errorf("stopped at $%.4f; raise --max-cost, or go on with --continue", m.cost)
	}
	return nil
}
