package egress

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"

	"polycode/internal/netguard"
)

// silent keeps net/http off the user's terminal.
func silent() *log.Logger { return log.New(io.Discard, "", 0) }

func (r *Relay) serveHTTP(ctx context.Context, l net.Listener, handler http.HandlerFunc) {
	var admitted sync.Map
	s := &http.Server{
		Handler: handler, ErrorLog: silent(), ReadHeaderTimeout: time.Minute, IdleTimeout: time.Minute,
		MaxHeaderBytes: 128 << 10,
		BaseContext:    func(net.Listener) context.Context { return r.ctx },
		ConnState: func(c net.Conn, state http.ConnState) {
			switch state {
			case http.StateNew:
				if r.admit() {
					admitted.Store(c, nil)
				} else {
					c.Close()
				}
			case http.StateClosed, http.StateHijacked:
				if _, ok := admitted.LoadAndDelete(c); ok {
					r.release()
				}
			}
		},
	}
	context.AfterFunc(ctx, func() { s.Close() })
	_ = s.Serve(l) // It ends when it is closed.
}

// serveProxy is an HTTP proxy. Unlike the relay it knows the port, so any works.
func (r *Relay) serveProxy(w http.ResponseWriter, req *http.Request) {
	host, err := netguard.Canonical(req.URL.Hostname())
	port, portErr := strconv.ParseUint(cmp.Or(req.URL.Port(), "80"), 10, 16)
	if err != nil || portErr != nil || req.Method != http.MethodConnect && req.URL.Scheme != "http" {
		http.Error(w, "This is the sandbox's proxy. It takes CONNECT, and requests for http:// URLs.", http.StatusBadRequest)
		return
	}
	t := target{host, uint16(port)}
	if req.Method != http.MethodConnect {
		r.forward(w, req, t)
		return
	}
	far, err := r.dial(r.ctx, t)
	if err != nil {
		refuse(w, err)
		return
	}
	defer far.Close()
	near, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer near.Close()
	if !r.admit() { // The server has stopped counting it.
		return
	}
	defer r.release()
	if _, err := io.WriteString(near, "HTTP/1.1 200 Connection established\r\n\r\n"); err != nil {
		return
	}
	if _, err := io.CopyN(far, buffered, int64(buffered.Reader.Buffered())); err == nil {
		r.join(near, far)
	}
}

// plainProxied reports whether t is plain HTTP behind the user's proxy, which
// would refuse a tunnel to port 80.
func (r *Relay) plainProxied(t target) bool {
	if t.port != 80 {
		return false
	}
	proxy, _ := r.policy.Guard.ProxyFor(&url.URL{Scheme: "http", Host: t.String()})
	return proxy != nil
}

// forward passes a plain HTTP request on to t, whichever host it names itself.
func (r *Relay) forward(w http.ResponseWriter, req *http.Request, t target) {
	guard, err := r.permit(req.Context(), t)
	if err != nil {
		refuse(w, err)
		return
	}
	r.mu.Lock()
	client := r.clients[guard.AllowPrivate]
	if client == nil {
		client = guard.Client()
		r.clients[guard.AllowPrivate] = client
	}
	r.mu.Unlock()
	proxy := httputil.ReverseProxy{
		Transport: client.Transport, FlushInterval: -1, ErrorLog: silent(),
		Rewrite: func(p *httputil.ProxyRequest) {
			// A proxy further on goes by Host, so that must be what was allowed.
			host := strings.TrimSuffix(t.String(), ":80")
			p.Out.URL.Scheme, p.Out.URL.Host, p.Out.URL.Opaque, p.Out.Host = "http", host, "", host
			p.Out.URL.RawQuery = p.In.URL.RawQuery
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) { refuse(w, r.failed(t, err)) },
	}
	proxy.ServeHTTP(w, req)
}

func refuse(w http.ResponseWriter, err error) {
	status := http.StatusBadGateway
	if _, ok := errors.AsType[blocked](err); ok {
		status = http.StatusForbidden
	}
	http.Error(w, err.Error(), status)
}
