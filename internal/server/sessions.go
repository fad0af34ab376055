package server

import (
	"errors"
	"net/http"
	"slices"

	"polycode/internal/llm"
	"polycode/internal/session"
)

func sessionProblem(err error) error {
	switch {
	case errors.Is(err, session.ErrNotFound):
		return refuse(http.StatusNotFound, "This token has no such conversation. GET /sessions lists them.")
	case errors.Is(err, session.ErrBusy):
		return refuse(http.StatusConflict, "A turn is running in this conversation. Wait for it to end.")
	}
	return storeDown(err)
}

func (s *Server) listSessions(x *exchange) error {
	all, err := s.store.List(x.Context(), x.caller.id)
	if err != nil {
		return storeDown(err)
	}
	return x.reply(struct {
		Sessions []session.Info `json:"sessions"`
	}{orEmpty(all)})
}

type transcript struct {
	ID       string        `json:"id"`
	Title    string        `json:"title"`
	Cost     float64       `json:"cost"`
	Usage    llm.Usage     `json:"usage"`
	Messages []llm.Message `json:"messages"`
}

func (s *Server) readSession(x *exchange) error {
	records, err := s.store.Read(x.Context(), x.caller.id, x.PathValue("id"))
	if err != nil {
		return sessionProblem(err)
	}
	total := session.Replay(records)
	out := transcript{x.PathValue("id"), session.Title(records), total.Cost, total.Usage, []llm.Message{}}
	for _, m := range session.Transcript(records) {
		parts := slices.Clone(m.Parts)
		for i, p := range parts {
			if p.State != nil { // signed text is stored as it came
				parts[i].State, parts[i].Text = nil, s.app.Redactor.String(p.Text)
			}
		}
		out.Messages = append(out.Messages, llm.Message{Role: m.Role, Parts: parts, Origin: m.Origin})
	}
	return x.reply(out)
}

func (s *Server) deleteSession(x *exchange) error {
	id := x.PathValue("id")
	if s.pool.isBusy(x.caller, id) {
		return sessionProblem(session.ErrBusy)
	}
	if err := s.store.Delete(x.Context(), x.caller.id, id); err != nil {
		return sessionProblem(err)
	}
	if c := s.pool.take(id); c != nil {
		s.pool.discard(c)
	}
	return x.replyEmpty()
}

// orEmpty makes a nil list encode as [].
func orEmpty[T any](list []T) []T { return append([]T{}, list...) }
