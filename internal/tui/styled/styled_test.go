package styled

import (
	"image/color"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func texts(lines []Line) (out []string) {
	for _, line := range lines {
		out = append(out, line.String())
	}
	return out
}

func TestWrap(t *testing.T) {
	for text, want := range map[string][]string{
		"one two three":        {"one two", "three"},
		"12345678 x":           {"12345678", "x"},
		"abcdefghijk":          {"abcdefgh", "ijk"},
		"a 日本語のテキスト":           {"a 日本語", "のテキス", "ト"},
		"1234567👩‍👩‍👧 e\u0301": {"1234567", "👩‍👩‍👧 e\u0301"},
	} {
		if got := texts(Wrap(8, Plain.Text(text))); !slices.Equal(got, want) {
			t.Errorf("Wrap(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestChopLosesNothingAndFits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var line Line
		for _, text := range rapid.SliceOf(rapid.StringOf(rapid.RuneFrom([]rune("ab \t語é")))).Draw(t, "spans") {
			line = line.Add(Style(len(line)%4), text)
		}
		width := rapid.IntRange(4, 20).Draw(t, "width")
		rows := Chop(width, line)
		if got := strings.Join(texts(rows), ""); got != line.String() {
			t.Fatalf("got %q", got)
		}
		for _, row := range slices.Concat(rows, Wrap(width, line), []Line{line.Truncate(width)}) {
			if row.Width() > width {
				t.Fatalf("%q is too wide", row)
			}
		}
	})
}

func TestThemeWritesNoControlCharacterOfText(t *testing.T) {
	line := Line{{Text: "a\x1b]0;title\a\u009b2J\r\nb\x9b"}}
	if got := string(NewTheme(nil).Append(nil, line, 80)); got != "a]0;title2Jb\uFFFD" {
		t.Errorf("got %q", got)
	}
}

func TestThemes(t *testing.T) {
	for _, c := range []struct {
		env        string
		background color.Color
		want       string
	}{
		{"TERM=xterm", color.White, "\x1b[0;1;32mx\x1b[m"},
		{"TERM=xterm-256color", color.Black, "\x1b[0;1;32mx\x1b[m"},
		{"TERM=xterm-256color COLORTERM=truecolor", color.Black, "\x1b[0;1;32;48;2;6;33;13mx\x1b[K\x1b[m"},
		{"TERM=xterm-256color", color.White, "\x1b[0;1;38;5;28;48;5;194mx\x1b[K\x1b[m"},
		{"TERM=xterm-256color NO_COLOR=please", color.Black, "\x1b[0;1mx\x1b[m"},
	} {
		theme := NewTheme(strings.Fields(c.env))
		theme.SetBackground(c.background)
		if got := string(theme.Append(nil, (Green | Bold | Added).Text("x"), 80)); got != c.want {
			t.Errorf("%s: got %q, want %q", c.env, got, c.want)
		}
	}
}
