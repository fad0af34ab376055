package egress

import (
	"fmt"
	"net"
	"slices"

	"polycode/internal/netguard"
)

// StartProxy serves a sandbox that shares the host's network. There is no
// resolver, only the proxy, on a free loopback port.
func StartProxy(p Policy) (*Relay, error) {
	r, err := newRelay(nil, p)
	if err != nil {
		return nil, err
	}
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		r.Close()
		return nil, fmt.Errorf("starting the sandbox's proxy: %w", err)
	}
	r.proxy, r.shown = l.Addr().(*net.TCPAddr).AddrPort(), []net.Listener{l}
	go r.serveHTTP(r.ctx, l, r.serveProxy)
	return r, nil
}

// ProxyPort returns the port that Env names.
func (r *Relay) ProxyPort() uint16 { return r.proxy.Port() }

// LoopbackPorts returns the ports of this machine that the user has allowed.
func (r *Relay) LoopbackPorts() (ports []uint16) {
	for _, rule := range r.rules {
		addr, _ := netguard.ParseHost(rule.host)
		if rule.private && (rule.host == "localhost" || slices.Contains(loopbacks(), addr)) {
			ports = append(ports, rule.port)
		}
	}
	return ports
}

// AllowsAny reports whether the policy or the user has allowed any host so far.
func (r *Relay) AllowsAny() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.policy.All || len(r.rules) > 0 || len(r.granted) > 0
}
