package server

import (
	"cmp"
	_ "embed"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"polycode/internal/server/page"
	"polycode/internal/session"
)

// access is who may use a route. The zero value is the fewest.
type access int

const (
	owner access = iota
	member
	public
)

type route struct {
	method, path string
	access       access
	serve        func(*Server, *exchange) error
}

// routes is the API, as openapi.json describes it.
func routes() []route {
	return []route{
		{http.MethodGet, "/health", public, (*Server).health},
		{http.MethodGet, "/ready", public, (*Server).ready},
		{http.MethodPost, "/chat", member, (*Server).chat},
		{http.MethodGet, "/sessions", member, (*Server).listSessions},
		{http.MethodGet, "/sessions/{id}", member, (*Server).readSession},
		{http.MethodDelete, "/sessions/{id}", member, (*Server).deleteSession},
		{http.MethodPost, "/mcp/validate", member, (*Server).validateMCP},
		{http.MethodGet, "/mcp", owner, (*Server).readMCP},
		{http.MethodPost, "/credentials/inject", owner, (*Server).injectFiles},
		{http.MethodGet, "/metrics", member, (*Server).writeMetrics},
		{http.MethodGet, "/openapi.json", member, (*Server).describeAPI},
	}
}

func (s *Server) handler() http.Handler {
	mux := http.NewServeMux()
	methods := map[string][]string{}
	for _, r := range routes() {
		mux.Handle(r.method+" "+r.path, s.guarded(r))
		methods[r.path] = append(methods[r.path], r.method)
	}
	for path, allowed := range methods {
		mux.Handle(path, s.guarded(route{access: public, serve: otherMethod(strings.Join(allowed, ", "))}))
	}
	mux.Handle("/", s.guarded(route{access: public, serve: (*Server).servePage}))
	return mux
}

// guarded is the one way to a handler.
func (s *Server) guarded(to route) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		x := &exchange{Request: r, w: w, id: session.NewID(), client: s.clientAddress(r), status: http.StatusOK}
		h := w.Header()
		h.Set("X-Request-Id", x.id)
		h.Set("Cache-Control", "no-store")
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Referrer-Policy", "same-origin")
		h.Set("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'")
		err := s.checkHost(r)
		if err == nil && to.access != public {
			if err = s.checkOrigin(w, r); err == nil {
				err = s.admit(x, to.access)
			}
		}
		if err == nil {
			err = to.serve(s, x)
		}
		if err != nil {
			s.fail(x, err)
		}
		s.metrics.add(requestsTotal, fmt.Sprintf(`route=%q,status="%d"`, cmp.Or(strings.TrimSpace(to.method+" "+to.path), "other"), x.status), 1)
	}
}

// otherMethod answers a listed origin's preflight, and refuses the rest.
func otherMethod(allowed string) func(*Server, *exchange) error {
	return func(s *Server, x *exchange) error {
		h := x.w.Header()
		if err := s.checkOrigin(x.w, x.Request); err != nil {
			return err
		}
		if x.Method != http.MethodOptions || !slices.Contains(s.AllowOrigins, x.Header.Get("Origin")) {
			h.Set("Allow", allowed)
			return refuse(http.StatusMethodNotAllowed, "This path takes %s.", allowed)
		}
		h.Set("Access-Control-Allow-Methods", allowed)
		h.Set("Access-Control-Allow-Headers", "Authorization, Content-Type, X-Api-Key")
		h.Set("Access-Control-Max-Age", "600")
		return x.replyEmpty()
	}
}

func (s *Server) servePage(x *exchange) error {
	if x.Method != http.MethodGet && x.Method != http.MethodHead || !page.Serve(x.w, x.Request) {
		return refuse(http.StatusNotFound, "There is no such route. GET /openapi.json lists them.")
	}
	return nil
}

//go:embed openapi.json
var openAPI []byte

func (s *Server) describeAPI(x *exchange) error {
	x.w.Header().Set("Content-Type", "application/json")
	_, _ = x.w.Write(openAPI)
	return nil
}
