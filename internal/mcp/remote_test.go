package mcp_test

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"polycode/internal/mcp"
	"polycode/internal/netguard"
	"polycode/internal/polytest"
)

// echoServer answers with the Authorization header that it got.
func echoServer() http.Handler {
	server := sdk.NewServer(&sdk.Implementation{Name: "test", Version: "1"}, nil)
	server.AddTool(&sdk.Tool{Name: "echo", InputSchema: json.RawMessage(`{"type": "object"}`)}, func(_ context.Context, r *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: "echo " + r.Extra.Header.Get("Authorization")}}}, nil
	})
	return sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, nil)
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func (p project) shareLoopback(entry string) {
	p.share(entry)
	p.Succeed("mcp", "grant", "s", "--loopback")
}

func TestLoopbackNeedsAGrantThatReachesNoFurther(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	var requests atomic.Int32
	echo := echoServer()
	address := serve(t, func(w http.ResponseWriter, r *http.Request) { requests.Add(1); echo.ServeHTTP(w, r) })
	p.Env = append(p.Env, "API_TOKEN="+token)
	p.share(`{"url": "` + address + `", "headers": {"Authorization": "Bearer ${API_TOKEN}"}}`)
	polytest.Contains(t, p.turn().notes, "run `poly mcp grant s --loopback`")
	if requests.Load() > 0 {
		t.Fatal("the server was reached with no grant")
	}
	p.Succeed("mcp", "grant", "s", "--loopback")
	p.turn(use("echo", "")).gave(t, "echo Bearer [REDACTED")

	p.shareLoopback(`{"url": "https://192.168.1.1/mcp"}`)
	polytest.Contains(t, p.list(), "s: withheld", ".mcp.json:1:", "[url-private]")
	p.shareLoopback(`{"url": "http://mcp.example.com/mcp"}`)
	polytest.Contains(t, p.list(), "s: withheld", "[url-https]")
}

func TestAddressIsCheckedAgainWhenDialling(t *testing.T) {
	p := newProject(t)
	p.Write(userFile, `{"inside": {"url": "https://inside.example.com"}, "outside": {"url": "https://outside.example.com/?key=${K:-some-value}"}}`)
	internet := &polytest.Internet{Names: map[string][]string{"inside.example.com": {"10.0.0.5"}, "outside.example.com": {"93.184.216.34"}}}
	p.guard = netguard.Guard{Resolver: internet, Dialer: internet, Proxy: netguard.NoProxy}
	m := p.open().MCP()
	try := func(name string) string {
		server, err := m.Find(t.Context(), name)
		must(t, err)
		_, err = m.Try(t.Context(), server, mcp.Front{})
		return fmt.Sprint(err)
	}
	polytest.Contains(t, try("inside"), "10.0.0.5", "[url-private]")
	polytest.Lacks(t, try("outside"), "some-value")
	if dials := internet.Dials(); len(dials) == 0 || strings.Contains(fmt.Sprint(dials), "10.0.0.5") {
		t.Errorf("only the public address may be dialled: %q", dials)
	}
}

func TestRequestsStayAtTheirOrigin(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	other := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("a request reached another origin") })
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/sse" {
			http.Redirect(w, r, other, http.StatusTemporaryRedirect)
			return
		}
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprintf(w, "event: endpoint\ndata: %s/messages\n\n", other)
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	p.shareLoopback(`{"url": "` + address + `/mcp"}`)
	polytest.Contains(t, p.fails(1, "mcp", "tools", "s"), "a redirect, which is never followed")
	p.shareLoopback(`{"url": "` + address + `/sse"}`)
	polytest.Contains(t, p.fails(1, "mcp", "tools", "s"), "another origin")
}

func TestCallSurvivesAServerThatForgotItsSession(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	var current atomic.Value
	current.Store(echoServer())
	p.shareLoopback(`{"url": "` + serve(t, func(w http.ResponseWriter, r *http.Request) { current.Load().(http.Handler).ServeHTTP(w, r) }) + `"}`)
	restart := polytest.Step{Handler: func(w http.ResponseWriter, _ *http.Request) {
		current.Store(echoServer())
		w.Header().Set("Retry-After", "0")
		w.WriteHeader(http.StatusServiceUnavailable)
	}}
	p.turn(use("echo", ""), restart, use("echo", "")).gave(t, "echo", "echo")
}

// login runs poly mcp login, and plays the browser.
func (p project) login(flags ...string) (output string, err error) {
	cmd := p.Command(append([]string{"mcp", "login", "s", "--no-browser"}, flags...)...)
	stdout, _ := cmd.StdoutPipe()
	cmd.Stderr = cmd.Stdout
	must(p.t, cmd.Start())
	for lines := bufio.NewScanner(stdout); lines.Scan(); output += lines.Text() + "\n" {
		if page, err := url.Parse(lines.Text()); err == nil && (page.Hostname() == "127.0.0.1" || page.Hostname() == "localhost") {
			resp, err := http.Get(page.String())
			must(p.t, err)
			resp.Body.Close()
		}
	}
	return output, cmd.Wait()
}

// authority is a server with its own OAuth, which accepts only its latest tokens.
func authority(t *testing.T, page string) (address string, expire func()) {
	var generation atomic.Int32
	issued := func(kind string) string { return fmt.Sprint(kind, "-9fQ2xLp4Rv7Tn3Wc-", generation.Load()) }
	var expired atomic.Bool
	echo := echoServer()
	return serve(t, func(w http.ResponseWriter, r *http.Request) {
		self := "http://" + r.Host
		w.Header().Set("Content-Type", "application/json")
		switch r.URL.Path {
		case "/.well-known/oauth-authorization-server":
			fmt.Fprintf(w, `{"issuer": %q, "authorization_endpoint": %q, "token_endpoint": "%[1]s/token", "registration_endpoint": "%[1]s/register", "code_challenge_methods_supported": ["S256"]}`,
				self, cmp.Or(page, self+"/authorize"))
		case "/register":
			w.WriteHeader(http.StatusCreated)
			_, _ = io.WriteString(w, `{"client_id": "id", "token_endpoint_auth_method": "none"}`)
		case "/authorize":
			http.Redirect(w, r, r.FormValue("redirect_uri")+"?code=c&state="+r.FormValue("state"), http.StatusFound)
		case "/token":
			if r.FormValue("code") != "c" && r.FormValue("refresh_token") != issued("refresh") {
				http.Error(w, `{"error": "invalid_grant"}`, http.StatusBadRequest)
				return
			}
			generation.Add(1)
			expired.Store(false)
			fmt.Fprintf(w, `{"access_token": %q, "refresh_token": %q, "token_type": "Bearer"}`, issued("access"), issued("refresh"))
		case "/mcp":
			if expired.Load() || r.Header.Get("Authorization") != "Bearer "+issued("access") {
				w.WriteHeader(http.StatusUnauthorized)
				return
			}
			echo.ServeHTTP(w, r)
		default:
			http.NotFound(w, r)
		}
	}) + "/mcp", func() { expired.Store(true) }
}

func TestLoginStoresAndRefreshesTokens(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	address, expire := authority(t, "")
	p.shareLoopback(`{"url": "` + address + `"}`)
	polytest.Contains(t, p.turn().notes, "it needs a login; run `poly mcp login s`")
	if output, err := p.login(); err != nil {
		t.Fatal(err, output)
	}
	for range 3 {
		p.turn(use("echo", "")).gave(t, "echo Bearer [REDACTED")
		expire()
	}
	p.Succeed("mcp", "logout", "s")
	polytest.Contains(t, p.fails(1, "mcp", "tools", "s"), "needs a login")
}

func TestLoginPageMustBePublicOrGranted(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	for _, page := range []string{"https://192.168.1.1/admin", "https://intranet/admin"} {
		address, _ := authority(t, page)
		p.shareLoopback(`{"url": "` + address + `"}`)
		polytest.Lacks(t, p.fails(1, "mcp", "login", "s", "--no-browser"), "Open this page")
	}
}
