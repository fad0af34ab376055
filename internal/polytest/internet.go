package polytest

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"sync"
)

// Internet is a resolver and a dialer for a netguard.Guard. It leads only to
// the test's own servers, and records what it was asked for.
type Internet struct {
	// Names gives each name's addresses.
	Names map[string][]string
	// Servers maps a pretended host:port to the address of a test's server.
	Servers map[string]string

	mu             sync.Mutex
	lookups, dials []string
}

// LookupNetIP answers from Names.
func (n *Internet) LookupNetIP(_ context.Context, _, host string) (addrs []netip.Addr, err error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.lookups = append(n.lookups, host)
	for _, addr := range n.Names[host] {
		addrs = append(addrs, netip.MustParseAddr(addr))
	}
	if addrs == nil {
		return nil, &net.DNSError{Err: "no such host", Name: host, IsNotFound: true}
	}
	return addrs, nil
}

// DialContext connects to the server that stands for addr.
func (n *Internet) DialContext(ctx context.Context, network, addr string) (net.Conn, error) {
	n.mu.Lock()
	n.dials = append(n.dials, addr)
	n.mu.Unlock()
	server, ok := n.Servers[addr]
	if !ok {
		return nil, fmt.Errorf("dial %s: connection refused", addr)
	}
	return new(net.Dialer).DialContext(ctx, network, server)
}

// Lookups lists the names that were resolved.
func (n *Internet) Lookups() []string {
	n.mu.Lock()
	defer n.mu.Unlock()
	return slices.Clone(n.lookups)
}

// Dials lists the addresses that were dialled.
func (n *Internet) Dials() []string {
	n.mu.Lock()
	defer n.mu.Unlock()
	return slices.Clone(n.dials)
}
