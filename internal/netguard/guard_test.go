package netguard_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"

	"polycode/internal/netguard"
	"polycode/internal/polytest"
)

func world(t *testing.T, handler http.HandlerFunc) (netguard.Guard, *polytest.Internet) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	at := server.Listener.Addr().String()
	internet := &polytest.Internet{
		Names: map[string][]string{
			"good.example":  {"9.0.0.2", "9.0.0.1"},
			"inner.example": {"10.0.0.1"},
			"mixed.example": {"9.0.0.1", "::ffff:10.0.0.1"},
			"cloud.example": {"169.254.169.254"},
		},
		Servers: map[string]string{"9.0.0.1:80": at, "10.0.0.1:80": at, "10.0.0.9:3128": at},
	}
	return netguard.Guard{Resolver: internet, Dialer: internet, Proxy: netguard.NoProxy}, internet
}

func get(g netguard.Guard, address string) (string, error) {
	client := g.Client()
	defer client.CloseIdleConnections()
	resp, err := client.Get(address)
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	return fmt.Sprint(resp.StatusCode, " ", string(body)), err
}

func isRefused(err error) bool {
	_, ok := errors.AsType[*netguard.Refused](err)
	return ok
}

func TestOnlyCheckedAddressesAreDialled(t *testing.T) {
	g, internet := world(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Location", "http://inner.example/")
		w.WriteHeader(http.StatusFound)
	})
	for host := range strings.FieldsSeq("inner.example mixed.example cloud.example localhost a.localhost 0x0a000001 [::ffff:10.0.0.1] intranet db.internal") {
		if _, err := get(g, "http://"+host+"/"); !isRefused(err) {
			t.Errorf("%s: %v", host, err)
		}
	}
	if dials := internet.Dials(); dials != nil {
		t.Fatalf("dialled %v", dials)
	}
	if got, err := get(g, "http://good.example/"); got != "302 " {
		t.Fatalf("got %q, %v; want the redirect itself", got, err)
	}
	if got := internet.Dials(); !slices.Equal(slices.Sorted(slices.Values(got)), []string{"9.0.0.1:80", "9.0.0.2:80"}) {
		t.Errorf("dialled %v", got)
	}
	if got := internet.Lookups(); !slices.Equal(got, []string{"inner.example", "mixed.example", "cloud.example", "good.example"}) {
		t.Errorf("looked up %v", got)
	}
}

func TestAllowPrivateStopsAtMetadata(t *testing.T) {
	g, _ := world(t, func(http.ResponseWriter, *http.Request) {})
	g.AllowPrivate = true
	if got, err := get(g, "http://inner.example/"); got != "200 " {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := get(g, "http://cloud.example/"); !isRefused(err) {
		t.Error(err)
	}
}

func TestUsersProxy(t *testing.T) {
	g, internet := world(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Header.Get("Proxy-Authorization") != "Basic bWU6c2VzYW1l" || r.Host == "good.example:25":
			w.WriteHeader(http.StatusForbidden)
		case r.Method != http.MethodConnect:
			fmt.Fprint(w, r.RequestURI)
		default:
			conn, _, _ := http.NewResponseController(w).Hijack()
			fmt.Fprintf(conn, "HTTP/1.1 200 OK\r\n\r\nhello from %s", r.Host)
			conn.Close()
		}
	})
	g.Proxy = http.ProxyURL(&url.URL{Scheme: "http", Host: "10.0.0.9:3128", User: url.UserPassword("me", "sesame")})
	for _, addr := range []string{"good.example:22", "known-to-the-proxy.example:443"} {
		conn, err := g.DialContext(t.Context(), "tcp", addr)
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := io.ReadAll(conn); string(got) != "hello from "+addr {
			t.Errorf("got %q", got)
		}
		conn.Close()
	}
	if got, err := get(g, "http://good.example/x"); got != "200 http://good.example/x" {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := g.DialContext(t.Context(), "tcp", "good.example:25"); err == nil || !strings.Contains(err.Error(), "403") || strings.Contains(err.Error(), "sesame") {
		t.Errorf("the proxy's refusal became %v", err)
	}
	for _, host := range []string{"inner.example", "10.0.0.9"} {
		if _, err := g.DialContext(t.Context(), "tcp", host+":3128"); !isRefused(err) {
			t.Errorf("tunnel to %s: %v", host, err)
		}
		if _, err := get(g, "http://"+host+":3128/"); !isRefused(err) {
			t.Errorf("request to %s: %v", host, err)
		}
	}
	if got := slices.Compact(internet.Dials()); !slices.Equal(got, []string{"10.0.0.9:3128"}) {
		t.Errorf("dialled %v", got)
	}
}
