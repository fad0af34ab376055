package hook

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"polycode/internal/config"
	"polycode/internal/sandbox"
	"polycode/internal/sandbox/plan"
	"polycode/internal/workspace"
)

// ShowScripts lets the hooks' sandbox read each entry of the config folder that
// one of the user's own hooks names, such as guard.sh or hooks/, and no other.
func ShowScripts(p sandbox.Policy, configDir string, users map[string][]config.Hook) sandbox.Policy {
	var lines []string
	for _, hooks := range users {
		for _, h := range hooks {
			lines = append(lines, h.Command)
		}
	}
	keys := filepath.Join(configDir, "credentials.json")
	shown, hidden := []string{}, []string{keys, filepath.Join(configDir, config.UserFile)}
	secrets := slices.Concat(hidden, p.Private)
	entries, _ := os.ReadDir(configDir) // without it, the hook's own failure names the script
	for _, entry := range entries {
		path := filepath.Join(configDir, entry.Name())
		named := regexp.MustCompile(`(` + literal(filepath.Base(configDir)) + `|POLYCODE_CONFIG_DIR)[}"']*[/\\]["']?` + literal(entry.Name()) + `($|[^\w.-])`)
		target, _ := plan.Trace(path)
		holdsSecret := workspace.Sensitive(entry.Name()) || workspace.Sensitive(filepath.Base(target)) || slices.ContainsFunc(secrets, func(secret string) bool {
			secret, _ = plan.Trace(secret)
			return plan.Within(target, secret)
		})
		if slices.ContainsFunc(lines, named.MatchString) && !holdsSecret {
			shown = append(shown, path)
		} else if entry.Type()&os.ModeSymlink == 0 {
			hidden = append(hidden, path)
		}
	}
	if len(shown) > 0 {
		// Hiding the folder whole would hide the scripts, where a wider grant covers it.
		others := slices.DeleteFunc(slices.Clone(p.Private), func(dir string) bool { return dir == configDir })
		p.Read, p.Private = slices.Concat(p.Read, shown), append(others, hidden...)
	}
	return p
}

// LinkHome returns shell lines that make ~/path lead to each of these paths of
// the host's home folder. A container has them only at their real paths.
func LinkHome(paths []string) (lines string) {
	home, _ := os.UserHomeDir()
	quote := func(path string) string { return "'" + strings.ReplaceAll(filepath.ToSlash(path), "'", `'\''`) + "'" }
	for _, path := range paths {
		if rel, err := filepath.Rel(home, path); err == nil && filepath.IsLocal(rel) {
			target, _ := plan.Trace(path)
			lines += fmt.Sprintf("[ -L ~/%[1]s ] || { mkdir -p ~/%[2]s && ln -sn %[3]s ~/%[1]s; } 2>/dev/null; ", quote(rel), quote(filepath.Dir(rel)), quote(target))
		}
	}
	return lines
}

func literal(name string) string { return regexp.QuoteMeta(strings.ToValidUTF8(name, "?")) }
