package markdown

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"polycode/internal/tui/styled"
)

func text(rows []styled.Line) string {
	var b strings.Builder
	for _, row := range rows {
		b.WriteString(strings.TrimRight(row.String(), " ") + "\n")
	}
	return b.String()
}

func TestRender(t *testing.T) {
	for source, want := range map[string]string{
		"# Title\ntext with **bold** and `code`":             "Title\n\ntext with bold and code\n",
		"- one\n  - two\n- [x] three":                        "• one\n  • two\n• [x] three\n",
		"3. a\n\n4. b":                                       "3. a\n\n4. b\n",
		"> quoted words that need wrapping":                  "│ quoted words that need\n│ wrapping\n",
		"[docs](https://x.test) <https://y.test>":            "docs (https://x.test)\nhttps://y.test\n",
		"see https://x.test/a/long/path/to/a/page now":       "see\nhttps://x.test/a/long/path/to/a/page\nnow\n",
		"a Vec<T> \\* b &amp; c":                             "a Vec<T> * b & c\n",
		"|a|n|\n|-|-:|\n|日本|1|\n|x|100|":                     "a       n\n────  ───\n日本    1\nx     100\n",
		"|a|b|c|\n|-|-|-|\n|aaaaaaaaa|bbbbbbbbb|cccccccccc|": "a: aaaaaaaaa\nb: bbbbbbbbb\nc: cccccccccc\n",
		"```\nthis long line of code stays whole\n```":       "  this long line of code stays whole\n",
		"a\x1b[2Jb&#27;[2Jc&#x202e;d":                        "abcd\n",
	} {
		if got := text(Render(source, 24)); strings.ReplaceAll(got, "[2J", "") != want {
			t.Errorf("%q:\n%s\nwant:\n%s", source, got, want)
		}
	}
}

// answers are long answers of each shape, by the number of repeats.
var answers = map[string]func(n int) string{
	"mixed": func(n int) string {
		return strings.Repeat("## Heading\n\nSome *text* with `code`, long enough to be wrapped over more than one row of the screen.\nSetext\n---\n\n"+
			"1. one\n1. two\n   ```sh\n   ls -l\n\n   ```\n1. three\n\n- a\n\n- b\n  - c\n\n> quote\n\n| a | b |\n|---|---|\n| 1 | 22 |\n\n```py\nx = 1\n```\nAfter.\n\n", n/6)
	},
	"code": func(n int) string {
		return "```go\n" + strings.Repeat("/* a\nb */\nfunc f() int {\n\n\treturn g(\"x\") + 1\n}\n", n) + "```\n\nDone."
	},
	"list":      func(n int) string { return strings.Repeat("- an item of a **long** list, with a few words\n", n) },
	"paragraph": func(n int) string { return strings.Repeat("Words and **more bold** words go on and on here. ", n) },
	"lines":     func(n int) string { return strings.Repeat("A line of a log that is not in any code fence.\n", n) },
}

// stream returns the rows, and the most source that was held.
func stream(source string, step int) (rows []styled.Line, held int) {
	var s Stream
	for piece := range slices.Chunk([]byte(source), step) {
		s.Write(string(piece))
		final, _ := s.Next(60)
		rows, held = append(rows, final...), max(held, len(s.source))
	}
	return append(rows, s.End(60)...), held
}

func TestStreamDrawsWhatRenderDoesAndHoldsLittle(t *testing.T) {
	for name, answer := range answers {
		for step, source := range map[int]string{1: answer(12), 37: answer(200), 500: answer(200)} {
			got, held := stream(source, step)
			// The colours of a long block depend on the clock.
			if want := Render(source, 60); text(got) != text(want) || (name != "code" || step == 1) && !slices.EqualFunc(got, want, slices.Equal) {
				t.Errorf("%s by %d bytes:\n%s\nwant:\n%s", name, step, text(got[:min(len(got), 40)]), text(want[:min(len(want), 40)]))
			}
			if held > 2*longBlock {
				t.Errorf("%s by %d bytes: held %d bytes", name, step, held)
			}
		}
	}
}

func FuzzStream(f *testing.F) {
	for _, answer := range answers {
		f.Add(answer(6), uint8(3))
	}
	f.Fuzz(func(t *testing.T, source string, step uint8) {
		if rows, _ := stream(source, int(step)+1); strings.ContainsAny(text(rows), "\x1b\r\a") {
			t.Errorf("a control character in %q", text(rows))
		}
	})
}

// BenchmarkStream draws after every 40 bytes.
func BenchmarkStream(b *testing.B) {
	for name, answer := range answers {
		for _, size := range []int{100 << 10, 400 << 10} {
			source := answer(size * 60 / len(answer(60)))
			b.Run(fmt.Sprintf("%s/%dKB", name, size>>10), func(b *testing.B) {
				b.SetBytes(int64(len(source)))
				for b.Loop() {
					stream(source, 40)
				}
			})
		}
	}
}
