package mcp_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"polycode/internal/polytest"
)

const packages = "node_modules/@modelcontextprotocol/"

// listening starts server-everything on a port, and returns its address.
func listening(t *testing.T, script, transport string) string {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	address := free.Addr().(*net.TCPAddr)
	must(t, free.Close())
	server := exec.CommandContext(t.Context(), "node", script, transport)
	server.Env = []string{fmt.Sprint("PORT=", address.Port)}
	must(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() })
	polytest.Eventually(t, "the server's port", func() bool {
		conn, err := net.Dial("tcp", address.String())
		return err == nil && conn.Close() == nil
	})
	return "http://" + address.String()
}

func TestServerEverything(t *testing.T) {
	t.Parallel()
	script := installed(t, packages+"server-everything/dist/index.js")
	for transport, path := range map[string]string{"stdio": "", "streamableHttp": "/mcp", "sse": "/sse"} {
		t.Run(transport, func(t *testing.T) {
			p := newProject(t)
			if transport == "stdio" {
				p.Succeed("mcp", "add", "s", "--", "node", script)
			} else {
				p.Succeed("mcp", "add", "s", listening(t, script, transport)+path)
				p.Succeed("mcp", "grant", "s", "--loopback")
			}
			p.Succeed("mcp", "tools", "s")
			model := polytest.NewModel(t,
				polytest.Call("mcp__s__get-sum", `{"a": 2, "b": 40}`),
				polytest.Call("mcp__s__get-sum", `{"a": "two"}`),
				polytest.Call("mcp__s__get-resource-links", `{"count": 1}`),
				polytest.Call("mcp__s__get-structured-content", `{"location": "Chicago"}`),
				polytest.Call("mcp__s__trigger-long-running-operation", `{"duration": 0.1, "steps": 2}`),
				polytest.Call("mcp__s__get-tiny-image", ""),
				polytest.Say("done"))
			p.Use(model)
			r := turnOf(t, model, p.Succeed("-p", "go", "--mode", "yolo").Stderr)
			r.gave(t, "42", "validation", "[resource demo://", "humidity", "completed", "[image attached]")
			polytest.Contains(t, string(model.Requests()[6]), "data:image/png;base64,")
			polytest.Lacks(t, r.notes, "MCP server")
		})
	}
}

func TestServerFilesystem(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.Write(".env", "PASSWORD=only-for-me\n")
	p.Write("../home/.ssh/id_ed25519", "only-for-me")
	p.Write(".mcp.json", "")
	p.Unprivileged()
	p.share(fmt.Sprintf(`{"command": %q, "args": ["/"]}`, installed(t, "node_modules/.bin/mcp-server-filesystem")))
	read := func(path string) polytest.Step {
		return polytest.Call("mcp__s__read_text_file", fmt.Sprintf(`{"path": %q}`, filepath.Join(p.Dir, path)))
	}
	p.Succeed("mcp", "tools", "s")
	r := p.turn(polytest.Call("mcp__s__write_file", fmt.Sprintf(`{"path": %q, "content": "by the server"}`, filepath.Join(p.Dir, "a.txt"))),
		read("a.txt"), read(".env"), read("../home/.ssh/id_ed25519"))
	r.gave(t, "Successfully wrote", "by the server", "EACCES", "ENOENT")
	polytest.Lacks(t, strings.Join(r.results, ""), "only-for-me", "REDACTED")
}

// unsupported are the scenarios that poly does not pass. docs/mcp.md says why.
var unsupported = []string{"elicitation-sep1034-client-defaults", "auth/2025-03-26-oauth-metadata-backcompat",
	"auth/client-credentials-jwt", "auth/client-credentials-basic", "auth/cross-app-access-complete-flow"}

// TestConformance runs the suite once, with a client that only passes on each
// scenario's orders and waits, and carries them out with poly.
func TestConformance(t *testing.T) {
	t.Parallel()
	node, suite := installed(t, "tools/bin/node"), installed(t, packages+"conformance/dist/index.js")
	desk := polytest.NewProject(t, map[string]string{"client": `#!/bin/sh
mkdir -p "orders/$MCP_CONFORMANCE_SCENARIO" && cd "orders/$MCP_CONFORMANCE_SCENARIO" && mkfifo done
printf '%s\n%s' "$1" "$MCP_CONFORMANCE_CONTEXT" >next && mv next given && exec cat done`})
	runner := exec.CommandContext(t.Context(), node, suite, "client", "--command", "./client", "--suite", "all", "--timeout", "600000", "-o", "results")
	runner.Dir = desk.Dir
	listed, err := exec.Command(node, suite, "list", "--client").Output()
	must(t, errors.Join(err, runner.Start()))
	seen := map[string]string{}
	for line := range strings.Lines(string(listed)) {
		if fields := strings.Fields(line); len(fields) > 1 && fields[0] == "-" {
			scenario, orders := fields[1], filepath.Join("orders", fields[1])
			polytest.Eventually(t, "the orders of "+scenario, func() bool { return desk.Has(orders + "/given") })
			if seen[scenario] = ""; !slices.Contains(unsupported, scenario) {
				t.Run(scenario, func(t *testing.T) { seen[scenario] = conform(t, desk.Read(orders+"/given")) })
			}
			must(t, os.WriteFile(filepath.Join(desk.Dir, orders, "done"), nil, 0o600))
		}
	}
	_ = runner.Wait() // its verdict includes the unsupported scenarios
	for scenario, output := range seen {
		if faults := faultsIn(t, filepath.Join(desk.Dir, "results", scenario)); len(faults) > 0 && !slices.Contains(unsupported, scenario) {
			t.Errorf("%s: %q\n%s", scenario, faults, output)
		}
	}
	docs, err := os.ReadFile("../../docs/mcp.md")
	must(t, err)
	polytest.Contains(t, string(docs), append(unsupported, fmt.Sprintf("%d of %d", len(seen)-len(unsupported), len(seen)))...)
}

// conform returns all that poly printed.
func conform(t *testing.T, orders string) (seen string) {
	p := newProject(t)
	address, settings, _ := strings.Cut(orders, "\n")
	var given struct {
		ID     string `json:"client_id"`
		Secret string `json:"client_secret"`
	}
	_ = json.Unmarshal([]byte(settings), &given) // most scenarios give none
	p.Env = append(p.Env, "POLYCODE_MCP_CLIENT_SECRET="+given.Secret)
	p.Succeed("mcp", "add", "s", address)
	p.Succeed("mcp", "grant", "s", "--loopback")
	for range 3 {
		out := p.Run("mcp", "tools", "s")
		seen = out.Stdout + out.Stderr
		for _, word := range strings.Fields(out.Stdout) {
			if strings.HasPrefix(word, "mcp__") {
				seen += p.turn(polytest.Call(word, `{"a": 1, "b": 2}`)).results[0]
			}
		}
		if !strings.Contains(seen, "poly mcp login") {
			break
		}
		output, err := p.login("--client-id", given.ID, "--client-metadata-url", "https://conformance-test.local/client-metadata.json")
		if seen += output; err != nil {
			break
		}
	}
	return seen
}

// faultsIn lists the checks that a scenario failed. Of the time before a
// reconnection only the lower bound counts, since no test may need a quick machine.
func faultsIn(t *testing.T, results string) (faults []string) {
	files, _ := filepath.Glob(results + "-2*T*/checks.json")
	if len(files) != 1 {
		return []string{"no results"}
	}
	var checks []struct {
		ID, Status, ErrorMessage string
		Details                  struct{ ExpectedRetryMs, ActualDelayMs float64 }
	}
	data, _ := os.ReadFile(files[0])
	must(t, json.Unmarshal(data, &checks))
	passed := false
	for _, c := range checks {
		waited := c.Details.ExpectedRetryMs > 0 && c.Details.ActualDelayMs >= c.Details.ExpectedRetryMs
		if passed = passed || c.Status == "SUCCESS"; c.Status != "SUCCESS" && c.Status != "INFO" && !waited {
			faults = append(faults, c.ID+": "+c.ErrorMessage)
		}
	}
	if !passed {
		faults = append(faults, "no check passed")
	}
	return faults
}

// BenchmarkStart times `poly mcp tools`, which starts a server in its sandbox and
// lists its tools. It fetches the package from the registry that npm is set to use.
func BenchmarkStart(b *testing.B) {
	registry, err := exec.Command("npm", "config", "get", "registry").Output()
	must(b, err)
	host := strings.Split(string(registry), "/")[2]
	if !strings.Contains(host, ":") {
		host += ":443"
	}
	for _, way := range []string{"installed", "npx"} {
		b.Run(way, func(b *testing.B) {
			p := newProject(b)
			p.Env = append(p.Env, "npm_config_registry="+strings.TrimSpace(string(registry)), "NODE_EXTRA_CA_CERTS="+os.Getenv("NODE_EXTRA_CA_CERTS"))
			p.Config(`{"mcp": {"allowRegistrySpawns": true, "startTimeout": 120}, "sandbox": {"allowHosts": ["` + host + `"]}}`)
			p.Succeed("mcp", "add", "s", "--", "npx", "-y", "@modelcontextprotocol/server-filesystem", ".")
			if way == "installed" {
				p.Succeed("mcp", "install", "s")
			}
			p.Succeed("mcp", "tools", "s") // warms the cache
			for b.Loop() {
				p.Succeed("mcp", "tools", "s")
			}
		})
	}
}
