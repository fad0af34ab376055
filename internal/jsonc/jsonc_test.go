package jsonc

import (
	"encoding/json"
	"net/netip"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

type sample struct {
	Name   string            `json:"name"`
	Ports  []int             `json:"ports"`
	Addr   netip.Addr        `json:"addr"`
	Labels map[string]string `json:"labels"`
	Inner  *sample           `json:"inner"`
}

const written = "// mine\n{\n  \"name\": \"é // x\", /* why */\n  \"ports\": [1, 2,],\n} // end"

func TestFilesAsPeopleSaveThem(t *testing.T) {
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(written)
	for _, text := range []string{written, "\ufeff" + written, wide, strings.ReplaceAll(written, "\n", "\r\n"), strings.ReplaceAll(written, "\n", "\r")} {
		var got sample
		if _, err := Decode("f", []byte(text), &got); err != nil || !reflect.DeepEqual(got, sample{Name: "é // x", Ports: []int{1, 2}}) {
			t.Errorf("%q: %+v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "// nothing yet", strings.Repeat(" ", MaxSize)} {
		if _, err := Decode("f", []byte(text), new(sample)); err != nil {
			t.Errorf("%.20q: %v", text, err)
		}
	}
}

func TestMistakes(t *testing.T) {
	for text, want := range map[string]string{
		"{\r\n\"inner\": {\"Nam\": 1}}":    `f:2:11: unknown key "inner.Nam"; did you mean "name"?`,
		`{"ports": [1.5]}`:                 `f:1:12: ports[0] must be a whole number`,
		`{"labels": {"a": "", "a": ""}}`:   `"labels.a" is there twice`,
		`{"addr": "x"}`:                    `f:1:10: `,
		`[]`:                               `the file must be an object`,
		`{"name": planted}`:                `f:1:10: invalid value`,
		`{"name": "C:\planted"}`:           `write a backslash as \\`,
		strings.Repeat(" ", MaxSize+1):     `too large`,
		strings.Repeat("[", maxBrackets):   `f:2:1: `,
		strings.Repeat("[", maxBrackets+1): `too large`,
	} {
		if _, err := Decode("f", []byte(text), new(sample)); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "planted") {
			t.Errorf("%.40q: %v, want %s", text, err, want)
		}
	}
}

// What Decode accepts, DecodeKnown reads the same, and so does encoding/json where it can.
func FuzzDecode(f *testing.F) {
	f.Add([]byte(written))
	f.Add([]byte(`{"inner":{"labels":{"a":null},"addr":"::1"},"ports":[-0]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		var strict, lenient, standard sample
		_, errLenient := DecodeKnown("f", data, &lenient)
		if _, err := Decode("f", data, &strict); err != nil {
			return
		}
		if errLenient != nil || !reflect.DeepEqual(strict, lenient) || json.Unmarshal(data, &standard) == nil && !reflect.DeepEqual(strict, standard) {
			t.Errorf("%+v, %+v, %+v: %v", strict, lenient, standard, errLenient)
		}
	})
}
