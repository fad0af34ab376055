package syntax

import (
	"slices"
	"strings"
	"testing"

	"polycode/internal/tui/styled"
)

func TestHighlight(t *testing.T) {
	for language, code := range map[string]string{
		"go": "return x", "a/b.go": "return x", "py": "return x", "Rust": "return x", "App.tsx": "return x", "c++": "return x;", "sh": "if x",
	} {
		if line := Highlight(language, code)[0]; line[0].Style != styled.Magenta || line.String() != code {
			t.Errorf("%s: got %v", language, line)
		}
	}
	if line := Highlight("nothing-known", "return x")[0]; len(line) != 1 || line[0].Style != styled.Plain {
		t.Errorf("got %v", line)
	}
}

func TestEveryLexerKeepsTheText(t *testing.T) {
	want := []string{"RUN echo \"a\" # 語", "", "\t<script>x = '/*</script><style>a{}</style>", "$(`"}
	for _, name := range registry().Names(false) {
		var got []string
		for _, line := range Highlight(name, strings.Join(want, "\n")) {
			got = append(got, line.String())
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
