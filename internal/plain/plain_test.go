package plain

import (
	"encoding/json"
	"strings"
	"testing"
)

const hostile = "a\x1b[2J\x1b]52;c;eA==\a\r\u009b\u202eb\t\n日本"

func TestText(t *testing.T) {
	if got := Text(hostile); got != "ab\t\n日本" {
		t.Errorf("%q", got)
	}
	for at := range len(hostile) {
		if got := Text(hostile[:at]) + Text(hostile[at:]); strings.ContainsAny(got, "\x1b\a\r\u009b\u202e") {
			t.Errorf("cut at %d: %q", at, got)
		}
	}
}

func TestExact(t *testing.T) {
	if got := Exact("rm\u00a0é\x1b[8m\r\u200b\u3164\ufe0f\U000e0041 '\t\n"); got != `rm\u00a0é\x1b[8m\r\u200b\u3164\ufe0f\U000e0041 '`+"\t\n" {
		t.Errorf("%q", got)
	}
}

func TestJSON(t *testing.T) {
	encoded, _ := json.Marshal(hostile)
	var back string
	if got := JSON(encoded); json.Unmarshal([]byte(got), &back) != nil || back != hostile || got != Text(got) {
		t.Errorf("%q", got)
	}
}
