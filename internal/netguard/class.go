// Package netguard keeps requests to addresses that a model, a repository or
// an MCP config chose away from this machine and its private networks.
package netguard

import (
	"net/netip"
	"strconv"
	"strings"
	"sync"
)

// Class is the kind of network that an address belongs to.
type Class int

// The classes. The zero value is not public.
const (
	Reserved Class = iota
	Unspecified
	Loopback
	Private
	LinkLocal
	CGNAT
	Metadata
	Multicast
	Public
)

// Public reports whether addresses of this class are on the open internet.
func (c Class) Public() bool { return c == Public }

func (c Class) String() string {
	return [...]string{"reserved", "unspecified", "loopback", "private", "link-local", "CGNAT", "metadata", "multicast", "public"}[c]
}

type block struct {
	prefix netip.Prefix
	class  Class
}

// blocks is searched in order; an address in none of them is reserved.
var blocks = sync.OnceValue(func() (all []block) {
	add := func(class Class, prefixes ...string) {
		for _, p := range prefixes {
			all = append(all, block{netip.MustParsePrefix(p), class})
		}
	}
	add(Metadata, "169.254.169.254/32", "169.254.170.2/32", "169.254.170.23/32", "100.100.100.200/32",
		"168.63.129.16/32", "192.0.0.192/32", "fd00:ec2::/32", "fd20:ce::254/128")
	add(Unspecified, "0.0.0.0/8", "::/128")
	add(Loopback, "127.0.0.0/8", "::1/128")
	add(Private, "10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "fc00::/7", "fec0::/10")
	add(LinkLocal, "169.254.0.0/16", "fe80::/10")
	add(CGNAT, "100.64.0.0/10")
	add(Multicast, "224.0.0.0/4", "ff00::/8")
	add(Reserved, "192.0.0.0/24", "192.0.2.0/24", "192.88.99.0/24", "198.18.0.0/15", "198.51.100.0/24",
		"203.0.113.0/24", "240.0.0.0/4", "2001::/23", "2001:db8::/32", "3fff::/20")
	add(Public, "0.0.0.0/0", "2000::/3")
	return all
})

// Classify judges an address. An IPv6 form that carries an IPv4 address
// (mapped, compatible, NAT64, 6to4, ISATAP) is judged by that address.
func Classify(addr netip.Addr) Class {
	addr = addr.WithZone("").Unmap()
	if addr.Is6() && !addr.IsLoopback() {
		b := addr.As16()
		last := netip.AddrFrom4([4]byte(b[12:]))
		switch [12]byte(b[:12]) {
		case [12]byte{}, [12]byte{8: 0xff, 9: 0xff}, [12]byte{1: 0x64, 2: 0xff, 3: 0x9b}:
			return Classify(last)
		}
		if isatap := b[8]&^2 == 0 && [3]byte(b[9:12]) == [3]byte{0, 0x5e, 0xfe}; isatap && !Classify(last).Public() {
			return Classify(last)
		}
		if b[0] == 0x20 && b[1] == 0x02 {
			return Classify(netip.AddrFrom4([4]byte(b[2:6])))
		}
	}
	for _, b := range blocks() {
		if b.prefix.Contains(addr) {
			return b.class
		}
	}
	return Reserved
}

// ParseHost reads a host as an address, in any notation that some client
// takes: dotted, decimal, octal, hex, short (127.1), bracketed or mapped.
func ParseHost(host string) (netip.Addr, bool) {
	if strings.HasPrefix(host, "[") && strings.HasSuffix(host, "]") {
		host = host[1 : len(host)-1]
	}
	if strings.Contains(host, ":") {
		addr, err := netip.ParseAddr(host)
		return addr.Unmap(), err == nil
	}
	parts := strings.SplitN(strings.TrimSuffix(host, "."), ".", 4)
	var value uint64
	for i, part := range parts {
		bits := 8
		if i == len(parts)-1 {
			bits = 32 - 8*i
		}
		n, ok := parseNumber(part, bits)
		if !ok {
			return netip.Addr{}, false
		}
		value = value<<bits | n
	}
	return netip.AddrFrom4([4]byte{byte(value >> 24), byte(value >> 16), byte(value >> 8), byte(value)}), true
}

// parseNumber reads one part of an address as inet_aton and browsers do.
func parseNumber(s string, bits int) (uint64, bool) {
	base := 10
	if hex, ok := strings.CutPrefix(strings.ToLower(s), "0x"); ok {
		s, base = "0"+hex, 16
	} else if strings.HasPrefix(s, "0") {
		base = 8
	}
	n, err := strconv.ParseUint(s, base, bits)
	return n, err == nil
}
