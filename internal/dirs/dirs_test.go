//go:build unix

package dirs

import (
	"strings"
	"testing"
)

func TestFind(t *testing.T) {
	for env, want := range map[string]Dirs{
		"HOME=/h":                                  {"/h/.config/polycode", "/h/.local/state/polycode", "/h/.cache/polycode"},
		"HOME=/h XDG_STATE_HOME=relative":          {"/h/.config/polycode", "/h/.local/state/polycode", "/h/.cache/polycode"},
		"POLYCODE_CONFIG_DIR=/c XDG_STATE_HOME=/s": {"/c", "/s/polycode", "/s/polycode/cache"},
		"POLYCODE_CONFIG_DIR=/c":                   {},
		"HOME=relative":                            {},
	} {
		for _, variable := range strings.Fields("HOME= POLYCODE_CONFIG_DIR= XDG_CONFIG_HOME= XDG_STATE_HOME= XDG_CACHE_HOME= " + env) {
			name, value, _ := strings.Cut(variable, "=")
			t.Setenv(name, value)
		}
		if got, err := Find(); got != want || (err != nil) != (want == Dirs{}) {
			t.Errorf("%s: %+v, %v", env, got, err)
		}
	}
}
