// Package shell parses a command line into the programs and paths that it
// names. That only saves prompts; the sandbox is what enforces.
package shell

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// MaxLine is the longest command line, in bytes. Linux passes no argument over 128 KiB.
const MaxLine = 128_000

// Line is what a command line would do, as far as its text shows.
type Line struct {
	Text string
	// Commands holds every simple command, those in substitutions and after find -exec too.
	Commands []Command
	// Wrapped holds what those would start in turn: through env, xargs, sh -c and the like.
	Wrapped []Command
	// Reads and Writes are the files that it redirects from and to.
	Reads, Writes []string
	// Opaque means that something other than Commands may run or change what they mean.
	Opaque bool

	dir string // where the cd commands so far lead, from the start folder
	fed bool   // the current statement has a here-document
}

// Command is one program and its arguments, without quotes. What only the
// running shell can know is replaced by Unknown.
type Command struct {
	Assigns []string // NAME=value
	Words   []string

	dir string
	fed bool
}

// Program is the name of what runs, without its folder.
func (c Command) Program() string {
	if len(c.Words) == 0 {
		return ""
	}
	return path.Base(c.Words[0])
}

// Parse lists the commands; it cannot see inside scripts.
func Parse(text string) (*Line, error) {
	if len(text) > MaxLine {
		return nil, fmt.Errorf("the command has %d bytes and the limit is %d; write it to a file and run that", len(text), MaxLine)
	}
	if strings.Contains(text, Unknown) {
		return nil, errors.New(`a command cannot hold a NUL byte; use printf '\0'`)
	}
	l := &Line{Text: text, dir: "."}
	if err := l.parse(text, 0); err != nil {
		return nil, fmt.Errorf("the command is not valid bash: %w", err)
	}
	// The parser takes a carriage return for a space, and bash for part of a word.
	l.Opaque = l.Opaque || strings.Contains(text, "\r")
	return l, nil
}

// FromWords returns the Line of a program that is started without a shell.
func FromWords(words []string) *Line {
	l := &Line{Text: strings.Join(words, " "), dir: "."}
	l.add(Command{Words: words}, 0)
	return l
}

// parse adds the commands of text, which depth shells have been handed.
func (l *Line) parse(text string, depth int) error {
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		return err
	}
	var outer []string // the folder to return to after each open node
	syntax.Walk(file, func(node syntax.Node) bool {
		if node == nil {
			if back := outer[len(outer)-1]; back != "" {
				l.dir = back
			}
			outer = outer[:len(outer)-1]
			return true
		}
		back := ""
		switch node.(type) {
		case *syntax.Subshell, *syntax.CmdSubst, *syntax.ProcSubst:
			back = l.dir
		}
		outer = append(outer, back)
		l.visit(node, depth)
		return true
	})
	return nil
}

func (l *Line) visit(node syntax.Node, depth int) {
	switch n := node.(type) {
	case *syntax.Stmt:
		l.fed = slices.ContainsFunc(n.Redirs, isHere)
	case *syntax.CallExpr:
		c := Command{Assigns: l.assigns(n.Assigns), fed: l.fed}
		for _, arg := range n.Args {
			c.Words = append(c.Words, words(arg)...)
		}
		l.add(c, depth)
	case *syntax.DeclClause:
		l.add(Command{Words: append([]string{n.Variant.Value}, l.assigns(n.Args)...)}, depth)
	case *syntax.Redirect:
		l.redirect(n)
	case *syntax.WordIter:
		// The variables that steer programs, such as PATH, are in upper case.
		l.Opaque = l.Opaque || n.Name.Value != strings.ToLower(n.Name.Value)
	case *syntax.ParamExp:
		l.Opaque = l.Opaque || n.Excl || n.Index != nil || n.Slice != nil || n.Exp != nil && assignsOrEvaluates(n.Exp.Op)
	case *syntax.FuncDecl, *syntax.CoprocClause, *syntax.ExtGlob,
		// Arithmetic evaluates the content of variables, substitutions included.
		*syntax.ArithmExp, *syntax.ArithmCmd, *syntax.LetClause, *syntax.CStyleLoop, *syntax.TestClause:
		l.Opaque = true
	}
}

func assignsOrEvaluates(op syntax.ParExpOperator) bool {
	return op == syntax.AssignUnset || op == syntax.AssignUnsetOrNull || op == syntax.OtherParamOps
}

func (l *Line) assigns(assigns []*syntax.Assign) []string {
	var texts []string
	for _, a := range assigns {
		l.Opaque = l.Opaque || a.Index != nil || a.Array != nil
		switch {
		case a.Name == nil:
			texts = append(texts, literal(a.Value))
		case a.Naked:
			texts = append(texts, a.Name.Value)
		default:
			texts = append(texts, a.Name.Value+"="+literal(a.Value))
		}
	}
	return texts
}

func (l *Line) add(c Command, depth int) {
	c.dir = l.dir
	if depth == 0 {
		l.Commands = append(l.Commands, c)
	} else {
		l.Wrapped = append(l.Wrapped, c)
	}
	switch c.Program() {
	case "cd", "pushd", "popd":
		const maxPath = 4096
		if len(c.Words) == 2 && !strings.HasPrefix(c.Words[1], "-") && len(l.dir) < maxPath {
			l.dir = within(l.dir, c.Words[1])
		} else {
			l.dir = Unknown
		}
	case "git": // "always" offers git diff, log and show as harmless
		for i, word := range c.Words {
			if file, ok := strings.CutPrefix(word, "--output="); ok {
				l.Writes = append(l.Writes, within(l.dir, file))
			} else if word == "--output" && i+1 < len(c.Words) {
				l.Writes = append(l.Writes, within(l.dir, c.Words[i+1]))
			}
		}
	case "printf", "test", "[":
		// What follows -v is a variable's name, whose index is evaluated.
		l.Opaque = l.Opaque || slices.ContainsFunc(c.Words, func(word string) bool { return strings.HasPrefix(word, "-v") })
	case "read", "unset", "wait", "mapfile", "readarray", "getopts":
		l.Opaque = l.Opaque || slices.ContainsFunc(c.Words, func(word string) bool { return strings.ContainsAny(word, "["+Unknown) })
	}
	l.unwrap(c, depth+1)
}

func isHere(r *syntax.Redirect) bool {
	return r.Op == syntax.Hdoc || r.Op == syntax.DashHdoc || r.Op == syntax.WordHdoc
}

func (l *Line) redirect(r *syntax.Redirect) {
	target := literal(r.Word)
	l.Opaque = l.Opaque || r.N != nil && strings.HasPrefix(r.N.Value, "{") // it sets a variable
	if isHere(r) || (r.Op == syntax.DplIn || r.Op == syntax.DplOut) && strings.Trim(target, "0123456789-") == "" {
		return
	}
	if slices.Contains([]string{"/dev/null", "/dev/stdout", "/dev/stderr", "/dev/stdin"}, target) {
		return
	}
	l.Opaque = l.Opaque || strings.HasPrefix(target, "/dev/tcp/") || strings.HasPrefix(target, "/dev/udp/") ||
		strings.ContainsAny(target, Unknown+"*?[{")
	if r.Op == syntax.RdrIn {
		l.Reads = append(l.Reads, within(l.dir, target))
	} else {
		l.Writes = append(l.Writes, within(l.dir, target))
	}
}

// All returns Commands and Wrapped.
func (l *Line) All() []Command { return slices.Concat(l.Commands, l.Wrapped) }

// Runs reports whether the line itself names program as something to run.
func (l *Line) Runs(program string) bool {
	return slices.ContainsFunc(l.All(), func(c Command) bool { return c.Program() == program })
}
