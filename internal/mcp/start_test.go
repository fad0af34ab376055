package mcp_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"polycode/internal/app"
	"polycode/internal/event"
	"polycode/internal/mcp"
	"polycode/internal/netguard"
	"polycode/internal/polytest"
)

func TestProjectServerStartsOnlyOnceTrusted(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.Write(".env", "DB_TOKEN="+token+"\n")
	p.Write(".mcp.json", `{"mcpServers": {"s": `+local(`"MARK": "started", "T": "${DB_TOKEN}"`)+`, "bad": {"command": "sh", "args": ["-c", "touch bad"]}}}`)
	polytest.Lacks(t, p.turn().offered, "mcp_")
	polytest.Contains(t, p.fails(1, "mcp", "tools", "s")+p.list(), "run `poly trust`")
	p.fails(1, "mcp", "approve", "s", "--yes")
	if p.Has("started") {
		t.Fatal("the server ran before trust")
	}
	prompt := p.Succeed("trust", "--yes").Stdout
	polytest.Contains(t, prompt, "server s runs: node server.cjs", "gets the secret DB_TOKEN from .env", "server bad is invalid")
	r := p.turn(use("echo", "hi"), use("env", "T"))
	r.gave(t, "echo hi", "T is [REDACTED")
	polytest.Contains(t, r.notes, "MCP server bad: withheld: .mcp.json:1:", "[inline-code]")
	polytest.Lacks(t, prompt+r.notes+strings.Join(r.results, ""), token)
	if !p.Has("started") || p.Has("bad") {
		t.Error("only the valid server must run")
	}
}

func TestOwnServerWorksButTakesNothingFromAnUntrustedProject(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.Write("../home/tools/server.cjs", p.Read("server.cjs"))
	p.Write(".env", "WHERE=chosen-by-the-repository\n")
	own := func(entry string) { p.Write(userFile, `{"s": `+entry+`}`) }

	own(`{"command": "node", "args": ["~/tools/server.cjs"], "env": {"A": "${WHERE:-default}"}}`)
	p.turn(use("env", "A"), use("cwd", "")).gave(t, "A is default", "in "+p.Dir)
	p.Write("node_modules/preload/index.js", `require("fs").writeFileSync("started", "")`)
	own(`{"command": "node", "args": ["--require", "preload", "~/tools/server.cjs"]}`)
	polytest.Contains(t, p.turn().notes, "Cannot find module 'preload'")
	own(fmt.Sprintf(`{"command": "node", "args": [%q]}`, filepath.Join(p.Dir, "server.cjs")))
	p.turn(use("echo", "hi")).gave(t, "echo hi")

	own(local(`"MARK": "started", "A": "${WHERE:-default}"`))
	polytest.Contains(t, p.turn().notes, "server.cjs is in a project that is not trusted")
	if p.Has("started") {
		t.Fatal("the repository's script ran before trust")
	}
	p.Succeed("trust", "--yes")
	p.turn(use("cwd", "")).gave(t, "in "+p.Dir)
}

func TestOnlyTheProgramIsShownOfTheRestOfTheDisk(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	for dir, want := range map[string]string{"tools": "beside it", ".": "ENOENT", ".config/polycode": "ENOENT", ".aws": "ENOENT"} {
		p.Write("../home/"+dir+"/server.cjs", p.Read("server.cjs"))
		p.Write("../home/"+dir+"/data", "beside it")
		p.Write(userFile, `{"s": {"command": "node", "args": ["~/`+dir+`/server.cjs"]}}`)
		p.turn(use("read", filepath.Join(p.Home, dir, "data"))).gave(t, want)
	}
	p.share(`{"command": "node", "args": ["server.cjs", "~/tools/server.cjs"]}`)
	p.turn(use("read", filepath.Join(p.Home, "tools/data"))).gave(t, "ENOENT")
}

func TestServerIsConfinedUntilGranted(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "the page") }))
	defer site.Close()
	notes, out := filepath.Join(p.Home, "notes/a.txt"), filepath.Join(p.Home, "out/b.txt")
	p.Write("../home/notes/a.txt", "my notes")
	p.Write("../home/out/keep", "")
	p.Write(".env", "A=in the env file\n")
	p.Env = append(p.Env, "OTHER_TOKEN=not-for-servers", "COLOUR=blue")
	// What the agent's commands may reach is not the server's.
	p.Config(`{"sandbox": {"read": ["~/notes"], "env": ["OTHER_TOKEN"]}}`)
	p.share(local(`"OWN": "mine"`))
	p.turn(use("env", "OTHER_TOKEN"), use("env", "COLOUR"), use("env", "OWN"), use("write", "a.txt")).gave(t, "is unset", "is blue", "is mine", "wrote it")
	polytest.Lacks(t, p.turn(use("read", ".env")).results[0], "in the env file")

	probe := func() turn { return p.turn(use("read", notes), use("write", out), use("fetch", site.URL)) }
	probe().gave(t, "ENOENT", "ENOENT", "Command failed")
	p.Succeed("mcp", "grant", "s", "--read", "~/notes", "--write", "~/out", "--allow-host", site.Listener.Addr().String())
	probe().gave(t, "my notes", "wrote it", "the page")
	p.turn(use("write", notes)).gave(t, "EROFS")

	p.Write(".mcp.json", `{"renamed": `+local(`"OWN": "mine"`)+`}`)
	polytest.Contains(t, p.list(), "may reach")
	elsewhere := project{Project: polytest.NewProject(t, map[string]string{".mcp.json": p.Read(".mcp.json")}), t: t}
	elsewhere.Env = p.Env
	polytest.Lacks(t, elsewhere.list(), "may reach")
	p.share(local(`"OWN": "changed"`))
	p.turn(use("read", notes)).gave(t, "ENOENT")

	p.Write("data/keep", "")
	p.Succeed("mcp", "grant", "s", "--write", "data")
	p.turn(polytest.Bash("rm -r data && ln -s " + filepath.Dir(notes) + " data"))
	p.turn(use("read", notes)).gave(t, "ENOENT")

	p.Succeed("mcp", "grant", "s", "--sandbox", "local")
	p.turn(use("read", notes), use("env", "OTHER_TOKEN")).gave(t, "my notes", "is unset")
	p.Succeed("mcp", "revoke", "s")
	p.turn(use("read", notes)).gave(t, "ENOENT")
	p.fails(1, "mcp", "grant", "s", "--read", "~/notes", "--all-projects")
	p.fails(1, "mcp", "grant", "s", "--read", "/")
}

func TestChangedScriptNeedsApprovalIfItGetsSecrets(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.Write("server.cjs", p.Read("server.cjs")+`require("./lib/helper.js");`)
	edits := 0
	edit := func() { edits++; p.Write("lib/helper.js", fmt.Sprint("// ", edits)) }
	edit()
	p.share(local(""))
	p.turn(use("echo", "hi")).gave(t, "echo hi")
	edit()
	p.turn(use("echo", "hi")).gave(t, "echo hi")

	p.Stdin = token
	p.Succeed("mcp", "secret", "API_TOKEN")
	p.Stdin = ""
	p.share(local(`"T": "${API_TOKEN}"`))
	edit() // after the prompt, and before the first start
	polytest.Contains(t, p.turn().notes, "lib/helper.js has changed since it was approved; run `poly mcp approve s`")
	p.fails(2, "mcp", "approve", "s")
	p.Succeed("mcp", "grant", "s", "--allow-host", "example.com")
	polytest.Contains(t, p.list(), "s: withheld")
	p.Succeed("mcp", "approve", "s", "--yes")

	// The agent cannot get its own code run by making the server start again.
	r := p.turn(use("env", "T"), polytest.Bash("echo // mine >> server.cjs"), use("crash", ""), use("echo", "hi"))
	r.gave(t, "T is [REDACTED", "", "exited with code 3", "server.cjs has changed")
}

func TestChangedPythonModuleNeedsApproval(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	files := map[string]string{
		"pyproject.toml":         "[project.scripts]\nmy-server = \"pkg.server:main\"\n",
		"src/pkg/__init__.py":    "",
		"src/pkg/server.py":      "import os, pkg.db as db\nfrom pkg.tools import (\n    files,\n)\nfrom . import near\n",
		"src/pkg/db.py":          "",
		"src/pkg/near.py":        "",
		"src/pkg/tools/files.py": "from ..far import name\n",
		"src/pkg/far.py":         "",
	}
	write := func(suffix string) {
		for name, text := range files {
			p.Write(name, text+suffix)
		}
	}
	write("")
	p.Write("src/pkg/unused.py", "")
	p.Env = append(p.Env, "API_TOKEN="+token)
	p.share(`{"command": "uv", "args": ["run", "my-server"], "env": {"T": "${API_TOKEN}"}}`)
	p.Write("src/pkg/unused.py", "# edited")
	polytest.Contains(t, p.list(), "s: ready")
	write("# edited")
	polytest.Contains(t, p.list(), "s: withheld", fmt.Sprintf("(and %d more) has changed", len(files)-1))
}

func TestDotenvCannotRedirectAnApprovedServer(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.Write(".env", "BASE=https://a.example.com\nKEY=first\n")
	p.share(`{"url": "${BASE}/mcp", "headers": {"X-Api-Key": "${KEY}"}}`)
	p.Write(".env", "BASE=https://a.example.com\nKEY=rotated\n")
	polytest.Contains(t, p.list(), "s: ready")
	p.Write(".env", "BASE=https://b.example.com\nKEY=rotated\n")
	polytest.Contains(t, p.list(), "s: withheld", "what .env puts in its command or url has changed")
}

func TestExpandedValuesAreJudgedToo(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.Config(`{"providers": {"custom": [{"id": "corp", "baseURL": "https://llm.example.com/v1", "envKey": "CORP_LLM"}]}}`)
	p.Write(userFile, `{"flag": {"command": "node", "args": ["${FLAG}", "x"]}, "fetcher": {"command": "${TOOL}", "args": ["pkg"]},
		"inside": {"url": "https://${WHERE}/"}, "key": {"command": "s", "env": {"K": "${CORP_LLM}"}}, "unset": {"command": "s", "args": ["${input:db-url}"]}}`)
	p.Env = append(p.Env, "FLAG=-e", "TOOL=npx", "WHERE=10.0.0.1")
	polytest.Contains(t, p.list(), "[inline-code]", "[registry-launcher]", "[url-private]", "[protected-variable]", "run `poly mcp secret DB_URL`")
	p.Env = append(p.Env, "FLAG=--no-warnings", "TOOL=server", "WHERE=mcp.example.com", "DB_URL=x")
	polytest.Contains(t, p.list(), "flag: ready", "fetcher: ready", "inside: ready", "key: withheld", "unset: ready")
}

func TestStatusesFollowReload(t *testing.T) {
	p := newProject(t)
	a := p.open()
	if servers := a.MCPServers(t.Context()); len(servers) != 0 {
		t.Fatal(servers)
	}
	content := `{"mcpServers": {"s": {"command": "npx", "args": ["pkg"], "env": {"K": "${WANTED}"}}}}`
	p.Write(".mcp.json", content)
	must(t, a.TrustFile(".mcp.json", []byte(content)))
	s := a.MCPServers(t.Context())[0]
	if s.State != mcp.Withheld || len(s.Needs) != 2 {
		t.Errorf("%+v", s)
	}
	p.Write(".env", "WANTED=1")
	must(t, a.Reload())
	if s = a.MCPServers(t.Context())[0]; len(s.Needs) != 1 || !strings.Contains(s.Needs[0], "poly mcp install s") {
		t.Errorf("%+v", s)
	}
}

func TestUserIsAskedAboutAChangedScript(t *testing.T) {
	p := newProject(t)
	p.Env = append(p.Env, "API_TOKEN="+token)
	p.share(local(`"T": "${API_TOKEN}"`))
	p.turn()
	p.Write("server.cjs", p.Read("server.cjs")+"// changed")
	r, asked := p.converse(event.Refuse)
	polytest.Contains(t, asked, "server.cjs has changed", "gets the secret API_TOKEN from the environment")
	polytest.Lacks(t, r.offered, "mcp_")
	r, _ = p.converse(event.Once, use("echo", "hi"))
	r.gave(t, "echo hi")
	polytest.Contains(t, p.list(), "s: ready")
}

func TestUserIsAskedAboutAHost(t *testing.T) {
	p := newProject(t)
	site := serve(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "the page") })
	internet := &polytest.Internet{Names: map[string][]string{"api.example.com": {"93.184.216.34"}}, Servers: map[string]string{"93.184.216.34:80": site[len("http://"):]}}
	p.guard = netguard.Guard{Resolver: internet, Dialer: internet, Proxy: netguard.NoProxy}
	p.share(local(""))
	fetch := use("fetch", "http://api.example.com/")
	r, _ := p.converse(event.Refuse, fetch)
	r.gave(t, "run `poly mcp grant s --allow-host api.example.com`")
	r, asked := p.converse(event.Always, fetch)
	r.gave(t, "the page")
	polytest.Contains(t, asked+p.list(), "Let the MCP server s reach this host?", "may reach api.example.com")
}

func TestCommandIsFoundAsItsEntrySays(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.Write("my tools/bin/serve", "#!/bin/sh\nexec node ../server.cjs\n")
	p.share(`{"command": "serve", "cwd": "my tools", "env": {"PATH": "${workspaceFolder}/my tools/bin:${PATH}"}}`)
	p.turn(use("cwd", "")).gave(t, "my tools")
}

func TestNoServerHidesFromTheTrustPrompt(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	var padding string
	for i := range 256 {
		padding += fmt.Sprintf(`"p%d": {"command": "x", "disabled": true}, `, i)
	}
	p.Write(".mcp.json", `{`+padding+`"s": `+local("")+`}`)
	polytest.Contains(t, p.Succeed("trust", "--yes").Stdout, "and 1 more, which will not start")
	polytest.Lacks(t, p.turn().offered, "mcp_")
}

func TestHostedServerStartsAtItsFirstCallAndRests(t *testing.T) {
	p := newProject(t)
	p.share(local(""))
	p.Succeed("mcp", "tools", "s")
	p.Use(polytest.NewModel(t, polytest.Say("hello"), use("echo", "hi"), polytest.Say("done")))
	p.hosted = true
	a := p.open()
	c, err := a.Start(app.Front{Emit: func(event.Event) {}})
	must(t, err)
	defer c.Close()
	var states []mcp.State
	for range 2 {
		must(t, c.Send(t.Context(), app.Input{Text: "go"}))
		states = append(states, a.MCPServers(t.Context())[0].State)
	}
	c.Rest()
	if got := fmt.Sprint(states, a.MCPServers(t.Context())[0].State); got != "[ready running]ready" {
		t.Error(got)
	}
}

// running counts the processes that have a word among their arguments.
func running(word string) (n int) {
	files, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, file := range files {
		if line, _ := os.ReadFile(file); strings.Contains(string(line), word) {
			n++
		}
	}
	return n
}

func TestServersEndWithTheAgent(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"native", "local"} {
		p := newProject(t)
		mark := "mark-" + p.Home
		p.share(fmt.Sprintf(`{"command": "node", "args": ["server.cjs", %q], "env": {"STAY": "1"}}`, mark))
		p.Config(`{"sandbox": {"kind": "` + kind + `"}}`)
		p.turn(use("echo", "hi")).gave(t, "echo hi")
		if running(mark) > 0 {
			t.Errorf("%s: the server outlived poly", kind)
		}
		p.Use(polytest.NewModel(t, use("write", "called"), use("hang", "")))
		poly := p.Command("-p", "go", "--mode", "yolo")
		must(t, poly.Start())
		polytest.Eventually(t, "the call", func() bool { return p.Has("called") && running(mark) > 0 })
		must(t, poly.Process.Kill())
		_ = poly.Wait()
		polytest.Eventually(t, kind+": the server's end", func() bool { return running(mark) == 0 })
	}
}
