package shell

import (
	"slices"
	"strings"
)

// maxDepth is how many wrappers are looked through.
const maxDepth = 8

// unwrap adds the commands that c would start. It errs towards too many: they
// serve deny rules and the search for git, and never allow anything.
func (l *Line) unwrap(c Command, depth int) {
	if depth > maxDepth || len(c.Words) < 2 {
		return
	}
	args := c.Words[1:]
	switch program := c.Program(); {
	case isShell(program):
		at := slices.IndexFunc(args, func(arg string) bool {
			return strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") && strings.Contains(arg, "c")
		})
		if at >= 0 && at+1 < len(args) {
			dir := l.dir
			l.script(args[at+1], depth)
			l.dir = dir
		}
	case program == "eval":
		l.script(strings.Join(args, " "), depth)
	case program == "git":
		if inner := afterOptions(args, "Cc"); len(inner) < len(args) {
			l.add(Command{Words: slices.Concat(c.Words[:1], inner)}, depth)
		}
	case program == "command" && strings.EqualFold(args[0], "-v"): // it only looks the name up
	case program == "find":
		for i, arg := range args {
			if arg == "-exec" || arg == "-execdir" || arg == "-ok" || arg == "-okdir" {
				inner := args[i+1:]
				if end := slices.IndexFunc(inner, func(w string) bool { return w == ";" || w == "+" || w == arg }); end >= 0 {
					// People allow find as a search, so what it runs needs a rule of its own.
					l.add(Command{Words: inner[:end]}, depth-1)
				}
			}
		}
	default:
		if valued, ok := wrapperFlags(program); ok {
			if inner := afterOptions(args, valued); len(inner) > 0 {
				l.add(Command{Words: inner}, depth)
			}
		}
	}
}

func isShell(program string) bool {
	return slices.Contains([]string{"sh", "bash", "dash", "zsh", "ksh", "ash"}, program)
}

// interprets reports whether a program runs code that it is given.
func interprets(program string) bool {
	return isShell(program) || slices.Contains([]string{"python", "node", "ruby", "perl", "php"}, strings.TrimRight(program, "0123456789."))
}

func (l *Line) script(text string, depth int) {
	if l.parse(strings.ReplaceAll(text, Unknown, "${unknown}"), depth) != nil {
		l.Opaque = true
	}
}

// wrapperFlags returns, for a program that runs its arguments, the letters of
// its flags that take a value.
func wrapperFlags(program string) (valued string, ok bool) {
	switch program {
	case "command", "builtin", "nohup", "setsid", "busybox", "time":
		return "", true
	case "env":
		return "uC", true
	case "exec":
		return "a", true
	case "nice", "ionice", "watch":
		return "nc", true
	case "stdbuf":
		return "ioe", true
	case "sudo", "doas":
		return "ugCD", true
	case "timeout":
		return "sk", true
	case "xargs":
		return "InPLdEsa", true
	}
	return "", false
}

// afterOptions drops leading flags, assignments and durations.
func afterOptions(args []string, valued string) []string {
	for len(args) > 0 {
		arg := args[0]
		switch {
		case len(arg) == 2 && arg[0] == '-' && strings.Contains(valued, arg[1:]) && len(args) > 1:
			args = args[2:]
		case strings.HasPrefix(arg, "-"), strings.Contains(arg, "="), strings.Trim(strings.TrimRight(arg, "smhd"), "0123456789.") == "" && arg != "sh":
			args = args[1:]
		default:
			return args
		}
	}
	return nil
}
