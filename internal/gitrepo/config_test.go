package gitrepo_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"polycode/internal/gitrepo"
	"polycode/internal/polytest"
)

var configs = []string{
	"[core]\n\tbare = false\n[Remote \"Ori\\\"gin\"]\n\tURL = https://example.com/a.git\n",
	"\ufeff[core]\r\n\teditor = vi\r\n\tbare\r\n",
	"[core] fsmonitor = on the header's line # comment\n",
	"[a][core]pager=x",
	"[core]\n# hooksPath = no \\\nhooksPath = yes\n",
	"[core]\n\ta = one\\\n fsmonitor = two\n\tb = \"x ; y\" z ;c\n\tc =\n\td = \"\\t\\n\\\\\\\"\"\n",
	"[core]\n\ta = b # c \\\n\tpager = d\n",
	"[Branch.Main]\nremote = a\n[a.b \"c\"]\nd = e\n",
	"[core]\n\ta = caf\xe9\n",
	"[core]\n\ta = \"open\n", "[core\n", "[core]\n\ta = \\q\n", "[core]\n\ta b\n", "[a \"b\nc\"]\n",
}

// The guard judges what this parser reads, so it must read what git does.
func TestParseConfigAgreesWithGit(t *testing.T) {
	git, file := polytest.NeedProgram(t, "git"), filepath.Join(t.TempDir(), "config")
	for _, text := range configs {
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		want, gitErr := exec.Command(git, "config", "-z", "--list", "--file", file).Output()
		settings, err := gitrepo.ReadConfig(file)
		got := ""
		for _, s := range settings {
			got += strings.Replace(s.Key(), "*", s.Subsection, 1) + strings.TrimSuffix("\n"+s.Value, "\ntrue") + "\x00"
		}
		if (err == nil) != (gitErr == nil) || err == nil && got != string(want) {
			t.Errorf("%q:\ngot  %q, %v\nwant %q, %v", text, got, err, want, gitErr)
		}
	}
}

func FuzzFormatConfig(f *testing.F) {
	for _, text := range configs {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		settings, _ := gitrepo.ParseConfig(text)
		again, err := gitrepo.ParseConfig(gitrepo.FormatConfig(settings))
		if err != nil || !slices.Equal(settings, again) {
			t.Errorf("%q became %q, %v", settings, again, err)
		}
	})
}
