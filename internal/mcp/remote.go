package mcp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"polycode/internal/netguard"
	"polycode/mcpconfig"
)

// httpClient reaches public hosts over https. For a server that the user has
// granted its loopback URL, it also reaches this machine, but never its networks.
func (m *Manager) httpClient(p *startPlan) *http.Client {
	client := m.Guard.Client()
	t := guarded{public: client.Transport}
	if u, err := url.Parse(p.final.URL); err == nil && p.Grant.Loopback && isLoopback(u) {
		t.loopback = netguard.Guard{AllowPrivate: true, Proxy: netguard.NoProxy, Resolver: m.Guard.Resolver, Dialer: loopbackDialer{}}.Client().Transport
	}
	client.Transport = t
	return client
}

type guarded struct{ public, loopback http.RoundTripper }

func (g guarded) route(u *url.URL) (http.RoundTripper, error) {
	if g.loopback != nil && isLoopback(u) {
		return g.loopback, nil
	} else if u.Scheme != "https" {
		return nil, fmt.Errorf("%s is not an https address [%s]", origin(u), mcpconfig.RuleURLHTTPS)
	}
	return g.public, nil
}

func (g guarded) RoundTrip(req *http.Request) (*http.Response, error) {
	next, err := g.route(req.URL)
	if err != nil {
		return nil, err
	}
	return next.RoundTrip(req)
}

func (g guarded) CloseIdleConnections() {
	for _, t := range []http.RoundTripper{g.public, g.loopback} {
		(&http.Client{Transport: t}).CloseIdleConnections()
	}
}

type loopbackDialer struct{}

func (loopbackDialer) DialContext(ctx context.Context, network, addr string) (net.Conn, error) {
	if to, err := netip.ParseAddrPort(addr); err != nil || !to.Addr().IsLoopback() {
		return nil, fmt.Errorf("%s is not on this machine [%s]", addr, mcpconfig.RuleURLPrivate)
	}
	return new(net.Dialer).DialContext(ctx, network, addr)
}

// endpoint carries a link's requests, with its headers and token, to its origin and no other.
type endpoint struct {
	link   *link
	plan   *startPlan
	origin string
	next   http.RoundTripper
	login  *login // nil if the entry has an Authorization header

	mu   sync.Mutex
	last error // why a request was last refused, which the SDK does not pass on
}

// unauthorized is a server's demand for a login.
type unauthorized struct {
	server     *Server
	challenges []string
}

func (e *unauthorized) Error() string { return "it needs a login; run " + e.server.command("login") }

func (c *client) openRemote(l *link, p *startPlan) (sdk.Transport, error) {
	u, err := url.Parse(p.final.URL)
	if err != nil {
		return nil, errors.New("its url is malformed")
	}
	client := c.m.httpClient(p)
	e := &endpoint{link: l, plan: p, origin: origin(u), next: client.Transport, login: c.m.loginOf(p, client)}
	if c.anonymous {
		e.login.current = new(credentials)
	}
	context.AfterFunc(l.ctx, client.CloseIdleConnections)
	l.refusal = func() error {
		e.mu.Lock()
		defer e.mu.Unlock()
		last := e.last
		e.last = nil
		return last
	}
	l.hangUp = func() {
		defer time.AfterFunc(exitGrace, func() { l.fail(errClosed) }).Stop()
		_, _ = request(l.ctx, l, func(context.Context) (bool, error) { return true, l.session.Close() })
	}
	outer := &http.Client{Transport: e, CheckRedirect: client.CheckRedirect}
	if p.final.Transport == mcpconfig.SSE {
		return &sdk.SSEClientTransport{Endpoint: p.final.URL, HTTPClient: outer, MaxEventSize: maxMessage}, nil
	}
	return &sdk.StreamableClientTransport{Endpoint: p.final.URL, HTTPClient: outer, MaxEventSize: maxMessage}, nil
}

func (e *endpoint) RoundTrip(req *http.Request) (*http.Response, error) {
	resp, err := e.exchange(req)
	// Streamable HTTP's GET is optional, so its failure explains nothing.
	if err != nil && (req.Method == http.MethodPost || e.plan.final.Transport == mcpconfig.SSE) {
		e.mu.Lock()
		e.last = err
		e.mu.Unlock()
	}
	return resp, err
}

func (e *endpoint) exchange(req *http.Request) (*http.Response, error) {
	if origin(req.URL) != e.origin {
		return nil, fmt.Errorf("it asked for messages to go to another origin, %s", origin(req.URL))
	}
	resp, token, err := e.send(req, "")
	if err == nil && resp.StatusCode == http.StatusUnauthorized && token != "" {
		resp.Body.Close()
		resp, _, err = e.send(req, token)
	}
	if refused, ok := errors.AsType[*netguard.Refused](err); ok {
		return nil, fmt.Errorf("%w [%s]", refused, mcpconfig.RuleURLPrivate)
	} else if err != nil {
		return nil, err
	}
	challenges := resp.Header.Values("WWW-Authenticate")
	switch code := resp.StatusCode; {
	case req.Method == http.MethodGet && e.plan.final.Transport != mcpconfig.SSE && code >= 300:
	case code >= 300 && code < 400:
		err = errors.New("it answered with a redirect, which is never followed; put its final address in the config")
	case code == http.StatusUnauthorized && e.login == nil:
		err = errors.New("it refused the Authorization header; check the token")
	case code == http.StatusUnauthorized, code == http.StatusForbidden && e.login != nil && e.login.wantMore(req.Context(), challenges):
		err = &unauthorized{e.plan.server, challenges}
	}
	if err != nil {
		resp.Body.Close()
		return nil, err
	}
	resp.Body = e.link.metered(resp.Body)
	return resp, nil
}

// send makes the request with a token other than the rejected one, if one can be had.
func (e *endpoint) send(original *http.Request, rejected string) (resp *http.Response, token string, err error) {
	ctx, cancel := context.WithCancel(original.Context())
	stop := context.AfterFunc(e.link.ctx, cancel)
	release := func() { stop(); cancel() }
	req := original.Clone(ctx)
	if rejected != "" && original.GetBody != nil {
		req.Body, _ = original.GetBody() // the SDK's bodies are in memory
	}
	for name, value := range e.plan.final.Headers {
		if req.Header.Get(name) == "" { // the protocol's own come first
			req.Header.Set(name, value)
		}
	}
	if e.login != nil {
		if token = e.login.token(ctx, rejected); token != "" {
			req.Header.Set("Authorization", "Bearer "+token)
		}
	}
	if resp, err = e.next.RoundTrip(req); err != nil {
		release()
		return nil, token, err
	}
	resp.Body = releasing{resp.Body, release}
	return resp, token, nil
}

type releasing struct {
	io.ReadCloser
	release func()
}

func (r releasing) Close() error {
	defer r.release()
	return r.ReadCloser.Close()
}
