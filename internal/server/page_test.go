package server_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/devices"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/launcher"
	"github.com/go-rod/rod/lib/proto"

	"polycode/internal/polytest"
)

// tab is the page in Chromium. A script error or a breach of the CSP fails the test.
type tab struct {
	*rod.Page
	t *testing.T
}

func browse(t *testing.T, h *host, device devices.Device) tab {
	start := launcher.New().Bin(polytest.NeedProgram(t, "chromium")).Leakless(false).NoSandbox(true).UserDataDir(t.TempDir()).
		Set("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1").Set("no-proxy-server").Set("disable-gpu")
	url, err := start.Launch()
	must(t, err)
	browser := rod.New().ControlURL(url).DefaultDevice(device).WithPanic(func(cause any) { t.Fatal(cause) }).MustConnect()
	t.Cleanup(func() {
		start.Kill()
		start.Cleanup()
	})
	page := browser.MustPage().Timeout(2 * time.Minute)
	page.MustEvalOnNewDocument(`for (const kind of ["error", "unhandledrejection", "securitypolicyviolation"])
		addEventListener(kind, (e) => { sessionStorage.faults = (sessionStorage.faults ?? "") + (e.message ?? e.reason ?? e.violatedDirective) })`)
	b := tab{page.MustNavigate(h.url), t}
	t.Cleanup(func() {
		if faults := b.MustEval(`() => sessionStorage.faults ?? ""`).Str(); faults != "" {
			t.Error(faults)
		}
	})
	return b
}

// sees waits until a visible element shows the text.
func (b tab) sees(selector, text string) {
	b.t.Helper()
	if err := b.Wait(rod.Eval(`(s, text) => [...document.querySelectorAll(s)].some((e) => e.checkVisibility() && e.innerText.includes(text))`, selector, text)); err != nil {
		b.t.Fatalf("%s never showed %q: %v", selector, text, err)
	}
}

func (b tab) holds(what, expression string) {
	b.t.Helper()
	if !b.MustEval("() => " + expression).Bool() {
		b.t.Errorf("not so: %s", what)
	}
}

// enter types into whatever has the focus.
func (b tab) enter(text string) {
	b.MustInsertText(text).Keyboard.MustType(input.Enter)
}

// choose reaches a button with the Tab key alone, and presses it.
func (b tab) choose(label string) {
	b.t.Helper()
	for range 40 {
		if b.MustEval(`() => { const e = document.activeElement; return e.tagName == "BUTTON" ? e.ariaLabel ?? e.innerText : "" }`).Str() == label {
			b.Keyboard.MustType(input.Enter)
			return
		}
		b.Keyboard.MustType(input.Tab)
	}
	b.t.Fatalf("Tab never reaches %q", label)
}

// shoot checks that nothing overflows, and saves a picture if SCREENSHOTS names a folder.
func (b tab) shoot(name string) {
	b.t.Helper()
	b.holds(name+" fits the screen", `[document.documentElement, ...document.querySelectorAll("#scroller, #mcp")].every((e) => e.scrollWidth <= e.clientWidth)`)
	if dir := os.Getenv("SCREENSHOTS"); dir != "" {
		b.MustScreenshot(filepath.Join(dir, name+".png"))
	}
}

const (
	markup = `<img src=x onerror="document.title='broken'"><script>document.title='broken'</script> [link](javascript:alert(1)) ![](/leak)`
	answer = "## Fixed\n`Add` subtracted. It now **adds**:\n```go\nfunc Add(a, b int) int { return a + b }\n```\n1. Read `sum.go`\n2. Changed one line\n\n| Input | Result |\n| --- | --- |\n| 2, 3 | 5 |\n"
)

func demo(t *testing.T, more ...polytest.Step) *host {
	p, _ := project(t, append([]polytest.Step{
		{Reasoning: "The sign may be wrong.", Text: "I will read the file first.", Calls: polytest.Call("read", `{"path":"sum.go"}`).Calls},
		polytest.Call("edit", `{"path":"sum.go","old":"a - b","new":"a + b"}`),
		polytest.Bash("go test ./... && ./scripts/release.sh --channel nightly --notes docs/changes/unreleased.md"),
		polytest.Say(answer),
	}, more...)...)
	p.Write("sum.go", "package sum\n\nfunc Add(a, b int) int {\n\treturn a - b\n}\n")
	p.Write("page.html", markup)
	return serve(t, p, "--mode", "acceptEdits")
}

func (b tab) signIn(token string) {
	b.t.Helper()
	b.sees("label", "Access token")
	b.enter(token)
}

func TestPageByKeyboard(t *testing.T) {
	t.Parallel()
	slow, stopped := newPause(), newPause()
	h := demo(t, polytest.Call("read", `{"path":"page.html"}`), polytest.Say(markup), slow.step(), stopped.step())
	csp := h.get("/").header.Get("Content-Security-Policy")
	polytest.Contains(t, csp, "default-src 'none'", "script-src 'self';", "frame-ancestors 'none'")
	polytest.Lacks(t, csp, "unsafe")

	b := browse(t, h, devices.LaptopWithMDPIScreen.Landscape())
	b.signIn("a-wrong-token-0123456789")
	b.sees("[role=alert]", "does not know that token")
	b.shoot("sign-in")
	b.signIn(ownerToken)
	b.sees("#welcome", "What shall we work on?")
	b.shoot("welcome")

	b.enter("Fix the failing sum test")
	b.sees(".diff .added", "a + b")
	b.sees(".diff .removed", "a - b")
	b.sees(".card.refused", "Bash(go test *)")
	b.sees(".reply td", "2, 3")
	b.sees("#send", "Send")
	b.shoot("chat")

	b.choose("New conversation")
	b.enter(markup)
	b.sees(".reply", markup)
	b.sees("#sessions", "<img src=x")
	b.sees("#send", "Send")
	b.holds("markup stays text", `document.title == "polycode" && !document.querySelector("#main img, #main a, #sessions img, body script") &&
		document.querySelector(".output").textContent.includes("<script>")`)

	b.enter("Stream")
	b.sees(".reply", "Halfway")
	b.choose("Fix the failing sum test") // the turn goes on meanwhile
	b.sees(".reply h3", "Fixed")
	b.MustElementR("#sessions .open", "img").MustFocus()
	close(slow.release)
	b.MustWait(`() => dispatchEvent(new Event("beforeunload", {cancelable: true}))`) // until the turn has ended
	b.holds("a turn's end leaves the focus alone", `document.activeElement.matches(".open")`)
	b.Keyboard.MustType(input.Enter)
	b.sees(".reply", "All done.")
	b.sees("#send", "Send")
	b.enter("Stop this")
	b.sees(".user", "Stop this")
	b.sees(".turns > .reply:last-child", "Halfway")
	b.Keyboard.MustType(input.Escape)
	<-stopped.abandoned
	b.sees(".notice", "Stopped")

	b.enter(strings.Repeat("x", 32_001))
	b.sees("#problem", "limit is 32000")
	b.holds("a refused message is kept", `message.value.length == 32001`)

	b.choose("Fix the failing sum test")
	b.sees("#title", "Fix the failing")
	b.MustReload()
	b.sees(".reply h3", "Fixed")
	b.sees(".card.refused", "go test")
	b.MustElementR(".card summary", "edit").MustFocus().MustType(input.Enter)
	b.sees(".diff .added", "a + b")
	b.shoot("reopened")
	wait, answer := b.MustHandleDialog()
	go func() {
		wait()
		answer(true, "")
	}()
	b.choose("Delete Fix the failing sum test")
	b.sees("#welcome", "What shall")
	polytest.Lacks(t, h.get("/sessions").want(http.StatusOK).body, "Fix the failing")

	b.choose("MCP servers")
	b.sees("#servers", "None yet")
	b.edit("{\n  \"mcpServers\": {\n    \"docs\": {\n      \"command\": \"/bin/sh\",\n      \"args\": [\"a; b\"]\n    }\n  }\n}\n")
	b.choose("Save")
	b.sees("#verdict", "Not saved")
	b.sees("#lines .error:nth-child(4)", "not a path")
	b.choose("Line 5")
	b.holds("the caret goes to the finding", `document.activeElement == config && config.value.startsWith('"a; b"', config.selectionStart)`)
	b.shoot("findings")
	valid := "{\n  \"mcpServers\": {\n    \"context7\": {\"command\": \"npx\", \"args\": [\"-y\", \"@upstash/context7-mcp\"]}\n  }\n}\n"
	b.edit(valid)
	b.choose("Save")
	b.sees("#verdict", "Saved.")
	b.sees("#servers", "poly mcp install context7")
	b.shoot("saved")
	h.get("/mcp").want(http.StatusOK, quote(valid))

	b.choose("Sign out")
	b.sees("label", "Access token")
	b.holds("the token is forgotten", `!JSON.stringify([sessionStorage, localStorage, location.href]).includes("owner-token")`)
}

func (b tab) edit(text string) { b.MustElement("#config").MustSelectAllText().MustInput(text) }

func TestPageOnAPhone(t *testing.T) {
	t.Parallel()
	h := demo(t, newPause().step())
	b := browse(t, h, devices.IPhoneX)
	must(t, proto.EmulationSetEmulatedMedia{Features: []*proto.EmulationMediaFeature{{Name: "prefers-color-scheme", Value: "dark"}}}.Call(b))
	b.signIn(memberToken)
	b.sees("#welcome", "What shall")
	b.MustElement("#message").MustInput("Fix the failing sum test")
	b.MustElement("#send").MustTap()
	b.sees(".reply td", "2, 3")
	b.sees("#send", "Send")
	b.shoot("phone-chat")

	b.MustElement("#menu").MustTap()
	b.sees("#sessions", "Fix the failing")
	b.shoot("phone-menu")
	b.MustElement("#open-mcp").MustTap()
	b.sees("#problem", "Only the owner's token")
	b.MustElement("#menu").MustTap()
	b.MustElement("#sessions .open").MustTap()
	b.sees(".reply h3", "Fixed")

	b.MustElement("#message").MustInput("Go on")
	b.MustElement("#send").MustTap()
	b.sees(".reply", "Halfway")
	b.MustElementR(".card summary", "read").MustTap()
	b.sees(".output", "package sum")

	b.MustEval(`(token) => { sessionStorage["polycode-token"] = token }`, ownerToken)
	b.MustElement("#menu").MustTap()
	b.MustElement("#open-mcp").MustTap()
	b.sees("#servers", "None yet")
	b.edit("{\n  \"mcpServers\": {\n    \"docs\": {\"command\": \"/bin/sh\"}\n  }\n}")
	b.MustElement("#check").MustTap()
	b.sees("#findings", "Line 3")
	b.shoot("phone-findings")

	b.MustElement("#menu").MustTap()
	b.MustElement("#sessions .open").MustTap()
	h.stop(os.Kill)
	b.sees("#thread .problem", "connection ended before the turn did")
}
