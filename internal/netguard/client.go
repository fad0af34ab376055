package netguard

import (
	"net/http"
	"time"
)

// Client returns an HTTP client that reaches what the guard admits. It follows
// no redirects, and has no deadline for a whole request.
func (g Guard) Client() *http.Client {
	base := func() *http.Transport {
		return &http.Transport{ForceAttemptHTTP2: true, TLSHandshakeTimeout: dialTimeout, IdleConnTimeout: 90 * time.Second}
	}
	t := &transport{guard: g, direct: base(), proxied: base()}
	t.direct.DialContext = g.dialChecked
	t.proxied.DialContext, t.proxied.Proxy = g.dialer().DialContext, g.proxyOf
	return &http.Client{
		Transport:     t,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// transport keeps two pools, because the proxy itself is usually private.
type transport struct {
	guard           Guard
	direct, proxied *http.Transport
}

func (t *transport) RoundTrip(req *http.Request) (*http.Response, error) {
	proxy, err := t.guard.proxyOf(req)
	if err == nil && proxy == nil {
		return t.direct.RoundTrip(req)
	}
	if err == nil {
		_, err = t.guard.checkProxied(req.Context(), req.URL)
	}
	if err != nil {
		if req.Body != nil {
			req.Body.Close()
		}
		return nil, err
	}
	return t.proxied.RoundTrip(req)
}

func (t *transport) CloseIdleConnections() {
	t.direct.CloseIdleConnections()
	t.proxied.CloseIdleConnections()
}
