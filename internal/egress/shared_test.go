package egress

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"testing"

	"polycode/internal/netguard"
	"polycode/internal/polytest"
)

func TestProxyOnASharedNetwork(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "reached") }))
	defer server.Close()
	internet := &polytest.Internet{
		Names:   map[string][]string{"a.example": {"9.0.0.1"}, "b.example": {"9.0.0.1"}},
		Servers: map[string]string{"9.0.0.1:80": server.Listener.Addr().String()},
	}
	r, err := StartProxy(Policy{
		AllowHosts: []string{"a.example", "localhost:6379"}, Private: []string{"127.0.0.1:5432", "10.0.0.5:22"},
		Guard: netguard.Guard{Resolver: internet, Dialer: internet, Proxy: netguard.NoProxy},
	})
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	proxy := &url.URL{Scheme: "http", Host: fmt.Sprint("127.0.0.1:", r.ProxyPort())}
	client := http.Client{Transport: &http.Transport{Proxy: http.ProxyURL(proxy)}}
	for host, want := range map[string]string{"a.example": "reached", "b.example": "blocked network access to b.example"} {
		response, err := client.Get("http://" + host)
		if err != nil {
			t.Fatal(err)
		}
		body, _ := io.ReadAll(response.Body)
		response.Body.Close()
		polytest.Contains(t, string(body), want)
	}
	if ports := r.LoopbackPorts(); !slices.Equal(ports, []uint16{5432}) || !r.AllowsAny() {
		t.Errorf("loopback ports %v, allows any %v", ports, r.AllowsAny())
	}
}
