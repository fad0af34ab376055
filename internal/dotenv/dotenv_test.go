package dotenv

import (
	"fmt"
	"maps"
	"strings"
	"testing"
)

func TestSpellings(t *testing.T) {
	for text, want := range map[string]string{
		"K=v":                          "v",
		"\ufeffK=v\r\n":                "v",
		"# note\rexport  K = v \r":     "v",
		"K: v":                         "v",
		"BARE\nK=v # note":             "v",
		"K=a#b=c":                      "a#b=c",
		"K= # note":                    "",
		"K=old\nK=v":                   "v",
		`K='a\n #b' # note`:            `a\n #b`,
		`K="a\n\"b\" \q"`:              "a\n\"b\" \\q",
		"K=\"a\r\nJ=b\"\r\n":           "a\nJ=b",
		"K=$(touch x) ${HOME} `false`": "$(touch x) ${HOME} `false`",
	} {
		if got, err := Parse([]byte(text)); err != nil || !maps.Equal(got, map[string]string{"K": want}) {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
}

func TestMistakesNameTheLineAndLoseNoOther(t *testing.T) {
	for _, line := range []string{"the secret", `B="secret`, "B='secret' more", "=secret"} {
		got, err := Parse([]byte("A='1\n'\n" + line + "\nC=3"))
		if text := fmt.Sprint(err); !strings.HasPrefix(text, "line 3: ") || strings.Contains(text, "secret") {
			t.Errorf("%s: got the error %v", line, err)
		}
		if !maps.Equal(got, map[string]string{"A": "1\n", "C": "3"}) {
			t.Errorf("%s: got %q", line, got)
		}
	}
	for text, want := range map[string]string{"\xff\xfeK\x00": "UTF-16", strings.Repeat("\n", MaxSize+1): "4 MiB"} {
		if _, err := Parse([]byte(text)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("export A=\"b\\n\" # c\r\nD: 'e'\nF")
	f.Fuzz(func(t *testing.T, text string) {
		vars, _ := Parse([]byte(text))
		for name := range vars {
			if name == "" || !strings.Contains(text, name) {
				t.Errorf("made up the name %q", name)
			}
		}
	})
}
