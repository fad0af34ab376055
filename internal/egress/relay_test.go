package egress

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"polycode/internal/netguard"
	"polycode/internal/polytest"
)

// inside stands for a network namespace: each address is a free loopback port.
type inside struct{ real sync.Map }

func (ns *inside) Listen(at netip.AddrPort) (net.Listener, error) {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	ns.real.Store(at.String(), l.Addr().String())
	return insideListener{l, func() { ns.real.Delete(at.String()) }}, nil
}

type insideListener struct {
	net.Listener
	forget func()
}

func (l insideListener) Close() error { l.forget(); return l.Listener.Close() }

func (ns *inside) ListenPacket(at netip.AddrPort) (net.PacketConn, error) {
	c, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err == nil {
		ns.real.Store(at.String(), c.LocalAddr().String())
	}
	return c, err
}

func (ns *inside) Dial(_ context.Context, at netip.AddrPort) (net.Conn, error) {
	return ns.dial("tcp", at.String())
}

func (ns *inside) dial(network, at string) (net.Conn, error) {
	addr, ok := ns.real.Load(at)
	if !ok {
		return nil, fmt.Errorf("nothing listens on %s", at)
	}
	return net.Dial(network, addr.(string))
}

type fixture struct {
	*testing.T
	*Relay
	ns       *inside
	internet *polytest.Internet
}

// start serves p in a world where every server answers with the Host it was asked for.
func start(t *testing.T, p Policy) *fixture {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, "reached ", r.Host) }))
	t.Cleanup(server.Close)
	f := &fixture{T: t, ns: &inside{}, internet: &polytest.Internet{Names: map[string][]string{"inner.example": {"10.0.0.5"}}, Servers: map[string]string{}}}
	for host := range strings.FieldsSeq("a.example b.example x.y.a.example nota.example pypi.org") {
		f.internet.Names[host] = []string{"9.0.0.1"}
	}
	f.internet.Names["localhost"] = []string{"127.0.0.1"}
	for host := range strings.FieldsSeq("9.0.0.1 10.0.0.5 127.0.0.1") {
		for port := range strings.FieldsSeq("22 80 443 5432 8443") {
			f.internet.Servers[host+":"+port] = server.Listener.Addr().String()
		}
	}
	p.Guard.Resolver, p.Guard.Dialer = f.internet, f.internet
	if p.Guard.Proxy == nil {
		p.Guard.Proxy = netguard.NoProxy
	}
	var err error
	if f.Relay, err = Start(f.ns, p); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(f.Close)
	return f
}

func (f *fixture) lookup(host string) (string, error) {
	if _, ok := netguard.ParseHost(host); ok {
		return host, nil
	}
	resolver := net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
		return f.ns.dial("udp", ResolverAddr.String()+":53")
	}}
	addrs, err := resolver.LookupHost(f.Context(), host+".")
	if err != nil {
		return "", err
	}
	return addrs[0], nil
}

// exchange sends text and returns all that comes back.
func (f *fixture) exchange(at, text string) string {
	conn, err := f.ns.dial("tcp", at)
	if err != nil {
		return err.Error()
	}
	defer conn.Close()
	fmt.Fprint(conn, text)
	reply, _ := io.ReadAll(conn)
	return string(reply)
}

func request(path, host string) string {
	return fmt.Sprintf("GET %s HTTP/1.1\r\nHost: %s\r\nConnection: close\r\n\r\n", path, host)
}

// direct acts as a program that ignores proxy variables.
func (f *fixture) direct(addr string) string {
	host, port, _ := net.SplitHostPort(addr)
	ip, err := f.lookup(host)
	if err != nil {
		return err.Error()
	}
	return f.exchange(net.JoinHostPort(ip, port), request("/", addr))
}

func (f *fixture) tunnelled(addr string) string {
	return f.exchange(f.proxy.String(), "CONNECT "+addr+" HTTP/1.1\r\nConnection: close\r\n\r\n"+request("/", addr))
}

func (f *fixture) forwarded(addr string) string {
	return f.exchange(f.proxy.String(), request("http://"+addr+"/", addr))
}

// expect tries each address in all three ways.
func (f *fixture) expect(reached bool, addrs string) {
	f.Helper()
	for addr := range strings.FieldsSeq(addrs) {
		for i, reply := range []string{f.direct(addr), f.tunnelled(addr), f.forwarded(addr)} {
			if strings.Contains(reply, "\r\n\r\nreached ") != reached {
				f.Errorf("%s, way %d: got %q", addr, i, reply)
			}
		}
	}
}

func (f *fixture) noted(parts ...string) {
	f.Helper()
	notes := strings.Join(f.Blocked(), "\n")
	for _, part := range parts {
		if !strings.Contains(notes, part) {
			f.Errorf("notes lack %q:\n%s", part, notes)
		}
	}
	if parts == nil && notes != "" {
		f.Errorf("unexpected notes:\n%s", notes)
	}
}

func (f *fixture) nothingLeft() {
	f.Helper()
	if left := slices.Concat(f.internet.Lookups(), f.internet.Dials()); left != nil {
		f.Errorf("these left the machine: %v", left)
	}
}

func TestDefaultIsNone(t *testing.T) {
	f := start(t, Policy{})
	f.expect(false, "a.example:443 pypi.org:443 9.0.0.1:80 127.0.0.1:5432")
	f.nothingLeft()
	f.noted(`add "a.example" to sandbox.allowHosts`, `or the preset "pypi"`, `add "127.0.0.1:5432" to sandbox.allowHosts in the user's own config`)
	f.noted()
}

func TestAllowHosts(t *testing.T) {
	f := start(t, Policy{AllowHosts: []string{"*.A.example", "b.example:8443", "python", "9.0.0.1:22"}})
	f.expect(false, "a.example:443 nota.example:443 b.example:443 9.0.0.1:443")
	f.nothingLeft()
	f.Blocked()
	f.expect(true, "x.y.a.example:443 X.y.a.example:22 b.example:8443 pypi.org:80 9.0.0.1:22")
	f.noted()
}

func TestUncommonPortsStayFreeForServers(t *testing.T) {
	f := start(t, Policy{AllowHosts: []string{"a.example"}})
	if got := f.direct("a.example:8443"); !strings.Contains(got, "nothing listens") {
		t.Errorf("got %q", got)
	}
	f.noted(`add "a.example:PORT"`)
	if got := f.tunnelled("a.example:8443"); !strings.Contains(got, "reached") {
		t.Errorf("got %q", got)
	}
}

func TestPrivateNeedsTheUsersEntryWithAPort(t *testing.T) {
	entries := []string{"inner.example:5432", "10.0.0.5:8443", "127.0.0.1:5432", "inner.example"}
	f := start(t, Policy{All: true, AllowHosts: entries})
	f.expect(false, "inner.example:5432 10.0.0.5:8443 127.0.0.1:5432")
	if dials := f.internet.Dials(); dials != nil {
		t.Errorf("dialled %v", dials)
	}
	f.noted("inner.example leads to 10.0.0.5")
	f.expect(true, "a.example:443")

	f = start(t, Policy{All: true, Private: entries})
	f.expect(true, "inner.example:5432 10.0.0.5:8443 127.0.0.1:5432")
	f.expect(false, "inner.example:443 10.0.0.5:5432 127.0.0.1:8443")

	f = start(t, Policy{Private: []string{"localhost:5432"}})
	for _, at := range []string{"127.0.0.1:5432", "[::1]:5432"} {
		if got := f.direct(at); !strings.Contains(got, "reached") {
			t.Errorf("%s: %q", at, got)
		}
	}
}

func TestAskWaitsAtConnectNotAtLookup(t *testing.T) {
	questions, answers := make(chan string, 8), make(chan bool, 8)
	f := start(t, Policy{Ask: func(_ context.Context, host string) bool { questions <- host; return <-answers }})
	if _, err := f.lookup("a.example"); err != nil || len(questions) != 0 {
		t.Fatalf("lookup: %v, %d questions", err, len(questions))
	}
	var wg sync.WaitGroup
	for range 5 {
		wg.Go(func() { f.expect(true, "a.example:443") })
	}
	if host := <-questions; host != "a.example" {
		t.Errorf("asked about %s", host)
	}
	f.nothingLeft()
	answers <- true
	wg.Wait()

	answers <- false
	f.expect(false, "b.example:443 127.0.0.1:80 db.internal:443")
	if len(questions) != 1 || slices.Contains(f.internet.Lookups(), "b.example") {
		t.Errorf("%d questions, lookups %v", len(questions), f.internet.Lookups())
	}
	f.noted("blocked network access to b.example")

	answers <- true
	f.expect(true, "a.example:22 b.example:443")
	if len(questions) != 2 {
		t.Errorf("%d questions, want one more for the next command", len(questions))
	}
}

func TestFloodIsBounded(t *testing.T) {
	var asked atomic.Int32
	f := start(t, Policy{AllowHosts: []string{"a.example"}, Ask: func(context.Context, string) bool { asked.Add(1); return false }})
	for i := range maxNames + 8 {
		f.direct(fmt.Sprintf("n%d.example:443", i))
	}
	f.expect(true, "a.example:443")
	f.mu.Lock()
	names := len(f.names)
	f.mu.Unlock()
	if notes := f.Blocked(); asked.Load() != maxQuestions || len(notes) != maxNotes+1 || names != maxNames {
		t.Errorf("%d questions, %d notes, %d names", asked.Load(), len(notes), names)
	}
}

func TestPlainHTTPThroughTheUsersProxyKeepsItsHost(t *testing.T) {
	f := start(t, Policy{AllowHosts: []string{"a.example"}, Guard: netguard.Guard{Proxy: http.ProxyURL(&url.URL{Scheme: "http", Host: "10.0.0.5:8443"})}})
	ip, _ := f.lookup("a.example")
	for _, path := range []string{"/", "http://b.example/"} {
		if got := f.exchange(ip+":80", request(path, "b.example")); !strings.HasSuffix(got, "reached a.example") {
			t.Errorf("got %q", got)
		}
	}
	if got := slices.Compact(f.internet.Dials()); !slices.Equal(got, []string{"10.0.0.5:8443"}) {
		t.Errorf("dialled %v", got)
	}
}

func TestPortsAreShownUntilClose(t *testing.T) {
	busy, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	addr := busy.Addr().(*net.TCPAddr)
	start(t, Policy{Ports: []int{addr.Port}}).noted("is not shown on the host")
	busy.Close()

	f := start(t, Policy{Ports: []int{addr.Port}})
	server, _ := f.ns.Listen(netip.AddrPortFrom(netip.IPv6Loopback(), uint16(addr.Port)))
	defer server.Close()
	go func() {
		conn, _ := server.Accept()
		all, _ := io.ReadAll(conn)
		fmt.Fprintf(conn, "got %s", all)
		conn.Close()
	}()
	conn, err := net.DialTCP("tcp", nil, addr)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	fmt.Fprint(conn, "ping")
	if err := conn.CloseWrite(); err != nil {
		t.Fatal(err)
	}
	if got, _ := io.ReadAll(conn); string(got) != "got ping" {
		t.Errorf("got %q", got)
	}
	f.Close()
	start(t, Policy{Ports: []int{addr.Port}}).noted()

	if _, err := Start(&inside{}, Policy{Ports: []int{5432}, Private: []string{"localhost:5432"}}); err == nil {
		t.Error("a port that leads back to itself was accepted")
	}
}

func BenchmarkStart(b *testing.B) {
	for b.Loop() {
		r, err := Start(&inside{}, Policy{AllowHosts: []string{"npm", "go", "*.example.com"}})
		if err != nil {
			b.Fatal(err)
		}
		r.Close()
	}
}
