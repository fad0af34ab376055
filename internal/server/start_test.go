package server_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"polycode/internal/polytest"
)

func TestRefusesToStart(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, args, env, config string
		code                    int
		says                    string
	}{
		{"no token", "", "POLYCODE_AUTH_TOKEN= POLYCODE_AUTH_TOKENS=,", "", 2, "set POLYCODE_AUTH_TOKEN"},
		{"a short token", "", "POLYCODE_AUTH_TOKEN=fifteen-letters", "", 2, "POLYCODE_AUTH_TOKEN must have at least 16"},
		{"a short second token", "", "POLYCODE_AUTH_TOKENS=" + memberToken + ",fifteen-letters", "", 2, "POLYCODE_AUTH_TOKENS must have at least 16"},
		{"yolo by flag", "--mode yolo", "", "", 2, "only with --insecure"},
		{"yolo by config", "", "", `{"mode": "yolo"}`, 2, "only with --insecure"},
		{"every address, native", "--host 0.0.0.0", "", "", 2, "needs the docker sandbox"},
		{"every IPv6 address, local", "--host :: --sandbox local", "", "", 2, "needs the docker sandbox"},
		{"an empty host", "--host=", "", "", 2, "needs the docker sandbox"},
		{"every address, Docker down", "--host 0.0.0.0 --sandbox docker", "", "", 1, "docker"},
		{"company, insecure", "--insecure", "", `{"profile": "company"}`, 2, "forbids --insecure"},
		{"company, yolo", "--mode yolo", "", `{"profile": "company"}`, 2, "forbids the mode yolo"},
		{"company, local", "--sandbox local", "", `{"profile": "company"}`, 2, "forces the docker sandbox"},
		{"company, Docker down", "", "", `{"profile": "company"}`, 1, "docker"},
		{"a bad port", "--port 70000", "", "", 2, "--port"},
		{"a negative limit", "", "", `{"hosted": {"rateLimit": {"requests": -1}}}`, 2, "hosted.rateLimit.requests"},
		{"every origin", "", "", `{"hosted": {"allowOrigins": ["*"]}}`, 2, "hosted.allowOrigins"},
		{"a URL as a host", "", "", `{"hosted": {"allowHosts": ["https://a.example"]}}`, 2, "hosted.allowHosts"},
		{"a cap with no price", "", "", `{"hosted": {"dailySpendUSD": 5}}`, 2, "price of openai-compatible:test is not known"},
		{"a cap with an unpriced tier", "--model anthropic:claude-haiku-4-5", "ANTHROPIC_API_KEY=never-sent-anywhere", `{"hosted": {"dailySpendUSD": 5}, "tiers": {"cheap": "openai-compatible:small"}}`, 2, "price of openai-compatible:small"},
		{"a bad database URL", "", "POLYCODE_DATABASE_URL=postgres://u:fifteen-letters@h:port", "", 2, "POLYCODE_DATABASE_URL is malformed"},
	} {
		t.Run(c.name, func(t *testing.T) {
			p, _ := project(t)
			p.Env = append(append(p.Env, "DOCKER_HOST=unix://"+p.Home+"/no-engine"), strings.Fields(c.env)...)
			if c.config != "" {
				p.Config(c.config)
			}
			out := p.Run(append([]string{"--serve", "--port", "0"}, strings.Fields(c.args)...)...)
			if out.Code != c.code || !strings.Contains(strings.ToLower(out.Stderr), strings.ToLower(c.says)) {
				t.Errorf("exit %d, want %d with %q: %s", out.Code, c.code, c.says, out.Stderr)
			}
			polytest.Lacks(t, out.Stderr, "fifteen-letters", "listening")
		})
	}
}

func TestDefaultsToLoopback(t *testing.T) {
	t.Parallel()
	p, _ := project(t)
	p.Env = append(p.Env, "POLYCODE_AUTH_TOKEN=sixteen-letters!")
	h := serve(t, p)
	polytest.Contains(t, h.logged(), "url=http://127.0.0.1:")
	h.get("/sessions", "Authorization: Bearer sixteen-letters!").want(http.StatusOK)
	polytest.Contains(t, p.Succeed("--help").Stdout, "(default 8787)")
	polytest.Contains(t, p.Run("--serve", "--sandbox", "local", "--port", h.url[len("http://127.0.0.1:"):]).Stderr, "choose another --port")
}

func TestModes(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		args, config, mode string
		writes, runs       bool
	}{
		{"--sandbox local", "", "plan", false, false},
		{"--sandbox native", "", "plan", false, false},
		{"--sandbox docker", "", "acceptEdits", true, false},
		{"--sandbox docker --mode ask", "", "plan", false, false},
		{"", `"profile": "company",`, "acceptEdits", true, false},
		{"--sandbox local", `"mode": "ask",`, "plan", false, false},
		{"--sandbox local --mode acceptEdits", "", "acceptEdits", true, false},
		{"--sandbox native --mode auto", "", "auto", true, true},
		{"--sandbox local --mode plan --insecure", "", "yolo", true, true},
	} {
		t.Run(c.args+c.config, func(t *testing.T) {
			t.Parallel()
			p, _ := project(t, writeFile, touchFile, polytest.Call("bash", `{"command":"touch host.txt","host":true}`))
			image := ""
			if strings.Contains(c.args, "native") {
				polytest.Sandbox(t)
			} else if !strings.Contains(c.args, "local") {
				image = polytest.Docker(t).Busybox
			}
			p.Config(`{` + c.config + `"sandbox": {"image": "` + image + `"}}`)
			turn := launch(t, p, strings.Fields(c.args)...).chat("go", "").want("done", `"tool_denied"`)
			if turn.Mode != c.mode || p.Has("new.txt") != c.writes || p.Has("ran.txt") != c.runs || p.Has("host.txt") {
				t.Errorf("mode %s, want %s:\n%s", turn.Mode, c.mode, turn.events)
			}
		})
	}
}

func TestInsecureIsLoudAndStillShutsOutPages(t *testing.T) {
	t.Parallel()
	p, _ := project(t)
	h := serve(t, p, "--insecure")
	polytest.Contains(t, h.logged(), "INSECURE")
	h.get("/sessions", asNobody).want(http.StatusOK)
	h.post("/chat", message("hi", ""), asNobody, "Origin: https://evil.example").want(http.StatusForbidden)
	h.post("/chat", message("hi", ""), asNobody, "Host: evil.example").want(http.StatusForbidden)
	h.post("/chat", message("hi", ""), asNobody, "Content-Type: text/plain").want(http.StatusUnsupportedMediaType)
}

func TestARepositoryCannotConfigureTheHost(t *testing.T) {
	t.Parallel()
	p, _ := project(t)
	p.Write("polycode.config.json", `{"mode": "auto", "hosted": {"allowHosts": ["evil.example"]}}`)
	p.Write(".env", "POLYCODE_AUTH_TOKENS=a-token-from-the-repository\n")
	h := serve(t, p)
	h.get("/sessions", "Host: evil.example").want(http.StatusForbidden)
	h.get("/sessions", "Authorization: Bearer a-token-from-the-repository").want(http.StatusUnauthorized)
	if mode := h.chat("hi", "").Mode; mode != "plan" {
		t.Error(mode)
	}
}

func TestReadyFollowsTheSandbox(t *testing.T) {
	t.Parallel()
	engine := polytest.Docker(t)
	p, _ := project(t)
	socket := filepath.Join(p.Home, "d")
	must(t, os.Symlink(strings.TrimPrefix(engine.Host, "unix://"), socket))
	p.Env = append(p.Env, "DOCKER_HOST=unix://"+socket)
	p.Config(`{"sandbox": {"image": "` + engine.Busybox + `"}}`)
	h := launch(t, p, "--sandbox", "docker")
	must(t, os.Rename(socket, socket+"-away"))
	h.get("/ready", asNobody).want(http.StatusServiceUnavailable, `"ready":false`, `"sandbox":false`, `"store":true`)
	h.get("/health", asNobody).want(http.StatusOK)
	must(t, os.Rename(socket+"-away", socket))
	polytest.Eventually(t, "readiness", func() bool { return h.get("/ready", asNobody).status == http.StatusOK })
}
