package server

import (
	"context"
	"math"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"polycode/internal/server/state"
)

// auditedRefusals is how many 429s of one window are audited, so that a flood
// cannot rotate the record away.
const auditedRefusals = 10

// checkHost stops DNS rebinding, which needs a name; a balancer's probe may
// send none. Only a server that is meant for other machines and asks for
// tokens takes any name by default.
func (p policy) checkHost(r *http.Request) error {
	name := strings.TrimSuffix((&url.URL{Host: r.Host}).Hostname(), ".")
	is := func(allowed string) bool { return strings.EqualFold(allowed, name) }
	if _, err := netip.ParseAddr(name); err == nil || is("") || is("localhost") || slices.ContainsFunc(p.AllowHosts, is) {
		return nil
	}
	if len(p.AllowHosts) == 0 && !p.insecure && !p.address.IP.IsLoopback() {
		return nil
	}
	return refuse(http.StatusForbidden, "This server does not answer to that Host. Its operator can list the name in hosted.allowHosts.")
}

// checkOrigin refuses what another site's page sent, unless that site is listed.
func (p policy) checkOrigin(w http.ResponseWriter, r *http.Request) error {
	origin, site := r.Header.Get("Origin"), r.Header.Get("Sec-Fetch-Site")
	if slices.Contains(p.AllowOrigins, origin) {
		w.Header().Set("Access-Control-Allow-Origin", origin)
		w.Header().Set("Access-Control-Expose-Headers", "Retry-After, X-Request-Id")
		return nil
	}
	_, host, _ := strings.Cut(origin, "://")
	if (origin == "" || strings.EqualFold(host, r.Host)) && site != "cross-site" && site != "same-site" {
		return nil
	}
	return refuse(http.StatusForbidden, "Pages of another Origin cannot call this server. Its operator can list one in hosted.allowOrigins; a proxy must pass Host on unchanged.")
}

// clientAddress believes only the last hop of X-Forwarded-For, since a client
// can write all the others.
func (p policy) clientAddress(r *http.Request) netip.Addr {
	if hops := strings.Join(r.Header.Values("X-Forwarded-For"), ","); p.TrustProxy {
		if addr := parseAddress(strings.TrimSpace(hops[strings.LastIndexByte(hops, ',')+1:])); addr.IsValid() {
			return addr
		}
	}
	return parseAddress(r.RemoteAddr)
}

func parseAddress(text string) netip.Addr {
	addr, err := netip.ParseAddr(text)
	if err != nil {
		withPort, _ := netip.ParseAddrPort(text)
		addr = withPort.Addr()
	}
	return addr.Unmap().WithZone("")
}

// rateKey treats an IPv6 network as one client, since a machine owns all of it.
func rateKey(addr netip.Addr) string {
	if addr.Is6() {
		return netip.PrefixFrom(addr, 64).Masked().String()
	}
	return addr.String()
}

// admit counts the request before it looks at the token, so a client that is
// over the limit learns nothing from a guess.
func (s *Server) admit(x *exchange, need access) error {
	window, err := s.store.Hit(x.Context(), rateKey(x.client), seconds(s.RateLimit.WindowSeconds))
	if err != nil {
		return storeDown(err)
	}
	if x.caller = s.keyring.identify(x.Header); s.insecure {
		x.caller = anyone
	}
	if over := window.Hits - s.RateLimit.Requests; over > 0 {
		if over <= auditedRefusals {
			s.auditRefusal(x, state.Entry{Type: "rate_limited", Reason: "requests"})
		}
		wait := x.retryAfter(min(window.Left, seconds(s.RateLimit.WindowSeconds)))
		return refuse(http.StatusTooManyRequests, "This address is limited to %d requests in %d seconds. Try again in %d s.", s.RateLimit.Requests, s.RateLimit.WindowSeconds, wait)
	}
	if x.caller == (caller{}) {
		s.auditRefusal(x, state.Entry{Type: "unauthorized", Reason: "token"})
		x.w.Header().Set("WWW-Authenticate", "Bearer")
		return refuse(http.StatusUnauthorized, "The token is missing or wrong. Send it as Authorization: Bearer or X-Api-Key.")
	}
	if need == owner && !x.caller.owner {
		s.auditRefusal(x, state.Entry{Type: "config", Reason: "not_owner"})
		return refuse(http.StatusForbidden, "Only the owner's token, POLYCODE_AUTH_TOKEN, can read or change the config.")
	}
	return nil
}

// retryAfter sets the header, and returns its seconds.
func (x *exchange) retryAfter(wait time.Duration) int {
	n := max(int(math.Ceil(wait.Seconds())), 1)
	x.w.Header().Set("Retry-After", strconv.Itoa(n))
	return n
}

// audit fills in who asked, and writes the entry even if that client has left.
func (s *Server) audit(x *exchange, e state.Entry) error {
	e.Version, e.Time, e.RequestID = state.AuditVersion, time.Now().UTC(), x.id
	e.Client, e.Token = x.client.String(), x.caller.fingerprint()
	if err := s.store.Audit(context.WithoutCancel(x.Context()), e); err != nil {
		s.report(x, err)
		return refuse(http.StatusServiceUnavailable, "The audit cannot be written, so nothing may run. The server's log has the cause.")
	}
	return nil
}

func (s *Server) auditRefusal(x *exchange, e state.Entry) {
	e.Decision = "denied"
	_ = s.audit(x, e) // the request is refused either way
}
