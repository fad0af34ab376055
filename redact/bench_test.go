package redact

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"polycode/internal/polytest"
)

func goRoot(b *testing.B) string {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		b.Fatal(err)
	}
	return strings.TrimSpace(string(root)) + "/"
}

// goSource returns a few megabytes of the standard library, much of it about keys and tokens.
func goSource(b *testing.B) []byte {
	var source []byte
	for _, dir := range []string{"net/http", "crypto/tls", "go/types", "os"} {
		paths, _ := filepath.Glob(filepath.Join(goRoot(b), "src", dir, "*.go"))
		for _, path := range paths {
			data, err := os.ReadFile(path)
			if err != nil {
				b.Fatal(err)
			}
			source = append(source, data...)
		}
	}
	return source
}

func twentyValues() (values []string) {
	for seed := range uint64(20) {
		values = append(values, noise(100+seed, base62, 40))
	}
	return values
}

func benchmarkStream(b *testing.B, values []string, text []byte) {
	r := New(nil)
	r.Learn(values...)
	w := r.Writer(io.Discard)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		_, _ = w.Write(text)
	}
}

func BenchmarkSource(b *testing.B) {
	source := goSource(b)
	b.Run("shapes", func(b *testing.B) { benchmarkStream(b, nil, source) })
	b.Run("and 20 values", func(b *testing.B) { benchmarkStream(b, twentyValues(), source) })
}

// Each input is one endless stream, so a rate that holds as -benchtime grows shows linear time.
func BenchmarkHostile(b *testing.B) {
	for name, unit := range hostile() {
		b.Run(name, func(b *testing.B) { benchmarkStream(b, learned(), []byte(strings.Repeat(unit, (256<<10)/len(unit)))) })
	}
}

// Both programs get the first 100 MB of the Go distribution's text on standard
// input, with their default settings.
func BenchmarkBesideGitleaks(b *testing.B) {
	if _, err := exec.LookPath("gitleaks"); err != nil {
		b.Skip("gitleaks is not on PATH")
	}
	const size = 100e6
	var text []byte
	err := filepath.WalkDir(goRoot(b), func(path string, e fs.DirEntry, err error) error {
		if err != nil || !e.Type().IsRegular() || len(text) >= size {
			return err
		}
		data, err := os.ReadFile(path)
		if bytes.IndexByte(data, 0) < 0 {
			text = append(text, data...)
		}
		return err
	})
	if err != nil || len(text) < size {
		b.Fatalf("read %d bytes: %v", len(text), err)
	}
	p := polytest.NewProject(b, map[string]string{"text": string(text[:size])})
	p.Succeed("--version") // builds it
	for name, command := range map[string]func() *exec.Cmd{
		"poly":     func() *exec.Cmd { return p.Command("redact") },
		"gitleaks": func() *exec.Cmd { return exec.Command("gitleaks", "stdin", "--exit-code", "0") },
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(size)
			for b.Loop() {
				cmd := command()
				input, err := os.Open(filepath.Join(p.Dir, "text"))
				cmd.Stdin = input
				if err := errors.Join(err, cmd.Run(), input.Close()); err != nil {
					b.Fatal(err)
				}
				b.ReportMetric((cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds(), "cpu-s")
			}
		})
	}
}

func BenchmarkStart(b *testing.B) {
	values := twentyValues()
	b.Run("New and Learn", func(b *testing.B) {
		for b.Loop() {
			New([]byte("key")).Learn(values...)
		}
	})
	b.Run("and first use", func(b *testing.B) {
		for b.Loop() {
			r := New([]byte("key"))
			r.Learn(values...)
			r.String("a prompt")
		}
	})
}
