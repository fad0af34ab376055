package mcpconfig

import (
	"path"
	"strings"
)

// grammar describes a program's own flags, in lists that listed reads.
type grammar struct {
	code     string // their value is a program
	valued   string // they take a value; * is every flag that is not a switch
	switches string // they take none
	last     string // they take a value, and what follows belongs to it
	words    bool   // a single dash starts one flag, not a cluster
}

// flag is a flag as it was given, with its dashes.
type flag struct {
	name, value string
	at          int
	guessed     bool // the grammar does not say whether it takes a value
}

// scan reads flags up to the first operand. An unknown long flag is taken to
// have a value unless the next word looks like an operand, so that it cannot
// hide the flags after it.
func (g grammar) scan(args []text) (flags []flag, operands []text) {
	for len(args) > 0 {
		arg := args[0]
		if arg.s == "--" {
			return flags, args[1:]
		} else if len(arg.s) < 2 || arg.s[0] != '-' {
			break
		}
		args = args[1:]
		f := flag{at: arg.at}
		var joined bool
		if arg.s[1] == '-' || g.words {
			f.name, f.value, joined = strings.Cut(arg.s, "=")
			f.name = strings.ReplaceAll(f.name, "_", "-")
			f.guessed = !joined && !g.takesValue(f.name) && !listed(g.switches, f.name)
		} else {
			for i := 1; ; i++ {
				f.name = "-" + arg.s[i:i+1]
				if rest := arg.s[i+1:]; rest == "" || rest[0] == '=' || g.takesValue(f.name) {
					f.value, joined = strings.TrimPrefix(rest, "="), rest != ""
					break
				}
				flags = append(flags, f)
			}
		}
		if !joined && len(args) > 0 && (g.takesValue(f.name) || f.guessed && !looksLikeOperand(args[0].s)) {
			f.value, args = args[0].s, args[1:]
		}
		if flags = append(flags, f); listed(g.last, f.name) {
			break
		}
	}
	return flags, args
}

func (g grammar) takesValue(name string) bool {
	if g.valued == "*" {
		return !listed(g.switches, name)
	}
	return listed(g.valued, name) || listed(g.code, name) || listed(g.last, name)
}

func looksLikeOperand(word string) bool {
	return strings.HasPrefix(word, "-") || programNamed(word) != nil || urlScheme(word) != "" ||
		listed("run exec eval repl x dlx tool task", word) || listed(".js .mjs .cjs .ts .mts .tsx .py .rb .pl .php", path.Ext(word))
}

// urlScheme returns the scheme of a module that is not a file, as a URL parser
// would read it.
func urlScheme(word string) string {
	scheme, _, found := strings.Cut(strings.ToLower(strings.TrimSpace(word)), ":")
	if found && listed("data npm jsr http https", scheme) {
		return scheme
	}
	return ""
}
