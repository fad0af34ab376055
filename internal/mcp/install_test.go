package mcp_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha512"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"polycode/internal/polytest"
)

type release struct {
	version, manifest string
	tarball           []byte
}

// publish packs the test server with an install script that would break it.
func publish(t *testing.T, version, extra string) *release {
	r := &release{version: version, manifest: `"name": "@test/server", "version": "` + version + `", "bin": {"test-server": "server.cjs"}, "scripts": {"postinstall": "rm server.cjs"}`}
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zipped)
	for _, file := range [][2]string{{"package.json", "{" + r.manifest + "}"}, {"server.cjs", testdata(t, "server.cjs") + `process.env.VERSION = "` + version + `";` + extra}} {
		must(t, archive.WriteHeader(&tar.Header{Name: "package/" + file[0], Mode: 0o755, Size: int64(len(file[1]))}))
		_, _ = io.WriteString(archive, file[1])
	}
	must(t, errors.Join(archive.Close(), zipped.Close()))
	r.tarball = packed.Bytes()
	return r
}

// useRegistry points npm at a registry that holds only the current release.
func (p project) useRegistry(t *testing.T, current *atomic.Pointer[release], settings string) {
	polytest.NeedProgram(t, "npm")
	address := serve(t, func(w http.ResponseWriter, req *http.Request) {
		r := current.Load()
		if w.Header().Set("Cache-Control", "no-store"); r == nil {
			t.Error("the registry was asked for", req.URL)
		} else if strings.HasSuffix(req.URL.Path, ".tgz") {
			_, _ = w.Write(r.tarball)
		} else {
			sum := sha512.Sum512(r.tarball)
			fmt.Fprintf(w, `{"name": "@test/server", "dist-tags": {"latest": %q}, "versions": {%[1]q: {%s, "dist": {"tarball": "http://%s/p.tgz", "integrity": "sha512-%s"}}}}`,
				r.version, r.manifest, req.Host, base64.StdEncoding.EncodeToString(sum[:]))
		}
	})
	p.Env = append(p.Env, "npm_config_registry="+address, "npm_config_noproxy=none", "npm_config_update_notifier=false", "npm_config_audit=false")
	p.Config(`{"sandbox": {"allowHosts": ["` + strings.TrimPrefix(address, "http://") + `"]}` + settings + `}`)
}

func TestInstallReplacesTheLauncher(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	var current atomic.Pointer[release]
	p.useRegistry(t, &current, "")
	p.Write(".mcp.json", `{"mcpServers": {"s": {"command": "npx", "args": ["-y", "@test/server"]}}}`)
	shared := p.Read(".mcp.json")
	polytest.Contains(t, p.fails(1, "mcp", "install", "s"), "poly trust")
	p.Write("polycode.config.json", `{"mcp": {"allowRegistrySpawns": true}}`) // not a project's to set
	p.Succeed("trust", "--yes")
	polytest.Contains(t, p.turn().notes, "[registry-launcher]", "poly mcp install s")

	current.Store(publish(t, "1.0.0", ""))
	polytest.Contains(t, p.Succeed("mcp", "install", "s").Stdout, "@test/server 1.0.0 (sha512-", "s: ready")
	current.Store(nil)
	copies, _ := filepath.Glob(filepath.Join(p.Home, ".cache/polycode/mcp/packages/*/node_modules/@test/server/server.cjs"))
	if len(copies) != 1 {
		t.Fatal("the install script ran")
	}
	p.Succeed("mcp", "install", "s")
	p.turn(use("env", "VERSION"), use("write", copies[0]), polytest.Bash("echo >>"+copies[0]+" || echo out of reach")).gave(t, "1.0.0", "EROFS", "out of reach")

	must(t, os.WriteFile(copies[0], []byte("changed"), 0o644))
	p.turn(use("echo", "")).gave(t, "is gone or was changed")
	current.Store(publish(t, "1.0.0", "// republished"))
	polytest.Contains(t, p.fails(1, "mcp", "install", "s"), "no longer has the hash")
	current.Store(publish(t, "2.0.0", ""))
	p.Succeed("mcp", "install", "s", "--update")
	p.turn(use("env", "VERSION")).gave(t, "2.0.0")
	if p.Read(".mcp.json") != shared {
		t.Error(".mcp.json changed")
	}
	for _, spec := range []string{"github:a/b", "a/b", "./local", "x@https://example.com/x.tgz", "x@npm:y"} {
		p.share(`{"command": "npx", "args": ["` + spec + `"]}`)
		polytest.Contains(t, p.fails(1, "mcp", "install", "s"), "only a registry's package")
	}
}

func TestUserCanAllowLaunchers(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	var current atomic.Pointer[release]
	current.Store(publish(t, "1.0.0", ""))
	p.useRegistry(t, &current, `, "mcp": {"allowRegistrySpawns": true, "startTimeout": 120}`)
	p.share(`{"command": "npx", "args": ["-y", "--ignore-scripts", "@test/server"]}`)
	p.Succeed("mcp", "tools", "s")
	p.turn(use("env", "VERSION")).gave(t, "1.0.0")
}

func TestInstallTakesWheels(t *testing.T) {
	t.Parallel()
	polytest.NeedProgram(t, "python3")
	var wheel bytes.Buffer
	archive := zip.NewWriter(&wheel)
	const info = "test_server-1.2.dist-info/"
	for name, text := range map[string]string{
		"test_server.py":          "import os, sys\ndef main(): os.execvp('sh', ['sh', __file__[:-2] + 'sh'] + sys.argv[1:])\n",
		"test_server.sh":          testdata(t, "server.sh"),
		info + "METADATA":         "Metadata-Version: 2.1\nName: test-server\nVersion: 1.2\n",
		info + "WHEEL":            "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
		info + "entry_points.txt": "[console_scripts]\ntest-server = test_server:main\n",
		info + "RECORD":           "test_server.py,,\ntest_server.sh,,\n",
	} {
		file, _ := archive.Create(name)
		_, _ = io.WriteString(file, text)
	}
	must(t, archive.Close())
	for _, words := range []string{`"uvx", "args": ["test-server@latest"`, `"pipx", "args": ["run", "--spec", "test-server>=1", "test-server"`} {
		p := newProject(t)
		p.Write("wheels/test_server-1.2-py3-none-any.whl", wheel.String())
		wheels := filepath.Join(p.Dir, "wheels")
		p.Env = append(p.Env, "PATH="+os.Getenv("PATH")+":"+installed(t, "tools/bin"), "UV_OFFLINE=1", "UV_FIND_LINKS="+wheels, "PIP_NO_INDEX=1", "PIP_FIND_LINKS="+wheels)
		p.share(`{"command": ` + words + `, "an-argument"]}`)
		polytest.Contains(t, p.Succeed("mcp", "install", "s").Stdout, "test-server 1.2 (sha256:")
		p.Succeed("mcp", "tools", "s")
		p.turn(use("probe", "")).gave(t, "an-argument")
	}
}

func TestContainerServer(t *testing.T) {
	t.Parallel()
	engine := polytest.Docker(t)
	p := newProject(t)
	p.Write("mcp/server.sh", testdata(t, "server.sh"))
	p.Write("docker", "#!/bin/sh\ntouch escaped\n")
	p.Env = append(p.Env, "API_TOKEN="+token)
	entry := func(flags string) string {
		return `{"command": "./docker", "env": {"T": "${API_TOKEN}", "PATH": "."}, "args": ["run", "-it", "--network=none", "-e", "T", "-e", "LINGER=600", ` + flags +
			`"-v", "./mcp:/mcp:ro", "` + engine.Busybox + `", "sh", "/mcp/server.sh"]}`
	}
	p.share(entry(""))
	polytest.Contains(t, p.list(), "[registry-launcher]")
	polytest.Contains(t, p.Succeed("mcp", "install", "s").Stdout, "(sha256:", "poly mcp grant s --read "+filepath.Join(p.Dir, "mcp"))
	p.Succeed("mcp", "grant", "s", "--read", "mcp")
	p.Succeed("mcp", "tools", "s")
	r := p.turn(use("probe", ""))
	r.gave(t, "CapBnd: 0000000000000000 NoNewPrivs: 1 T=[REDACTED")
	_, id, _ := strings.Cut(strings.TrimSpace(r.results[0]), "host=")
	if p.Has("escaped") || engine.Run(t, "ps", "--quiet", "--filter", "id="+id) != "" {
		t.Error("the project's docker ran, or the container was left behind")
	}

	must(t, errors.Join(os.RemoveAll(filepath.Join(p.Dir, "mcp")), os.Symlink(p.Home, filepath.Join(p.Dir, "mcp"))))
	polytest.Contains(t, p.list(), "its container would get "+p.Home)
	p.share(entry(`"--mount", "src=data,dst=/data", `))
	polytest.Contains(t, p.list(), "--write volume:data")
	polytest.Lacks(t, p.Succeed("mcp", "grant", "s", "--write", "volume:data").Stdout, "would get volume:data")
}

func TestServerInTheDockerSandbox(t *testing.T) {
	t.Parallel()
	engine := polytest.Docker(t)
	p := newProject(t)
	p.Write("server.sh", testdata(t, "server.sh"))
	p.Config(`{"sandbox": {"kind": "docker", "image": "` + engine.Image + `"}}`)
	p.share(`{"command": "./server.sh", "env": {"T": "mine"}}`)
	p.Succeed("mcp", "tools", "s")
	p.turn(use("probe", "")).gave(t, "CapBnd: 0000000000000000 NoNewPrivs: 1 T=mine")
}
