package state

import (
	"encoding/json"
	"fmt"

	"polycode/internal/llm"
	"polycode/internal/session"
)

func decode(line []byte) (r session.Record, err error) {
	err = json.Unmarshal(line, &r)
	if r.Version > session.Version {
		return r, fmt.Errorf("the conversation has format version %d, from a newer poly; upgrade poly", r.Version)
	}
	if err != nil {
		r = session.Record{Kind: session.KindGap}
	}
	return r, nil
}

func imagesOf(r session.Record) (all []*llm.Image) {
	for _, m := range append(session.Transcript([]session.Record{r}), r.History...) {
		for _, p := range m.Parts {
			if p.Image != nil {
				all = append(all, p.Image)
			}
			if p.Result != nil {
				for i := range p.Result.Images {
					all = append(all, &p.Result.Images[i])
				}
			}
		}
	}
	return all
}
