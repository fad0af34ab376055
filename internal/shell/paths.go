package shell

import (
	"path"
	"slices"
	"strings"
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
	case "grep", "egrep", "fgrep", "rg", "ag", "sed", "awk", "jq":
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
		if patternFirst && slices.Contains([]string{"-e", "-f", "--regexp", "--file", "--files"}, flag) {
			patternFirst = false
		}
		switch {
		case mentions(program, flag):
			if !joined && len(args) > 1 {
				args = args[1:]
			}
		case joined && !patternFirst:
			operands = append(operands, strings.TrimPrefix(value, "@"))
		case strings.HasPrefix(arg, "-"), strings.HasPrefix(arg, ":!"), strings.HasPrefix(arg, ":("):
		case patternFirst:
			patternFirst = strings.Trim(arg, "0123456789") == "" // perhaps the count of -A or -m
		default:
			operands = append(operands, strings.TrimPrefix(arg, "@"))
		}
	}
	return operands
}

// mentions reports whether a flag's value is a message, code or a pattern.
func mentions(program, flag string) bool {
	if strings.HasPrefix(flag, "--exclude") || strings.HasPrefix(flag, "--ignore-pat") {
		return true
	}
	var flags []string
	switch program {
	case "git", "gh", "hg", "jj":
		flags = []string{"-m", "-am", "-qm", "-qam", "--message", "--grep", "-S", "-G", "-e", "--title", "--body"}
	case "grep", "egrep", "fgrep", "sed":
		flags = []string{"-e", "--regexp", "--expression"}
	case "rg", "ag":
		flags = []string{"-e", "--regexp", "-g", "--glob", "--iglob", "-t", "--type", "--ignore"}
	case "find":
		flags = []string{"-name", "-iname", "-path", "-ipath", "-wholename", "-regex"}
	case "tree", "ls":
		flags = []string{"-I", "--ignore"}
	case "diff", "zip":
		flags = []string{"-x"}
	case "fd":
		flags = []string{"-E"}
	case "sh", "bash", "dash", "zsh", "python", "python3", "node", "ruby", "perl":
		flags = []string{"-c", "-lc", "-e", "-p", "--eval"}
	}
	return slices.Contains(flags, flag)
}
