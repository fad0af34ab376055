package anthropic

import (
	"cmp"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"polycode/internal/llm"
	"polycode/internal/llm/wire"
)

type event struct {
	Type    string         `json:"type"`
	Error   jsontext.Value `json:"error"`
	Index   int            `json:"index"`
	Block   fragment       `json:"content_block"`
	Delta   fragment       `json:"delta"`
	Usage   usage          `json:"usage"`
	Message struct {
		Usage usage `json:"usage"`
	} `json:"message"`
}

// fragment is the start of a block, or a delta.
type fragment struct {
	Type        string         `json:"type"`
	Text        string         `json:"text"`
	Thinking    string         `json:"thinking"`
	Signature   string         `json:"signature"`
	Data        string         `json:"data"`
	ID          string         `json:"id"`
	Name        string         `json:"name"`
	Input       jsontext.Value `json:"input"`
	PartialJSON string         `json:"partial_json"`
	StopReason  string         `json:"stop_reason"`
}

type usage struct {
	Fresh      int `json:"input_tokens"`
	Output     int `json:"output_tokens"`
	Cached     int `json:"cache_read_input_tokens"`
	CacheWrite int `json:"cache_creation_input_tokens"`
}

type decoder struct {
	b      *wire.Builder
	blocks []*openBlock
	usage  usage
}

type openBlock struct {
	*wire.Piece
	index     int
	data      string
	signature []byte
	input     jsontext.Value // some gateways send a call whole, with no deltas
}

// NewDecoder implements wire.Format.
func (Format) NewDecoder(b *wire.Builder) wire.Decoder { return &decoder{b: b} }

func (d *decoder) Event(data []byte) error {
	var e event
	if err := wire.Unmarshal(data, &e); err != nil {
		return err
	}
	if e.Type == "error" || wire.IsSet(e.Error) {
		return wire.StreamError(data)
	}
	switch e.Type {
	case "message_start":
		d.count(e.Message.Usage)
	case "content_block_start":
		d.start(e.Index, &e.Block)
	case "content_block_delta":
		for _, o := range slices.Backward(d.blocks) {
			if o.index == e.Index {
				d.extend(o, &e.Delta)
				break
			}
		}
	case "message_delta":
		d.count(e.Usage)
		switch e.Delta.StopReason {
		case "":
		case "max_tokens", "model_context_window_exceeded":
			d.b.Stop = llm.StopLength
		case "pause_turn": // with calls, their results take the turn on
			d.b.Stop = llm.StopEnd
			if !slices.ContainsFunc(d.blocks, func(o *openBlock) bool { return o.Kind == llm.CallPart }) {
				d.b.Stop, d.b.Paused = llm.StopLength, true
			}
		case "refusal":
			d.b.Stop = llm.StopRefusal
		default:
			d.b.Stop = llm.StopEnd
		}
	case "message_stop":
		d.b.Done = true
	}
	return nil
}

// count takes the figures that are given: later ones replace earlier ones.
func (d *decoder) count(u usage) {
	old := d.usage
	u = usage{cmp.Or(u.Fresh, old.Fresh), cmp.Or(u.Output, old.Output), cmp.Or(u.Cached, old.Cached), cmp.Or(u.CacheWrite, old.CacheWrite)}
	d.usage = u
	d.b.Usage = llm.Usage{Input: u.Fresh + u.Cached + u.CacheWrite, Output: u.Output, Cached: u.Cached, CacheWrite: u.CacheWrite}
}

func (d *decoder) start(index int, f *fragment) {
	var kind llm.PartKind
	switch f.Type {
	case "text":
		kind = llm.TextPart
	case "thinking", "redacted_thinking":
		kind = llm.ReasoningPart
	case "tool_use":
		kind = llm.CallPart
	default:
		return
	}
	o := &openBlock{Piece: d.b.Open(kind), index: index, data: f.Data, input: f.Input}
	o.ID, o.Name = f.ID, f.Name
	d.b.Count(len(f.ID) + len(f.Name) + len(f.Data) + len(f.Input))
	d.blocks = append(d.blocks, o)
	d.extend(o, f)
}

func (d *decoder) extend(o *openBlock, f *fragment) {
	d.b.Append(o.Piece, cmp.Or(f.Text, f.Thinking, f.PartialJSON))
	o.signature = append(o.signature, f.Signature...)
	d.b.Count(len(f.Signature))
}

func (d *decoder) Finish() error {
	for _, o := range d.blocks {
		switch {
		case o.Kind == llm.CallPart && len(o.Content) == 0:
			o.Content = o.input
		case o.Kind == llm.ReasoningPart && len(o.signature)+len(o.data) > 0:
			if err := d.b.SetState(o.Piece, state{string(o.signature), o.data}); err != nil {
				return err
			}
		}
	}
	return nil
}
