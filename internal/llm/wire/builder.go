package wire

import (
	"slices"

	"polycode/internal/llm"
)

// Builder collects one reply.
type Builder struct {
	// Stop is set once the server has said why the reply ends, and Done once no event can follow.
	Stop  llm.Stop
	Done  bool
	Usage llm.Usage
	Cost  float64 // as billed, where the server says
	// Paused says that another request can go on with a reply that stopped at
	// llm.StopLength. That request has Resume as one more member or, if there is
	// none, the reply so far as its last message.
	Paused bool
	Resume []byte

	watch  llm.Watcher
	pieces []*Piece
	size   int // grows with every sign of progress
}

// Piece is a part under construction. Content is its text, or a call's arguments.
type Piece struct {
	Kind     llm.PartKind
	ID, Name string
	Content  []byte
	state    []byte
}

// Open starts a part.
func (b *Builder) Open(kind llm.PartKind) *Piece {
	p := &Piece{Kind: kind}
	b.pieces = append(b.pieces, p)
	b.size++
	return p
}

// Append extends a part, and shows the watcher text and reasoning.
func (b *Builder) Append(p *Piece, delta string) {
	if delta == "" {
		return
	}
	p.Content = append(p.Content, delta...)
	b.size += len(delta)
	switch p.Kind {
	case llm.TextPart:
		b.watch.Text(delta)
	case llm.ReasoningPart:
		b.watch.Reasoning(delta)
	}
}

// Extend appends to *p, which it opens first if it is nil and there is something to add.
func (b *Builder) Extend(p **Piece, kind llm.PartKind, delta string) {
	if delta == "" {
		return
	}
	if *p == nil {
		*p = b.Open(kind)
	}
	b.Append(*p, delta)
}

// Count records n bytes that a decoder holds itself, as progress and towards the limit.
func (b *Builder) Count(n int) { b.size += n }

// SetState stores what must go back to the provider with a part.
func (b *Builder) SetState(p *Piece, state any) (err error) {
	p.state, err = Marshal(state)
	b.size += len(p.state)
	return err
}

// reply drops the calls of a reply that did not end normally, and gives the others unique ids.
func (b *Builder) reply(info llm.Info, history []*llm.Message) *llm.Reply {
	message := &llm.Message{Role: llm.Assistant, Origin: info.ID()}
	reply := &llm.Reply{Message: message, Stop: b.Stop, Usage: b.Usage, Cost: b.Cost}
	for _, p := range b.pieces {
		part := llm.Part{Kind: p.Kind, State: p.state}
		switch {
		case p.Kind == llm.CallPart && b.Stop == llm.StopEnd:
			part.Call = &llm.Call{ID: p.ID, Name: p.Name, Input: llm.CallInput(p.Content)}
			taken := func(m *llm.Message) bool {
				return slices.ContainsFunc(m.Parts, func(q llm.Part) bool { return q.Call != nil && q.Call.ID == p.ID })
			}
			if p.ID == "" || taken(message) || slices.ContainsFunc(history, taken) {
				part.Call.ID = llm.NewCallID()
			}
			reply.Stop = llm.StopCalls
		case p.Kind != llm.CallPart && len(p.Content)+len(p.state) > 0:
			part.Text = string(p.Content)
		default:
			continue
		}
		message.Parts = append(message.Parts, part)
	}
	return reply
}
