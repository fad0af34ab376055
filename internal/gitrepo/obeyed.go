package gitrepo

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// UserFolder returns where git looks for the user's config and ignore files.
func UserFolder(home string) string {
	return filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git")
}

// UserConfigs returns the system's and the user's config files, weakest first.
func UserConfigs(home string) []string {
	system := cmp.Or(os.Getenv("GIT_CONFIG_SYSTEM"), "/etc/gitconfig")
	if global := os.Getenv("GIT_CONFIG_GLOBAL"); global != "" {
		return []string{system, global}
	}
	return []string{system, filepath.Join(UserFolder(home), "config"), filepath.Join(home, ".gitconfig")}
}

// IsHook reports whether git may run a file of this name in a hooks folder.
func IsHook(name string) bool {
	name = strings.ToLower(name)
	return !strings.Contains(name, ".") && slices.ContainsFunc([]string{
		"pre-", "post-", "prepare-commit-msg", "commit-msg", "applypatch-msg", "update", "proc-receive",
		"reference-transaction", "push-to-checkout", "sendemail-validate", "fsmonitor-watchman", "p4-",
	}, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// Obeyed is what git may read or run for a checkout, under any condition of an
// include. The paths are absolute, and need not exist.
type Obeyed struct {
	Configs  []string
	Hooks    []string // folders
	Excludes string   // the user's ignore file, without regard to conditional includes
}

// Obeyed reads the config files. r may be nil, for the user's alone.
func (r *Repo) Obeyed() Obeyed {
	const maxConfigs = 200
	home, _ := os.UserHomeDir()
	o := Obeyed{Excludes: filepath.Join(UserFolder(home), "ignore")}
	// The path stays uncleaned, since .. after a link leads to the target's parent.
	from := func(dir, path string) string {
		if strings.HasPrefix(path, "~/") {
			return home + path[1:]
		} else if filepath.IsAbs(path) {
			return path
		}
		return dir + string(filepath.Separator) + path
	}
	files, top := UserConfigs(home), home
	if r != nil {
		files, top = append(files, filepath.Join(r.CommonDir, "config"), filepath.Join(r.GitDir, "config.worktree")), r.WorkTree
		o.Hooks = []string{filepath.Join(r.CommonDir, "hooks")}
	}
	var read func(file string, always bool)
	read = func(file string, always bool) {
		if len(o.Configs) == maxConfigs || slices.Contains(o.Configs, file) {
			return
		}
		o.Configs = append(o.Configs, file)
		settings, _ := ReadConfig(file)
		for _, s := range settings {
			switch key := s.Key(); {
			case s.Value == "":
			case key == "include.path" || key == "includeif.*.path":
				dir, _ := filepath.Split(file)
				read(from(dir, s.Value), always && s.Subsection == "")
			case key == "core.excludesfile" && always:
				o.Excludes = from(top, s.Value)
			case key == "core.hookspath":
				dir := from(top, s.Value)
				if o.Hooks = append(o.Hooks, dir); filepath.Base(dir) == "_" {
					o.Hooks = append(o.Hooks, filepath.Dir(filepath.Clean(dir))) // husky's stubs run the scripts here
				}
			}
		}
	}
	for _, file := range files {
		read(file, true)
	}
	return o
}
