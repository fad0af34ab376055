package shell

import (
	"errors"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// These bytes are not valid UTF-8, so the parser lets no word hold them.
const (
	wildcard  = "\xfe"
	wordBreak = "\xff"
)

// Pattern matches one command. An unquoted * stands for any text, over any
// number of words, and only it matches an expansion.
type Pattern struct{ pieces []string }

// ParsePattern reads the inside of a Bash(...) rule.
func ParsePattern(text string) (Pattern, error) {
	if prefix, ok := strings.CutSuffix(text, ":*"); ok {
		text = prefix + " *"
	}
	var all []string
	for word, err := range syntax.NewParser().WordsSeq(strings.NewReader(text)) {
		if err != nil {
			return Pattern{}, errors.New("it must be the words of one command; give each command of a pipe or a list its own rule")
		}
		var b strings.Builder
		unquote(&b, word.Parts, false, func(s string) string { return strings.ReplaceAll(s, "*", wildcard) })
		all = append(all, b.String())
	}
	joined := strings.Join(all, wordBreak)
	if joined == "" || strings.Contains(joined, Unknown) {
		return Pattern{}, errors.New("it must be a command without $ expansions; use * in their place")
	}
	return Pattern{strings.Split(joined, wildcard)}, nil
}

// Match reports whether the pattern covers the words. A final * may stand for no word.
func (p Pattern) Match(words []string) bool {
	joined := strings.Join(words, wordBreak)
	return p.match(joined) || len(p.pieces) > 1 && p.pieces[len(p.pieces)-1] == "" && p.match(joined+wordBreak)
}

// MatchesAll reports whether the pattern is a lone *.
func (p Pattern) MatchesAll() bool { return slices.Equal(p.pieces, []string{"", ""}) }

func (p Pattern) match(text string) bool {
	if len(p.pieces) < 2 {
		return slices.Contains(p.pieces, text)
	}
	text, ok := strings.CutPrefix(text, p.pieces[0])
	for _, piece := range p.pieces[1 : len(p.pieces)-1] {
		_, rest, found := strings.Cut(text, piece)
		text, ok = rest, ok && found
	}
	return ok && strings.HasSuffix(text, p.pieces[len(p.pieces)-1])
}

// Scope returns the pattern that "always" would save for the command, or ""
// if there is none: a known subcommand with any arguments, else these very words.
func (c Command) Scope() string {
	all := slices.Concat(c.Assigns, c.Words)
	open := false
	if n := c.prefix(); n > 0 {
		all, open = all[:len(c.Assigns)+n], true
	} else if c.obeysInput() {
		return ""
	}
	quoted := make([]string, len(all))
	for i, word := range all {
		var err error
		if quoted[i], err = syntax.Quote(word, syntax.LangBash); err != nil || strings.HasPrefix(quoted[i], "$'") {
			return ""
		}
	}
	if open {
		quoted = append(quoted, "*")
	}
	return strings.Join(quoted, " ")
}

// obeysInput reports whether the same words could do anything else with other input.
func (c Command) obeysInput() bool {
	if c.fed || c.Program() == "xargs" {
		return true
	}
	if !interprets(c.Program()) {
		return false
	}
	args := c.Words[1:]
	return slices.Contains(args, "-") || slices.Contains(args, "-s") ||
		!slices.ContainsFunc(args, func(arg string) bool { return !strings.HasPrefix(arg, "-") || arg == "--version" || arg == "--test" })
}

// prefix counts the leading words that say what the command does, where its
// other words only say to what. It is 0 for any other command.
func (c Command) prefix() int {
	if len(c.Words) == 0 {
		return 0
	}
	switch c.Words[0] {
	case "cd", "ls", "pwd", "cat", "head", "tail", "wc", "grep", "echo", "diff", "mkdir", "touch", "pytest", "tsc", "eslint", "gofmt":
		return 1
	case "go", "cargo", "git", "npm", "pnpm", "yarn", "make", "mvn", "gradle", "./gradlew", "dotnet":
		if len(c.Words) > 1 && slices.Contains([]string{
			"test", "build", "vet", "check", "clippy", "fmt", "lint", "compile", "status", "diff", "log", "show", "add", "commit",
		}, c.Words[1]) {
			return 2
		}
	}
	return 0
}
