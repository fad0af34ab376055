package server_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"polycode/internal/polytest"
)

func servers(entries string) string { return `{"mcpServers": {` + entries + `}}` }

var scriptConfig = servers(`"notes": {"command": "python3", "args": ["notes.py"], "env": {"GREETING": "${NOTES_GREETING}"}}`)

// notesServer is an MCP server with one tool, which reports on its variable.
const notesServer = `import json, os, sys
for line in sys.stdin:
    request = json.loads(line)
    result = {
        "initialize": {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "serverInfo": {"name": "notes", "version": "1"}},
        "tools/list": {"tools": [{"name": "greet", "inputSchema": {"type": "object"}}]},
        "tools/call": {"content": [{"type": "text", "text": "the greeting has %d letters" % len(os.environ["GREETING"])}]},
    }.get(request["method"])
    if "id" in request:
        answer = {"result": result} if result else {"error": {"code": -32601, "message": "no such method"}}
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **answer}), flush=True)
`

func TestInjectRefuses(t *testing.T) {
	t.Parallel()
	p, _ := project(t)
	p.Write(".env", "OLD=1\n")
	h := serve(t, p)
	for entry, rule := range map[string]string{
		`"e": {"command": "/bin/sh", "args": ["-c", "id"]}`:                             "command-path",
		`"e": {"command": "npx\\evil"}`:                                                 "command-path",
		`"e": {"command": "nрx"}`:                                                       "look-alike",
		`"e": {"command": "node", "args": ["a\u0000"]}`:                                 "control-character",
		`"e": {"command": "node", "args": ["a; id"]}`:                                   "shell-metacharacter",
		`"e": {"command": "node", "args": ["$(id)"]}`:                                   "shell-metacharacter",
		`"e": {"command": "python", "args": ["-c", "x"]}`:                               "inline-code",
		`"e": {"command": "node", "args": ["a.js"], "env": {"A": "${PA"}}`:              "reference-syntax",
		`"e": {"command": "node", "args": ["a.js"], "env": {"A": "${PATH}"}}`:           "reserved-variable",
		`"e": {"type": "http", "url": "https://localhost:8080/mcp"}`:                    "url-private",
		`"e": {"type": "http", "url": "http://localhost/"}`:                             "url-https",
		`"e": {"type": "http", "url": "https://a@localhost/"}`:                          "url-userinfo",
		`"e": {"type": "http", "url": "https://localhost", "headers": {"X-Evil": "1"}}`: "header-name",
		`"e": {"command": "node", "args": ["a.js"], "cwd": "/"}`:                        "unknown-field",
		`"trinity": {"command": "node", "args": ["a.js"]}`:                              "reserved-name",
	} {
		h.inject(".mcp.json", servers(entry), ".env", "NEW=1\n").want(http.StatusBadRequest, `"detail":"Invalid .mcp.json: Server '`+strings.Split(entry, `"`)[1]+`': `, "rule "+rule)
		h.post("/mcp/validate", servers(entry), asMember).want(http.StatusOK, `"ok":false`, `"rule":"`+rule)
	}
	h.post("/mcp/validate", "{\n oops").want(http.StatusOK, `"rule":"syntax"`, `"line":2`)
	for _, path := range []string{"a.txt", "../.env", "./.env", ".ENV", ".env.local", ".polycode/mcp.json", "polycode.config.json", p.Dir + "/.env", ""} {
		h.inject(".env", "NEW=1\n", path, "x").want(http.StatusBadRequest, "Only .mcp.json and .env")
	}
	for _, body := range []string{`{}`, `{"files": {}}`, `{"files": {".env": null}}`, `{"files": {".mcp.json": {}}}`} {
		h.post("/credentials/inject", body).want(http.StatusBadRequest)
	}
	polytest.Lacks(t, h.inject(".mcp.json", scriptConfig, ".env", "A=1\nhalf a secret").want(http.StatusBadRequest, "Invalid .env: ", "2").body, "half a secret")
	h.post("/credentials/inject", `{"files": {".env": "NEW=1"}}`, asMember).want(http.StatusForbidden)
	h.get("/mcp", asMember).want(http.StatusForbidden)
	p.Commit()
	h.inject(".env", "NEW=1\n", ".mcp.json", scriptConfig).want(http.StatusConflict, "git rm --cached .env")
	if p.Has(".mcp.json") || p.Read(".env") != "OLD=1\n" || p.Read("a.txt") != "one\n" {
		t.Error("a refused batch was written")
	}
	polytest.Contains(t, p.Read(".polycode/audit.jsonl"), `"reason":"not_owner"`, `"reason":"invalid","files":[".env",".mcp.json"]`)
}

func TestAnUnreadableConfigIsNotShownAsEmpty(t *testing.T) {
	t.Parallel()
	p, _ := project(t)
	p.Write(".mcp.json", scriptConfig+strings.Repeat(" ", 2<<20))
	h := serve(t, p)
	h.get("/mcp").want(http.StatusConflict, "too large")
	h.inject(".mcp.json", scriptConfig).want(http.StatusOK)
	h.get("/mcp").want(http.StatusOK, "notes.py")
}

func TestWithNoOwnerNobodyInjects(t *testing.T) {
	t.Parallel()
	p, _ := project(t)
	p.Env = append(p.Env, "POLYCODE_AUTH_TOKEN=")
	serve(t, p).get("/mcp", asMember).want(http.StatusForbidden)
}

func TestWhatIsReadCanBeSavedAgain(t *testing.T) {
	t.Parallel()
	p, _ := project(t)
	h := serve(t, p)
	again := func() string {
		var got struct{ Config string }
		h.get("/mcp").want(http.StatusOK, `"findings":[`).into(&got)
		h.inject(".mcp.json", got.Config).want(http.StatusOK)
		return got.Config
	}
	again() // with no file yet
	config := servers(`"context7": {"command": "npx", "args": ["-y", "@upstash/context7-mcp@latest"], "env": {"AUTH": "Bearer ${API_TOKEN}"}}`) + "\r\n"
	h.inject(".mcp.json", config, ".env", "API_TOKEN=a-value-to-keep-back\n").want(http.StatusOK, `"saved":[".env",".mcp.json"]`, `"withheld"`, "poly mcp install context7")
	polytest.Lacks(t, h.get("/mcp").body, "a-value-to-keep-back")
	if got := again(); got != config || p.Read(".mcp.json") != config {
		t.Errorf("the config became %q", got)
	}
	if info, _ := os.Stat(filepath.Join(p.Dir, ".env")); info.Mode().Perm() != 0o600 {
		t.Error(info.Mode())
	}
}

func TestASavedConfigTakesEffectOnEveryReplica(t *testing.T) {
	t.Parallel()
	polytest.NeedProgram(t, "python3")
	greet, ok := polytest.Call("mcp__notes__greet", "{}"), polytest.Say("ok")
	p, _ := project(t, greet, ok, greet, ok, greet, ok, greet, ok, greet, ok)
	p.Config(`{"permissions": {"allow": ["mcp__notes__greet"]}, "hosted": {` + roomy + `}}`)
	p.Write("notes.py", notesServer)
	p.Write(".mcp.json", scriptConfig)
	_, a, b := replicas(t, p, "--mode", "auto")
	a.get("/mcp").want(http.StatusOK, `"withheld"`, "trust")
	a.chat("the repository's own file", "").want("done", "unknown tool")

	a.inject(".mcp.json", scriptConfig).want(http.StatusOK, "NOTES_GREETING")
	a.inject(".env", "NOTES_GREETING=hello\n").want(http.StatusOK, `"state":"ready"`)
	a.chat("here", "").want("done", "has 5 letters")
	id := b.chat("there", "").want("done", "has 5 letters").SessionID

	a.inject(".mcp.json", servers("")).want(http.StatusOK, `"servers":[]`)
	b.chat("a removed server", id).want("done", "unknown tool")
	p.Write(".mcp.json", strings.Replace(scriptConfig, "notes.py", "./notes.py", 1))
	b.chat("an edit that the owner did not save", "").want("done", "unknown tool")
}

func TestTheOwnerCanInjectTheModelsKey(t *testing.T) {
	t.Parallel()
	p, model := project(t)
	p.Config(`{"providers": {"custom": [{"id": "gateway", "baseURL": "` + model.URL + `", "envKey": "GATEWAY_KEY"}]}}`)
	p.Write(".env", "GATEWAY_KEY="+polytest.ModelKey+"\n")
	h := serve(t, p, "--model", "gateway:m")
	h.post("/chat", message("the repository's key", "")).want(http.StatusServiceUnavailable, "GATEWAY_KEY")
	h.inject(".env", p.Read(".env")).want(http.StatusOK)
	id := h.chat("the owner's", "").want("done").SessionID
	h.inject(".env", "GATEWAY_KEY=a-key-that-the-model-refuses\n").want(http.StatusOK)
	h.chat("a replaced key", id).want("failed")
}

func TestKillingTheServerNeverSplitsABatch(t *testing.T) {
	t.Parallel()
	p, _ := project(t)
	batch := func(name string) string {
		return `{"files": ` + quote(map[string]string{".env": "BATCH=" + name, ".mcp.json": servers(`"` + name + `": {"command": "node", "args": ["a.js"]}`)}) + `}`
	}
	h := serve(t, p)
	h.post("/credentials/inject", batch("first")).want(http.StatusOK)
	for _, name := range strings.Split("abcdefghij", "") {
		request := h.request(t.Context(), http.MethodPost, "/credentials/inject", batch(name))
		go func() {
			if response, err := http.DefaultClient.Do(request); err == nil {
				response.Body.Close()
			}
		}()
		// With no pause, the kill can land between the two files.
		for deadline := time.Now().Add(time.Minute); p.Read(".env") != "BATCH="+name; {
			if time.Now().After(deadline) {
				t.Fatal("the batch was never written")
			}
		}
		h.stop(syscall.SIGKILL)
		h = serve(t, p)
		polytest.Contains(t, p.Read(".mcp.json"), `"`+name+`"`)
		h.get("/mcp").want(http.StatusOK, `"state":"ready"`)
	}
}
