package netguard

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"time"

	socks "golang.org/x/net/proxy"
)

// NoProxy is a value for Guard.Proxy that ignores the environment.
func NoProxy(*http.Request) (*url.URL, error) { return nil, nil }

// ProxyFor returns the proxy that leads to target, or nil for none.
func (g Guard) ProxyFor(target *url.URL) (*url.URL, error) {
	return g.proxyOf(&http.Request{URL: target})
}

func (g Guard) proxyOf(req *http.Request) (*url.URL, error) {
	if g.Proxy != nil {
		return g.Proxy(req)
	}
	proxy, err := http.ProxyFromEnvironment(req)
	if proxy == nil && err == nil && req.URL.Scheme == "http" {
		// HTTPS_PROXY alone still means that nothing leaves directly.
		return http.ProxyFromEnvironment(&http.Request{URL: &url.URL{Scheme: "https", Host: req.URL.Host}})
	}
	return proxy, err
}

// checkProxied judges a destination that a proxy will resolve, and returns it
// spelled canonically. Networks with a proxy often have no outside DNS, so a
// name that does not resolve here is left to the proxy.
func (g Guard) checkProxied(ctx context.Context, target *url.URL) (string, error) {
	host, err := Canonical(target.Hostname())
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	_, err = g.Resolve(ctx, host)
	if refused, ok := errors.AsType[*Refused](err); ok {
		return "", refused
	}
	return net.JoinHostPort(host, target.Port()), nil
}

// tunnel opens a stream to addr through an HTTP, HTTPS or SOCKS5 proxy.
func (g Guard) tunnel(ctx context.Context, proxy *url.URL, addr string) (net.Conn, error) {
	if proxy.Scheme == "socks5" || proxy.Scheme == "socks5h" {
		d, err := socks.FromURL(proxy, forward{g.dialer()})
		if err != nil {
			return nil, err
		}
		return d.(Dialer).DialContext(ctx, "tcp", addr)
	}
	conn, err := g.dialer().DialContext(ctx, "tcp", net.JoinHostPort(proxy.Hostname(), cmp.Or(proxy.Port(), proxy.Scheme)))
	if err != nil {
		return nil, fmt.Errorf("proxy %s: %w", proxy.Host, err)
	}
	if proxy.Scheme == "https" {
		conn = tls.Client(conn, &tls.Config{ServerName: proxy.Hostname()})
	}
	stop := context.AfterFunc(ctx, func() { conn.Close() })
	err = connect(conn, proxy.User, addr)
	if !stop() {
		err = ctx.Err()
	}
	if err != nil {
		conn.Close()
		return nil, fmt.Errorf("proxy %s: %w", proxy.Host, err)
	}
	return conn, nil
}

func connect(conn net.Conn, user *url.Userinfo, addr string) error {
	req := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: addr}, Host: addr, Header: http.Header{}}
	if user != nil {
		password, _ := user.Password()
		req.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)))
	}
	if err := req.Write(conn); err != nil {
		return err
	}
	// No reading ahead: an SSH server's greeting follows the header at once.
	resp, err := http.ReadResponse(bufio.NewReader(byteReader{io.LimitReader(conn, 64<<10)}), req) //nolint:bodyclose // The body is the tunnel.
	if err != nil {
		return err
	}
	if resp.StatusCode/100 != 2 {
		return fmt.Errorf("refused %s with status %d", addr, resp.StatusCode)
	}
	return nil
}

// byteReader reads one byte at a time.
type byteReader struct{ io.Reader }

func (r byteReader) Read(p []byte) (int, error) { return r.Reader.Read(p[:min(1, len(p))]) }

// forward adapts a Dialer to package socks.
type forward struct{ Dialer }

func (f forward) Dial(network, addr string) (net.Conn, error) {
	return f.DialContext(context.Background(), network, addr)
}
