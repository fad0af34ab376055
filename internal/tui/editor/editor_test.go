package editor

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestKeys(t *testing.T) {
	for _, c := range []struct{ start, keys, want string }{
		{"one two", "ctrl+w", "one |"},
		{"a/b.go", "alt+backspace", "a/b.|"},
		{"one two", "alt+b ctrl+k home ctrl+y", "two|one "},
		{"ae\u0301👩‍👩‍👧", "backspace left", "a|e\u0301"},
		{"日本語\nabcd", "up", "日本|語\nabcd"},
		{"a\nb", "home backspace", "a|b"},
		{"a", "ctrl+j ctrl+u ctrl+u", "|"},
		{"keep", "ctrl+u ctrl+_", "keep|"},
		{"", "left right backspace delete up down ctrl+k ctrl+u", "|"},
	} {
		var e Editor
		e.Set(c.start)
		for key := range strings.FieldsSeq(c.keys) {
			e.Key(key, "")
		}
		if got := e.Before() + "|" + e.text[e.cursor:]; got != c.want {
			t.Errorf("%q after %s = %q, want %q", c.start, c.keys, got, c.want)
		}
	}
}

func TestPaste(t *testing.T) {
	var e Editor
	long := strings.Repeat("\tline\n", 50)
	if e.Paste("a\r\nb\rc\x1b[2J ") != nil || e.Paste(long) != nil {
		t.Fatal("refused")
	}
	if e.Before() != "a\nb\nc [paste 1: 50 lines]" || e.Text() != "a\nb\nc "+long {
		t.Errorf("shows %q for %q", e.Before(), e.Text())
	}
	if e.Key("backspace", ""); e.Text() != "a\nb\nc " {
		t.Errorf("left %q", e.Text())
	}
	if e.Paste(strings.Repeat("x", MaxSize)) == nil || e.Text() != "a\nb\nc " {
		t.Error("a paste past the limit must change nothing")
	}
}

func TestViewFollowsTheCursor(t *testing.T) {
	var e Editor
	e.Set("1\n2\nsome words 日本")
	if rows, x, y := e.View(12, 2); len(rows) != 2 || rows[1].String() != "日本" || x != 4 || y != 1 {
		t.Errorf("got %v at %d,%d", rows, x, y)
	}
}

func TestHistory(t *testing.T) {
	entries, err := HistoryFile("testdata/history-v1.json").Load()
	if err != nil {
		t.Fatal(err)
	}
	h, e := History{Entries: entries}, &Editor{}
	e.Set("draft")
	for i, want := range []string{"two\nlines", "run the tests", "run the tests", "two\nlines", "draft"} {
		if h.Move(e, []int{1, 1, 1, -1, -1}[i]); e.Text() != want {
			t.Errorf("move %d shows %q, want %q", i, e.Text(), want)
		}
	}
	file := HistoryFile(filepath.Join(t.TempDir(), "history.json"))
	for _, text := range []string{"a", "b", "a", strings.Repeat("x", maxEntrySize+1)} {
		if err := file.Add(text); err != nil {
			t.Fatal(err)
		}
	}
	if got, _ := file.Load(); !slices.Equal(got, []string{"b", "a"}) {
		t.Errorf("stored %q", got)
	}
}
