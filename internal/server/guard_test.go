package server_test

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"polycode/internal/polytest"
)

func TestEveryRouteNeedsAToken(t *testing.T) {
	t.Parallel()
	p, model := project(t)
	h := serve(t, p)
	doc, _ := api()
	for path, item := range doc.Paths.Map() {
		for method := range item.Operations() {
			want := http.StatusUnauthorized
			if path == "/health" || path == "/ready" {
				want = http.StatusOK
			}
			h.do(method, strings.Replace(path, "{id}", "x", 1), "", asNobody).want(want)
		}
	}
	h.get("/", asNobody).want(http.StatusOK, "<title>polycode")
	h.get("/static/app.js", asNobody).want(http.StatusOK)
	for _, wrong := range []string{"Bearer " + ownerToken + "x", "Bearer " + ownerToken[1:], "Basic " + ownerToken, ownerToken, "Bearer", "Bearer " + strings.ToUpper(ownerToken)} {
		if r := h.post("/chat", message("hi", ""), "Authorization: "+wrong).want(http.StatusUnauthorized); r.header.Get("WWW-Authenticate") != "Bearer" {
			t.Error(r.header)
		}
	}
	h.get("/sessions?token="+ownerToken, asNobody).want(http.StatusUnauthorized)
	h.get("/sessions", "Authorization: bearer "+memberToken).want(http.StatusOK)
	h.get("/sessions", asNobody, "X-Api-Key: "+memberToken).want(http.StatusOK)
	h.get("/sessions", "Authorization: Basic cHJveHk6cHJveHk=", "X-Api-Key: "+ownerToken).want(http.StatusOK)
	if len(model.Requests()) > 0 {
		t.Error("the model was called")
	}
}

func TestNoOtherSiteCanDriveIt(t *testing.T) {
	t.Parallel()
	p, _ := project(t)
	p.Config(`{"hosted": {` + roomy + `, "allowHosts": ["poly.example"], "allowOrigins": ["https://portal.example"]}}`)
	h := serve(t, p)
	for headers, want := range map[string]int{
		"Host: localhost:8787":         200,
		"Host: [::1]:8787":             200,
		"Host: POLY.example":           200,
		"Host: evil.example":           403,
		"Host: localhost.evil.example": 403,
		"Host: 127.0.0.1.evil.example": 403,
		"Origin: " + h.url:             200,
		"Origin: https://evil.example": 403,
		"Origin: null":                 403,
		"Origin: http://127.0.0.1:1":   403,
		"Sec-Fetch-Site: same-origin":  200,
		"Sec-Fetch-Site: same-site":    403,
		"Sec-Fetch-Site: cross-site":   403,

		"Host: poly.example|Origin: https://poly.example": 200,
		"Host: evil.example|Origin: http://evil.example":  403,
		"Content-Type: application/json; charset=utf-8":   200,
		"Content-Type: text/plain":                        415,
		"Content-Type: application/x-www-form-urlencoded": 415,
		"Content-Type: ": 415,
	} {
		r := h.post("/mcp/validate", "{}", strings.Split(headers, "|")...)
		if r.status != want || r.header.Get("Access-Control-Allow-Origin") != "" {
			t.Errorf("%s: %d, want %d; %v", headers, r.status, want, r.header)
		}
	}
	h.do(http.MethodOptions, "/chat", "", asNobody, "Origin: https://evil.example").want(http.StatusForbidden)
	for _, r := range []reply{
		h.do(http.MethodOptions, "/chat", "", asNobody, "Origin: https://portal.example").want(http.StatusNoContent),
		h.get("/sessions", "Origin: https://portal.example", "Sec-Fetch-Site: cross-site").want(http.StatusOK),
	} {
		if r.header.Get("Access-Control-Allow-Origin") != "https://portal.example" {
			t.Error(r.header)
		}
	}
}

func TestBadRequestsAreProblems(t *testing.T) {
	t.Parallel()
	p, model := project(t)
	h := serve(t, p)
	for body, says := range map[string]string{
		``: "must be", `{"message": "hi"`: "must be", `[]`: "wrong type", `null`: "empty", `{"message": 1}`: "wrong type",
		`{"message": " \n"}`: "empty", `{"message": "hi"} {}`: "more follows", `{"message": "hi", "mode": "yolo"}`: "unknown field",
		message(strings.Repeat("é", 32_001), ""): "limit is 32000",
	} {
		h.post("/chat", body).want(http.StatusBadRequest, says)
	}
	for _, path := range []string{"/chat", "/mcp/validate", "/credentials/inject"} {
		h.post(path, strings.Repeat(" ", 1<<20+1)).want(http.StatusRequestEntityTooLarge, "1 MB")
	}
	h.post("/chat", message("hi", "../../x")).want(http.StatusNotFound)
	for _, r := range []reply{h.get("/nothing").want(404), h.get("/static/").want(404), h.get("/static/%2e%2e/page.go").want(404), h.get("/chat").want(405, "POST")} {
		polytest.Contains(t, r.body, `"detail"`, `"requestId":"`+r.header.Get("X-Request-Id"))
		polytest.Contains(t, r.header.Get("Content-Type"), "application/problem+json")
	}
	if len(model.Requests()) > 0 {
		t.Error("the model was called")
	}
	longest := "\uFEFF" + message(strings.Repeat("é", 32_000), "")
	h.post("/chat", longest+strings.Repeat(" ", 1<<20-len(longest))).want(http.StatusOK, `"stop":"done"`)
}

func TestRateLimit(t *testing.T) {
	t.Parallel()
	p, _ := project(t)
	p.Config(`{"hosted": {"rateLimit": {"windowSeconds": 3600}}}`)
	h := serve(t, p)
	for i := range 29 { // failures count, and a forged address changes nothing
		h.get("/sessions", asNobody, fmt.Sprint("X-Forwarded-For: 192.0.2.", i)).want(http.StatusUnauthorized)
	}
	h.get("/sessions").want(http.StatusOK)
	for range 20 {
		r := h.get("/sessions").want(http.StatusTooManyRequests, "30 requests")
		if wait, _ := strconv.Atoi(r.header.Get("Retry-After")); wait < 1 || wait > 3600 {
			t.Error(r.header)
		}
	}
	h.get("/sessions", asNobody).want(http.StatusTooManyRequests)
	for _, path := range []string{"/health", "/ready", "/"} {
		h.get(path).want(http.StatusOK)
	}
	audit := p.Read(".polycode/audit.jsonl")
	if strings.Count(audit, `"unauthorized"`) != 29 || strings.Count(audit, `"rate_limited"`) != 10 || strings.Contains(audit, "192.0.2") {
		t.Error(audit)
	}
}

func TestBehindAProxy(t *testing.T) {
	t.Parallel()
	p, _ := project(t)
	p.Config(`{"hosted": {"trustProxy": true, "rateLimit": {"requests": 1, "windowSeconds": 3600}}}`)
	h := serve(t, p)
	for _, c := range []struct {
		hops string
		want int
	}{
		{"192.0.2.1", 200}, {"198.51.100.7, 192.0.2.1", 429}, {"::ffff:192.0.2.1", 429}, {"192.0.2.1:4711", 429}, {"192.0.2.1, 192.0.2.2", 200},
		{"2001:db8:0:1::1", 200}, {"[2001:db8:0:1:ffff::2]:4711", 429}, {"2001:db8:0:2::1", 200},
		{"", 200}, {"192.0.2.9, nonsense", 429}, // both count as the proxy itself
	} {
		if r := h.get("/sessions", "X-Forwarded-For: "+c.hops); r.status != c.want {
			t.Errorf("%q: %d, want %d", c.hops, r.status, c.want)
		}
	}
	polytest.Contains(t, p.Read(".polycode/audit.jsonl"), `"client":"2001:db8:0:1:ffff::2"`)
}

func TestConcurrentTurnsAreLimited(t *testing.T) {
	t.Parallel()
	slow := newPause()
	p, _ := project(t, slow.step(), slow.step())
	p.Config(`{}`)
	h := serve(t, p)
	first, second := h.begin("one", "").until("Halfway"), h.begin("two", "", asMember).until("Halfway")
	h.post("/chat", message("three", "")).want(http.StatusTooManyRequests, "2 turns")
	h.get("/sessions").want(http.StatusOK)
	close(slow.release)
	first.end().want("done")
	h.chat("three", "").want("done")
	second.end().want("done")
}

// capped allows $1.50 a day on the model paid:m, at $1 for 1,000 input tokens.
func capped(model *polytest.Model) string {
	return `{"hosted": {` + roomy + `, "dailySpendUSD": 1.5}, "providers": {"custom": [{"id": "paid", "baseURL": "` + model.URL + `",
		"envKey": "POLYCODE_API_KEY", "models": [{"id": "m", "price": {"input": 1000, "output": 0}}]}]}}`
}

func TestHangingUpDoesNotDodgeTheCap(t *testing.T) {
	t.Parallel()
	silent := polytest.Step{Handler: func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }}
	for _, c := range []struct {
		steps []polytest.Step
		at    string
		want  int
	}{
		{[]polytest.Step{newPause().step()}, "Halfway", http.StatusTooManyRequests},
		{[]polytest.Step{polytest.Bash("true"), silent}, "tool_result", http.StatusTooManyRequests},
		{[]polytest.Step{polytest.Bash("sleep 600")}, "tool_start", http.StatusOK}, // no reply is cut
	} {
		p, model := project(t, c.steps...)
		p.Config(capped(model))
		h := serve(t, p, "--model", "paid:m", "--insecure")
		turn := h.begin(strings.Repeat("word ", 2000), "").until(c.at)
		polytest.Eventually(t, "the request", func() bool { return len(model.Requests()) == len(c.steps) })
		turn.leave()
		polytest.Eventually(t, "the turn to end", func() bool { return h.figure(h.get("/metrics").body, "polycode_turns_running") == 0 })
		h.post("/chat", message("more", "")).want(c.want)
	}
}

func TestDailySpendingCap(t *testing.T) {
	t.Parallel()
	dollar := func(step polytest.Step) polytest.Step {
		step.InputTokens = 1000
		return step
	}
	p, model := project(t, dollar(polytest.Say("One.")), dollar(writeFile), dollar(polytest.Say("Two.")), dollar(polytest.Say("Whole.")))
	p.Config(capped(model))
	h := serve(t, p, "--model", "paid:m", "--mode", "acceptEdits")
	h.chat("first", "").want("done")
	h.chat("second", "").want("failed", "spent its $1.5")
	if p.Has("new.txt") || len(model.Requests()) != 2 {
		t.Error("the turn went on past the cap")
	}
	h = serve(t, p, "--model", "paid:m") // the sum outlasts the process
	h.post("/chat", message("third", "")).want(http.StatusTooManyRequests, "00:00 UTC")
	h.chat("another token", "", asMember).want("done")
	h.chat("an answer that crosses the cap is kept", "", asMember).want("done", "Whole.")
}
