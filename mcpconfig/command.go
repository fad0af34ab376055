package mcpconfig

import (
	"slices"
	"strings"
)

// maxWrappers is how many programs may each start the next.
const maxWrappers = 16

// Registry is where a launcher gets its package.
type Registry string

// The registries whose packages a Launch can name.
const (
	NPM    Registry = "npm"
	PyPI   Registry = "pypi"
	Images Registry = "docker"
)

// Launch describes a command that fetches a public package and runs it.
type Launch struct {
	// Tool is the launcher, or empty if the command is none.
	Tool string
	// Package, with its version if it has one, is set only if running it from
	// Registry with Args does all that the command does.
	Package  string
	Registry Registry
	// Program is the package's command, if the launcher names one.
	Program string
	Args    []string
	// Flags are those of `docker run`.
	Flags []DockerFlag
}

// Launch says what the server's command would fetch.
func (s Server) Launch() Launch {
	c := newChecker(Options{Policy: Local})
	c.expanded = true
	return c.entryOf(s).judgeCommand()
}

// walk follows a command line through the programs that it nests.
type walk struct {
	*entry
	launch   Launch
	depth    int
	assigned []text // variables that an outer program sets
	wrapped  bool   // an outer program does something that a Launch cannot say
}

// A program judges the arguments of one runtime, launcher or wrapper.
type program func(w *walk, name text, args []text)

func (e *entry) judgeCommand() Launch {
	words := make([]text, 0, 1+len(e.args))
	words = append(words, e.preview(e.command))
	for _, arg := range e.args[:min(len(e.args), Local.bounds().args)] { // more are refused anyway
		words = append(words, e.preview(arg))
	}
	w := walk{entry: e}
	w.run(words)
	return w.launch
}

// run judges a command line. Of an unknown program it judges what follows "--",
// as secret managers and version managers take their command.
func (w *walk) run(words []text) {
	if len(words) == 0 {
		return
	}
	if w.depth++; w.depth > maxWrappers {
		w.refuse(RuleLimit, words[0].at, "the command nests more than %d programs; start the server directly", maxWrappers)
		return
	}
	if judge := programNamed(words[0].s); judge != nil {
		judge(w, text{programName(words[0].s), words[0].at}, words[1:])
	} else if i := slices.IndexFunc(words, func(t text) bool { return t.s == "--" }); i > 0 && w.launch.Tool == "" {
		w.wrapped = true
		w.run(words[i+1:])
	}
}

// fetches records the outermost launcher.
func (w *walk) fetches(l Launch) {
	if w.wrapped {
		l = Launch{Tool: l.Tool}
	}
	if w.launch.Tool == "" {
		w.launch = l
	}
}

func (w *walk) inline(name text, how string, at int) {
	w.refuse(RuleInlineCode, at, "%s %s runs code that is written in the config; put the code in a file and run that", name.s, how)
}

// scan reads a program's flags and refuses those that carry code.
func (w *walk) scan(name text, g grammar, args []text) ([]flag, []text) {
	flags, operands := g.scan(args)
	for _, f := range flags {
		if listed(g.code, f.name) {
			w.inline(name, f.name, f.at)
		} else if urlScheme(f.value) == "data" {
			w.inline(name, "with a data: URL", f.at)
		}
	}
	return flags, operands
}

// programName reduces a path or a package to the name of its program:
// C:\bin\Python3.12.exe and python@3.12 are both python.
func programName(command string) string {
	name := strings.ToLower(strings.Trim(command[strings.LastIndexAny(command, `/\`)+1:], ` "'`))
	name, _, _ = strings.Cut(name, "@")
	for _, ending := range [...]string{".exe", ".cmd", ".bat", ".ps1", ".com", ".cjs"} {
		name = strings.TrimSuffix(name, ending)
	}
	if versioned := strings.TrimRight(strings.TrimRight(name, "tdmw"), "0123456789.-"); listed("python pypy", versioned) {
		return versioned
	}
	return strings.TrimRight(name, "0123456789.-")
}

func programNamed(command string) program {
	switch programName(command) {
	case "python", "pypy", "py", "pyw", "ipython":
		return python
	case "node", "nodejs", "tsx", "ts-node", "ts-node-esm", "babel-node", "zx":
		return node
	case "bun":
		return bun
	case "deno":
		return deno
	case "sh", "bash", "rbash", "zsh", "dash", "ash", "ksh", "mksh", "csh", "tcsh", "fish", "nu":
		return shell
	case "cmd":
		return cmd
	case "powershell", "pwsh":
		return powershell
	case "ruby", "perl", "php", "lua", "luajit", "rscript", "julia", "osascript", "elixir", "groovy", "su", "script", "flock", "nix-shell":
		return interpreter
	case "awk", "gawk", "mawk":
		return awk
	case "npx", "pnpx", "bunx":
		return npx
	case "npm", "pnpm", "yarn", "yarnpkg":
		return packageManager
	case "uvx":
		return uvx
	case "uv":
		return uv
	case "pipx":
		return pipx
	case "go", "dnx":
		return otherLauncher
	case "docker", "podman", "nerdctl", "docker-compose", "podman-compose":
		return docker
	case "env", "cross-env":
		return env
	case "sudo", "doas", "nohup", "nice", "ionice", "timeout", "stdbuf", "setsid", "exec", "command", "time", "xargs", "busybox",
		"wsl", "corepack", "caffeinate", "arch", "tini", "dumb-init", "poetry", "pipenv", "pdm", "hatch", "pixi", "conda", "mamba", "micromamba", "bundle", "volta", "asdf", "pyenv",
		"direnv", "dotenv", "dotenvx", "devbox", "fnm", "rbenv", "rye", "gosu", "su-exec", "runuser", "chroot", "unshare", "nsenter", "taskset", "chrt", "strace", "xvfb-run":
		return wrapper
	}
	return nil
}
