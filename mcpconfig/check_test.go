package mcpconfig

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// token has the shape of a GitHub token, in pieces so that no scanner sees one here.
const token = "ghp_" + "8fK2mQ9xLp4Rv7Tn" + "3Wc6Yb1Zd5Hj0GsAe2Uo"

type fakeResolver map[string][]string

func (r fakeResolver) LookupNetIP(_ context.Context, _, host string) (addrs []netip.Addr, err error) {
	if r[host] == nil {
		return nil, &net.DNSError{Err: "no such host", Name: host, IsNotFound: true}
	}
	for _, s := range r[host] {
		addrs = append(addrs, netip.MustParseAddr(s))
	}
	return addrs, nil
}

func options(p Policy) Options {
	return Options{Policy: p, AllowLaunchers: true, Resolver: fakeResolver{
		"mcp.example.com":    {"93.184.216.34"},
		"inside.example.com": {"93.184.216.34", "10.0.0.5"},
	}}
}

func file(entry string) []byte { return []byte(`{"mcpServers": {"s": ` + entry + `}}`) }

// command makes an entry of words that spaces separate; ␣ is a space within one.
func command(line string) string {
	words := strings.Split(line, " ")
	for i := range words {
		words[i] = strings.ReplaceAll(words[i], "␣", " ")
	}
	entry, _ := json.Marshal(Server{Command: words[0], Args: words[1:]})
	return string(entry)
}

func withEnv(name, value string) string {
	entry, _ := json.Marshal(Server{Command: "node", Args: []string{"s.js"}, Env: map[string]string{name: value}})
	return string(entry)
}

func withHeader(name, value string) string {
	entry, _ := json.Marshal(Server{Transport: HTTP, URL: "https://mcp.example.com/mcp", Headers: map[string]string{name: value}})
	return string(entry)
}

func atURL(url string) string {
	entry, _ := json.Marshal(Server{Transport: HTTP, URL: url})
	return string(entry)
}

func errorRules(r Report) (rules []string) {
	for _, f := range r.Findings {
		if f.Severity == Error {
			rules = append(rules, f.Rule)
		}
	}
	return rules
}

func refused(t *testing.T, o Options, config []byte, rule string) {
	t.Helper()
	if r := Check(t.Context(), config, o); r.OK || !slices.Contains(errorRules(r), rule) {
		t.Errorf("policy %d: %.300s\n\twant the error %s, got %v", o.Policy, config, rule, r.Findings)
	}
}

func accepted(t *testing.T, o Options, config []byte) {
	t.Helper()
	if r := Check(t.Context(), config, o); !r.OK {
		t.Errorf("policy %d: %.300s\n\twant no error, got %v", o.Policy, config, r.Findings)
	}
}

func TestBothPoliciesRefuse(t *testing.T) {
	for _, c := range []struct{ rule, bad, good string }{
		{RuleEnvInjection, withEnv("LD_PRELOAD", "x.so"), withEnv("LDAP_HOST", "x.so")},
		{RuleEnvInjection, withEnv("NODE_OPTIONS", "--require=x"), withEnv("NODE_ENV", "production")},
		{RuleEnvInjection, withEnv("node_options", "--require=x"), withEnv("node_env", "production")},
		{RuleEnvInjection, withEnv("BASH_ENV", "x"), withEnv("APP_ENV", "x")},
		{RuleEnvInjection, withEnv("ENV", "./x.sh"), withEnv("ENV", "production")},
		{RuleEnvInjection, withEnv("DYLD_INSERT_LIBRARIES", "x"), withEnv("PYTHONUNBUFFERED", "1")},
		{RuleEnvInjection, command("docker run -e LD_PRELOAD=x.so img"), command("docker run -e MODE=x img")},
		{RuleEnvInjection, command("npx --node-options=--require=x pkg"), command("npx pkg --node-options=x")},
		{RuleEnvName, withEnv("LD_PRELOAD=x", "y"), withEnv("A_1", "y")},

		{RuleProtectedVariable, withEnv("K", "${ANTHROPIC_API_KEY}"), withEnv("ANTHROPIC_API_KEY", "${SERVER_KEY}")},
		{RuleProtectedVariable, withEnv("K", "a${openai_api_key}b"), withEnv("K", "a${OPENAI_API_KEY_2}b")},
		{RuleProtectedVariable, withHeader("Authorization", "Bearer ${POLYCODE_AUTH_TOKEN}"), withHeader("Authorization", "Bearer ${API_TOKEN}")},
		{RuleProtectedVariable, withEnv("K", "${TRINITY_MCP_API_KEY}"), withEnv("K", "${MCP_API_KEY}")},
		{RuleProtectedVariable, atURL("https://mcp.example.com/?k=${XAI_API_KEY}"), atURL("https://mcp.example.com/?k=${K}&a=b")},
		{RuleProtectedVariable, command("docker run -e GROQ_API_KEY img"), command("docker run -e GITHUB_TOKEN img")},

		{RuleLiteralSecret, withEnv("ANYTHING", token), withEnv("GITHUB_TOKEN", "${GITHUB_TOKEN}")},
		{RuleLiteralSecret, withEnv("DB_PASSWORD", "hunter2hunter9"), withEnv("DB_PASSWORD", "YOUR_PASSWORD_HERE")},
		{RuleLiteralSecret, withHeader("Authorization", "Bearer 9fQ2xLp4Rv7Tn3Wc6Yb1Zd5H"), withHeader("Authorization", "Bearer ${T}")},
		{RuleLiteralSecret, withHeader("X-Api-Key", "9fQ2xLp4Rv7Tn3Wc6Yb1Zd5H"), withHeader("X-Api-Key", "your-api-key")},
		{RuleLiteralSecret, command("node s.js --api-key 9fQ2xLp4Rv7Tn3Wc6Yb1Zd5H"), command("node s.js --commit 9fQ2xLp4Rv7Tn3Wc6Yb1Zd5H")},
		{RuleLiteralSecret, command("node s.js postgres://app:s3cr3tPw9@db/x"), command("node s.js postgres://db/x")},
		{RuleLiteralSecret, atURL("https://mcp.example.com/?api_key=9fQ2xLp4Rv7Tn3Wc6Yb1Zd5H"), atURL("https://mcp.example.com/?api_key=${K}")},

		{RuleDuplicateKey, `{"command": "node", "command": "node"}`, `{"command": "node"}`},
		{RuleDuplicateKey, `{"command": "node", "comman\u0064": "deno"}`, `{"comman\u0064": "deno"}`},
		{RuleDuplicateKey, `{"command": "node", "env": {"A": "1", "A": "2"}}`, `{"command": "node", "env": {"A": "1", "B": "2"}}`},
		{RuleDuplicateKey, `{"type": "sse", "url": "https://mcp.example.com", "headers": {"Accept": "a", "accept": "b"}}`, withHeader("accept", "b")},
		{RuleDuplicateKey, `{"command": "node"}, "s": {"command": "node"}`, `{"command": "node"}, "t": {"command": "node"}`},
		{RuleTransport, `{"command": "node", "type": "http", "url": "https://mcp.example.com"}`, `{"command": "node", "type": "stdio"}`},
		{RuleTransport, `{"type": "http", "command": "node"}`, atURL("https://mcp.example.com")},
		{RuleTransport, `{"type": "ws", "url": "https://mcp.example.com"}`, `{"type": "sse", "url": "https://mcp.example.com"}`},
		{RuleTransport, `{"args": []}`, `{"command": "node", "args": []}`},
		{RuleSchema, `{"command": "node", "args": "s.js"}`, command("node s.js")},
		{RuleSchema, `{"command": ["node"]}`, command("node")},
		{RuleSchema, `{"command": " "}`, command("bun")},
		{RuleSchema, `{"type": "http", "url": 1}`, atURL("https://mcp.example.com")},
		{RuleSchema, `"node"`, command("deno")},
		{RuleSchema, `{"command": "node", "env": ["A=1"]}`, withEnv("A", "1")},
		{RuleLimit, command(strings.Repeat("npx ", 16) + "pkg"), command(strings.Repeat("npx ", 15) + "pkg")},
		{RuleControlCharacter, `{"command": "node"}, "t\u202e": {"command": "node"}`, command("node")},
		{RuleControlCharacter, "{\"command\": \"node\", \"args\": [\"caf\xe9\"]}", command("node café")},
		{RuleURLSyntax, atURL("https://a..example.com"), atURL("https://mcp.example.com")},

		{RuleControlCharacter, command("node\x00 s.js"), command("node s.js")},
		{RuleControlCharacter, command("node a\x00b"), command("node é")},
		{RuleControlCharacter, command("node a\nb"), command("node a␣b")},
		{RuleControlCharacter, command("node \u202esj.exe"), command("node שלום")},
		{RuleControlCharacter, command("node s\u200d.js"), command("node 👩\u200d💻.js")},
		{RuleControlCharacter, withEnv("A", "\x1b[2J"), withEnv("A", "[2J")},
		{RuleControlCharacter, withHeader("Accept", "a\r\nHost: b"), withHeader("Accept", "a, b")},
		{RuleLookAlike, command("nрx pkg"), command("npx pkg")},
		{RuleLookAlike, command("ｎode"), command("node")},
		{RuleLookAlike, atURL("https://mcp.exаmple.com"), atURL("https://mcp.example.com/ü")},
		{RuleHeaderName, withHeader("Host", "a"), withHeader("User-Agent", "a")},
		{RuleHeaderName, withHeader("A: b", "a"), withHeader("Content-Type", "a")},

		{RuleURLUserinfo, atURL("https://mcp.example.com@mcp.example.com/"), atURL("https://mcp.example.com/@org/server")},
		{RuleURLHTTPS, atURL("http://mcp.example.com"), atURL("HTTPS://mcp.example.com")},
		{RuleURLHTTPS, atURL("file:///etc/passwd"), atURL("https://mcp.example.com/etc/passwd")},
		{RuleURLSyntax, atURL("https://"), atURL("https://mcp.example.com:8443")},
		{RuleURLSyntax, atURL("https://mcp.example.com:99999"), atURL("https://mcp.example.com:65535")},
		{RuleURLPrivate, atURL("https://inside.example.com"), atURL("https://mcp.example.com.")},
		{RuleURLPrivate, atURL("https://unknown.example.com"), atURL("https://93.184.216.34")},
	} {
		for _, p := range []Policy{Strict, Local} {
			refused(t, options(p), file(c.bad), c.rule)
			accepted(t, options(p), file(c.good))
		}
	}
}

func TestTheRootIsJudged(t *testing.T) {
	for _, c := range []struct{ rule, bad, good string }{
		{RuleSchema, `[]`, `{}`},
		{RuleSchema, `{"mcpServers": []}`, `{"mcpServers": {}}`},
		{RuleDuplicateKey, `{"mcpServers": {}, "mcpServers": {}}`, `{"mcpServers": {}, "servers": {}}`},
		{RuleDuplicateKey, `{"s": {"command": "s"}, "x": 1, "x": 2}`, `{"s": {"command": "s"}, "x": 1}`},
		{RuleDuplicateKey, `{"mcp": {"servers": {}, "servers": {}}}`, `{"mcp": {"servers": {}, "inputs": []}}`},
		{RuleLimit, `{"x": [` + strings.Repeat("[],", maxBrackets-1) + `]}`, `{"x": [` + strings.Repeat("[],", maxBrackets-2) + `]}`},
	} {
		refused(t, options(Local), []byte(c.bad), c.rule)
		accepted(t, options(Local), []byte(c.good))
	}
}

func TestLocalWarnsOfAReferenceThatItCannotFill(t *testing.T) {
	for value, warnings := range map[string]int{"${command:x}": 1, "${env:X}": 0} {
		if r := Check(t.Context(), file(withEnv("A", value)), options(Local)); !r.OK || len(r.Findings) != warnings {
			t.Errorf("%s: %v", value, r.Findings)
		}
	}
}

func TestOfflineSkipsOnlyLookups(t *testing.T) {
	for _, p := range []Policy{Strict, Local} {
		o := options(p)
		o.Offline = true
		accepted(t, o, file(atURL("https://inside.example.com")))
		for _, host := range strings.Fields(`localhost:8080 LOCALHOST. a.localhost 127.0.0.1 127.1 2130706433 0x7f000001 0177.0.0.1 0.0.0.0
			[::1] [::ffff:127.0.0.1] [::ffff:a9fe:a9fe] [fd00::1] [fe80::1%25eth0] 10.1.2.3 172.16.0.1 192.168.1.1 100.64.0.1 169.254.169.254
			metadata.google.internal intranet localhost:${PORT}`) {
			refused(t, o, file(atURL("https://"+host+"/mcp")), RuleURLPrivate)
		}
	}
}

func list(n int, format string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(items, ",")
}

// Each of these is refused by Strict and accepted by Local.
func TestStrictAdds(t *testing.T) {
	named := func(name string) []byte { return []byte(`{"mcpServers": {"` + name + `": {"command": "node"}}}`) }
	servers := func(n int) []byte { return []byte(`{"mcpServers": {` + list(n, `"s%d": {"command": "node"}`) + `}}`) }
	padded := func(n int) []byte { return fmt.Appendf(nil, "%-*s", n, named("a")) }
	args := func(n int) []byte { return file(`{"command": "node", "args": [` + list(n, `"a%d"`) + `]}`) }
	node := file(command("node s.js"))
	for _, c := range []struct {
		rule      string
		bad, good []byte
	}{
		{RuleLimit, padded(64<<10 + 1), padded(64 << 10)},
		{RuleLimit, servers(33), servers(32)},
		{RuleLimit, args(65), args(64)},
		{RuleLimit, file(withEnv("A", strings.Repeat("é", 4097))), file(withEnv("A", strings.Repeat("é", 4096)))},
		{RuleLimit, file(`{"type": "http", "url": "https://mcp.example.com", "headers": {` + list(17, `"h%d": "v"`) + `}}`), node},
		{RuleSyntax, file(`{"command": "node",}`), node},
		{RuleSyntax, file(`/* why */ {"command": "node"}`), node},
		{RuleSyntax, nil, []byte("{}")},
		{RuleUnknownField, []byte(`{"servers": {}}`), []byte(`{"mcpServers": {}}`)},
		{RuleUnknownField, []byte(`{"McpServers": {}}`), node},
		{RuleUnknownField, file(`{"command": "node", "Args": []}`), node},
		{RuleUnknownField, file(`{"command": "node", "cwd": "."}`), node},
		{RuleUnknownField, file(`{"command": "node", "headers": {}}`), node},
		{RuleSchema, file(`{"command": "node", "env": {"PORT": 80}}`), file(withEnv("PORT", "80"))},
		{RuleSchema, file(`{"command": "node", "args": null}`), node},
		{RuleSchema, file(`{"command": "node", "env": {"A": null}}`), node},
		{RuleTransport, file(`{"url": "https://mcp.example.com"}`), file(atURL("https://mcp.example.com"))},
		{RuleTransport, file(`{"type": "streamable-http", "url": "https://mcp.example.com"}`), node},
		{RuleServerName, named("@org/my server"), named("my_server-2")},
		{RuleServerName, named(strings.Repeat("a", 65)), named(strings.Repeat("a", 64))},
		{RuleReservedName, named("trinity"), named("trinity2")},
		{RuleReservedName, named("PolyCode"), named("poly")},
		{RuleCommandPath, file(command("/usr/bin/npx pkg")), file(command("npx -y @upstash/context7-mcp"))},
		{RuleCommandPath, file(command(`npx\evil`)), file(command("uvx pkg"))},
		{RuleCommandAllowlist, file(command("ruby s.rb")), file(command("python3 s.py"))},
		{RuleCommandAllowlist, file(command("Node s.js")), file(command("python s.py"))},
		{RuleShellCharacter, file(command("uvx pkg>=1.0")), file(command("uvx pkg==1.0"))},
		{RuleShellCharacter, file(command("node a;b")), node},
		{RuleShellCharacter, file(command("node a&b")), node},
		{RuleShellCharacter, file(command("node a|b")), node},
		{RuleShellCharacter, file(command("node $(id)")), node},
		{RuleShellCharacter, file(command("node `id`")), node},
		{RuleShellCharacter, file(command("node s.js ${DIR}")), node},
		{RuleShellCharacter, file(withEnv("A", "${B}$(id)")), file(withEnv("A", "${B}-${C}"))},
		{RuleShellCharacter, file(withHeader("Accept", "a|b")), node},
		{RuleShellCharacter, file(atURL("https://mcp.example.com/a;b")), file(atURL("https://mcp.example.com/?a&b"))},
		{RuleDockerFiles, file(command("docker run -v /srv/data:/data img")), file(command("docker run -v data:/data img"))},
		{RuleDockerFiles, file(command("docker run -v .:/data img")), file(command("docker run -v /data img"))},
		{RuleDockerFiles, file(command("docker run --mount type=bind,src=/srv,dst=/d img")), file(command("docker run --mount type=volume,src=v,dst=/d img"))},
		{RuleDockerFiles, file(command("docker run --env-file .env img")), file(command("docker run img --env-file .env"))},
		{RuleDockerFiles, file(command("docker compose run s")), node},
		{RuleHeaderName, file(withHeader("X-Forwarded-For", "a")), file(withHeader("X-API-KEY", "${K}"))},
		{RuleReferenceSyntax, file(withEnv("A", "${B:-c}")), file(withEnv("A", "${B}"))},
		{RuleReferenceSyntax, file(withEnv("A", "${env:B}")), node},
		{RuleReferenceSyntax, file(withEnv("A", "${PATH")), node},
		{RuleReferenceSyntax, file(withEnv("A", "${PA${X}TH}")), node},
		{RuleReferenceSyntax, file(withEnv("A", "${1A}")), node},
		{RuleReservedVariable, file(withEnv("A", "x${PATH}y")), file(withEnv("A", "x${PATHS}y"))},
		{RuleReservedVariable, file(withEnv("A", "${HOME}")), node},
		{RuleReservedVariable, file(withEnv("A", "${LD_ANYTHING}")), node},
		{RuleReservedVariable, file(withEnv("A", "${NODE_OPTIONS}")), node},
		{RuleReservedVariable, file(withHeader("Accept", "${PYTHONPATH}")), node},
		{RuleReservedVariable, file(withEnv("PATH", "/opt/bin")), node},
		{RuleReservedVariable, file(withEnv("PYTHONPATH", "src")), node},
		{RuleURLVariable, file(atURL("https://${HOST}/mcp")), file(atURL("https://mcp.example.com/${TENANT}"))},
		{RuleURLVariable, file(atURL("${URL}")), node},
	} {
		refused(t, options(Strict), c.bad, c.rule)
		accepted(t, options(Local), c.bad)
		accepted(t, options(Strict), c.good)
	}
	o := options(Strict)
	o.ReservedNames = []string{"mine"}
	refused(t, o, named("mine"), RuleReservedName)
	accepted(t, o, named("trinity"))
}

func TestLocalRefusesWhatOnlyItCouldRead(t *testing.T) {
	for _, c := range []struct{ rule, bad, good string }{
		{RuleProtectedVariable, command("s ${env:OPENAI_API_KEY}"), command("s ${env:MY_KEY}")},
		{RuleProtectedVariable, command("s ${A:-${OPENAI_API_KEY}}"), command("s ${A:-${B}}")},
		{RuleProtectedVariable, command("s ${input:openai-api-key}"), command("s ${input:api-key}")},
		{RuleProtectedVariable, command("s $GEMINI_API_KEY"), command("s GEMINI_API_KEY")},
		{RuleProtectedVariable, command("s %GEMINI_API_KEY%"), command("s %APPDATA%")},
		{RuleProtectedVariable, `{"command": "s", "x": ["${XAI_API_KEY}"]}`, `{"command": "s", "x": ["${X}"]}`},
		{RuleLiteralSecret, withEnv("A", "${A:-"+token+"}"), withEnv("API_KEY", "<your key>")},
		{RuleLiteralSecret, command("s postgres://app:s3cr3tPw9@db/x"), command("s postgres://app:${PW}@db/x")},
		{RuleLiteralSecret, withEnv("A", token), withEnv("A", "ghp_"+strings.Repeat("x", 36))},
		{RuleInlineCode, command("${SH:-sh} ${F:--c} id"), command("${SH:-sh} ${F:-s.sh}")},
		{RuleURLPrivate, atURL("${U:-https://localhost}/mcp"), atURL("${U:-https://mcp.example.com}/mcp")},
		{RuleURLHTTPS, atURL("http://${HOST}/mcp"), atURL("https://${HOST}/mcp")},
		{RuleURLUserinfo, atURL("https://${U}:${P}@mcp.example.com"), atURL("https://mcp.example.com:${PORT}/")},
		{RuleLookAlike, command("/usr/bіn/node"), command("/home/Иван/josé/项目/server")},
		{RuleEnvInjection, command("env LD_PRELOAD=x s"), command("env A=x s")},
		{RuleEnvInjection, command("sudo LD_PRELOAD=x s"), command("sudo A=x s")},
		{RuleInlineCode, command("perl -Mstrict;x s.pl"), command("perl -Mlib=lib s.pl")},
		{RuleControlCharacter, `{"command": "s", "cwd": "C:\new"}`, `{"command": "s", "cwd": "C:\\new"}`},
		{RuleDuplicateKey, `{"command": "s", "x": {"a": 1, "a": 2}}`, `{"command": "s", "x": {"a": 1}}`},
		{RuleDuplicateKey, `{"url": "https://mcp.example.com", "serverUrl": "https://mcp.example.com/2"}`, `{"type": "http", "transport": "streamable-http", "url": "https://mcp.example.com"}`},
		{RuleLiteralSecret, command("s postgres://postgres:s3cr3tPw9@localhost/x"), command("s postgres://postgres:postgres@localhost/x")},
		{RuleTransport, `{"command": "", "url": ""}`, `{"command": "s", "url": "", "type": ""}`},
		{RuleURLHTTPS, `{"transport": {"type": "sse", "url": "http://mcp.example.com"}}`, `{"transport": {"type": "sse", "url": "https://mcp.example.com"}}`},
		{RuleDuplicateKey, `{"command": "s", "transport": {"command": "t"}}`, `{"command": "s", "transport": {"type": "stdio"}}`},
		{RuleSchema, `{"command": "s", "disabled": "yes"}`, `{"command": "s", "disabled": true}`},
	} {
		refused(t, options(Local), file(c.bad), c.rule)
		accepted(t, options(Local), file(c.good))
	}
}

func TestLocalReadsFilesAsOtherClientsWriteThem(t *testing.T) {
	const servers = `{"@a/b c": {"command": "C:\\Program Files\\s.exe", "args": ["${workspaceFolder}", 80], "cwd": "x", "disabled": true, "timeout": 5,},
		"r": {"url": "https://mcp.example.com/sse"}}`
	want := []Entry{
		{Server: Server{Name: "@a/b c", Transport: Stdio, Command: `C:\Program Files\s.exe`, Args: []string{"${workspaceFolder}", "80"}, Cwd: "x", Disabled: true}},
		{Server: Server{Name: "r", Transport: SSE, URL: "https://mcp.example.com/sse"}},
	}
	for _, config := range []string{
		servers, "\ufeff" + servers + "// the end",
		`{"theme": "dark", "mcpServers": ` + servers + "}\r\n",
		`{"inputs": [{"id": "k"}], /* VS Code */ "servers": ` + servers + "}",
		`{"mcp": {"servers": ` + servers + "}}",
	} {
		r := Check(t.Context(), []byte(config), options(Local))
		if !r.OK || !reflect.DeepEqual(r.Entries, want) || !slices.ContainsFunc(r.Findings, func(f Finding) bool { return strings.Contains(f.Message, "timeout") }) {
			t.Errorf("%s\n%+v", config, r)
		}
	}
}

func TestReportGivesEveryFindingItsPlaceAndNoSecret(t *testing.T) {
	config := `{"mcpServers": {
  "good": {"command": "node"},
  "é": {"command": "sh", "args": ["-c", "x"],
    "env": {"T": "` + token + `", "` + token + `": "x"}, "` + token + `": 1},
  "` + token + `": {"url": "http://u:` + token + `@localhost"}
}}`
	r := Check(t.Context(), []byte(config), options(Local))
	var got []string
	for _, f := range r.Findings {
		got = append(got, fmt.Sprintf("%d:%d %s %s", f.Line, f.Column, f.Server, f.Rule))
	}
	want := []string{"3:35 é inline-code", "4:18 é literal-secret", "4:62 é env-name", "4:112 é unknown-field", "5:3 [REDACTED] literal-secret",
		"5:55 [REDACTED] literal-secret", "5:55 [REDACTED] url-https", "5:55 [REDACTED] url-userinfo", "5:55 [REDACTED] url-private"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
	if out, _ := json.Marshal(r); strings.Contains(string(out), token[4:20]) || !strings.Contains(string(out), `{"ok":false,"servers":["good","é","[REDACTED]"],"findings":[{"rule":`) {
		t.Errorf("report: %s", out)
	}
	if len(r.Entries[0].Errors) != 0 || len(r.Entries[1].Errors) != 3 {
		t.Errorf("a bad server must withhold only itself: %+v", r.Entries)
	}
	r = Check(t.Context(), []byte("{\n \"é\": "+token+"}"), options(Local))
	if f := r.Findings[0]; f.Rule != RuleSyntax || f.Line != 2 || f.Column != 7 || strings.Contains(f.Message, token) {
		t.Errorf("syntax error: %+v", f)
	}
}

func TestExpand(t *testing.T) {
	s := Server{Command: "${A}", Args: []string{"${env:A}/${B:-${C:-c}}", "${input:api-key}", "${D}", "${command:x}"}, Env: map[string]string{"E": "${EMPTY:-e}"}}
	values := map[string]string{"A": "${D}", "API_KEY": "k", "EMPTY": ""}
	got, missing := s.Expand(func(name string) (string, bool) { v, ok := values[name]; return v, ok })
	want := Server{Command: "${D}", Args: []string{"${D}/c", "k", "${D}", "${command:x}"}, Env: map[string]string{"E": "e"}}
	if !reflect.DeepEqual(got, want) || !slices.Equal(missing, []string{"D"}) || s.Args[1] == "k" {
		t.Errorf("got %+v, missing %q", got, missing)
	}
	if names := s.Variables(); !slices.Equal(names, []string{"A", "API_KEY", "B", "C", "D", "EMPTY"}) {
		t.Errorf("variables: %q", names)
	}
	if found := CheckExpanded(Server{Command: "sh", Args: []string{"-c", "x"}}, false); len(found) != 1 || found[0].Rule != RuleInlineCode {
		t.Errorf("a flag from a variable: %v", found)
	}
	if found := CheckExpanded(Server{URL: "https://mcp.example.com", Headers: map[string]string{"A": "b\r\nC: d"}}, false); len(found) != 1 || found[0].Rule != RuleControlCharacter {
		t.Errorf("a line break from a variable: %v", found)
	}
	if found := CheckExpanded(Server{Command: "s", Env: map[string]string{"T": token + "\n"}}, false); len(found) != 0 {
		t.Errorf("an expanded secret is no finding: %v", found)
	}
}

const typical = `{"mcpServers": {
  "docs": {"command": "npx", "args": ["-y", "@upstash/context7-mcp"]},
  "db": {"command": "python3", "args": ["-u", "tools/db.py", "--port", "5432"], "env": {"DB_PASSWORD": "${DB_PASSWORD}", "LOG": "info"}},
  "tracker": {"type": "http", "url": "https://mcp.example.com/mcp", "headers": {"Authorization": "Bearer ${API_TOKEN}"}}
}}`

func FuzzCheck(f *testing.F) {
	f.Add(typical)
	for _, line := range []string{"cmd /c npm exec -- uv run python -Ic x", "docker run --mount type=bind,src=/ -itv C:\\:/c i sh", "deno run -A npm:x ${A:-${B}}", "pwsh -ep a -c"} {
		f.Add(string(file(command(line))))
	}
	f.Fuzz(func(t *testing.T, config string) {
		strict := Check(t.Context(), []byte(config), options(Strict))
		local := Check(t.Context(), []byte(config), options(Local))
		if strict.OK && !local.OK {
			t.Errorf("Strict accepts what Local refuses: %v", local.Findings)
		}
		for _, r := range []Report{strict, local} {
			if r.OK != (len(errorRules(r)) == 0) || slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Line < 1 || f.Column < 1 }) {
				t.Errorf("inconsistent report: %+v", r)
			}
			for _, e := range r.Entries {
				if e.Server.Launch(); len(e.Errors) == 0 && (e.Server.Transport == "" || e.Server.Command+e.Server.URL == "") {
					t.Errorf("an accepted server cannot start: %+v", e)
				}
			}
		}
	})
}

func BenchmarkCheck(b *testing.B) {
	run := func(name string, p Policy, config []byte) {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(config)))
			for b.Loop() {
				if !Check(b.Context(), config, Options{Policy: p, Offline: true, AllowLaunchers: true}).OK {
					b.Fatal("refused")
				}
			}
		})
	}
	run("typical/strict", Strict, []byte(typical))
	run("typical/local", Local, []byte(typical))
	for _, n := range []int{10, 100, 1000, 10000} {
		run(fmt.Sprint("servers/", n), Local, []byte("{"+list(n, `"s%d": `+withEnv("TOKEN", "${TOKEN}"))+"}"))
	}
}
