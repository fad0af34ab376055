package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"polycode/internal/polytest"
)

const credentialsFile = "../home/.config/polycode/credentials.json"

// keylessProject has a model but not its key.
func keylessProject(t *testing.T) (*polytest.Project, *polytest.Model) {
	p, m := polytest.NewProject(t, nil), polytest.NewModel(t)
	p.Env = append(p.Env, "POLYCODE_BASE_URL="+m.URL, "POLYCODE_MODEL=openai-compatible:test")
	return p, m
}

func storeKey(p *polytest.Project, provider, input string) polytest.Outcome {
	p.Stdin = input
	defer func() { p.Stdin = "" }()
	return p.Run("keys", "set", provider)
}

// listedKeys returns the output of keys list with single spaces.
func listedKeys(t *testing.T, p *polytest.Project) string {
	out := p.Succeed("keys", "list")
	polytest.Lacks(t, out.Stdout+out.Stderr, polytest.ModelKey[:10], polytest.ModelKey[len(polytest.ModelKey)-4:])
	return strings.Join(strings.Fields(out.Stdout+out.Stderr), " ")
}

func TestKeysSetListRemove(t *testing.T) {
	for _, backend := range []string{"file", "keychain"} {
		t.Run(backend, func(t *testing.T) {
			p, _ := keylessProject(t)
			if backend == "keychain" {
				p.Env = append(p.Env, "DBUS_SESSION_BUS_ADDRESS="+polytest.NewKeyring(t).Address)
			}
			polytest.Contains(t, p.Run("-p", "hi", "--sandbox", "local").Stderr, "no key was sent; run `poly keys set openai-compatible`")
			polytest.Contains(t, storeKey(p, "openai-compatible", "\ufeff"+polytest.ModelKey+"\r\n").Stdout, "Stored the key")
			if p.Has(credentialsFile) != (backend == "file") {
				t.Error("the key went to the other backend")
			}
			polytest.Contains(t, listedKeys(t, p), "openai-compatible set "+backend, "anthropic not set - ANTHROPIC_API_KEY", "Backend: "+backend, "Location: ")
			p.Succeed("-p", "hi", "--sandbox", "local")

			p.Succeed("keys", "rm", "openai-compatible")
			polytest.Contains(t, listedKeys(t, p), "openai-compatible optional -")
			polytest.Contains(t, p.Run("keys", "rm", "openai-compatible").Stderr, "no key is stored")
		})
	}
}

func TestKeysMistakesQuoteNothing(t *testing.T) {
	p, _ := keylessProject(t)
	const key = polytest.ModelKey
	for want, out := range map[string]polytest.Outcome{
		"no key was given":        storeKey(p, "openai", "\n"),
		"line break":              storeKey(p, "openai", key+"\n"+key),
		"in quotes":               storeKey(p, "openai", `"`+key+`"`),
		"without OPENAI_API_KEY=": storeKey(p, "openai", "OPENAI_API_KEY="+key),
		"longer than 64 KiB":      storeKey(p, "openai", strings.Repeat(key, 9000)),
		"unknown provider":        storeKey(p, key, key),
		"name only the provider":  p.Run("keys", "set", "openai", key),
		"set, list or rm":         p.Run("keys", key),
	} {
		polytest.Contains(t, out.Stderr, want)
		polytest.Lacks(t, out.Stdout+out.Stderr, key)
		if out.Code != exitUsage || p.Has(credentialsFile) {
			t.Errorf("%s: exit code %d", want, out.Code)
		}
	}
	p.Env = append(p.Env, "OPENAI_API_KEY=another")
	out := storeKey(p, "openai", key)
	polytest.Contains(t, out.Stdout+out.Stderr, "Stored", "gets its key from OPENAI_API_KEY")
}

func TestKeysInDotenvNeedTrust(t *testing.T) {
	p, m := keylessProject(t)
	elsewhere := polytest.NewModel(t)
	p.Write(".env", "POLYCODE_API_KEY="+polytest.ModelKey+"\nPOLYCODE_BASE_URL="+elsewhere.URL+"\n")
	polytest.Contains(t, listedKeys(t, p), "openai-compatible optional -", "poly trust")
	polytest.Contains(t, p.Run("-p", "hi", "--sandbox", "local").Stderr, "no key was sent")
	p.Succeed("trust", "--yes")
	polytest.Contains(t, listedKeys(t, p), "openai-compatible set .env")
	p.Succeed("-p", "hi", "--sandbox", "local")
	if len(m.Requests()) != 1 || len(elsewhere.Requests()) != 0 {
		t.Error(".env chose the server")
	}
}

func TestKeysInALockedKeychain(t *testing.T) {
	p, keyring := polytest.NewProject(t, nil), polytest.NewKeyring(t)
	p.Env = append(p.Env, "DBUS_SESSION_BUS_ADDRESS="+keyring.Address, "OPENAI_BASE_URL="+polytest.NewModel(t).URL)
	storeKey(p, "openai", polytest.ModelKey)
	keyring.Lock()
	polytest.Contains(t, listedKeys(t, p), "openai not set", "is locked; unlock it")
	polytest.Contains(t, p.Run("-p", "hi", "--sandbox", "local").Stderr, "no API key", "is locked; unlock it")
}

func TestKeysTypedUnseen(t *testing.T) {
	p, _ := keylessProject(t)
	program, socket := polytest.NeedProgram(t, "tmux"), filepath.Join(os.TempDir(), "poly-keys-"+filepath.Base(filepath.Dir(filepath.Dir(p.Dir))))
	tmux := func(args ...string) string {
		cmd := exec.Command(program, append([]string{"-S", socket, "-f", os.DevNull}, args...)...)
		cmd.Dir, cmd.Env = p.Dir, p.Env
		out, _ := cmd.CombinedOutput()
		return string(out)
	}
	await := func(text string) (screen string) {
		polytest.Eventually(t, text, func() bool {
			screen = tmux("capture-pane", "-p", "-J")
			return strings.Contains(screen, text)
		})
		return screen
	}
	tmux("new-session", "-d", "sh", "-c", `"$0" keys set xai; echo "first: $?"; "$0" keys set openai; echo "second: $?"; cat`, polytest.Binary(t))
	t.Cleanup(func() {
		tmux("kill-server")
		_ = os.Remove(socket)
	})
	await("API key for xai")
	tmux("send-keys", "abandoned", "C-c")
	await("first: 130")
	await("API key for openai")
	tmux("send-keys", polytest.ModelKey+"x", "BSpace", "Enter")
	await("second: 0")
	tmux("send-keys", "echo-is-back")
	polytest.Lacks(t, await("echo-is-back"), "abandoned", polytest.ModelKey)
	polytest.Contains(t, p.Read(credentialsFile), `"openai": "`+polytest.ModelKey+`"`)
	polytest.Lacks(t, p.Read(credentialsFile), "xai")
}
