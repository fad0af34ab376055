package mcp_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"polycode/internal/app"
	"polycode/internal/event"
	"polycode/internal/gate"
	"polycode/internal/netguard"
	"polycode/internal/polytest"
	"polycode/internal/sandbox"
)

func TestMain(m *testing.M) {
	sandbox.Init()
	os.Exit(m.Run())
}

const (
	userFile = "../home/.config/polycode/mcp.json"
	// token has the shape of a GitHub token, in pieces so that no scanner sees one here.
	token = "ghp_" + "8fK2mQ9xLp4Rv7Tn" + "3Wc6Yb1Zd5Hj0GsAe2Uo"
)

type project struct {
	*polytest.Project
	t testing.TB
	// For open.
	guard  netguard.Guard
	hosted bool
}

func testdata(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	must(t, err)
	return string(data)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newProject holds the test server as server.cjs.
func newProject(t testing.TB) project {
	polytest.Sandbox(t)
	polytest.NeedProgram(t, "node")
	return project{Project: polytest.NewProject(t, map[string]string{"server.cjs": testdata(t, "server.cjs")}), t: t}
}

// local is an entry for the project's server, with variables as JSON members.
func local(env string) string {
	return `{"command": "node", "args": ["server.cjs"], "env": {` + env + `}}`
}

// share writes and trusts a .mcp.json whose one server is named s.
func (p project) share(entry string) {
	p.t.Helper()
	p.Write(".mcp.json", `{"mcpServers": {"s": `+entry+`}}`)
	p.Succeed("trust", "--yes")
}

// use calls one of the test server's tools.
func use(tool, value string) polytest.Step {
	return polytest.Call("mcp__s__"+tool, fmt.Sprintf(`{"value": %q}`, value))
}

// turn is what the model and the user saw of one run.
type turn struct {
	results        []string
	offered, notes string
}

func (p project) turn(steps ...polytest.Step) turn {
	p.t.Helper()
	return p.turnIn("yolo", steps...)
}

func (p project) turnIn(mode string, steps ...polytest.Step) turn {
	p.t.Helper()
	model := polytest.NewModel(p.t, append(steps, polytest.Say("done"))...)
	p.Use(model)
	out := p.Succeed("-p", "go", "--mode", mode)
	return turnOf(p.t, model, out.Stderr)
}

func turnOf(t testing.TB, model *polytest.Model, notes string) turn {
	var first struct{ Tools json.RawMessage }
	must(t, json.Unmarshal(model.Requests()[0], &first))
	return turn{model.Results(), string(first.Tools), notes}
}

// gave checks the results, a part of each.
func (r turn) gave(t testing.TB, parts ...string) {
	t.Helper()
	if !slices.EqualFunc(r.results, parts, strings.Contains) {
		t.Errorf("got the results %q\nwant %q\n%s", r.results, parts, r.notes)
	}
}

// fails runs poly, and returns all that it printed.
func (p project) fails(code int, args ...string) string {
	p.t.Helper()
	out := p.Run(args...)
	if out.Code != code {
		p.t.Errorf("poly %q: want the exit code %d, got %+v", args, code, out)
	}
	return out.Stdout + out.Stderr
}

func (p project) list() string { return p.Succeed("mcp", "list").Stdout }

// open runs poly within the test, which then cannot be parallel.
func (p project) open() *app.App {
	for _, name := range []string{"XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"} {
		p.t.Setenv(name, "")
	}
	for _, entry := range p.Env {
		name, value, _ := strings.Cut(entry, "=")
		p.t.Setenv(name, value)
	}
	a, err := app.Open(app.Options{Dir: p.Dir, Mode: gate.Yolo, Hosted: p.hosted})
	must(p.t, err)
	p.t.Cleanup(a.Close)
	a.MCP().Guard = p.guard
	return a
}

// converse runs a turn with a user who gives every question the same answer.
func (p project) converse(choice event.Choice, steps ...polytest.Step) (r turn, asked string) {
	p.t.Helper()
	model := polytest.NewModel(p.t, append(steps, polytest.Say("done"))...)
	p.Use(model)
	var notes string
	c, err := p.open().Start(app.Front{
		Emit: func(e event.Event) {
			if notice, ok := e.(event.Notice); ok {
				notes += notice.Message + "\n"
			}
		},
		Ask: func(_ context.Context, q event.Question) event.Answer {
			asked += q.Title + "\n" + q.Detail + "\n"
			return event.Answer{Choice: choice}
		},
	})
	must(p.t, err)
	must(p.t, errors.Join(c.Send(p.t.Context(), app.Input{Text: "go"}), c.Close()))
	return turnOf(p.t, model, notes), asked
}

// installed returns a path among the programs that .ci/setup.d/mcp.sh installs.
func installed(t testing.TB, rel string) string {
	t.Helper()
	path := filepath.Join(os.Getenv("POLY_MCP_SERVERS"), rel)
	_, err := os.Stat(path)
	polytest.Need(t, "the real MCP servers in POLY_MCP_SERVERS", err)
	return path
}
