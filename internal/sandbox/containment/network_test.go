//go:build linux

package containment

import (
	"context"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"

	"polycode/internal/egress"
	"polycode/internal/netguard"
	"polycode/internal/polytest"
	"polycode/internal/sandbox"
)

// world is a native sandbox on a pretended internet, where every server is the
// test's own. Its certificate is for example.com and the names below.
type world struct {
	*fixture
	internet   *polytest.Internet
	plain, tls *httptest.Server
}

func newWorld(t *testing.T, p egress.Policy) *world {
	t.Parallel()
	polytest.NeedProgram(t, "curl")
	answer := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprintf(w, "reached %s;", r.Host) })
	w := &world{fixture: newFixture(t, sandbox.Native, nil), plain: httptest.NewServer(answer), tls: httptest.NewTLSServer(answer)}
	t.Cleanup(w.plain.Close)
	t.Cleanup(w.tls.Close)
	w.Write("ca.crt", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: w.tls.Certificate().Raw})))
	w.internet = &polytest.Internet{Servers: map[string]string{}, Names: map[string][]string{
		"inner.example.com": {"10.0.0.5"}, "mixed.example.com": {"9.0.0.1", "192.168.0.1"}, "mapped.example.com": {"::ffff:127.0.0.1"},
		"nat64.example.com": {"64:ff9b::a00:5"}, "cgnat.example.com": {"100.64.0.1"}, "metadata.example.com": {"169.254.169.254"},
	}}
	for host := range strings.FieldsSeq("example.com a.example.com b.example.com other.example pypi.org") {
		w.internet.Names[host] = []string{"9.0.0.1"}
	}
	for host := range strings.FieldsSeq("9.0.0.1 10.0.0.5 127.0.0.1") {
		w.internet.Servers[host+":443"] = w.tls.Listener.Addr().String()
		for port := range strings.FieldsSeq("80 4873 5432") {
			w.internet.Servers[host+":"+port] = w.plain.Listener.Addr().String()
		}
	}
	p.Guard = netguard.Guard{Resolver: w.internet, Dialer: w.internet, Proxy: netguard.NoProxy}
	w.policy.Net = p
	w.policy.Env = []string{"CURL_CA_BUNDLE=ca.crt", "NODE_EXTRA_CA_CERTS=ca.crt", "SSL_CERT_FILE=ca.crt"}
	return w
}

// fetch asks for a URL through the proxy variables, and then ignoring them.
func (w *world) fetch(address string) string {
	w.t.Helper()
	return w.try(fmt.Sprintf("curl -sS %s; curl -sS --noproxy '*' %[1]s", address))
}

func (w *world) reaches(addresses ...string) {
	w.t.Helper()
	for _, address := range addresses {
		if out := w.fetch(address); strings.Count(out, "reached ") != 2 {
			w.t.Errorf("%s:\n%s", address, out)
		}
	}
}

func (w *world) blocks(address string, note ...string) {
	w.t.Helper()
	dials := len(w.internet.Dials())
	out := w.fetch(address)
	polytest.Contains(w.t, out, note...)
	if strings.Contains(out, "reached "+strings.Split(address, "/")[2]) || len(w.internet.Dials()) > dials {
		w.t.Errorf("%s was dialled: %v\n%s", address, w.internet.Dials()[dials:], out)
	}
}

func TestNoNetworkAndNoLookUpByDefault(t *testing.T) {
	w := newWorld(t, egress.Policy{})
	w.blocks("https://example.com", "example.com", "sandbox.allowHosts")
	w.blocks("http://pypi.org", `preset "pypi"`)
	w.blocks("http://9.0.0.1")
	w.fail("getent hosts stolen-data.example.com")
	if names := w.internet.Lookups(); len(names) > 0 {
		t.Errorf("looked up %q", names)
	}
}

func TestAllowHosts(t *testing.T) {
	w := newWorld(t, egress.Policy{AllowHosts: []string{"*.example.com", "pypi"}})
	w.reaches("https://a.example.com", "http://b.example.com", "http://pypi.org")
	w.blocks("https://example.com", "sandbox.allowHosts")
	w.blocks("http://other.example", "sandbox.allowHosts")
	if names := w.internet.Lookups(); slices.Contains(names, "example.com") || slices.Contains(names, "other.example") {
		t.Errorf("looked up %q", names)
	}
}

func TestProgramsThatIgnoreProxyVariables(t *testing.T) {
	for program, line := range map[string]string{
		"node":    `node -e 'fetch(process.argv[1]).then(r => r.text()).then(console.log)' https://%s`,
		"python3": `python3 -c 'import http.client as h, sys; c = h.HTTPSConnection(sys.argv[1]); c.request("GET", "/"); print(c.getresponse().read())' %s`,
		"java":    `echo 'class F { public static void main(String[] a) throws Exception { new java.net.URL(a[0]).openStream().transferTo(System.out); } }' >F.java; java F.java http://%s`,
	} {
		t.Run(program, func(t *testing.T) {
			polytest.NeedProgram(t, program)
			w := newWorld(t, egress.Policy{AllowHosts: []string{"a.example.com"}})
			polytest.Contains(t, w.succeed(fmt.Sprintf(line, "a.example.com")), "reached a.example.com;")
			polytest.Contains(t, w.try(fmt.Sprintf(line, "b.example.com")), "blocked network access to b.example.com")
		})
	}
}

func TestAllPublicHostsAndNoOthers(t *testing.T) {
	w := newWorld(t, egress.Policy{All: true})
	w.reaches("https://example.com", "http://other.example")
	for name := range strings.FieldsSeq("inner mixed mapped nat64 cgnat metadata") {
		w.blocks("http://"+name+".example.com", "The sandbox blocked")
	}
	w.blocks("http://10.0.0.5")
}

func TestANewHostRaisesOneQuestionBeforeItsLookUp(t *testing.T) {
	w := newWorld(t, egress.Policy{})
	var mu sync.Mutex
	var asked []string
	w.policy.Net.Ask = func(_ context.Context, host string) bool {
		mu.Lock()
		defer mu.Unlock()
		if asked = append(asked, host); slices.Contains(w.internet.Lookups(), host) {
			t.Errorf("%s was looked up before the answer", host)
		}
		return host == "a.example.com"
	}
	w.reaches("https://a.example.com", "http://a.example.com")
	w.blocks("https://b.example.com", "sandbox.allowHosts")
	mu.Lock()
	defer mu.Unlock()
	if !slices.Equal(asked, []string{"a.example.com", "b.example.com"}) || slices.Contains(w.internet.Lookups(), "b.example.com") {
		t.Errorf("asked about %q, looked up %q", asked, w.internet.Lookups())
	}
}

func TestAPrivateEntryOpensOnePort(t *testing.T) {
	w := newWorld(t, egress.Policy{Private: []string{"127.0.0.1:5432", "inner.example.com:4873", "10.0.0.5:5432"}, AllowHosts: []string{"127.0.0.1:4873"}})
	w.reaches("http://127.0.0.1:5432", "http://inner.example.com:4873", "http://10.0.0.5:5432")
	w.blocks("http://127.0.0.1:4873") // a project's entry
	w.blocks("http://inner.example.com")
	w.blocks("http://10.0.0.5:4873")
}

func TestTheUsersProxyIsUsedAndItsLoginStaysOutside(t *testing.T) {
	w := newWorld(t, egress.Policy{AllowHosts: []string{"a.example.com"}})
	proxy := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodConnect || r.Header.Get("Proxy-Authorization") == "" {
			http.Error(rw, "log in", http.StatusProxyAuthRequired)
			return
		}
		far, err := net.Dial("tcp", w.tls.Listener.Addr().String())
		must(err)
		near, _, err := http.NewResponseController(rw).Hijack()
		must(err)
		defer near.Close()
		fmt.Fprint(near, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(far, near); far.Close() }()
		_, _ = io.Copy(near, far)
	}))
	defer proxy.Close()
	const address = "10.0.0.9:3128"
	w.internet.Servers = map[string]string{address: proxy.Listener.Addr().String()} // and no other way out
	w.policy.Net.Guard.Proxy = http.ProxyURL(&url.URL{Scheme: "http", Host: address, User: url.UserPassword("ada", secret)})
	w.reaches("https://a.example.com")
	w.blocks("https://b.example.com", "sandbox.allowHosts")
	polytest.Lacks(t, w.try("env; curl -v https://a.example.com"), secret, "Proxy-Authorization")
}

func TestPortsShowADevServer(t *testing.T) {
	w := newWorld(t, egress.Policy{})
	polytest.NeedProgram(t, "busybox")
	l, err := net.Listen("tcp", "127.0.0.1:0")
	must(err)
	l.Close()
	w.policy.Net.Ports = []int{l.Addr().(*net.TCPAddr).Port}
	w.Write("index.html", "served inside")
	if out := w.succeed("busybox httpd -p " + l.Addr().String()); strings.Contains(out, "is not shown") {
		t.Skip("another program took the port meanwhile")
	}
	response, err := http.Get("http://" + l.Addr().String())
	must(err)
	defer response.Body.Close()
	page, _ := io.ReadAll(response.Body)
	polytest.Contains(t, string(page), "served inside")
}

// The built binary, with the settings and variables that a user has. Its only
// allowed destinations are the test's own servers.
func TestNetworkSettingsOfTheBinary(t *testing.T) {
	w := newWorld(t, egress.Policy{})
	w.Unprivileged()
	curl := func(address string) string {
		out := w.Run("exec", "--", "curl", "-sS", address)
		return out.Stdout + out.Stderr
	}
	polytest.Lacks(t, curl(w.plain.URL), "reached")
	settings := fmt.Sprintf(`{"sandbox": {"allowHosts": [%q]}}`, w.plain.Listener.Addr())
	w.Write("polycode.config.json", settings)
	w.Run("trust", "--yes")
	polytest.Lacks(t, curl(w.plain.URL), "reached")
	w.Write("polycode.config.json", "{}")
	w.Config(settings)
	polytest.Contains(t, curl(w.plain.URL), "reached 127.0.0.1")

	// In a network of its own, a web server stands for the user's proxy. It knows no CONNECT.
	polytest.NeedProgram(t, "busybox")
	p := polytest.NewProject(t, nil)
	p.Config(`{"sandbox": {"network": true}}`)
	cmd := exec.Command("unshare", "--map-root-user", "--net", "--pid", "--fork", "--mount-proc", "sh", "-ec",
		`busybox ip link set lo up; busybox httpd -p 127.0.0.1:3128; "$0" exec -- curl -sS https://9.0.0.1`, polytest.Binary(t))
	cmd.Dir, cmd.Env = p.Dir, append(p.Env, "HTTPS_PROXY=http://127.0.0.1:3128")
	out, _ := cmd.CombinedOutput()
	polytest.Contains(t, string(out), "proxy 127.0.0.1:3128: refused 9.0.0.1:443")
}
