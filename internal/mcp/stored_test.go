package mcp

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"polycode/internal/dirs"
	"polycode/internal/keys"
	"polycode/internal/store"
	"polycode/mcpconfig"
	"polycode/redact"
)

// The names matter as much as the content: under another, a grant or pin would be lost.
func TestVersion1Opens(t *testing.T) {
	dir := t.TempDir()
	m := &Manager{Dirs: dirs.Dirs{Config: dir, State: dir}, Keys: keys.New(keys.Options{ConfigDir: dir}), Redactor: redact.New(nil)}
	fixture := func(name string) []byte {
		data, err := os.ReadFile("testdata/v1/" + name)
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	for name, path := range map[string]string{"record.json": "mcp/44f7e49ec9e9b54f45a161add09b5e63.json", "installed.json": "mcp/packages/3062022ebeeea288d667a9705d83d938.json"} {
		if err := store.WriteFile(filepath.Join(dir, path), fixture(name)); err != nil {
			t.Fatal(err)
		}
	}

	servers, _ := m.parse(t.Context(), "", []byte(`{"s": {"command": "node", "args": ["server.js"], "env": {"A": "b"}}}`))
	r, err := recordIn(dir, servers[0]).Load()
	if err != nil || r.Grant.String() != "reach example.com; read /srv/in; write /srv/out; run without a sandbox; be reached on this machine" ||
		r.Footprint["server.js"] == "" || !pendingTools(r.Tools, r.Offered).blocks {
		t.Errorf("record %s: %+v, %v", servers[0].id, r, err)
	}

	launch := mcpconfig.Launch{Registry: mcpconfig.NPM, Package: "@test/server"}
	in, err := m.installRecord(launch).Load()
	if program, _ := in.program(launch); in.Version != "1.0.0" || !slices.Equal(program, []string{"node", filepath.Join(in.Dir, "node_modules/@test/server/index.js")}) {
		t.Errorf("%s: %+v, %v", m.installRecord(launch).Path, in, err)
	}

	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "unix:path="+dir+"/no-bus")
	credentials := store.File[map[string]string]{Path: filepath.Join(dir, "credentials.json"), Version: 1}
	err = credentials.Update(func(stored *map[string]string) error {
		*stored = map[string]string{"mcp-login:7a930d27a3f5c4643da88c1794444840": string(fixture("login.json"))}
		return nil
	})
	l := m.loginOf(&startPlan{final: mcpconfig.Server{URL: "https://mcp.example.com/mcp"}}, nil)
	if token := l.token(t.Context(), ""); token != "stored-access" {
		t.Errorf("%s: %q, %v", l.key, token, err)
	}
}
