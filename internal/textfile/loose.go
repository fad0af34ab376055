package textfile

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

func isBlank(r rune) bool { return r != '\n' && unicode.IsSpace(r) }

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeftFunc(line, isBlank))] }

// squeeze drops the blanks at both ends of each line and makes one space of
// the others. For each byte that is left it gives the offset in s.
func squeeze(s string) (string, []int32) {
	out, offsets := make([]byte, 0, len(s)), make([]int32, 0, len(s))
	gap := false
	for at, r := range s {
		if isBlank(r) {
			gap = len(out) > 0 && out[len(out)-1] != '\n'
			continue
		}
		if gap && r != '\n' {
			out, offsets = append(out, ' '), append(offsets, offsets[len(offsets)-1]+1)
		}
		gap, out = false, utf8.AppendRune(out, r)
		for ; len(offsets) < len(out); at++ {
			offsets = append(offsets, int32(at))
		}
	}
	return string(out), offsets
}

// loose finds the matches of old that differ from it only in blanks.
func loose(view, old, text string) (found []replacement) {
	needle, _ := squeeze(old)
	if strings.TrimSpace(needle) == "" {
		return nil
	}
	haystack, offsets := squeeze(view)
	lead, trail := indentOf(old), old[len(strings.TrimRightFunc(old, isBlank)):]
	for _, m := range exact(haystack, needle, "", false) {
		start, end := int(offsets[m.start]), int(offsets[m.end-1])+1
		// Blanks at an end of old stand for blanks, or the line's end, in the file.
		before := strings.TrimRightFunc(view[:start], isBlank)
		after := strings.TrimLeftFunc(view[end:], isBlank)
		startsLine := m.start == 0 || haystack[m.start-1] == '\n'
		if lead != "" && !startsLine && len(before) == start ||
			trail != "" && !strings.HasSuffix(needle, "\n") && len(after) == len(view)-end && after != "" && after[0] != '\n' {
			continue
		}
		if startsLine && needle[0] != '\n' {
			start = len(before)
		}
		old, text := strings.TrimSuffix(old, trail), strings.TrimSuffix(text, trail)
		if !startsLine {
			old, text = old[len(lead):], strings.TrimPrefix(text, lead)
		}
		if text, ok := refit(view[start:end], old, text, startsLine); ok {
			found = append(found, replacement{start, end, text})
		}
	}
	return found
}

// refit respells text as the file spells old. It fails if the two differ in
// which lines are indented alike, since that may be a difference in meaning.
func refit(matched, old, text string, startsLine bool) (string, bool) {
	fileLines, oldLines, lines := strings.Split(matched, "\n"), strings.Split(old, "\n"), strings.Split(text, "\n")
	// A first line that is quoted without its indent says nothing about the rest.
	bareFirst := indentOf(old) == "" && (!startsLine || indentOf(matched) != "" && !flush(oldLines[1:]))
	var in indents
	kept := map[string][]string{}
	for i, line := range oldLines {
		if i == 0 && bareFirst {
			continue
		}
		kept[line] = append(kept[line], fileLines[i])
		if strings.TrimSpace(line) != "" && !in.add(indentOf(line), indentOf(fileLines[i])) {
			return "", false
		}
	}
	for i, line := range lines {
		switch same := kept[line]; {
		case i == 0 && line == oldLines[0]:
			lines[i] = fileLines[0]
			if !bareFirst {
				kept[line] = same[1:]
			}
		case i == 0 && bareFirst:
			lines[i] = indentOf(matched) + line
		case len(same) > 0:
			lines[i], kept[line] = same[0], same[1:]
		case strings.TrimSpace(line) != "":
			lines[i] = in.convert(indentOf(line)) + line[len(indentOf(line)):]
		}
	}
	// The blanks that follow the match end its last line.
	if last := len(lines) - 1; !strings.HasSuffix(strings.TrimLeftFunc(text, isBlank), " ") {
		lines[last] = strings.TrimRightFunc(lines[last], isBlank)
	}
	return strings.Join(lines, "\n"), true
}

// flush reports whether some line has text and no indent.
func flush(lines []string) bool {
	for _, line := range lines {
		if line != "" && indentOf(line) == "" {
			return true
		}
	}
	return false
}

// indents pairs the indents in old with the file's.
type indents []indent

type indent struct{ given, file string }

func (in *indents) add(given, file string) bool {
	for _, pair := range *in {
		if pair.given == given || pair.file == file {
			return pair.given == given && pair.file == file
		}
	}
	*in = append(*in, indent{given, file})
	return true
}

// convert gives the file's form of an indent, going by the nearest known one.
func (in indents) convert(given string) string {
	if len(in) == 0 {
		return given
	}
	tab := in.tabWidth()
	width := func(s string) int { return len(s) + (tab-1)*strings.Count(s, "\t") }
	distance := func(s string) int { return max(width(s)-width(given), width(given)-width(s)) }
	nearest, tabs := in[0], false
	for _, pair := range in {
		if pair.given == given {
			return pair.file
		}
		if tabs = tabs || strings.Contains(pair.file, "\t"); distance(pair.given) < distance(nearest.given) {
			nearest = pair
		}
	}
	step := width(given) - width(nearest.given)
	if first, last := in[0], in[len(in)-1]; !tabs && len(first.given) != len(last.given) && !strings.Contains(given, "\t") {
		step = step * (len(last.file) - len(first.file)) / (len(last.given) - len(first.given))
	}
	n := max(width(nearest.file)+step, 0)
	if tabs {
		return strings.Repeat("\t", n/tab) + strings.Repeat(" ", n%tab)
	}
	return strings.Repeat(" ", n)
}

// tabWidth guesses how many spaces on one side stand for a tab on the other.
func (in indents) tabWidth() int {
	excess := func(i int, blank string) int {
		return strings.Count(in[i].given, blank) - strings.Count(in[i].file, blank)
	}
	last := len(in) - 1
	for _, d := range [][2]int{
		{excess(last, " ") - excess(0, " "), excess(0, "\t") - excess(last, "\t")},
		{excess(0, " "), -excess(0, "\t")},
	} {
		if spaces, tabs := d[0], d[1]; tabs != 0 && spaces%tabs == 0 && spaces/tabs >= 2 && spaces/tabs <= 8 {
			return spaces / tabs
		}
	}
	return 4
}
