package wire

import (
	"slices"

	"polycode/internal/llm"
)

// maxPauses is how often one reply is taken up again before it counts as cut.
const maxPauses = 16

// join adds what one request brought. The usage keeps the first prompt's size,
// so that it still measures the context; the cost covers every request.
func (b *Builder) join(next *Builder, price *llm.Price) {
	if next.Cost <= 0 {
		next.Cost = price.Cost(next.Usage)
	}
	if b.Paused {
		b.Usage.Output += next.Usage.Output
	} else {
		b.Usage = next.Usage
	}
	b.Stop, b.Paused, b.Resume = next.Stop, next.Paused, next.Resume
	b.pieces, b.size, b.Cost = append(b.pieces, next.pieces...), b.size+next.size, b.Cost+next.Cost
}

// sequel returns the request that goes on with the reply so far.
func (b *Builder) sequel(req *llm.Request, info llm.Info) *llm.Request {
	if !b.Paused || b.Resume != nil {
		return req
	}
	next := *req
	next.Messages = append(slices.Clip(req.Messages), b.reply(info, nil).Message)
	return &next
}

// repeat shows the reply so far again, after a retry has voided it.
func (b *Builder) repeat(watch llm.Watcher) {
	echo := Builder{watch: watch}
	for _, p := range b.pieces {
		echo.Append(&Piece{Kind: p.Kind}, string(p.Content))
	}
}
