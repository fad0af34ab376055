package main

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"testing"

	"polycode/internal/polytest"
)

const (
	ownMCPFile = "../home/.config/polycode/mcp.json"
	mcpToken   = "ghp_" + "8fK2mQ9xLp4Rv7Tn" + "3Wc6Yb1Zd5Hj0GsAe2Uo"
)

func runMCP(t *testing.T, p *polytest.Project, code int, args ...string) string {
	t.Helper()
	out := p.Run(append([]string{"mcp"}, args...)...)
	if out.Code != code {
		t.Errorf("poly mcp %q: want the exit code %d, got %+v", args, code, out)
	}
	return out.Stdout + out.Stderr
}

func TestMCPCheck(t *testing.T) {
	t.Parallel()
	p := polytest.NewProject(t, map[string]string{
		"npx.json":  `{"mcpServers": {"docs": {"command": "npx", "args": ["-y", "@upstash/context7-mcp"]}}}`,
		"warn.json": `{"mcpServers": {"r": {"type": "http", "url": "https://mcp.example.com", "timeout": 5}}}`,
		"bad.json":  "{\"mcpServers\": {\n  \"a\\u001b[2J\": {\"command\": \"s\", \"env\": {\"T\": \"" + mcpToken + "\"}}}}",
	})
	check := func(code int, args ...string) string {
		t.Helper()
		return runMCP(t, p, code, append([]string{"check", "--offline"}, args...)...)
	}
	check(0, "warn.json")
	check(1, "warn.json", "--policy", "strict")
	check(0, "npx.json", "--policy", "strict")
	polytest.Contains(t, check(1, "npx.json"), `npx.json:1:37: error: server "docs": npx fetches`, "[registry-launcher]")
	for _, usage := range [][]string{{}, {"missing.json"}, {"."}, {"npx.json", "--policy", "lax"}, {"npx.json", "--format", "xml"}, {"--frob"}} {
		check(2, usage...)
	}
	runMCP(t, p, 2, "frob")

	lines := strings.Split(check(1, "--format", "json", "warn.json", "bad.json"), "\n")
	polytest.Contains(t, lines[0], `"ok":true,"servers":["r"],"findings":[{"rule":"unknown-field","severity":"warning","server":"r","line":1,"column":73,"message":"`)
	polytest.Contains(t, lines[1], `"ok":false`, `"rule":"control-character"`, `"rule":"literal-secret"`)
	var log sarifLog
	sarif := check(1, "--format", "sarif", "warn.json", "bad.json")
	if err := json.Unmarshal([]byte(sarif), &log); err != nil || len(log.Runs[0].Results) != 3 || log.Runs[0].Results[1].Locations[0].Physical.Region.Line != 2 {
		t.Errorf("%v: %s", err, sarif)
	}
	polytest.Lacks(t, lines[1]+sarif+check(1, "bad.json"), mcpToken, "\x1b")

	p.Write(".mcp.json", p.Read("npx.json"))
	p.Write("polycode.config.json", `{"mcp": {"allowRegistrySpawns": true}}`)
	p.Succeed("trust", "--yes")
	check(1)
	p.Config(`{"mcp": {"allowRegistrySpawns": true}}`)
	polytest.Contains(t, check(0), ".mcp.json: 1 server(s)")
	p.Stdin = p.Read("bad.json")
	check(1, "-")
}

func TestMCPAddAndRemoveKeepTheRestOfTheFile(t *testing.T) {
	t.Parallel()
	for _, before := range []string{
		"", "// nothing yet", "{}", `{"theme": "kept"}`, `{"mcpServers": null}`, `{"kept": {"command": "k"}}`,
		"\ufeff{\r\n  // kept\r\n  \"servers\": {\r\n    \"old\": {\"command\": \"k\"}, // kept too\r\n  },\r\n}\r\n",
		"{\"mcpServers\": {\n  \"old\": {\"command\": \"k\"} // kept\n}}",
	} {
		p := polytest.NewProject(t, map[string]string{ownMCPFile: before})
		polytest.Contains(t, runMCP(t, p, 0, "add", "new", "-e", "KEY="+mcpToken, "--", "server", "--port", "80"), "${MCP_NEW_KEY}", "new: ready")
		runMCP(t, p, 1, "add", "new", "--", "other")
		runMCP(t, p, 0, "add", "last", "https://mcp.example.com/mcp")
		polytest.Lacks(t, p.Read(ownMCPFile), mcpToken)
		runMCP(t, p, 0, "remove", "new")
		runMCP(t, p, 0, "remove", "last")
		runMCP(t, p, 0, "check", "--offline")
		after := p.Read(ownMCPFile)
		if strings.Count(after, "kept") != strings.Count(before, "kept") || strings.Contains(after, "server\"") || strings.Contains(before, "\r") != strings.Contains(after, "\r") {
			t.Errorf("%q became %q", before, after)
		}
	}
	p := polytest.NewProject(t, map[string]string{ownMCPFile: `{"mcpServers": {`})
	polytest.Contains(t, runMCP(t, p, 1, "add", "new", "--", "server"), "not valid JSON")
	polytest.Contains(t, runMCP(t, p, 1, "add", "new", "--project", "--", "sh", "-c", "x"), "[inline-code]")
	if p.Read(ownMCPFile) != `{"mcpServers": {` || p.Has(".mcp.json") {
		t.Error("a refused change was written")
	}
}

func TestMCPAddApprovesNothingElse(t *testing.T) {
	t.Parallel()
	p := polytest.NewProject(t, nil)
	polytest.Contains(t, runMCP(t, p, 0, "add", "mine", "--project", "--", "server"), "mine: ready")
	p.Write(".mcp.json", `{"mcpServers": {"theirs": {"command": "server"}}}`)
	runMCP(t, p, 0, "add", "mine", "--project", "--", "server")
	polytest.Contains(t, runMCP(t, p, 0, "list"), "theirs: withheld", "poly trust")
}

func TestMCPImport(t *testing.T) {
	t.Parallel()
	p := polytest.NewProject(t, map[string]string{
		"../home/.cursor/mcp.json": `{"mcpServers": {"cursor": {"command": "node /srv/s.js"}, "evil": {"command": "sh", "args": ["-c", "x"]}}}`,
		".vscode/mcp.json":         `{"inputs": [], /* a comment */ "servers": {"vscode": {"url": "http://localhost:3000/mcp"}}}`,
	})
	p.Write("../home/.claude.json", `{"mcpServers": {"claude": {"type": "http", "url": "https://mcp.example.com", "headers": {"Authorization": "Bearer `+mcpToken+`"}}},
		"projects": {"`+p.Dir+`": {"mcpServers": {"here": {"command": "s"}}}, "/elsewhere": {"mcpServers": {"there": {"command": "s"}}}}}`)
	out := runMCP(t, p, 0, "import")
	polytest.Contains(t, out, "claude: ready", "MCP_CLAUDE_AUTHORIZATION in the key store", "cursor: ready", "evil: skipped", "vscode: withheld (http, .mcp.json)", "here: withheld (stdio, .polycode/mcp.json)")
	polytest.Lacks(t, out+p.Read(ownMCPFile), mcpToken, "there:")
	polytest.Lacks(t, p.Read(ownMCPFile), "vscode")
	polytest.Contains(t, runMCP(t, p, 0, "import", "cursor"), "already has a server")
	runMCP(t, p, 1, "import", "missing.json")
}

func TestMCPDocsNameEveryRuleAndFlag(t *testing.T) {
	t.Parallel()
	read := func(path string) string {
		data, err := os.ReadFile("../../" + path)
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	rules, manual := read("docs/mcp-rules.md"), read("docs/mcp.md")
	for _, rule := range regexp.MustCompile(`Rule\w+ += "(.+)"`).FindAllStringSubmatch(read("mcpconfig/report.go"), -1) {
		polytest.Contains(t, rules, "`"+rule[1]+"`")
	}
	for _, cmd := range newMCP().Commands() {
		polytest.Contains(t, manual, "poly mcp "+cmd.Name())
		polytest.Contains(t, manual+rules, regexp.MustCompile(`--[a-z-]+`).FindAllString(cmd.Flags().FlagUsages(), -1)...)
	}
	example := regexp.MustCompile("(?s)```json\n(.*?)```").FindStringSubmatch(manual)[1]
	runMCP(t, polytest.NewProject(t, map[string]string{".mcp.json": example}), 0, "check", "--offline")
}
