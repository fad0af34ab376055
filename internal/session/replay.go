package session

import (
	"slices"

	"polycode/internal/llm"
)

// State is where a conversation stood at the end of its log.
type State struct {
	System  string
	Tools   []llm.ToolSpec
	History []*llm.Message
	Model   string    // the last to reply
	Usage   llm.Usage // of the whole conversation
	Cost    float64
	Context int // tokens filled at the last reply
	// Damaged counts the lost records that History would have held. Signed
	// reasoning after a loss no longer fits what precedes it.
	Damaged int
}

// Replay works out the state. An image whose bytes are gone becomes a note.
func Replay(records []Record) State {
	var s State
	for _, r := range records {
		s.Usage, s.Cost = s.Usage.Add(r.Usage), s.Cost+r.Cost
		switch r.Kind {
		case KindStart:
			s.System, s.Tools = r.System, r.Tools
		case KindMessage:
			s.History = append(s.History, r.Message)
			if r.Message.Origin != "" {
				s.Model, s.Context = r.Message.Origin, r.Usage.Input+r.Usage.Output
			}
		case KindHistory:
			s.History, s.Context, s.Damaged = slices.Clone(r.History), 0, 0
		case KindGap:
			s.Damaged++
		}
	}
	for i, m := range s.History {
		if slices.ContainsFunc(images(m), func(image *llm.Image) bool { return image.Data == nil }) {
			s.History[i] = withoutImages(m)
			s.Damaged++
		}
	}
	return s
}

func withoutImages(m *llm.Message) *llm.Message {
	const note = "[an image that is no longer available]"
	bare := *m
	bare.Parts = slices.Clone(m.Parts)
	for i, p := range bare.Parts {
		if p.Image != nil {
			bare.Parts[i] = llm.Part{Kind: llm.TextPart, Text: note}
		} else if p.Result != nil && len(p.Result.Images) > 0 {
			result := *p.Result
			result.Images, result.Text = nil, result.Text+"\n"+note
			bare.Parts[i].Result = &result
		}
	}
	return &bare
}
