package server

import (
	"bufio"
	"encoding/json"
	"errors"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"polycode/internal/config"
)

func TestOpenAPIListsExactlyTheRoutes(t *testing.T) {
	var doc struct {
		Paths map[string]map[string]json.RawMessage
	}
	if err := json.Unmarshal(openAPI, &doc); err != nil {
		t.Fatal(err)
	}
	documented, served := map[string]bool{}, map[string]bool{}
	for path, item := range doc.Paths {
		delete(item, "parameters")
		for method, operation := range item {
			documented[strings.ToUpper(method)+" "+path] = strings.Contains(string(operation), `"security": []`)
		}
	}
	for _, r := range routes() {
		served[r.method+" "+r.path] = r.access == public
	}
	if !maps.Equal(documented, served) {
		t.Errorf("documented %v, served %v", documented, served)
	}
}

func TestDefaultLimits(t *testing.T) {
	h, err := config.Hosted{}.Resolve()
	if err != nil || h.RateLimit != (config.RateLimit{Requests: 30, WindowSeconds: 60, Concurrent: 2}) || seconds(h.TurnSeconds) != 5*time.Minute {
		t.Error(h, err)
	}
}

func TestHostNamesOnAPublicAddress(t *testing.T) {
	everywhere := &net.TCPAddr{IP: net.IPv4zero}
	if err := (policy{insecure: true}).checkHost(&http.Request{}); err != nil {
		t.Error("a probe with no Host:", err)
	}
	for _, c := range []struct {
		p    policy
		want bool
	}{
		{policy{address: everywhere}, true},
		{policy{address: everywhere, insecure: true}, false},
		{policy{address: everywhere, Hosted: config.Hosted{AllowHosts: []string{"other.example"}}}, false},
	} {
		if err := c.p.checkHost(httptest.NewRequest(http.MethodGet, "http://poly.example/", nil)); (err == nil) != c.want {
			t.Errorf("%+v: %v", c.p, err)
		}
	}
}

// pipes is a listener of one connection in memory, for tests on a fake clock.
type pipes struct {
	net.Listener
	conns chan net.Conn
}

func (p pipes) Accept() (net.Conn, error) {
	if conn, ok := <-p.conns; ok {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func (p pipes) Close() error { return nil }

func dial(t *testing.T, handler http.HandlerFunc, request string) net.Conn {
	client, server := net.Pipe()
	listener := pipes{conns: make(chan net.Conn, 1)}
	listener.conns <- server
	close(listener.conns)
	go func() { _ = newHTTPServer(handler).Serve(listener) }()
	t.Cleanup(func() { client.Close() })
	if _, err := client.Write([]byte(request)); err != nil {
		t.Fatal(err)
	}
	return client
}

func TestAStreamBeatsWhileReadAndBreaksWhenNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		broken := make(chan struct{})
		lines := bufio.NewScanner(dial(t, func(w http.ResponseWriter, r *http.Request) {
			s := &stream{w: w}
			s.open(func() { close(broken) })
			defer s.close()
			s.send("event", "two\n\nlines")
			<-r.Context().Done()
		}, "GET / HTTP/1.0\r\n\r\n"))
		var seen []string
		for start := time.Now(); time.Since(start) < 5*time.Minute; seen = append(seen, lines.Text()) {
			if !lines.Scan() {
				t.Fatal("the stream was cut after", time.Since(start))
			}
		}
		if !slices.Contains(seen, `data: "two\n\nlines"`) || strings.Count(strings.Join(seen, ""), ": heartbeat") < 29 {
			t.Error(seen)
		}
		<-broken
	})
}

func TestSlowRequestsTimeOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const start = "POST / HTTP/1.1\r\nHost: a\r\nContent-Type: application/json\r\nContent-Length: 9\r\n"
		failure := make(chan error, 1)
		read := func(w http.ResponseWriter, r *http.Request) {
			_, err := (&exchange{Request: r, w: w}).body()
			failure <- err
		}
		began := time.Now()
		if bufio.NewScanner(dial(t, read, start)).Scan(); time.Since(began) != 10*time.Second {
			t.Error("unfinished headers were dropped after", time.Since(began))
		}
		dial(t, read, start+"\r\n{")
		if p, ok := errors.AsType[*problem](<-failure); !ok || p.Status != http.StatusRequestTimeout {
			t.Error(p)
		}
	})
}
