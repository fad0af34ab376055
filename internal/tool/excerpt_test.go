package tool

import (
	"fmt"
	"slices"
	"testing"
)

func TestExcerptIsTheSameHoweverItIsWritten(t *testing.T) {
	const text, limit = "abcdefghijklmnopqrstuvwxyz0123456789", 8
	for size := range len(text) {
		want := text[:size]
		if size > limit {
			want = fmt.Sprintf("%s\n[… %d bytes omitted …]\n%s", text[:limit/2], size-limit, text[size-limit/2:size])
		}
		for piece := 1; piece < 2*limit; piece++ {
			e := Excerpt{Limit: limit}
			for p := range slices.Chunk([]byte(text[:size]), piece) {
				_, _ = e.Write(p)
			}
			if e.String() != want || Shorten(text[:size], limit) != want || len(e.tail) > limit {
				t.Fatalf("%d bytes in pieces of %d: %q", size, piece, e.String())
			}
		}
	}
	if got := Shorten("日本語日本語", limit); got != "日\uFFFD\n[… 10 bytes omitted …]\n\uFFFD語" {
		t.Errorf("%q", got)
	}
}
