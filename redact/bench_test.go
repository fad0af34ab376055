package redact

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// goSource returns a few megabytes of the standard library, much of it about keys and tokens.
func goSource(b *testing.B) []byte {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		b.Fatal(err)
	}
	var source []byte
	for _, dir := range []string{"net/http", "crypto/tls", "go/types", "os"} {
		paths, _ := filepath.Glob(filepath.Join(strings.TrimSpace(string(root)), "src", dir, "*.go"))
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
