package egress

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"slices"
	"strings"

	"golang.org/x/net/dns/dnsmessage"

	"polycode/internal/netguard"
)

// commonPorts are relayed for every allowed name: SSH, HTTP, mail, rsync, git
// and key servers. A listener keeps servers in the sandbox from binding its
// port on all addresses, so 3000, 5432, 8080 and their kind must be named.
var commonPorts = [...]uint16{22, 80, 443, 465, 587, 636, 873, 993, 995, 7999, 9418, 11371, 29418}

// maxNames bounds the names that have listeners. The longest unused gives way.
const maxNames = 128

// name is a host that has been given an address in the sandbox.
type name struct {
	host         string
	addr         netip.Addr
	retire       context.CancelFunc
	fresh, heard bool // looked up since the last call of Blocked; ever connected to
}

// portsOf lists the ports on which host is relayed.
func (r *Relay) portsOf(host string) (ports []uint16) {
	open := r.policy.All || r.policy.Ask != nil
	for _, rule := range r.rules {
		if rule.covers(host) {
			if open = open || rule.port == 0; rule.port != 0 {
				ports = append(ports, rule.port)
			}
		}
	}
	if open && (netguard.Guard{}).CheckName(host) == nil {
		ports = append(ports, commonPorts[:]...)
	}
	slices.Sort(ports)
	return slices.Compact(ports)
}

// addressOf gives host an address of its own, where the relay listens. It
// makes no query and asks nobody: both wait for a connection, which a client
// holds open far longer than a lookup.
func (r *Relay) addressOf(host string) (netip.Addr, bool) {
	if strings.HasSuffix("."+host, ".localhost") {
		return loopbacks()[0], true
	}
	ports := r.portsOf(host)
	if len(ports) == 0 {
		if (netguard.Guard{}).CheckName(host) == nil {
			_ = r.notAllowed(host)
		} else if strings.Contains(host, ".") {
			r.note("The sandbox blocked %s, a private name. To allow it, add \"%s:PORT\" to sandbox.allowHosts in the user's own config.", host, host)
		}
		return netip.Addr{}, false
	}
	r.mu.Lock()
	if i := slices.IndexFunc(r.names, func(n *name) bool { return n.host == host }); i >= 0 {
		defer r.mu.Unlock()
		n := r.names[i]
		n.fresh = true
		r.names = append(slices.Delete(r.names, i, i+1), n)
		return n.addr, true
	}
	if len(r.names) == maxNames {
		r.names[0].retire()
		r.names = slices.Delete(r.names, 0, 1)
	}
	if r.last = r.last.Next(); r.last.As4()[1] != ResolverAddr.As4()[1] {
		r.last = ResolverAddr.Next()
	}
	ctx, retire := context.WithCancel(r.ctx)
	n := &name{host: host, addr: r.last, retire: retire, fresh: true}
	r.names = append(r.names, n)
	r.mu.Unlock()
	for _, port := range ports {
		t := target{host, port}
		if err := r.relay(ctx, netip.AddrPortFrom(n.addr, port), t); err != nil {
			r.note("Only programs that obey HTTPS_PROXY can reach %s: %v", t, err)
		}
	}
	return n.addr, true
}

func (r *Relay) markUsed(host string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, n := range r.names {
		n.heard = n.heard || n.host == host
	}
}

// unusedNames lists the hosts that were looked up since the last call and
// never connected to: the only trace of a port on which nothing listens.
func (r *Relay) unusedNames() (hosts []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, n := range r.names {
		if n.fresh && !n.heard {
			hosts = append(hosts, n.host)
		}
		n.fresh = false
	}
	return hosts
}

func (r *Relay) serveDNS(conn net.PacketConn) {
	buf := make([]byte, 1500)
	for {
		n, from, err := conn.ReadFrom(buf)
		if errors.Is(err, net.ErrClosed) || r.ctx.Err() != nil {
			return
		}
		if reply, err := r.answer(buf[:n]); err == nil {
			_, _ = conn.WriteTo(reply, from) // The client asks again.
		}
	}
}

// answer replies to a query. Only A records exist.
func (r *Relay) answer(query []byte) ([]byte, error) {
	var p dnsmessage.Parser
	header, err := p.Start(query)
	if err != nil || header.Response {
		return nil, errors.New("not a query")
	}
	q, err := p.Question()
	if err != nil {
		return nil, err
	}
	reply := dnsmessage.Message{
		Header: dnsmessage.Header{
			ID: header.ID, Response: true, Authoritative: true, RCode: dnsmessage.RCodeNameError,
			RecursionDesired: header.RecursionDesired, RecursionAvailable: true,
		},
		Questions: []dnsmessage.Question{q},
	}
	host, err := netguard.Canonical(q.Name.String())
	if _, literal := netguard.ParseHost(host); err != nil || literal || strings.HasSuffix(host, ".arpa") && q.Type == dnsmessage.TypePTR {
		return reply.Pack()
	}
	if q.Type != dnsmessage.TypeA {
		reply.RCode = dnsmessage.RCodeSuccess
		if len(r.portsOf(host)) == 0 && !strings.HasSuffix("."+host, ".localhost") {
			reply.RCode = dnsmessage.RCodeNameError
		}
	} else if addr, ok := r.addressOf(host); ok {
		reply.RCode = dnsmessage.RCodeSuccess
		reply.Answers = []dnsmessage.Resource{{
			Header: dnsmessage.ResourceHeader{Name: q.Name, Class: dnsmessage.ClassINET, TTL: 1},
			Body:   &dnsmessage.AResource{A: addr.As4()},
		}}
	}
	return reply.Pack()
}
