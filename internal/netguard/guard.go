package netguard

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"golang.org/x/net/idna"
)

// Resolver looks names up. *net.Resolver is one.
type Resolver interface {
	LookupNetIP(ctx context.Context, network, host string) ([]netip.Addr, error)
}

// Dialer opens connections. *net.Dialer is one.
type Dialer interface {
	DialContext(ctx context.Context, network, addr string) (net.Conn, error)
}

// Guard reaches public addresses only. The zero value uses the system's
// resolver and the proxy that HTTPS_PROXY, HTTP_PROXY and NO_PROXY select.
type Guard struct {
	Resolver Resolver
	Dialer   Dialer
	// Proxy has the meaning of http.Transport's field. NoProxy turns it off.
	Proxy func(*http.Request) (*url.URL, error)
	// AllowPrivate admits this machine and its networks too, though never a
	// metadata service. It is for a destination that the user named.
	AllowPrivate bool
}

// Refused is the error for a destination that is not public.
type Refused struct {
	Host  string
	Addr  netip.Addr // zero if the name alone was refused
	Class Class
}

func (e *Refused) Error() string {
	if !e.Addr.IsValid() {
		return fmt.Sprintf("%s is a %s name, not a public one", e.Host, e.Class)
	}
	if e.Host == e.Addr.String() {
		return fmt.Sprintf("%s is not a public address (%s)", e.Host, e.Class)
	}
	return fmt.Sprintf("%s leads to %s, which is not a public address (%s)", e.Host, e.Addr, e.Class)
}

const (
	dialTimeout = 30 * time.Second
	// nextAddress is how long one address is tried before the next joins it.
	nextAddress = 250 * time.Millisecond
)

// Canonical spells a host in one way: an address in its usual notation, a name
// in lower-case ASCII with no final dot. It fails for anything else.
func Canonical(host string) (string, error) {
	if addr, ok := ParseHost(host); ok {
		return addr.WithZone("").String(), nil
	}
	invalid := fmt.Errorf("%.80q is not a host name or address", host)
	if len(host) > 1024 {
		return "", invalid
	}
	name, err := idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false)).ToASCII(host)
	if err != nil {
		return "", invalid
	}
	// Wide digits and dots have only now become an address.
	if addr, ok := ParseHost(name); ok {
		return addr.WithZone("").String(), nil
	}
	name = strings.TrimSuffix(name, ".")
	labels := strings.Split(name, ".")
	for _, label := range labels {
		if label == "" || len(label) > 63 || strings.Trim(label, "abcdefghijklmnopqrstuvwxyz0123456789-_") != "" {
			return "", invalid
		}
	}
	// A name that ends in a number is a malformed address, which some resolvers wrap around.
	last := labels[len(labels)-1]
	if len(name) > 253 || strings.Trim(last, "0123456789") == "" || strings.HasPrefix(last, "0x") {
		return "", invalid
	}
	return name, nil
}

// nameClass judges a canonical name by its spelling.
func nameClass(name string) Class {
	under := func(domains ...string) bool {
		for _, d := range domains {
			if strings.HasSuffix("."+name, "."+d) {
				return true
			}
		}
		return false
	}
	switch {
	case under("localhost", "localhost.localdomain"):
		return Loopback
	case name == "metadata" || under("metadata.google.internal", "metadata.goog", "instance-data.ec2.internal"):
		return Metadata
	case !strings.Contains(name, ".") || under("local", "internal", "localdomain", "lan", "home.arpa"):
		return Private
	}
	return Public
}

func (g Guard) admits(c Class) bool {
	return c.Public() || g.AllowPrivate && c != Metadata
}

// CheckName judges a host by its spelling alone. Nothing is looked up.
func (g Guard) CheckName(host string) error {
	name, err := Canonical(host)
	if err != nil {
		return err
	}
	class := nameClass(name)
	addr, literal := ParseHost(name)
	if literal {
		class = Classify(addr)
	}
	if !g.admits(class) {
		return &Refused{Host: name, Addr: addr, Class: class}
	}
	return nil
}

// Resolve returns a host's addresses, or a *Refused if any one is not public.
func (g Guard) Resolve(ctx context.Context, host string) ([]netip.Addr, error) {
	if err := g.CheckName(host); err != nil {
		return nil, err
	}
	host, _ = Canonical(host)
	if addr, ok := ParseHost(host); ok {
		return []netip.Addr{addr}, nil
	}
	resolver := g.Resolver
	if resolver == nil {
		resolver = net.DefaultResolver
	}
	found, err := resolver.LookupNetIP(ctx, "ip", host)
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, &net.DNSError{Err: "no such host", Name: host, IsNotFound: true}
	}
	addrs := make([]netip.Addr, len(found))
	for i, addr := range found {
		addrs[i] = addr.Unmap()
		if class := Classify(addr); !g.admits(class) {
			return nil, &Refused{Host: host, Addr: addrs[i], Class: class}
		}
	}
	return addrs, nil
}

// DialContext connects to an address that Resolve passed, or tunnels through
// the user's HTTPS proxy if one applies.
func (g Guard) DialContext(ctx context.Context, network, addr string) (net.Conn, error) {
	if !strings.HasPrefix(network, "tcp") {
		return nil, net.UnknownNetworkError(network)
	}
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	target := &url.URL{Scheme: "https", Host: addr}
	proxy, err := g.ProxyFor(target)
	if err != nil {
		return nil, err
	}
	if proxy == nil {
		return g.dialChecked(ctx, network, addr)
	}
	if addr, err = g.checkProxied(ctx, target); err != nil {
		return nil, err
	}
	return g.tunnel(ctx, proxy, addr)
}

func (g Guard) dialer() Dialer {
	if g.Dialer == nil {
		return &net.Dialer{Timeout: dialTimeout}
	}
	return g.Dialer
}

// dialChecked staggers its attempts, so that a dead address costs little.
func (g Guard) dialChecked(ctx context.Context, network, addr string) (net.Conn, error) {
	host, port, err := net.SplitHostPort(addr)
	if err != nil {
		return nil, err
	}
	addrs, err := g.Resolve(ctx, host)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	type attempt struct {
		conn net.Conn
		err  error
	}
	results := make(chan attempt)
	var failures []error
	for started := 0; len(failures) < len(addrs); {
		var stagger <-chan time.Time
		if started < len(addrs) {
			to := net.JoinHostPort(addrs[started].String(), port)
			started++
			stagger = time.After(nextAddress)
			go func() {
				conn, err := g.dialer().DialContext(ctx, network, to)
				select {
				case results <- attempt{conn, err}:
				case <-ctx.Done():
					if err == nil {
						conn.Close()
					}
				}
			}()
		}
		select {
		case a := <-results:
			if a.err == nil {
				return a.conn, nil
			}
			failures = append(failures, a.err)
		case <-stagger:
		case <-ctx.Done():
			return nil, fmt.Errorf("connecting to %s: %w", addr, ctx.Err())
		}
	}
	return nil, errors.Join(failures...)
}
