package tool

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"polycode/internal/llm"
	"polycode/internal/workspace"
	"polycode/redact"
)

// desk is a temporary project with one conversation's file tools.
type desk struct {
	t     *testing.T
	top   string
	tools map[string]Tool
}

type fields map[string]any

func newDesk(t *testing.T, content map[string]string) *desk {
	t.Helper()
	t.Setenv("HOME", t.TempDir())
	d := &desk{t: t, top: t.TempDir(), tools: map[string]Tool{}}
	for rel, text := range content {
		d.put(rel, text)
	}
	d.start(".")
	return d
}

func (d *desk) start(dir string, past ...*llm.Message) {
	d.t.Helper()
	ws, err := workspace.Open(filepath.Join(d.top, dir), workspace.Options{DenyRead: []string{"vault/**"}})
	if err != nil {
		d.t.Fatal(err)
	}
	d.t.Cleanup(func() { _ = ws.Close() })
	for _, tool := range Files(ws, redact.New([]byte("key")), past...) {
		d.tools[tool.Spec.Name] = tool
	}
}

func (d *desk) put(rel, text string) {
	d.t.Helper()
	path := filepath.Join(d.top, rel)
	_ = os.MkdirAll(filepath.Dir(path), 0o755)
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		d.t.Fatal(err)
	}
}

func (d *desk) holds(rel, want string) {
	d.t.Helper()
	if got, err := os.ReadFile(filepath.Join(d.top, rel)); err != nil || string(got) != want {
		d.t.Errorf("%s holds %q, %v\nwant %q", rel, got, err, want)
	}
}

func (d *desk) prepare(name string, args fields) (Call, error) {
	raw, _ := json.Marshal(args)
	return d.tools[name].Prepare(raw)
}

func (d *desk) try(name string, args fields) (Result, error) {
	call, err := d.prepare(name, args)
	if err != nil {
		return Result{}, err
	}
	return call.Run(d.t.Context(), Live{})
}

func (d *desk) do(name string, args fields) string {
	d.t.Helper()
	result, err := d.try(name, args)
	if err != nil {
		d.t.Fatalf("%s %.200v: %v", name, args, err)
	}
	return result.Text
}

func (d *desk) gives(name string, args fields, want string) {
	d.t.Helper()
	if got := d.do(name, args); got != want {
		d.t.Errorf("%s %v = %.500q\nwant %.500q", name, args, got, want)
	}
}

func (d *desk) fails(name string, args fields, want string) {
	d.t.Helper()
	if result, err := d.try(name, args); err == nil || !strings.Contains(err.Error(), want) {
		d.t.Errorf("%s %.200v = %.200q, %v; want an error with %q", name, args, result.Text, err, want)
	}
}

func TestFileSpecsAreSmallAndValid(t *testing.T) {
	size := 0
	for _, tool := range newDesk(t, nil).tools {
		spec, err := json.Marshal(tool.Spec)
		if size += len(spec); err != nil {
			t.Error(err)
		}
	}
	if size > 1900 {
		t.Errorf("the specs take %d bytes of every request", size)
	}
}

func TestFileToolsWorkTogether(t *testing.T) {
	d := newDesk(t, nil)
	d.gives("write", fields{"path": "src/a.go", "content": "one\ntwo\n"}, "Created src/a.go (8 bytes)")
	d.gives("edit", fields{"path": "src/a.go", "old": "two", "new": "three"}, "Edited src/a.go at line 2")
	d.gives("read", fields{"path": "src/a.go"}, "1\tone\n2\tthree\n")
	d.gives("grep", fields{"pattern": "(?i)THR"}, "src/a.go:2:three\n")
	d.gives("glob", fields{"pattern": "*.go"}, "src/a.go\n")
	d.holds("src/a.go", "one\nthree\n")
	d.fails("read", fields{"path": "a.go"}, "a.go does not exist; did you mean src/a.go?")
	d.fails("read", fields{"path": "src"}, "list it with glob")
}
