package wire

import (
	"bytes"
	"fmt"
	"net"
	"slices"

	"polycode/internal/llm"
)

// encoder keeps the encoded form of one conversation, so that a request costs
// only what is new in it.
type encoder struct {
	format      Format
	origin      string
	breakpoints bool

	refused       Feature
	unsignedBelow int // the server refused the reasoning of the messages before this index
	blindBelow    int // and an image in those before this one

	settings Settings
	head     []byte
	seen     []*llm.Message
	turns    []encodedTurn
}

type encodedTurn struct {
	end       int // index in seen
	assistant bool
	bytes     []byte // a comma, then the entries
}

// body returns the pieces of a request. They are never written to again.
func (e *encoder) body(req *llm.Request, resume []byte) (net.Buffers, error) {
	if err := e.encodeTurns(req.Messages); err != nil {
		return nil, fmt.Errorf("a message cannot be encoded: %w", err)
	}
	if err := e.encodeHead(req); err != nil {
		return nil, fmt.Errorf("a tool's schema cannot be encoded: %w", err)
	}
	pieces := append(make(net.Buffers, 0, len(e.turns)+6), e.head)
	for i, turn := range e.turns {
		b := turn.bytes
		if i == 0 && e.head[len(e.head)-1] == '[' {
			b = b[1:]
		}
		// The last user turn writes the cache. The one before finds it, however many blocks lie between.
		if e.breakpoints && !turn.assistant && i >= len(e.turns)-3 {
			pieces = append(pieces, bytes.TrimSuffix(b, []byte("}]}")))
			b = []byte(`,"cache_control":` + cacheMark + `}]}`)
		}
		pieces = append(pieces, b)
	}
	if resume != nil {
		return append(pieces, []byte("],"), resume, []byte("}")), nil
	}
	return append(pieces, []byte("]}")), nil
}

func (e *encoder) encodeHead(req *llm.Request) (err error) {
	s := Settings{req.System, req.Effort, req.CacheKey, req.Tools, e.refused, e.unsigned(req.Messages)}
	if s.Effort == "max" && !s.Allows(topEffort) {
		s.Effort = "high"
	}
	if e.head != nil && s.equal(e.settings) {
		return nil
	}
	e.settings, e.head = s, nil
	e.settings.Tools = slices.Clone(s.Tools)
	if s.Tools, err = portableTools(s.Tools); err != nil {
		return err
	}
	head, err := e.format.Head(s)
	if err == nil {
		e.head = bytes.TrimSuffix(head, []byte("]}"))
	}
	return err
}

func (s Settings) equal(t Settings) bool {
	return s.System == t.System && s.Effort == t.Effort && s.CacheKey == t.CacheKey &&
		s.Refused == t.Refused && s.Unsigned == t.Unsigned &&
		slices.EqualFunc(s.Tools, t.Tools, func(a, b llm.ToolSpec) bool {
			return a.Name == b.Name && a.Description == b.Description && bytes.Equal(a.Schema, b.Schema)
		})
}

func (e *encoder) encodeTurns(history []*llm.Message) error {
	same := 0
	for same < min(len(history), len(e.seen)) && history[same] == e.seen[same] {
		same++
	}
	e.unsignedBelow, e.blindBelow = min(e.unsignedBelow, same), min(e.blindBelow, same)
	e.seen = slices.Replace(e.seen, same, len(e.seen), history[same:]...)

	start := 0
	for len(e.turns) > 0 {
		last := e.turns[len(e.turns)-1]
		if last.end <= same && (last.assistant || last.end == len(history) || speaks(history[last.end])) {
			start = last.end
			break
		}
		e.turns = slices.Delete(e.turns, len(e.turns)-1, len(e.turns))
	}
	for start < len(history) {
		end := turnEnd(history, start)
		turn := e.turn(history, start, end)
		list, err := e.format.Turn(turn)
		if err != nil {
			return err
		}
		list[0] = ','
		e.turns = append(e.turns, encodedTurn{end, turn.Assistant, list[:len(list)-1]})
		start = end
	}
	return nil
}

// yield gives up what the server objects to, and says whether a new request would differ.
func (e *encoder) yield(f *Error) bool {
	switch {
	case f.feature == Reasoning && e.settings.Effort == "max":
		e.refused |= topEffort
	case f.feature&^e.refused != 0:
		e.refused |= f.feature
	case f.kind == staleReasoning && e.unsignedBelow < len(e.seen):
		e.unsignedBelow = len(e.seen)
	case f.kind == badImage && e.blindBelow < len(e.seen):
		e.blindBelow = len(e.seen)
	default:
		return false
	}
	e.turns = nil
	return true
}
