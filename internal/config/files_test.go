package config

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"polycode/internal/gate"
	"polycode/internal/store"
)

func put(t *testing.T, path, text string) {
	t.Helper()
	if err := store.WriteFile(path, []byte(text)); err != nil {
		t.Fatal(err)
	}
}

func TestSaveModelKeepsWhatIsWritten(t *testing.T) {
	for _, text := range []string{
		"", "// top", "// top\n{\n  // why\n  \"model\": \"a:old\", // beside\n  \"mode\": \"auto\", /* last */\n}\n", "{\r\n  \"mode\": \"auto\" // beside\r\n}\r\n",
	} {
		dir := t.TempDir()
		put(t, filepath.Join(dir, UserFile), text)
		errSave := SaveModel(dir, `b:"new"`)
		after, _ := os.ReadFile(filepath.Join(dir, UserFile))
		if c, err := LoadUser(dir); c.Model != `b:"new"` || c.Mode == gate.Auto != strings.Contains(text, "auto") {
			t.Errorf("%q: %v, %v", after, errSave, err)
		}
		for _, comment := range []string{"// top", "// why", "// beside", "/* last */"} {
			if strings.Contains(text, comment) != strings.Contains(string(after), comment) {
				t.Errorf("%s is lost from %q", comment, after)
			}
		}
	}
	dir := t.TempDir()
	if put(t, filepath.Join(dir, UserFile), `{"mode": `); SaveModel(dir, "a:b") == nil {
		t.Error("a file with a mistake was replaced")
	}
}

func TestVersion1Trust(t *testing.T) {
	for text, want := range map[string]gate.Mode{`{"mode": "auto"}`: gate.Auto, `{"mode":"auto"}`: ""} {
		root := t.TempDir()
		put(t, filepath.Join(root, ProjectFile), text)
		p, err := ReadProject(root, "testdata/v1", nil)
		if err != nil {
			t.Fatal(err)
		}
		if c, _, err := Merge(Config{}, p); c.Mode != want || p.IsTrusted() != (want != "") {
			t.Errorf("%s: mode %q, %v", text, c.Mode, err)
		}
	}
}

func TestVersion1Grants(t *testing.T) {
	g, err := GrantsFile("testdata/v1").Load()
	if !slices.Equal(append(gate.Texts(g.Allow), g.Hosts...), []string{"Bash(go test *)", "Edit(/a)", "go.dev"}) {
		t.Errorf("%+v, %v", g, err)
	}
}

func TestUntrustedSettingsOnlyTighten(t *testing.T) {
	user := Config{Mode: gate.Auto, Model: "a:mine"}
	for text, want := range map[string]gate.Mode{
		`{"mode": "ask"}`: gate.AskMode, `{"mode": "yolo"}`: gate.Auto, `{"MODE": "yolo"}`: gate.Auto,
		`{"model": "b:theirs", "permissions": {"allow": ["Bash"]}, "sandbox": {"kind": "local", "network": true}}`: gate.Auto,
	} {
		root := t.TempDir()
		put(t, filepath.Join(root, ProjectFile), text)
		p, err := ReadProject(root, t.TempDir(), nil)
		if err != nil {
			t.Fatal(err)
		}
		c, _, err := Merge(user, p)
		if c.Mode != want || c.Model != user.Model || c.Permissions.Allow != nil || c.Sandbox.Kind != "" || c.Sandbox.Network {
			t.Errorf("%s: %+v, %v", text, c, err)
		}
	}
}

func TestSaveAddressKeepsWhatIsWritten(t *testing.T) {
	for _, before := range []string{
		"", "// kept\n{}", `{"providers": null}`, `{"providers": {/* kept */}}`, `{"providers": {"custom": [/* kept */]}}`,
		`{"providers": {"custom": [{"id": "kept", "baseURL": "http://a"},]}}`,
		`{"providers": {"custom": [{"id": "ollama", "baseURL": "http://a", "models": [{"id": "kept"}]}]}}`,
	} {
		dir := t.TempDir()
		put(t, filepath.Join(dir, UserFile), before)
		errSave := SaveAddress(dir, "ollama", "http://box:1")
		c, err := LoadUser(dir)
		after, _ := os.ReadFile(filepath.Join(dir, UserFile))
		if errSave != nil || err != nil || c.Providers.Custom[len(c.Providers.Custom)-1].BaseURL != "http://box:1" ||
			strings.Count(string(after), "ollama") != 1 || strings.Count(string(after), "kept") != strings.Count(before, "kept") {
			t.Errorf("%q became %q: %v, %v", before, after, errSave, err)
		}
	}
}
