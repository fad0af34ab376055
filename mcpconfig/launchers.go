package mcpconfig

import "strings"

const (
	// npmQuiet are the launchers' flags that change nothing about what runs.
	npmQuiet  = "-y -q -s --yes --quiet --silent --loglevel --prefer-* --no-audit --no-fund --no-update-notifier --ignore-scripts --bun"
	npmValued = "-p -w -C --package --workspace --prefix --registry --cache --userconfig --globalconfig --loglevel --dir --cwd --filter --node-options --script-shell --shell"
)

func npmGrammar() grammar {
	return grammar{code: "-c --call --cal --shell-mode", valued: npmValued, switches: npmQuiet + " --no --no-* --offline --workspaces --legacy-peer-deps --force"}
}

// named completes l from a launcher's flags and operands. The flags in from
// name the package, and those in quiet can be left out.
func (l Launch) named(flags []flag, operands []text, from, quiet string) Launch {
	bare := Launch{Tool: l.Tool}
	if len(operands) == 0 {
		return bare
	}
	l.Package, l.Args = operands[0].s, strs(operands[1:])
	for _, f := range flags {
		switch {
		case listed(from, f.name) && l.Program == "":
			l.Package, l.Program = f.value, operands[0].s
		case f.guessed || !listed(quiet, f.name):
			return bare
		}
	}
	return l
}

func npx(w *walk, name text, args []text) {
	flags, operands := w.scan(name, npmGrammar(), args)
	w.npmExec(name, flags, operands)
}

func (w *walk) npmExec(name text, flags []flag, operands []text) {
	for _, f := range flags {
		if listed("--node-options --script-shell --shell", f.name) {
			w.refuse(RuleEnvInjection, f.at, "%s %s makes a program load other code; remove it", name.s, f.name)
		}
	}
	w.fetches(Launch{Tool: name.s, Registry: NPM}.named(flags, operands, "-p --package", npmQuiet))
	w.run(operands)
}

func packageManager(w *walk, name text, args []text) {
	flags, operands := w.scan(name, npmGrammar(), args)
	switch {
	case len(operands) == 0:
	case name.s == "npm" && listed("exec exe x", operands[0].s):
		// npm reads its own flags on both sides of an operand, up to "--".
		rest := operands[1:]
		for operands = nil; len(rest) > 0; {
			more, after := w.scan(name, npmGrammar(), rest)
			flags = append(flags, more...)
			taken := min(1, len(after))
			if read := len(rest) - len(after); read > 0 && rest[read-1].s == "--" {
				taken = len(after)
			}
			operands, rest = append(operands, after[:taken]...), after[taken:]
		}
		w.npmExec(text{"npm exec", name.at}, flags, operands)
	case operands[0].s == "dlx":
		more, operands := w.scan(name, npmGrammar(), operands[1:])
		w.npmExec(text{name.s + " dlx", name.at}, append(flags, more...), operands)
	case operands[0].s == "exec":
		w.fetches(Launch{Tool: name.s})
		_, operands = w.scan(name, npmGrammar(), operands[1:])
		w.run(operands)
	default:
		w.fetches(Launch{Tool: name.s})
		w.run(operands)
	}
	w.fetches(Launch{Tool: name.s})
}

const uvQuiet = "-q -n -U --quiet --no-cache --no-progress --refresh --upgrade --isolated --native-tls"

func uvGrammar() grammar {
	return grammar{
		valued: "-p -w -i -f -c -b -P -C --from --with --with-editable --with-requirements --python --directory --project --package --extra --group --env-file " +
			"--index --index-url --default-index --extra-index-url --find-links --constraints --overrides --cache-dir --config-file --color " +
			"--refresh-package --reinstall-package --upgrade-package --no-binary-package --no-build-package --no-extra --no-group --no-build-isolation-package " +
			"--spec --pip-args",
		switches: uvQuiet + " --no-* --all-* --frozen --locked --offline --active --verbose --script --gui-script --module --reinstall --managed-python --exact --dev",
	}
}

func uvx(w *walk, name text, args []text) {
	flags, operands := w.scan(name, uvGrammar(), args)
	w.fetches(Launch{Tool: name.s, Registry: PyPI}.named(flags, operands, "--from --spec", uvQuiet))
	w.run(operands)
}

func uv(w *walk, name text, args []text) {
	flags, operands := w.scan(name, uvGrammar(), args)
	if len(operands) == 0 || !listed("run tool", operands[0].s) {
		return
	}
	verb := operands[0].s
	more, operands := w.scan(name, uvGrammar(), operands[1:])
	flags = append(flags, more...)
	if verb == "tool" {
		if w.wrapped = w.wrapped || len(flags) > 0; len(operands) > 0 && listed("run uvx", operands[0].s) {
			uvx(w, text{"uv tool run", name.at}, operands[1:])
		}
		return
	}
	for _, f := range flags {
		if listed("-w --with", f.name) {
			w.fetches(Launch{Tool: "uv run --with"})
		} else if listed("-m --module", f.name) {
			operands = append([]text{{"python", name.at}, {"-m", f.at}}, operands...)
			break
		}
	}
	if len(operands) > 0 && strings.HasPrefix(urlScheme(operands[0].s), "http") {
		w.fetches(Launch{Tool: "uv run"})
	}
	w.wrapped = true
	w.run(operands)
}

func pipx(w *walk, name text, args []text) {
	if _, operands := w.scan(name, uvGrammar(), args); len(operands) > 0 && operands[0].s == "run" {
		uvx(w, text{"pipx run", name.at}, operands[1:])
	}
	w.fetches(Launch{Tool: name.s})
}

// otherLauncher knows dnx, and `go run` of a module at a version.
func otherLauncher(w *walk, name text, args []text) {
	if name.s == "dnx" {
		w.fetches(Launch{Tool: name.s})
	} else if len(args) > 0 && args[0].s == "run" {
		if _, operands := (grammar{words: true, switches: "-race -v -x -trimpath"}).scan(args[1:]); len(operands) > 0 && strings.Contains(operands[0].s, "@") {
			w.fetches(Launch{Tool: "go run"})
		}
	}
}
