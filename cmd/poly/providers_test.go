package main

import (
	"bytes"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"image"
	"image/png"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"polycode/internal/polytest"
)

// wireTest is a project whose model speaks one of the wires.
type wireTest struct {
	*polytest.Project
	model *polytest.Model
}

func newWireTest(t *testing.T, wire string, steps ...polytest.Step) wireTest {
	w := wireTest{polytest.NewProject(t, map[string]string{"a.txt": "text of a\n"}), polytest.NewModel(t, steps...)}
	w.Config(w.model.Config())
	w.Env = append(append(w.Env, w.model.Env()...), "POLYCODE_MODEL="+wire+"-wire:test", "POLYCODE_MAX_RETRIES=1")
	return w
}

func (w wireTest) ask(args ...string) polytest.Outcome {
	return w.Run(append([]string{"--mode", "acceptEdits", "--sandbox", "local", "-p"}, args...)...)
}

func (w wireTest) expect(t *testing.T, out polytest.Outcome, code, requests int) {
	t.Helper()
	if got := len(w.model.Requests()); out.Code != code || got != requests {
		t.Fatalf("exit code %d after %d requests, want %d after %d\n%s%s", out.Code, got, code, requests, out.Stdout, out.Stderr)
	}
}

func (w wireTest) request(i int) string { return string(w.model.Requests()[i]) }

func eachWire(t *testing.T, test func(t *testing.T, wire string)) {
	for _, wire := range polytest.Wires {
		t.Run(wire, func(t *testing.T) {
			t.Parallel()
			test(t, wire)
		})
	}
}

func TestProviderCallsAndReasoningSurviveAResume(t *testing.T) {
	eachWire(t, func(t *testing.T, wire string) {
		step := polytest.Together(polytest.Say("Looking."), polytest.Call("read", `{"path":"a.txt"}`),
			polytest.Call("read", `{"path":"b.png"}`), polytest.Call("write", `{"path":"c.txt","content":"<é>"}`))
		step.Reasoning, step.Signature = "I should <look>.", "c2lnbmVk+/=="
		w := newWireTest(t, wire, step, polytest.Say("Done."))
		var picture bytes.Buffer
		if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 16, 16))); err != nil {
			t.Fatal(err)
		}
		w.Write("b.png", picture.String())
		out := w.ask("go", "--json")
		w.expect(t, out, 0, 2)
		polytest.Contains(t, out.Stdout, `"type":"reasoning_delta"`, `"text":"Done."`, `"input":200,"output":20`)
		polytest.Contains(t, w.Read("c.txt"), "<é>")
		polytest.Contains(t, w.request(1), step.Signature, "text of a", base64.StdEncoding.EncodeToString(picture.Bytes()))

		w.expect(t, w.ask("and now?", "--continue"), 0, 3)
		unmarked := strings.NewReplacer(`,"cache_control":{"type":"ephemeral"}`, "").Replace
		polytest.Contains(t, unmarked(w.request(2)), strings.TrimSuffix(unmarked(w.request(1)), "]}"))

		other := map[bool]string{true: "responses", false: "anthropic"}[wire == "anthropic"]
		w.expect(t, w.ask("and you?", "--continue", "--model", other+"-wire:test"), 0, 4)
		polytest.Contains(t, w.request(3), "Looking.", "text of a", "and now?")
		polytest.Lacks(t, w.request(3), step.Signature, "I should")
	})
}

func TestProviderCutRepliesRunNothing(t *testing.T) {
	const arguments = `{"path":"made.txt","content":"x"}`
	whole := polytest.Call("write", arguments)
	cut, truncated := whole, whole
	cut.Cut, truncated.Truncated = true, true
	midText := polytest.Step{Text: "Half a sen", Cut: true}
	midArguments := polytest.Step{Calls: []polytest.ToolCall{{Name: "write", Input: arguments[:22]}}, Cut: true}
	eachWire(t, func(t *testing.T, wire string) {
		w := newWireTest(t, wire, midArguments, cut, midText, polytest.Say("Whole."), truncated, polytest.Say("Shorter."), whole)
		out := w.ask("go")
		w.expect(t, out, exitFailed, 2)
		polytest.Contains(t, out.Stderr, wire+"-wire: the stream ended before the reply was complete (after 2 tries); try again")
		out = w.ask("go")
		if w.expect(t, out, 0, 4); out.Stdout != "Whole.\n" {
			t.Errorf("the answer is %q", out.Stdout)
		}
		w.expect(t, w.ask("go"), 0, 6)
		if w.Has("made.txt") {
			t.Error("a call of an incomplete reply ran")
		}
		w.expect(t, w.ask("go"), 0, 8)
		polytest.Contains(t, w.Read("made.txt"), "x")
	})
}

func TestProviderSendsOnlyKeepAlives(t *testing.T) {
	pings := polytest.Step{Handler: func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, ": ping\n\nevent: ping\ndata: {\"type\":\"ping\"}\n\n")
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	}}
	eachWire(t, func(t *testing.T, wire string) {
		w := newWireTest(t, wire, pings, pings)
		w.Env = append(w.Env, "POLYCODE_STALL_SECONDS=1", "POLYCODE_MAX_RETRIES=0")
		out := w.ask("go")
		if polytest.Contains(t, out.Stderr, "the reply stalled"); out.Code != exitFailed {
			t.Errorf("exit code %d", out.Code)
		}
	})
}

func TestProviderErrorsHoldNoKey(t *testing.T) {
	refuse := func(status int) polytest.Step {
		return polytest.Step{Handler: func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After-Ms", "20")
			http.Error(w, `{"error":"not for `+polytest.ModelKey+`"}`, status)
		}}
	}
	w := newWireTest(t, "anthropic", refuse(http.StatusTooManyRequests), refuse(http.StatusUnauthorized))
	out := w.ask("go", "--json")
	w.expect(t, out, exitFailed, 2)
	polytest.Contains(t, out.Stdout, `"type":"retry"`, `"type":"error"`)
	polytest.Contains(t, out.Stderr, "trying again in 20ms", "anthropic-wire: HTTP 401: not for [key] (after 2 tries); check POLYCODE_API_KEY")
	polytest.Lacks(t, out.Stdout+out.Stderr, polytest.ModelKey)
}

func TestProviderKeyCommand(t *testing.T) {
	p, m := polytest.NewProject(t, nil), polytest.NewModel(t, polytest.Say("Let in."))
	p.Config(fmt.Sprintf(`{"providers": {"custom": [{"id": "corp", "baseURL": %q, "keyCommand": "echo %s", "models": [{"id": "m"}]}]}}`, m.URL, polytest.ModelKey))
	polytest.Contains(t, p.Succeed("-p", "go", "--sandbox", "local").Stdout, "Let in.")
}

// The gateway's name exists only for the proxy, which takes every connection to a loopback server.
func TestProviderBehindAProxyWithItsOwnCA(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux reads SSL_CERT_FILE")
	}
	w := newWireTest(t, "responses", polytest.Say("Through."))
	model, _ := url.Parse(strings.TrimSuffix(w.model.URL, "/v1"))
	gateway := httptest.NewUnstartedServer(httputil.NewSingleHostReverseProxy(model))
	public, private, _ := ed25519.GenerateKey(nil)
	template := &x509.Certificate{DNSNames: []string{"gateway.invalid"}, NotAfter: time.Now().Add(time.Hour)}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	if err != nil {
		t.Fatal(err)
	}
	gateway.TLS = &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: private}}}
	gateway.EnableHTTP2, gateway.Config.ErrorLog = true, log.New(io.Discard, "", 0)
	gateway.StartTLS()
	defer gateway.Close()
	var asked atomic.Value
	proxy := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		asked.Store(fmt.Sprint(r.Method, " ", r.Host, r.Header))
		far, err := net.Dial("tcp", gateway.Listener.Addr().String())
		if err != nil {
			return
		}
		defer far.Close()
		near, _, err := http.NewResponseController(rw).Hijack()
		if err != nil {
			return
		}
		defer near.Close()
		fmt.Fprint(near, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(near, far) }()
		_, _ = io.Copy(far, near)
	}))
	defer proxy.Close()
	w.Config(strings.ReplaceAll(w.model.Config(), w.model.URL, "https://gateway.invalid/v1"))
	w.Env = append(w.Env, "HTTPS_PROXY="+proxy.URL)

	out := w.ask("go")
	w.expect(t, out, exitFailed, 0)
	polytest.Contains(t, out.Stderr, "unknown authority", "SSL_CERT_FILE")
	w.Write("../ca.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})))
	w.Env = append(w.Env, "SSL_CERT_FILE="+w.Dir+"/../ca.pem")
	w.expect(t, w.ask("go"), 0, 1)
	polytest.Contains(t, fmt.Sprint(asked.Load()), "CONNECT gateway.invalid:443")
	polytest.Lacks(t, fmt.Sprint(asked.Load()), polytest.ModelKey)
}

func TestProviderExamplesInTheDocs(t *testing.T) {
	page, err := os.ReadFile("../../docs/providers.md")
	if err != nil {
		t.Fatal(err)
	}
	example := func(i int) string { return strings.Split(strings.Split(string(page), "```jsonc\n")[i], "```")[0] }
	p := polytest.NewProject(t, map[string]string{"steps.json": example(2), ".env": "NAME=value"})
	p.Config(example(1))
	polytest.Contains(t, listedKeys(t, p), "corp set keyCommand")
	out := p.Succeed("-p", "go", "--model", "script:steps.json", "--sandbox", "local")
	polytest.Contains(t, out.Stdout+out.Stderr, "That was the script.", "refused read", "refused bash")
}
