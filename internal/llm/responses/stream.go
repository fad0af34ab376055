package responses

import (
	"cmp"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"polycode/internal/llm"
	"polycode/internal/llm/wire"
)

type event struct {
	Type         string         `json:"type"`
	Error        jsontext.Value `json:"error"`
	OutputIndex  *int           `json:"output_index"`
	SummaryIndex int            `json:"summary_index"`
	ContentIndex int            `json:"content_index"`
	Delta        string         `json:"delta"`
	Item         outputItem     `json:"item"`
	Response     response       `json:"response"`
}

type response struct {
	Status            string         `json:"status"`
	Error             jsontext.Value `json:"error"`
	Output            []outputItem   `json:"output"`
	IncompleteDetails struct {
		Reason string `json:"reason"`
	} `json:"incomplete_details"`
	Usage struct {
		Input   int `json:"input_tokens"`
		Output  int `json:"output_tokens"`
		Details struct {
			Cached     int `json:"cached_tokens"`
			CacheWrite int `json:"cache_write_tokens"`
		} `json:"input_tokens_details"`
	} `json:"usage"`
}

type outputItem struct {
	Type      string        `json:"type"`
	ID        string        `json:"id"`
	Status    string        `json:"status"`
	Phase     string        `json:"phase"`
	Encrypted string        `json:"encrypted_content"`
	Summary   []outputBlock `json:"summary"`
	Content   []outputBlock `json:"content"`
	CallID    string        `json:"call_id"`
	Name      string        `json:"name"`
	Arguments string        `json:"arguments"`
}

type outputBlock struct {
	Text    string `json:"text"`
	Refusal string `json:"refusal"`
}

func (o *outputItem) kind() llm.PartKind {
	switch o.Type {
	case "message":
		return llm.TextPart
	case "reasoning":
		return llm.ReasoningPart
	case "function_call":
		return llm.CallPart
	}
	return ""
}

type decoder struct {
	b            *wire.Builder
	items        []*openItem
	refused, cut bool
}

type openItem struct {
	*wire.Piece
	state
	index   *int
	section int
	done    bool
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
	case "response.output_item.added":
		if kind := e.Item.kind(); kind != "" {
			piece := d.open(e.OutputIndex, kind).Piece
			piece.ID, piece.Name = e.Item.CallID, e.Item.Name
			d.b.Count(len(piece.ID) + len(piece.Name))
		}
	case "response.output_item.done":
		return d.finish(e.OutputIndex, &e.Item)
	case "response.output_text.delta", "response.refusal.delta":
		d.refused = d.refused || e.Type == "response.refusal.delta"
		d.b.Append(d.find(e.OutputIndex, llm.TextPart).Piece, e.Delta)
	case "response.function_call_arguments.delta":
		d.b.Append(d.find(e.OutputIndex, llm.CallPart).Piece, e.Delta)
	case "response.reasoning_summary_text.delta":
		d.reason(d.find(e.OutputIndex, llm.ReasoningPart), false, e.SummaryIndex, e.Delta)
	case "response.reasoning_text.delta":
		d.reason(d.find(e.OutputIndex, llm.ReasoningPart), true, e.ContentIndex, e.Delta)
	case "response.completed", "response.incomplete", "response.failed":
		return d.end(e.Type, &e.Response)
	}
	return nil
}

func (d *decoder) open(index *int, kind llm.PartKind) *openItem {
	o := &openItem{Piece: d.b.Open(kind), index: index}
	d.items = append(d.items, o)
	return o
}

// find returns the unfinished item that an event belongs to. Some servers announce none.
func (d *decoder) find(index *int, kind llm.PartKind) *openItem {
	for _, o := range slices.Backward(d.items) {
		if !o.done && o.Kind == kind && (index == nil || o.index == nil || *index == *o.index) {
			return o
		}
	}
	return d.open(index, kind)
}

// reason keeps the summary or the raw reasoning, whichever starts first.
func (d *decoder) reason(o *openItem, raw bool, section int, text string) {
	switch {
	case text == "":
		return
	case len(o.Content) == 0:
		o.Raw = raw
	case o.Raw != raw:
		d.b.Count(len(text))
		return
	case o.section != section:
		o.Breaks = append(o.Breaks, len(o.Content))
		d.b.Append(o.Piece, sectionBreak)
	}
	o.section = section
	d.b.Append(o.Piece, text)
}

// finish takes from a whole item what no delta has brought.
func (d *decoder) finish(index *int, whole *outputItem) error {
	if whole.kind() == "" {
		return nil
	}
	o := d.find(index, whole.kind())
	o.done = true
	switch {
	case o.Kind == llm.CallPart:
		d.cut = d.cut || whole.Status == "incomplete"
		o.Piece.ID, o.Name = cmp.Or(whole.CallID, o.Piece.ID), cmp.Or(whole.Name, o.Name)
		d.b.Count(len(whole.CallID) + len(whole.Name) + max(len(whole.Arguments)-len(o.Content), 0))
		if whole.Arguments != "" {
			o.Content = append(o.Content[:0], whole.Arguments...)
		}
	case len(o.Content) > 0:
	case o.Kind == llm.TextPart:
		for _, block := range whole.Content {
			d.refused = d.refused || block.Refusal != ""
			d.b.Append(o.Piece, block.Text+block.Refusal)
		}
	default:
		for i, block := range whole.Summary {
			d.reason(o, false, i, block.Text)
		}
		for i, block := range whole.Content {
			d.reason(o, true, i, block.Text)
		}
	}
	o.state.ID, o.Phase, o.Encrypted = whole.ID, whole.Phase, whole.Encrypted
	if o.Kind == llm.ReasoningPart && o.Encrypted == "" {
		return nil // with no State, the agent may redact it
	}
	return d.b.SetState(o.Piece, o.state)
}

func (d *decoder) end(eventType string, r *response) error {
	if wire.IsSet(r.Error) {
		return wire.StreamError(r.Error)
	}
	if eventType == "response.failed" || r.Status == "failed" {
		return wire.Broken("the server gave up on the reply and named no reason")
	}
	streamed := d.items
	for i := range min(len(r.Output), wire.MaxParts+1) {
		unfinished := func(o *openItem) bool { return !o.done && o.index != nil && *o.index == i }
		if len(streamed) == 0 || slices.ContainsFunc(streamed, unfinished) {
			if err := d.finish(&i, &r.Output[i]); err != nil {
				return err
			}
		}
	}
	u := r.Usage
	d.b.Usage = llm.Usage{Input: u.Input, Output: u.Output, Cached: u.Details.Cached, CacheWrite: u.Details.CacheWrite}
	switch d.b.Done = true; {
	case r.IncompleteDetails.Reason == "content_filter":
		d.b.Stop = llm.StopRefusal
	case d.cut || eventType == "response.incomplete" || r.Status == "incomplete":
		d.b.Stop = llm.StopLength
	case d.refused:
		d.b.Stop = llm.StopRefusal
	default:
		d.b.Stop = llm.StopEnd
	}
	return nil
}

// Finish drops the summaries that stand for no encrypted reasoning, so that plain reasoning is always raw.
func (d *decoder) Finish() error {
	for _, o := range d.items {
		if o.Kind == llm.ReasoningPart && o.Encrypted == "" && !o.Raw {
			o.Content = nil
		}
	}
	return nil
}
