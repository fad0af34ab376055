package server_test

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/legacy"

	"polycode/internal/polytest"
)

const (
	ownerToken  = "owner-token-4f1d9c27b8e3"
	memberToken = "member-token-a7c30e5d91f2"
	// roomy is the part of "hosted" that keeps the rate limit out of a test's way.
	roomy = `"rateLimit": {"requests": 1000000, "concurrent": 10000}`
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func quote(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

// project returns one that has both tokens, and a model that plays the steps.
func project(t testing.TB, steps ...polytest.Step) (*polytest.Project, *polytest.Model) {
	p, model := polytest.NewProject(t, map[string]string{"a.txt": "one\n"}), polytest.NewModel(t, steps...)
	p.Use(model)
	p.Env = append(p.Env, "POLYCODE_AUTH_TOKEN="+ownerToken, "POLYCODE_AUTH_TOKENS= "+memberToken+" ,")
	p.Config(`{"hosted": {` + roomy + `}}`)
	return p, model
}

// host is a running poly --serve.
type host struct {
	t   testing.TB
	url string
	cmd *exec.Cmd
	log *os.File
}

// serve starts the built binary, by default with the local sandbox.
func serve(t testing.TB, p *polytest.Project, args ...string) *host {
	t.Helper()
	return launch(t, p, append([]string{"--sandbox", "local"}, args...)...)
}

func launch(t testing.TB, p *polytest.Project, args ...string) *host {
	t.Helper()
	log, err := os.CreateTemp(t.TempDir(), "log")
	must(t, err)
	h := &host{t: t, cmd: p.Command(append([]string{"--serve", "--port", "0"}, args...)...), log: log}
	h.cmd.Stderr = log
	must(t, h.cmd.Start())
	t.Cleanup(func() {
		h.stop(syscall.SIGTERM)
		if t.Failed() {
			t.Log(h.logged())
		}
		log.Close()
	})
	listening := regexp.MustCompile(`url=http://\S+(:\d+) `)
	polytest.Eventually(t, "the server to listen", func() bool {
		text := h.logged()
		if strings.Contains("\n"+text, "\npoly: ") {
			t.Fatal("the server did not start")
		}
		if match := listening.FindStringSubmatch(text); match != nil {
			h.url = "http://127.0.0.1" + match[1]
		}
		return h.url != ""
	})
	return h
}

func (h *host) logged() string {
	text, _ := os.ReadFile(h.log.Name())
	return string(text)
}

func (h *host) stop(signal os.Signal) {
	_ = h.cmd.Process.Signal(signal) // it may have ended
	_ = h.cmd.Wait()
}

var api = sync.OnceValues(func() (*openapi3.T, routers.Router) {
	doc, err := openapi3.NewLoader().LoadFromFile("openapi.json")
	if err != nil {
		panic(err)
	}
	router, err := legacy.NewRouter(doc) // which validates the document
	if err != nil {
		panic(err)
	}
	return doc, router
})

type reply struct {
	t      testing.TB
	status int
	header http.Header
	body   string
}

// request carries the owner's token and JSON's type, unless headers ("Name: value") replace them.
func (h *host) request(ctx context.Context, method, path, body string, headers ...string) *http.Request {
	r, err := http.NewRequestWithContext(ctx, method, h.url+path, strings.NewReader(body))
	must(h.t, err)
	for _, header := range append([]string{"Authorization: Bearer " + ownerToken, "Content-Type: application/json"}, headers...) {
		name, value, _ := strings.Cut(header, ": ")
		if r.Header.Set(name, value); name == "Host" {
			r.Host = value
		} else if value == "" {
			r.Header.Del(name)
		}
	}
	return r
}

const (
	asMember = "Authorization: Bearer " + memberToken
	asNobody = "Authorization: "
)

// do also checks the reply against the OpenAPI document.
func (h *host) do(method, path, body string, headers ...string) reply {
	h.t.Helper()
	r := h.request(h.t.Context(), method, path, body, headers...)
	response, err := http.DefaultClient.Do(r)
	must(h.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	must(h.t, err)
	_, router := api()
	if route, params, err := router.FindRoute(r); err == nil {
		err := openapi3filter.ValidateResponse(h.t.Context(), &openapi3filter.ResponseValidationInput{
			RequestValidationInput: &openapi3filter.RequestValidationInput{Request: r, PathParams: params, Route: route},
			Status:                 response.StatusCode, Header: response.Header, Body: io.NopCloser(bytes.NewReader(text)),
			Options: &openapi3filter.Options{IncludeResponseStatus: true, ExcludeResponseBody: response.Header.Get("Content-Type") == "text/event-stream"},
		})
		if err != nil {
			h.t.Errorf("%s %s: %d is not as documented: %v", method, path, response.StatusCode, err)
		}
	}
	return reply{h.t, response.StatusCode, response.Header, string(text)}
}

func (h *host) get(path string, headers ...string) reply {
	h.t.Helper()
	return h.do(http.MethodGet, path, "", headers...)
}

func (h *host) post(path, body string, headers ...string) reply {
	h.t.Helper()
	return h.do(http.MethodPost, path, body, headers...)
}

func (r reply) want(status int, parts ...string) reply {
	r.t.Helper()
	if r.status != status {
		r.t.Errorf("status %d, want %d: %.500s", r.status, status, r.body)
	}
	polytest.Contains(r.t, r.body, parts...)
	return r
}

func (r reply) into(value any) {
	r.t.Helper()
	must(r.t, json.Unmarshal([]byte(r.body), value))
}

func message(text, sessionID string) string {
	return fmt.Sprintf(`{"message": %s, "sessionId": %q}`, quote(text), sessionID)
}

// turn is a chat's stream, read as far as the test has asked.
type turn struct {
	RequestID, SessionID, Model, Mode, Stop string

	t      testing.TB
	lines  *bufio.Reader
	leave  func()
	frames []string // their names
	events string
}

// begin returns once the server has sent meta.
func (h *host) begin(text, sessionID string, headers ...string) *turn {
	h.t.Helper()
	ctx, leave := context.WithCancel(h.t.Context())
	response, err := http.DefaultClient.Do(h.request(ctx, http.MethodPost, "/chat", message(text, sessionID), headers...)) //nolint:bodyclose // leave closes it
	must(h.t, err)
	if response.StatusCode != http.StatusOK || response.Header.Get("Content-Type") != "text/event-stream" {
		body, _ := io.ReadAll(response.Body)
		h.t.Fatalf("chat: %s %s", response.Status, body)
	}
	t := &turn{t: h.t, lines: bufio.NewReader(response.Body), leave: leave}
	return t.until(`"requestId"`)
}

// chat runs a whole turn.
func (h *host) chat(text, sessionID string, headers ...string) *turn {
	h.t.Helper()
	return h.begin(text, sessionID, headers...).end()
}

func (t *turn) end() *turn {
	t.t.Helper()
	for !slices.Contains(t.frames, "done") {
		t.until(`"stop"`)
	}
	return t
}

// until reads up to a line that holds part, checking each frame against the document.
func (t *turn) until(part string) *turn {
	t.t.Helper()
	for {
		line, err := t.lines.ReadString('\n')
		if err != nil {
			t.t.Fatalf("the stream ended before %q: %v\n%s", part, err, t.events)
		}
		if name, ok := strings.CutPrefix(strings.TrimSpace(line), "event: "); ok {
			t.frames = append(t.frames, name)
		} else if data, ok := strings.CutPrefix(line, "data: "); ok {
			name := t.frames[len(t.frames)-1]
			var value any
			must(t.t, json.Unmarshal([]byte(data), &value))
			doc, _ := api()
			must(t.t, doc.Components.Schemas[strings.ToUpper(name[:1])+name[1:]].Value.VisitJSON(value))
			if name == "event" {
				t.events += data
			} else {
				must(t.t, json.Unmarshal([]byte(data), t))
			}
		}
		if strings.Contains(line, part) {
			return t
		}
	}
}

func (t *turn) want(stop string, parts ...string) *turn {
	t.t.Helper()
	if t.Stop != stop {
		t.t.Errorf("the turn stopped as %q, want %q:\n%s", t.Stop, stop, t.events)
	}
	polytest.Contains(t.t, t.events, parts...)
	return t
}

const (
	textChunk = `data: {"choices":[{"delta":{"content":%q}}]}` + "\n\n"
	callChunk = `data: {"choices":[{"delta":{"tool_calls":[{"index":0,"id":"c","function":{"name":%q,"arguments":%s}}]},"finish_reason":"tool_calls"}]}` + "\n\ndata: [DONE]\n\n"
	lastChunk = `data: {"choices":[{"delta":{},"finish_reason":"stop"}]}` + "\n\ndata: [DONE]\n\n"
)

// pause is a reply that stops halfway until it is released.
type pause struct{ release, abandoned chan struct{} }

func newPause() pause { return pause{make(chan struct{}), make(chan struct{}, 100)} }

func (p pause) step() polytest.Step {
	return polytest.Step{Handler: func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, textChunk, "Halfway there.\n")
		_ = http.NewResponseController(w).Flush()
		select {
		case <-p.release:
			fmt.Fprintf(w, textChunk+lastChunk, "All done.")
		case <-r.Context().Done():
			p.abandoned <- struct{}{}
		}
	}}
}

var (
	writeFile = polytest.Call("write", `{"path":"new.txt","content":"written-body"}`)
	touchFile = polytest.Bash("touch ran.txt")
)

// children counts the processes that the server has started and not yet reaped.
func (h *host) children() (n int) {
	stats, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range stats {
		text, _ := os.ReadFile(path) // it may have ended
		if fields := strings.Fields(string(text[bytes.LastIndexByte(text, ')')+1:])); len(fields) > 1 && fields[1] == strconv.Itoa(h.cmd.Process.Pid) {
			n++
		}
	}
	return n
}

// inject takes names and contents by turns.
func (h *host) inject(pairs ...string) reply {
	h.t.Helper()
	files := map[string]string{}
	for pair := range slices.Chunk(pairs, 2) {
		files[pair[0]] = pair[1]
	}
	return h.post("/credentials/inject", `{"files": `+quote(files)+`}`)
}
