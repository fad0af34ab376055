package mcpconfig

import (
	"slices"
	"strings"
)

func python(w *walk, name text, args []text) {
	flags, operands := w.scan(name, grammar{code: "-c", last: "-m -c", valued: "-W -X -Q --check-hash-based-pycs"}, args)
	if len(flags) == 0 || !listed("-m -c", flags[len(flags)-1].name) {
		w.script(name, operands)
		return
	}
	switch module := flags[len(flags)-1]; {
	case module.name == "-c":
	case module.value == "timeit":
		w.inline(name, "-m timeit", module.at)
	case module.value == "pdb":
		w.scan(name, grammar{code: "-c --command", last: "-m"}, operands)
	case listed("cProfile profile", module.value):
		w.run(append([]text{name}, operands...))
	case listed("uv pipx", module.value):
		w.run(append([]text{{module.value, module.at}}, operands...))
	}
}

// script judges the file that a runtime is given, which may be a launcher's own.
func (w *walk) script(name text, operands []text) {
	if len(operands) == 0 {
		return
	}
	file := operands[0]
	if urlScheme(file.s) == "data" {
		w.inline(name, "with a data: URL", file.at)
	} else if launcher := programName(strings.TrimSuffix(strings.TrimSuffix(file.s, ".js"), "-cli")); listed("npx npm pnpm pnpx yarn pipx corepack", launcher) {
		w.run(append([]text{{launcher, file.at}}, operands[1:]...))
	}
}

func node(w *walk, name text, args []text) {
	g := grammar{
		code: "-e -p --eval --print",
		valued: "-r -C -P -O --require --import --loader --experimental-loader --conditions --env-file --env-file-if-exists --title --input-type --run " +
			"--inspect-port --debug-port --watch-path --test-reporter --test-reporter-destination --test-name-pattern --test-skip-pattern --test-global-setup " +
			"--redirect-warnings --disable-warning --diagnostic-dir --icu-data-dir --openssl-config --snapshot-blob --build-snapshot-config --localstorage-file " +
			"--cpu-prof-dir --cpu-prof-name --heap-prof-dir --heap-prof-name --report-dir --report-directory --report-filename --tls-keylog --tls-cipher-list " +
			"--trace-event-categories --trace-event-file-pattern --allow-fs-read --allow-fs-write --experimental-policy --experimental-config-file " +
			"--experimental-default-type --experimental-sea-config --tsconfig --project",
		switches: "--no-* --preserve-* --expose-* --enable-source-maps --experimental-strip-types --experimental-transform-types --experimental-vm-modules " +
			"--experimental-modules --experimental-sqlite --trace-warnings --trace-deprecation --inspect --inspect-brk --watch --permission --esm --transpile-only",
	}
	_, operands := w.scan(name, g, args)
	if len(operands) > 0 && listed("watch inspect", operands[0].s) {
		_, operands = w.scan(name, g, operands[1:])
	}
	w.script(name, operands)
}

func bun(w *walk, name text, args []text) {
	g := grammar{
		code:     "-e -p --eval --print",
		valued:   "-r -c -d -l -F --config --preload --require --import --cwd --env-file --define --loader --filter --port --conditions --tsconfig-override --title --shell",
		switches: "--bun --watch --hot --smol --silent --no-* --inspect* --prefer-* --if-present",
	}
	_, operands := w.scan(name, g, args)
	if len(operands) == 0 {
		return
	}
	switch verb := operands[0]; verb.s {
	case "x":
		npx(w, text{"bun x", name.at}, operands[1:])
	case "exec":
		w.inline(name, "exec", verb.at)
	case "create", "c", "add", "a", "install", "i":
		w.fetches(Launch{Tool: "bun " + verb.s})
	case "run", "repl":
		_, operands = w.scan(name, g, operands[1:])
		fallthrough
	default:
		if len(operands) > 0 && programNamed(operands[0].s) != nil {
			w.run(operands)
		} else {
			w.script(name, operands)
		}
	}
}

func deno(w *walk, name text, args []text) {
	g := grammar{
		code:     "--eval",
		valued:   "-c -L --config --log-level --import-map --cert --location --seed --ext --preload --import --require --conditions --cwd --host --port",
		switches: "--allow-* --deny-* --unstable* --no-* --quiet --reload --cached-only --frozen --watch* --env* --check --node-modules-dir --inspect* --yes",
	}
	flags, operands := w.scan(name, g, args)
	if len(operands) == 0 {
		return
	}
	verb := operands[0]
	if verb.s == "eval" {
		w.inline(name, "eval", verb.at)
		return
	}
	if listed("run serve repl task test bench install x watch", verb.s) {
		var more []flag
		more, operands = w.scan(name, g, operands[1:])
		flags = append(flags, more...)
	}
	fetched := func(module string) bool { return listed("npm jsr http https", urlScheme(module)) }
	switch {
	case len(operands) > 0 && urlScheme(operands[0].s) == "npm":
		w.fetches(Launch{Tool: "deno npm:"})
		w.run(append([]text{{operands[0].s[strings.IndexByte(operands[0].s, ':')+1:], operands[0].at}}, operands[1:]...))
	case verb.s == "x", len(operands) > 0 && fetched(operands[0].s),
		slices.ContainsFunc(flags, func(f flag) bool { return listed("--preload --import", f.name) && fetched(f.value) }):
		w.fetches(Launch{Tool: "deno"})
	}
	if len(operands) > 0 && urlScheme(operands[0].s) == "data" {
		w.script(name, operands)
	}
}

// shell differs from getopt: options also start with +, and -o takes the next
// word while its cluster goes on.
func shell(w *walk, name text, args []text) {
	for len(args) > 0 && len(args[0].s) > 1 && strings.ContainsAny(args[0].s[:1], "-+") {
		arg, values := args[0], 0
		long, _, _ := strings.Cut(arg.s, "=")
		switch cluster := arg.s[1] != '-'; {
		case arg.s == "--":
			w.script(name, args[1:])
			return
		case cluster && (strings.Contains(arg.s, "c") || name.s == "fish" && strings.Contains(arg.s, "C")), listed("--comm* --init-c* --execute", long):
			w.inline(name, "-c", arg.at)
			return
		case cluster:
			values = strings.Count(arg.s, "o") + strings.Count(arg.s, "O")
		case listed("--rcfile --init-file --emulate", arg.s):
			values = 1
		}
		args = args[min(1+values, len(args)):]
	}
	w.script(name, args)
}

// cmd is how Windows users start npx, so plain words after /c are a command.
func cmd(w *walk, name text, args []text) {
	for i, arg := range args {
		lower := strings.ReplaceAll(strings.ToLower(arg.s), "//", "/")
		start := strings.Index(strings.NewReplacer("/k", "/c", "/r", "/c").Replace(lower), "/c")
		if start < 0 || lower[0] != '/' {
			continue
		}
		line := append(texts(strings.Fields(lower[start+2:]), arg.at), args[i+1:]...)
		if slices.ContainsFunc(line, func(t text) bool { return strings.ContainsAny(t.s, "&|<>^%") }) {
			w.inline(name, "/c", arg.at)
		}
		if len(line) > 0 && programNamed(line[0].s) == nil {
			line = append(texts(strings.Fields(line[0].s), line[0].at), line[1:]...)
		}
		if len(line) > 0 && listed("call start", strings.ToLower(line[0].s)) {
			line = line[1:]
		}
		w.run(line)
		return
	}
}

// powershell takes any unambiguous start of a parameter's name.
func powershell(w *walk, name text, args []text) {
	for i := 0; i < len(args); i++ {
		word := strings.ToLower(args[i].s)
		parameter, _, _ := strings.Cut(strings.TrimLeft(word, "-/–—"), ":")
		is := func(names ...string) bool {
			return slices.ContainsFunc(names, func(full string) bool { return strings.HasPrefix(full, parameter) })
		}
		switch {
		case strings.HasSuffix(word, ".ps1") && !strings.ContainsAny(word, ";|&($"):
			return
		case strings.TrimLeft(word, "-/–—") == word, is("command", "commandwithargs", "cwa", "encodedcommand", "ec"):
			w.inline(name, "-Command", args[i].at)
			return
		case is("file"):
			return
		case is("executionpolicy", "ep", "windowstyle", "workingdirectory", "wd", "version", "outputformat", "configurationname", "settingsfile"):
			i++
		}
	}
}

func interpreter(w *walk, name text, args []text) {
	var g grammar
	switch name.s {
	case "ruby":
		g = grammar{code: "-e", valued: "-I -r -C -E -F --encoding --enable --disable", switches: "--yjit --jit --verbose --disable-* --enable-*"}
	case "perl":
		g = grammar{code: "-e -E", valued: "-I -M -m"}
	case "php":
		g = grammar{code: "-r -B -R -E --run --process-begin --process-code --process-end", valued: "-c -d -z", last: "-f"}
	case "julia":
		g = grammar{code: "-e -E --eval --print", valued: "-t -p -L -J", switches: "--project"}
	case "su", "script", "flock", "nix-shell":
		for _, arg := range args { // their flags may follow an operand
			w.scan(name, grammar{code: "-c --command --run"}, []text{arg})
		}
		return
	default:
		g = grammar{code: "-e --eval", valued: "-l -r -s"}
	}
	flags, _ := w.scan(name, g, args)
	for _, f := range flags {
		if name.s == "perl" && listed("-M -m", f.name) && !madeOf(f.value, ":_=,-") || name.s == "php" && strings.Contains(f.value, "data:") {
			w.inline(name, f.name, f.at)
		}
	}
}

func awk(w *walk, name text, args []text) {
	flags, operands := w.scan(name, grammar{code: "-e --source", valued: "-f -v -F --file"}, args)
	if len(operands) > 0 && !slices.ContainsFunc(flags, func(f flag) bool { return listed("-f --file", f.name) }) {
		w.inline(name, "without -f", operands[0].at)
	}
}

func env(w *walk, name text, args []text) {
	_, operands := w.scan(name, grammar{code: "-S --s*", valued: "-u -C -P -a --unset --chdir --argv0", switches: "--ignore-* --null --debug"}, args)
	for ; len(operands) > 0 && (operands[0].s == "-" || strings.Contains(operands[0].s, "=")); operands = operands[1:] {
		variable, value, _ := strings.Cut(operands[0].s, "=")
		w.checkAssignment(text{variable, operands[0].at}, value)
		w.assigned = append(w.assigned, text{variable, operands[0].at})
	}
	w.wrapped = w.wrapped || len(operands) < len(args)
	w.run(operands)
}

// wrapper judges a program that starts the command among its arguments. Their
// flags differ, so that is the first word that names a known program.
func wrapper(w *walk, name text, args []text) {
	i := slices.IndexFunc(args, func(t text) bool { return programNamed(t.s) != nil })
	w.wrapped = w.wrapped || i != 0 || name.s != "corepack"
	for j, arg := range args {
		if variable, value, assigns := strings.Cut(arg.s, "="); assigns && isVariable(variable) && (i < 0 || j < i) {
			w.checkAssignment(text{variable, arg.at}, value)
		}
	}
	if i >= 0 {
		w.run(args[i:])
	}
}
