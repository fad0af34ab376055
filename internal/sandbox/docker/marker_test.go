package docker

import (
	"bufio"
	"bytes"
	"io"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestCopyUntilFindsTheEndHoweverItIsCut(t *testing.T) {
	const end = "\x1eEND"
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom([]string{"a", "\n", "\x00", "\x1e", "\x1eE", "\x1eEN", "0123456789"})).Draw(t, "text"), "")
		var chunks []io.Reader
		for rest := text + end + "42\nafter"; rest != ""; {
			n := rapid.IntRange(1, len(rest)).Draw(t, "chunk")
			chunks, rest = append(chunks, strings.NewReader(rest[:n])), rest[n:]
		}
		var copied bytes.Buffer
		from := bufio.NewReaderSize(io.MultiReader(chunks...), 16)
		status, err := copyUntil(&copied, from, []byte(end))
		after, _ := io.ReadAll(from)
		if err != nil || status != "42" || copied.String() != text || string(after) != "after" {
			t.Fatalf("copied %q, status %q, left %q, error %v", &copied, status, after, err)
		}
	})
}

func TestCopyUntilKeepsTheLastBytesOfABrokenStream(t *testing.T) {
	var copied bytes.Buffer
	_, err := copyUntil(&copied, bufio.NewReader(strings.NewReader("text\x1eE")), []byte("\x1eEND"))
	if err == nil || copied.String() != "text\x1eE" {
		t.Fatalf("copied %q, error %v", &copied, err)
	}
}
