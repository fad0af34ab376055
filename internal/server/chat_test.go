package server_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"polycode/internal/polytest"
)

func TestAConversation(t *testing.T) {
	t.Parallel()
	p, model := project(t, polytest.Call("read", `{"path":"a.txt"}`), polytest.Say("It says one."), polytest.Say("Still one."))
	h := serve(t, p)
	first := h.chat("What is in a.txt?", "").want("done", `"tool_call"`, `"tool_result"`, `"text_delta"`, `"turn_complete"`)
	if got := slices.Compact(first.frames); !slices.Equal(got, []string{"meta", "event", "done"}) || first.Model != "openai-compatible:test" {
		t.Error(got, first.Model)
	}
	id := first.SessionID
	h.chat("And now?", id).want("done", "Still")
	h.stop(syscall.SIGKILL)
	h = serve(t, p)
	h.chat("After a restart?", id).want("done")
	polytest.Contains(t, string(model.Requests()[3]), "What is in a.txt?", "Still one.", "After a restart?")

	h.get("/sessions").want(http.StatusOK, id, `"title":"What is in a.txt?"`)
	h.get("/sessions/"+id).want(http.StatusOK, "It says one.", `"callId"`)
	h.get("/sessions", asMember).want(http.StatusOK, `{"sessions":[]}`)
	h.get("/sessions/"+id, asMember).want(http.StatusNotFound)
	h.post("/chat", message("mine now", id), asMember).want(http.StatusNotFound)
	h.do(http.MethodDelete, "/sessions/"+id, "", asMember).want(http.StatusNotFound)

	h.get("/metrics", asMember).want(http.StatusOK, "# TYPE polycode_turns_total counter\npolycode_turns_total{stop=\"done\"} 1\n",
		`polycode_requests_total{route="GET /sessions/{id}",status="404"} 1`, `polycode_tokens_total{direction="input"} 100`, "polycode_conversations_idle 1")
	h.do(http.MethodDelete, "/sessions/"+id, "").want(http.StatusNoContent)
	h.get("/sessions/" + id).want(http.StatusNotFound)
	h.post("/chat", message("again", id)).want(http.StatusNotFound)
	h.get("/metrics").want(http.StatusOK, "polycode_conversations_idle 0")
}

func TestTranscriptsHoldNoImageBytes(t *testing.T) {
	t.Parallel()
	var picture bytes.Buffer
	must(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 8, 8))))
	encoded := base64.StdEncoding.EncodeToString(picture.Bytes())
	p, model := project(t, polytest.Call("read", `{"path":"a.png"}`))
	p.Write("a.png", picture.String())
	p.Write("../home/private.png", picture.String())
	h := serve(t, p)
	turn := h.chat("Look at @"+p.Home+"/private.png", "").want("done")
	polytest.Lacks(t, string(model.Requests()[0]), encoded) // a message attaches no file of the server's
	polytest.Contains(t, string(model.Requests()[1]), encoded)
	polytest.Lacks(t, h.get("/sessions/"+turn.SessionID).want(http.StatusOK, "image/png").body+turn.events, encoded)
}

func TestOneTurnAtATimeAndDisconnect(t *testing.T) {
	t.Parallel()
	slow := newPause()
	p, _ := project(t, slow.step())
	h := serve(t, p)
	turn := h.begin("first", "").until("Halfway")
	h.post("/chat", message("second", turn.SessionID)).want(http.StatusConflict)
	h.post("/chat", message("second", turn.SessionID), asMember).want(http.StatusNotFound)
	h.do(http.MethodDelete, "/sessions/"+turn.SessionID, "").want(http.StatusConflict)
	h.get("/sessions/"+turn.SessionID).want(http.StatusOK, "first")
	turn.leave()
	<-slow.abandoned
	polytest.Eventually(t, "the lock to be free", func() bool {
		return h.post("/chat", message("second", turn.SessionID)).status == http.StatusOK
	})
	h.get("/metrics").want(http.StatusOK, `polycode_turns_total{stop="interrupted"} 1`)
}

func TestTurnLimit(t *testing.T) {
	t.Parallel()
	p, _ := project(t, newPause().step())
	p.Config(`{"hosted": {"turnSeconds": 1}}`)
	serve(t, p).chat("go", "").want("failed", "limit of 1 seconds")
}

func TestSIGTERMDrains(t *testing.T) {
	t.Parallel()
	slow := newPause()
	p, _ := project(t, slow.step())
	h := serve(t, p)
	turn := h.begin("go", "").until("Halfway")
	must(t, h.cmd.Process.Signal(syscall.SIGTERM))
	polytest.Eventually(t, "new requests to be refused", func() bool {
		response, err := http.Get(h.url + "/ready")
		if err == nil {
			response.Body.Close()
		}
		return err != nil
	})
	close(slow.release)
	turn.end().want("done", "All")
	must(t, h.cmd.Wait())
}

func TestAudit(t *testing.T) {
	t.Parallel()
	p, _ := project(t, writeFile, touchFile, polytest.Call("secret-as-a-name", "{}"),
		polytest.Call("task", `{"prompt":"a private task"}`), polytest.Call("read", `{"path":"a.txt"}`))
	p.Commit()
	h := serve(t, p, "--mode", "acceptEdits")
	turn := h.chat("a private prompt", "").want("done")
	h.get("/sessions", "Authorization: Bearer a-wrong-token-0123456789")
	h.inject(".env", "DB_PASSWORD=injected-value\n").want(http.StatusOK)
	// printf %s "$TOKEN" | sha256sum | cut -c1-12
	who := `"requestId":"` + turn.RequestID + `","client":"127.0.0.1","token":"47fad0d500b8",`
	in := `,"sessionId":"` + turn.SessionID + `"`
	audit := p.Read(".polycode/audit.jsonl")
	polytest.Contains(t, audit, `{"v":1,"ts":"20`,
		`"type":"chat",`+who+`"decision":"allowed"`+in+`}`,
		`"type":"tool",`+who+`"decision":"allowed"`+in+`,"tool":"write"}`,
		`"type":"tool",`+who+`"decision":"denied"`+in+`,"tool":"bash"}`,
		`"type":"tool",`+who+`"decision":"allowed"`+in+`,"tool":"read","subagent":true}`,
		`"type":"unauthorized"`, `"type":"config"`, `"decision":"allowed","files":[".env"]}`)
	polytest.Lacks(t, audit+h.logged(), "private prompt", "private task", "written-body", "touch", "secret-as-a-name", ownerToken, "a-wrong-token", "injected-value")
	if status := p.Git("status", "--porcelain"); status != "?? new.txt\n" {
		t.Errorf("git sees %q", status)
	}
}

func TestNothingRunsWithoutTheAudit(t *testing.T) {
	t.Parallel()
	var audit string
	p, model := project(t, polytest.Step{Handler: func(w http.ResponseWriter, _ *http.Request) {
		if os.Remove(audit) != nil || os.Mkdir(audit, 0o700) != nil {
			t.Error("cannot break the audit")
		}
		fmt.Fprintf(w, callChunk, "write", quote(writeFile.Calls[0].Input))
	}}, writeFile)
	audit = filepath.Join(p.Dir, ".polycode/audit.jsonl")
	h := serve(t, p, "--mode", "acceptEdits")
	h.chat("go", "").want("failed", `"tool_denied"`, "audit cannot be written")
	h.post("/chat", message("go", "")).want(http.StatusServiceUnavailable, "audit cannot be written")
	h.inject(".env", "A=1").want(http.StatusServiceUnavailable)
	h.get("/ready").want(http.StatusServiceUnavailable, `"store":false`)
	if p.Has("new.txt") || p.Has(".env") || len(model.Requests()) != 1 {
		t.Error("something ran")
	}
	polytest.Contains(t, p.Run("--serve", "--port", "0", "--sandbox", "local").Stderr, "audit.jsonl is not an ordinary file")
	must(t, os.Remove(audit))
	if h.chat("go", "").want("done"); !p.Has("new.txt") {
		t.Error("nothing ran once the audit was back")
	}
}

func TestTokensReachNoCommandAndNoModel(t *testing.T) {
	t.Parallel()
	p, model := project(t, polytest.Bash("env; cat leak.txt"))
	p.Write("leak.txt", "found "+memberToken+" and "+ownerToken)
	p.Config(`{"permissions": {"allow": ["Bash"]}}`)
	turn := serve(t, p, "--mode", "auto").chat("go", "").want("done", "PATH=", "found ")
	polytest.Lacks(t, turn.events+strings.Join(model.Results(), ""), "POLYCODE_AUTH_TOKEN", ownerToken, memberToken)
}

func TestHooksAndAddressGuardsApply(t *testing.T) {
	t.Parallel()
	private := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a loopback server was reached") }))
	defer private.Close()
	p, model := project(t, polytest.Call("web_fetch", `{"url":`+quote(private.URL)+`}`), polytest.Call("read", `{"path":"a.txt"}`), writeFile)
	p.Write("../home/.config/polycode/mcp.json", servers(`"inside": {"type": "http", "url": `+quote(private.URL)+`}`))
	p.Config(`{"permissions": {"allow": ["WebFetch"]}, "hooks": {
		"UserPromptSubmit": [{"command": "! grep -q forbidden"}],
		"PreToolUse": [{"matcher": "^write$", "command": "echo \"no writes, token <$POLYCODE_AUTH_TOKEN>\" >&2; exit 1"}]}}`)
	h := serve(t, p, "--mode", "auto")
	if h.chat("a forbidden message", "").want("failed"); len(model.Requests()) > 0 {
		t.Error("the model got a message that a hook denied")
	}
	if h.chat("go", "").want("done"); p.Has("new.txt") {
		t.Error("a call ran that a hook denied")
	}
	results := model.Results()
	polytest.Contains(t, results[0], "loopback")
	polytest.Contains(t, results[1], "one")
	polytest.Contains(t, results[2], "no writes, token <>")
	h.get("/mcp").want(http.StatusOK, `"withheld"`, "loopback")
}

func TestSandboxesAreApartAndStopWhenIdle(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"native", "docker"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			busybox, image := "busybox", ""
			if kind == "docker" {
				image = polytest.Docker(t).Busybox
			} else {
				polytest.Sandbox(t)
				busybox = polytest.NeedProgram(t, busybox)
			}
			look := polytest.Bash(`echo "seen:" $(cat shared.txt /tmp/own; ` + busybox + ` wget -Y off -qO- 127.0.0.1:8123/own; grep -qs '/tmp/ww[w]' /proc/[0-9]*/cmdline && echo process) "."`)
			setUp := polytest.Bash(`echo file > shared.txt; echo tmp > /tmp/own; mkdir /tmp/www; echo net > /tmp/www/own; ` + busybox + ` httpd -p 127.0.0.1:8123 -h /tmp/www`)
			ok := polytest.Say("ok")
			p, _ := project(t, setUp, ok, look, ok, look, ok, setUp, ok, look, ok)
			config := func(idle string) {
				p.Config(`{"sandbox": {"image": "` + image + `"}, "hosted": {` + roomy + `, "idleSeconds": ` + idle + `}}`)
			}
			config("3600")
			h := launch(t, p, "--sandbox", kind, "--mode", "auto")
			id := h.chat("set up", "").want("done").SessionID
			h.chat("the same conversation", id).want("done", "seen: file tmp net process .")
			h.chat("another", "").want("done", "seen: file .")
			h.stop(syscall.SIGTERM)

			config("1")
			h = launch(t, p, "--sandbox", kind, "--mode", "auto")
			h.chat("set up", id).want("done")
			polytest.Eventually(t, "the idle sandbox to stop", func() bool {
				return strings.Contains(h.get("/metrics").body, "polycode_conversations_idle 0") && h.children() == 0
			})
			h.chat("later", id).want("done", "seen: file .")
		})
	}
}

func TestASandboxStartsAtTheFirstCommand(t *testing.T) {
	t.Parallel()
	polytest.Sandbox(t)
	p, _ := project(t, polytest.Call("read", `{"path":"a.txt"}`), polytest.Say("Read."), touchFile)
	h := launch(t, p, "--mode", "auto")
	id := h.chat("read", "").want("done").SessionID
	before := h.children()
	if h.chat("run", id).want("done"); before != 0 || h.children() == 0 {
		t.Errorf("%d processes before the command, %d after", before, h.children())
	}
}
