package shell

import (
	"path"
	"slices"
	"strings"
	"unicode"
)

// Paths returns the words that may name a file, from the start folder where
// they are relative. Messages, patterns and exclusions are only mentions, and
// are left out.
func (l *Line) Paths() []string {
	paths := slices.Concat(l.Reads, l.Writes)
	for _, c := range l.All() {
		for _, word := range c.operands() {
			if word != "" && !strings.Contains(word, "\n") && !strings.Contains(word, "://") {
				paths = append(paths, within(c.dir, word))
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func within(dir, word string) string {
	if path.IsAbs(word) || strings.HasPrefix(word, "~") || strings.HasPrefix(word, Unknown) || dir == "." {
		return word
	}
	if strings.Contains(dir, Unknown) {
		return dir + "/" + word
	}
	return path.Join(dir, word)
}

func (c Command) operands() []string {
	program := c.Program()
	if _, wraps := wrapperFlags(program); wraps || program == "" {
		return nil // the command that it runs is judged instead
	}
	patternFirst := false
	switch program {
	case "echo", "printf", "eval":
		return nil
	case "test", "[":
		if slices.ContainsFunc(c.Words, func(word string) bool { return word == "=" || word == "==" || word == "!=" }) {
			return nil
		}
	case "grep", "egrep", "fgrep", "rg", "ag", "sed", "awk", "jq", "yq":
		patternFirst = true
	case "git":
		if slices.Contains(c.Words, "check-ignore") {
			return nil
		}
		if at := slices.Index(c.Words, "grep"); at > 0 {
			return Command{Words: c.Words[at:]}.operands()
		}
	}
	var operands []string
	if strings.Contains(c.Words[0], "/") {
		operands = append(operands, c.Words[0])
	}
	for args := c.Words[1:]; len(args) > 0; args = args[1:] {
		arg := args[0]
		flag, value, joined := strings.Cut(arg, "=")
		if isCluster(flag) {
			flag = "-" + flag[len(flag)-1:] // only the last of several letters takes a value
		}
		if patternFirst && slices.Contains([]string{"-e", "-f", "--regexp", "--expression", "--file", "--files"}, flag) && program != "jq" && program != "yq" {
			patternFirst = false
		}
		switch {
		case mentions(program, flag):
			if !joined && len(args) > 1 {
				args = args[1:]
			}
		case isCluster(arg[:min(len(arg), 2)]) && len(arg) > 2 && mentions(program, arg[:2]): // as in -m"a=b"
		case joined && !patternFirst:
			operands = append(operands, strings.TrimPrefix(value, "@"))
		case strings.HasPrefix(arg, "-"), strings.HasPrefix(arg, ":!"), strings.HasPrefix(arg, ":("):
		case patternFirst:
			patternFirst = arg == "" && program == "sed" // the suffix of -i, as BSD has it
		default:
			operands = append(operands, strings.TrimPrefix(arg, "@"))
		}
	}
	return operands
}

// isCluster reports whether an argument is one or more one-letter flags, such as -am.
func isCluster(arg string) bool {
	const most = 3
	letters, ok := strings.CutPrefix(arg, "-")
	return ok && letters != "" && len(letters) <= most && !strings.ContainsFunc(letters, func(r rune) bool { return !unicode.IsLetter(r) })
}

// mentions reports whether a flag's value is a message, code or a pattern.
func mentions(program, flag string) bool {
	if strings.HasPrefix(flag, "--exclude") || strings.HasPrefix(flag, "--ignore-pat") {
		return true
	}
	var flags []string
	if interprets(program) {
		flags = []string{"-c", "-e", "--eval"}
	}
	switch program {
	case "git", "gh", "hg", "jj":
		flags = []string{"-m", "--message", "--grep", "-S", "-G", "-e", "--title", "--body"}
	case "grep", "egrep", "fgrep":
		flags = []string{"-e", "--regexp", "-A", "-B", "-C", "-m"}
	case "sed":
		flags = []string{"-e", "--expression"}
	case "awk":
		flags = []string{"-F", "-v"}
	case "rg", "ag":
		flags = []string{"-e", "--regexp", "-g", "--glob", "--iglob", "-t", "--type", "--ignore", "-A", "-B", "-C", "-m"}
	case "find":
		flags = []string{"-name", "-iname", "-path", "-ipath", "-wholename", "-regex"}
	case "tree", "ls":
		flags = []string{"-I", "--ignore"}
	case "diff", "zip":
		flags = []string{"-x"}
	case "node":
		flags = append(flags, "-p")
	case "fd":
		flags = []string{"-E"}
	}
	return slices.Contains(flags, flag)
}
