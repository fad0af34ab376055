package mcpconfig

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const strictCommands = "npx uvx python python3 node bun deno docker"

// stdio validates servers that are started as a command.
type stdio struct{}

func (stdio) fields() (required, optional string) { return "command", "args env cwd" }

func (stdio) check(e *entry) {
	command := e.command
	if strings.TrimSpace(command.s) == "" {
		if command.at != 0 || e.expanded {
			e.refuse(RuleSchema, command.at, "the command is empty; name the program to run")
		}
		return
	}
	e.checkValue("the command", "", command)
	e.checkValue("cwd", "", e.cwd)
	if e.strict() && !isASCII(command.s) || disguised(command.s) {
		e.refuse(RuleLookAlike, command.at, "the command holds a character that can pass for an ASCII one; retype it in ASCII")
	}
	switch {
	case !e.strict():
	case strings.ContainsAny(command.s, `/\`):
		e.refuse(RuleCommandPath, command.at, "the command must be a name, not a path; use one of %s", strings.ReplaceAll(strictCommands, " ", ", "))
	case !listed(strictCommands, command.s):
		e.refuse(RuleCommandAllowlist, command.at, "this command is not allowed; use one of %s", strings.ReplaceAll(strictCommands, " ", ", "))
	}
	if launch := e.judgeCommand(); launch.Tool != "" && !e.strict() && !e.AllowLaunchers {
		fix := "run a local copy"
		if launch.Package != "" {
			fix = "run `poly mcp install NAME` to fetch it once and pin it"
		}
		e.refuse(RuleRegistryLauncher, command.at, "%s fetches and runs a public package; %s, or set mcp.allowRegistrySpawns in your own config", launch.Tool, fix)
	}
}

func isASCII(s string) bool {
	return strings.IndexFunc(s, func(r rune) bool { return r >= utf8.RuneSelf }) < 0
}

// disguised reports a command that may look like another. A bare name must be
// ASCII. A path may be in any language, but its file name, and a word that is
// partly ASCII, cannot use the scripts that look like it.
func disguised(command string) bool {
	if isASCII(command) {
		return false
	}
	folder := strings.LastIndexAny(command, `/\`)
	if folder < 0 || strings.ContainsFunc(command[folder:], confusable) {
		return true
	}
	for word := range strings.FieldsFuncSeq(command, func(r rune) bool { return r < utf8.RuneSelf && !unicode.IsLetter(r) }) {
		if strings.ContainsFunc(word, confusable) && strings.ContainsFunc(word, func(r rune) bool { return r < utf8.RuneSelf }) {
			return true
		}
	}
	return false
}

func confusable(r rune) bool {
	accented := r >= 0xc0 && r < 0x250 && r != 'ı' && r != 'ſ' || r >= 0x300 && r < 0x370 || r >= 0x1e00 && r < 0x1f00
	return r >= utf8.RuneSelf && !accented && r != 'ー' &&
		!unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Arabic, unicode.Hebrew, unicode.Devanagari)
}
