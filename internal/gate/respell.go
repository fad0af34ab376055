package gate

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Respell adds to deny rules the other globs that their author may have meant:
// the place in the project for one that spells out its path, as ~/shop/keys
// does, and accents both composed and decomposed.
func Respell(rules []Rule, root string) []Rule {
	var all []Rule
	for _, r := range rules {
		if r.kind != readRule && r.kind != editRule {
			all = append(all, r)
			continue
		}
		globs := []string{r.arg}
		if rest, ok := strings.CutPrefix(path.Clean(expandHome(r.arg)), filepath.ToSlash(root)+"/"); ok {
			globs = append(globs, "/"+rest)
		}
		for _, glob := range globs {
			globs = append(globs, norm.NFC.String(glob), norm.NFD.String(glob))
		}
		slices.Sort(globs)
		for _, r.arg = range slices.Compact(globs) {
			all = append(all, r)
		}
	}
	return all
}

// expandHome follows links, as the project's root has none.
func expandHome(glob string) string {
	rest, ok := strings.CutPrefix(glob, "~/")
	if !ok {
		return glob
	}
	home, _ := os.UserHomeDir() // with none, the glob names nothing in the project
	home, _ = filepath.EvalSymlinks(home)
	return filepath.ToSlash(home) + "/" + rest
}
