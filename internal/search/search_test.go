package search

import (
	"bytes"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"polycode/internal/polytest"
	"polycode/redact"
)

// FuzzCandidates checks that the literals rule out no line that matches.
func FuzzCandidates(f *testing.F) {
	text := strings.Repeat("padding ", 9) + "\nFOO_bar\nſun K\nfob\n\nПривет colour\n\xff" + strings.Repeat("x", 40) + "end"
	for _, pattern := range []string{"foo|fob|FOO_", "(?i)sun k", "(?i)привет", "colou?r$", "^$", `[fF]\w+_(bar|baz)`, "x{3}end", "a*|b", `\x{fffd}x`, "(d|)"} {
		f.Add(pattern, text)
	}
	f.Fuzz(func(t *testing.T, pattern, text string) {
		p, err := Compile(pattern)
		if err != nil {
			return
		}
		offered, at := map[int]bool{}, 0
		for start := range p.candidates([]byte(text)) {
			offered[start] = true
		}
		for line := range strings.Lines(text) {
			if p.re.MatchString(strings.TrimSuffix(line, "\n")) && (!offered[at] || !p.possible([]byte(line))) {
				t.Fatalf("%q was ruled out", line)
			}
			at += len(line)
		}
	})
}

func TestNeedleAtEveryPlace(t *testing.T) {
	n := newNeedle(plain("a_Qz"))
	for size := range 100 {
		for at := range size {
			text := bytes.Repeat([]byte("_Qz."), 30)[:size]
			copy(text[at:], n.text)
			want := bytes.Index(text, []byte(n.text))
			if got := n.index(text); got != want || want >= 0 && n.probe.skipWords(text, size-3) > want {
				t.Fatalf("%q: %d, want %d", text, got, want)
			}
		}
	}
}

func TestSameResultsAsRipgrep(t *testing.T) {
	polytest.NeedProgram(t, "rg")
	top, random := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	words := []string{"alpha", "Alpha", "beta(", "gamma_ray", "Привет", "\u017fun", "sun", " ", " ", "\t", "\n", "\n"}
	content := map[string]string{".git/HEAD": "ref: refs/heads/a", ".gitignore": "*.o\n", "a.o": "alpha", "bin": "\x00alpha", "bom": "\ufeffalpha", "wide": "\xff\xfes\x00u\x00n\x00"}
	for i := range 60 {
		var text strings.Builder
		for range random.IntN(100) + i/59*150_000 {
			text.WriteString(words[random.IntN(len(words))])
		}
		content[filepath.Join(string(rune('c'+i%5)), string(rune('a'+i%3)), strings.Repeat("f", i+1))] = text.String()
	}
	for rel, text := range content {
		_ = os.MkdirAll(filepath.Dir(filepath.Join(top, rel)), 0o755)
		if err := os.WriteFile(filepath.Join(top, rel), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	ws, r := open(t, top), redact.New(nil)
	for _, pattern := range []string{"^alpha", "(?i)SUN$", "(?i)привет ", `beta\(|gamma_ray\t`, `^[a-z]{5}$`, "^$"} {
		all := grepAll(t, ws, r, pattern, math.MaxInt32)
		same(t, ws, places(all.Hits), ripgrep(t, top, "-n", "--replace=", "-e", "^.*(?:"+pattern+").*$"))
		if first := grepAll(t, ws, r, pattern, 7); !first.More || all.More || !slices.Equal(first.Hits, all.Hits[:7]) {
			t.Errorf("%s: the first hits are %v", pattern, first)
		}
	}
}
