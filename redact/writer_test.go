package redact

import (
	"bytes"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// samples returns texts that reach every rule.
func samples() []string {
	all := slices.Concat(ordinary(), learned(), slices.Collect(maps.Values(tokens(1))))
	for around, secrets := range contexts() {
		all = append(all, strings.ReplaceAll(around, "§", secrets[0]))
	}
	lines := strings.Split(armor("EC PRIVATE KEY", 1, 121), "\n")
	for _, layout := range layouts() {
		all = append(all, layout(lines), layout(lines[2:]))
	}
	for _, value := range learned() {
		all = append(all, wrap(b64("."+value), 20, "\n"))
	}
	slices.Sort(all)
	return all
}

func TestStreamEqualsString(t *testing.T) {
	r := New(nil)
	r.Learn(learned()...)
	glue := []string{"", "", " ", "\n", `\n`, `"`, "-", "=", strings.Repeat("x ", 600), noise(1, base62, maxPiece+50)}
	sample := rapid.SampledFrom(samples())
	rapid.Check(t, func(rt *rapid.T) {
		var in strings.Builder
		for range rapid.IntRange(1, 12).Draw(rt, "pieces") {
			piece := sample.Draw(rt, "piece")
			if rapid.IntRange(0, 3).Draw(rt, "cut") == 0 {
				from := rapid.IntRange(0, len(piece)).Draw(rt, "from")
				piece = piece[from:rapid.IntRange(from, len(piece)).Draw(rt, "to")]
			}
			in.WriteString(piece + rapid.SampledFrom(glue).Draw(rt, "glue"))
		}
		sizes, writes := rapid.SliceOfN(rapid.IntRange(1, 200), 1, 8).Draw(rt, "sizes"), 0
		want := r.String(in.String())
		for _, size := range []func() int{func() int { return 1 }, func() int { writes++; return sizes[writes%len(sizes)] }} {
			if got := streamed(r, in.String(), size); got != want {
				rt.Fatalf("\n got %.2000q\nwant %.2000q", got, want)
			}
		}
	})
}

func FuzzStream(f *testing.F) {
	for _, sample := range samples() {
		f.Add(sample, uint8(3))
	}
	r := New(nil)
	r.Learn(learned()...)
	f.Fuzz(func(t *testing.T, in string, size uint8) {
		checkLaws(t, r, in, 1, int(size)+1)
	})
}

func TestWriterHoldsBackLittle(t *testing.T) {
	for in, held := range map[string]string{
		"ok\n": "", "PASS\n": "", "Running the tests": "", "Password: ": "", "the key": "", "50% ....": "", "a line\r": "", "use the sk-abc": "sk-abc",
		"API_KEY=abc": "abc", "see https://example.com/ ": "", "Hello": "Hello", "Hello, world": "",
	} {
		var out bytes.Buffer
		_, _ = New(nil).Writer(&out).Write([]byte(in))
		if got := in[out.Len():]; len(got) > len(held)+1 || !strings.HasSuffix(got, held) || strings.HasSuffix(in, "\n") && got != "" {
			t.Errorf("of %q, %q is held back; want %q", in, got, held)
		}
	}
}

// hostile returns units that, repeated, make a rule read as much as it can.
func hostile() map[string]string {
	return map[string]string{
		"letters": "a", "base64": noise(1, base62, 997), "token": "sk-", "jwt": "eyJ-", "names": "key_", "assignments": "token=", "passwords": "password:",
		"urls": "a://b:", "bearers": "Bearer ", "markers": "-----BEGIN PRIVATE" + " KEY-----", "dashes": "-", "words": noise(1, base62, 30) + "\n",
		"key lines": noise(1, base62, 64) + "\n", "near value": learned()[2][:80], "secrets": tokens(1)["aws"] + " ", "escapes": `\/` + noise(1, base62, 30),
	}
}

func TestMemoryIsBounded(t *testing.T) {
	r := New(nil)
	r.Learn(learned()...)
	for name, unit := range hostile() {
		for _, start := range []string{"", "API_KEY=", "-----BEGIN PRIVATE" + " KEY-----\n"} {
			w := r.Writer(io.Discard)
			_, _ = w.Write([]byte(start + strings.Repeat(unit, (512<<10)/len(unit))))
			if cap(w.buf) > 3*chunkSize || len(w.scanner.pending) > 1000 {
				t.Errorf("%s after %q: %d bytes and %d matches are held", name, start, cap(w.buf), len(w.scanner.pending))
			}
		}
	}
}

func TestVeryLongSecretIsCoveredWhole(t *testing.T) {
	got := masked(t, New(nil), "API_KEY="+noise(1, base62, 3*maxPiece+9)+" next")
	if got != "API_KEY=████ next" {
		t.Errorf("got %.100q", got)
	}
}

type brokenWriter struct{}

func (brokenWriter) Write([]byte) (int, error) { return 0, io.ErrClosedPipe }

func TestWriterReportsErrors(t *testing.T) {
	w := New(nil).Writer(brokenWriter{})
	if _, err := w.Write([]byte("text\n")); !errors.Is(err, io.ErrClosedPipe) || !errors.Is(w.Close(), io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}
