package server

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/netip"
	"os"
)

// exchange is a request with its reply.
type exchange struct {
	*http.Request
	w      http.ResponseWriter
	id     string
	client netip.Addr
	caller caller
	status int
}

// problem is an RFC 9457 error. Its cause goes to the log, never to the client.
type problem struct {
	Type      string `json:"type"`
	Title     string `json:"title"`
	Status    int    `json:"status"`
	Detail    string `json:"detail"`
	RequestID string `json:"requestId"`
	cause     error
}

func (p *problem) Error() string { return p.Detail }

func refuse(status int, format string, args ...any) *problem {
	return &problem{Type: "about:blank", Title: http.StatusText(status), Status: status, Detail: fmt.Sprintf(format, args...)}
}

func (p *problem) because(cause error) *problem {
	p.cause = cause
	return p
}

func storeDown(cause error) *problem {
	return refuse(http.StatusServiceUnavailable, "The server's database or disk is unavailable. Try again shortly; the server's log has the cause.").because(cause)
}

func (s *Server) fail(x *exchange, err error) {
	p, ok := errors.AsType[*problem](err)
	if !ok {
		p = refuse(http.StatusInternalServerError, "The request failed. The server's log has the cause, under its requestId.").because(err)
	}
	if p.cause != nil && x.Context().Err() == nil {
		s.report(x, p.cause)
	}
	p.RequestID, p.Detail = x.id, s.app.Redactor.String(p.Detail)
	x.send(p.Status, "application/problem+json", p)
}

func (s *Server) report(x *exchange, cause error) {
	s.log.Error("request failed", "requestId", x.id, "cause", s.app.Redactor.String(cause.Error()))
}

func (x *exchange) send(status int, contentType string, body any) {
	x.status = status
	x.w.Header().Set("Content-Type", contentType)
	x.w.WriteHeader(status)
	_ = json.NewEncoder(x.w).Encode(body) // it fails only if the client has left
}

func (x *exchange) reply(body any) error {
	x.send(http.StatusOK, "application/json", body)
	return nil
}

func (x *exchange) replyEmpty() error {
	x.status = http.StatusNoContent
	x.w.WriteHeader(x.status)
	return nil
}

// body insists on a type that no page can send to another site unasked.
func (x *exchange) body() ([]byte, error) {
	if kind, _, _ := mime.ParseMediaType(x.Header.Get("Content-Type")); kind != "application/json" {
		return nil, refuse(http.StatusUnsupportedMediaType, "Send the body with Content-Type: application/json.")
	}
	data, err := io.ReadAll(http.MaxBytesReader(x.w, x.Body, maxBody))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return nil, refuse(http.StatusRequestEntityTooLarge, "The body is over the limit of 1 MB.")
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return nil, refuse(http.StatusRequestTimeout, "The request did not arrive within %s.", readTimeout)
	}
	if err != nil {
		return nil, refuse(http.StatusBadRequest, "The body is incomplete.")
	}
	return data, nil
}

// decode reads one JSON object with no unknown field. shape shows what it should be.
func (x *exchange) decode(into any, shape string) error {
	data, err := x.body()
	if err != nil {
		return err
	}
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("the %s that ends at byte %d has the wrong type", wrong.Value, wrong.Offset)
	} else if err == nil && len(bytes.TrimSpace(data[decoder.InputOffset():])) > 0 {
		err = errors.New("more follows the object")
	}
	if err != nil {
		return refuse(http.StatusBadRequest, "The body must be %s: %.200s.", shape, err)
	}
	return nil
}
