package server

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"polycode/internal/llm"
	"polycode/internal/server/state"
)

// model describes the model of a new conversation, if it can be used.
func (s *Server) model(ctx context.Context) (llm.Info, error) {
	info, err := s.app.ModelInfo(ctx)
	if err != nil || s.DailySpendUSD == 0 {
		return info, err
	}
	usable, tiers := []llm.Info{info}, s.app.Config().Tiers
	for _, id := range []string{tiers.Cheap, tiers.Strong, tiers.Long} { // the subagents'
		if model, err := s.app.Providers.Open(ctx, id); err == nil {
			usable = append(usable, model.Info())
		}
	}
	for _, one := range usable {
		if one.Price == nil {
			return info, fmt.Errorf("hosted.dailySpendUSD cannot be kept, since the price of %s is not known; give it under providers.custom", one.ID())
		}
	}
	return info, nil
}

// spend adds to the caller's spending, and notes whether that reaches the cap.
func (t *turn) spend(ctx context.Context, usd float64) error {
	if t.s.DailySpendUSD == 0 {
		return nil
	}
	sum, err := t.s.store.Spend(ctx, t.x.caller.id, time.Now(), usd)
	if sum >= t.s.DailySpendUSD {
		t.overCap.Store(true)
	}
	return err
}

func (t *turn) checkCap(ctx context.Context) error {
	if err := t.spend(ctx, 0); err != nil {
		return storeDown(err)
	}
	if !t.overCap.Load() {
		return nil
	}
	const day = 24 * time.Hour
	t.s.auditRefusal(t.x, state.Entry{Type: "rate_limited", Reason: "spending"})
	t.x.retryAfter(time.Until(time.Now().Truncate(day).Add(day)))
	return t.s.capReached()
}

func (s *Server) capReached() error {
	return refuse(http.StatusTooManyRequests, "This token has spent its $%g for today. The cap starts again at 00:00 UTC.", s.DailySpendUSD)
}

// chargeCutReply estimates what a reply that was cut short has cost. The
// provider bills it but reports no usage, so hanging up would dodge the cap.
func (t *turn) chargeCutReply(c *live, message string) {
	const bytesPerToken = 4
	usage := llm.Usage{Input: c.Status().Context + len(message)/bytesPerToken, Output: t.streamed / bytesPerToken}
	if err := t.spend(context.Background(), c.model.Price.Cost(usage)); err != nil {
		t.s.report(t.x, err)
	}
}
