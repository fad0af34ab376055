package egress

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"sync"
	"time"

	"polycode/internal/netguard"
)

// Namespace makes sockets inside a sandbox's network namespace. Listen takes
// low ports too, and makes an address outside 127/8 local before it binds.
type Namespace interface {
	Listen(netip.AddrPort) (net.Listener, error)
	ListenPacket(netip.AddrPort) (net.PacketConn, error)
	Dial(ctx context.Context, addr netip.AddrPort) (net.Conn, error)
}

// ResolverAddr is the name server that the sandbox's resolv.conf names.
var ResolverAddr = netip.AddrFrom4([4]byte{127, 77, 0, 1})

const (
	// proxyPort is low, so that no development server wants it.
	proxyPort = 808
	// maxConns bounds the connections that a sandbox holds open through the relay.
	maxConns = 1024
)

// Relay serves one sandbox until it is closed.
type Relay struct {
	ns     Namespace // nil if the sandbox shares the host's network
	policy Policy
	rules  []rule
	proxy  netip.AddrPort
	ctx    context.Context
	cancel context.CancelFunc
	conns  chan struct{} // one element for each open connection
	asking chan struct{} // held while the user is asked

	mu      sync.Mutex
	shown   []net.Listener // on the host
	names   []*name        // least recently looked up first
	last    netip.Addr     // the address given out last
	granted map[string]bool
	asked   []string // since the last call of Blocked
	notes   []string
	clients map[bool]*http.Client // by Guard.AllowPrivate
}

func newRelay(ns Namespace, p Policy) (*Relay, error) {
	rules, err := p.rules()
	if err != nil {
		return nil, err
	}
	r := &Relay{
		ns: ns, policy: p, rules: rules, last: ResolverAddr,
		conns: make(chan struct{}, maxConns), asking: make(chan struct{}, 1),
		granted: map[string]bool{}, clients: map[bool]*http.Client{},
	}
	r.ctx, r.cancel = context.WithCancel(context.Background())
	return r, nil
}

// Start serves the sandbox that owns ns.
func Start(ns Namespace, p Policy) (*Relay, error) {
	r, err := newRelay(ns, p)
	if err != nil {
		return nil, err
	}
	if err := r.listen(); err != nil {
		r.Close()
		return nil, fmt.Errorf("starting the sandbox's network: %w", err)
	}
	return r, nil
}

func (r *Relay) listen() error {
	queries, err := r.ns.ListenPacket(netip.AddrPortFrom(ResolverAddr, 53))
	if err != nil {
		return err
	}
	context.AfterFunc(r.ctx, func() { queries.Close() })
	go r.serveDNS(queries)

	r.proxy = netip.AddrPortFrom(ResolverAddr, proxyPort)
	l, err := r.ns.Listen(r.proxy)
	if err != nil {
		return err
	}
	go r.serveHTTP(r.ctx, l, r.serveProxy)

	if err := r.listenAtAddresses(); err != nil {
		return err
	}
	for _, port := range r.policy.Ports {
		if port < 1 || port > 65535 {
			return fmt.Errorf("sandbox.ports: %d is not a port", port)
		}
		r.show(uint16(port))
	}
	return nil
}

// loopbacks returns the addresses that localhost stands for.
func loopbacks() []netip.Addr {
	return []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()}
}

// listenAtAddresses serves the entries for which no client asks the resolver.
func (r *Relay) listenAtAddresses() error {
	var served []netip.AddrPort
	for _, rule := range r.rules {
		addrs := loopbacks()
		if addr, ok := netguard.ParseHost(rule.host); ok {
			addrs = []netip.Addr{addr}
		} else if rule.host != "localhost" {
			continue
		}
		if err := (netguard.Guard{AllowPrivate: rule.private}).CheckName(rule.host); err != nil {
			continue // not the user's own entry
		}
		if addrs[0].IsLoopback() && slices.Contains(r.policy.Ports, int(rule.port)) {
			return fmt.Errorf("port %d is in both sandbox.ports and sandbox.allowHosts; keep one", rule.port)
		}
		for i, addr := range addrs {
			for _, port := range r.portsOf(rule.host) {
				at := netip.AddrPortFrom(addr, port)
				if slices.Contains(served, at) {
					continue
				}
				served = append(served, at)
				t := target{rule.host, port}
				if err := r.relay(r.ctx, at, t); err != nil && i == 0 {
					r.note("%s is allowed, but only programs that obey HTTPS_PROXY can reach it: %v", t, err)
				}
			}
		}
	}
	return nil
}

// relay carries connections to at, inside, on to t, outside, until ctx ends.
func (r *Relay) relay(ctx context.Context, at netip.AddrPort, t target) error {
	l, err := r.ns.Listen(at)
	if err != nil {
		return err
	}
	if r.plainProxied(t) {
		go r.serveHTTP(ctx, l, func(w http.ResponseWriter, req *http.Request) {
			r.markUsed(t.host)
			r.forward(w, req, t)
		})
		return nil
	}
	go r.carry(ctx, l, func() (net.Conn, error) {
		r.markUsed(t.host)
		return r.dial(r.ctx, t)
	})
	return nil
}

// show serves a port of the sandbox on the host's loopback.
func (r *Relay) show(port uint16) {
	for i, addr := range loopbacks() {
		l, err := net.Listen("tcp", netip.AddrPortFrom(addr, port).String())
		if err != nil {
			if i == 0 {
				r.note("Port %d of sandbox.ports is not shown on the host: %v", port, err)
			}
			return
		}
		r.shown = append(r.shown, l)
		go r.carry(r.ctx, l, func() (net.Conn, error) { return r.dialInside(r.ctx, loopbacks(), port) })
	}
}

func (r *Relay) dialInside(ctx context.Context, addrs []netip.Addr, port uint16) (conn net.Conn, err error) {
	for _, addr := range addrs {
		if conn, err = r.ns.Dial(ctx, netip.AddrPortFrom(addr, port)); err == nil {
			break
		}
	}
	return conn, err
}

// carry joins each connection to l with one that dial makes.
func (r *Relay) carry(ctx context.Context, l net.Listener, dial func() (net.Conn, error)) {
	defer context.AfterFunc(ctx, func() { l.Close() })()
	for {
		near, err := l.Accept()
		if errors.Is(err, net.ErrClosed) || ctx.Err() != nil {
			if err == nil {
				near.Close()
			}
			l.Close()
			return
		} else if err != nil {
			time.Sleep(50 * time.Millisecond) // out of descriptors, for now
			continue
		}
		if !r.admit() {
			near.Close()
			continue
		}
		go func() {
			defer r.release()
			defer near.Close()
			if far, err := dial(); err == nil {
				r.join(near, far)
			}
		}()
	}
}

// admit counts a connection, unless there are too many. Release it afterwards.
func (r *Relay) admit() bool {
	select {
	case r.conns <- struct{}{}:
		return true
	default:
		r.note("The sandbox dropped a connection: %d were open already, which is the limit.", maxConns)
		return false
	}
}

func (r *Relay) release() { <-r.conns }

// join copies both ways, passing on half-closes, then closes both.
func (r *Relay) join(a, b net.Conn) {
	closeBoth := func() { a.Close(); b.Close() }
	defer closeBoth()
	defer context.AfterFunc(r.ctx, closeBoth)()
	pass := func(to, from net.Conn) {
		_, err := io.Copy(to, from)
		if half, ok := to.(interface{ CloseWrite() error }); !ok || err != nil || half.CloseWrite() != nil {
			closeBoth()
		}
	}
	var wg sync.WaitGroup
	wg.Go(func() { pass(a, b) })
	pass(b, a)
	wg.Wait()
}

// Env returns the variables that lead programs in the sandbox to the relay.
func (r *Relay) Env() []string {
	proxy, direct := "http://"+r.proxy.String(), "localhost,.localhost,127.0.0.1,::1,0.0.0.0,127.0.0.0/8"
	return []string{
		"HTTP_PROXY=" + proxy, "http_proxy=" + proxy, "HTTPS_PROXY=" + proxy, "https_proxy=" + proxy,
		"NO_PROXY=" + direct, "no_proxy=" + direct,
	}
}

// Close ends every connection. The host's ports are free when it returns.
func (r *Relay) Close() {
	r.cancel()
	for _, l := range r.shown {
		l.Close()
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, c := range r.clients {
		c.CloseIdleConnections()
	}
}
