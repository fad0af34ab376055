// Package unidiff reads unified diffs, for front ends to show.
package unidiff

import (
	"cmp"
	"strconv"
	"strings"
)

// The kinds of Line, beside ' ', '+' and '-'.
const (
	File  = 'f'
	Gap   = '@'
	Other = '?'
)

// Line is one line of a diff. Number is in the old file for a removed line, else in the new.
type Line struct {
	Kind   byte
	Number int
	Text   string
}

// Parse reads a unified diff. It goes by the hunks' counts, so that no line
// of a file can pose as a header, and it keeps what it does not understand.
func Parse(text string) (d []Line) {
	var before, after, beforeLeft, afterLeft int
	var oldName, file string
	for line := range strings.Lines(text) {
		line = strings.TrimSuffix(line, "\n")
		kind := cmp.Or(line, " ")[0]
		rest := line[min(1, len(line)):]
		switch {
		case kind == '-' && beforeLeft > 0:
			d, before, beforeLeft = append(d, Line{kind, before, rest}), before+1, beforeLeft-1
		case kind == '+' && afterLeft > 0:
			d, after, afterLeft = append(d, Line{kind, after, rest}), after+1, afterLeft-1
		case kind == ' ' && afterLeft > 0:
			d = append(d, Line{kind, after, rest})
			before, after, beforeLeft, afterLeft = before+1, after+1, beforeLeft-1, afterLeft-1
		case strings.HasPrefix(line, "diff --git a/") && strings.Contains(line, " b/"):
			file = line[strings.LastIndex(line, " b/")+3:]
			d = append(d, Line{Kind: File, Text: file})
		case strings.HasPrefix(line, "--- ") && oldName == "":
			oldName = line[4:]
		case strings.HasPrefix(line, "+++ ") && oldName != "":
			name := strings.TrimPrefix(line[4:], "b/")
			if name == "/dev/null" {
				name = strings.TrimPrefix(oldName, "a/")
			}
			if oldName = ""; name != file {
				d = append(d, Line{Kind: File, Text: name})
			}
		case strings.HasPrefix(line, "@@ -") && strings.Count(line, " ") >= 3:
			fields := strings.Split(line, " ")
			before, beforeLeft = hunkRange(fields[1])
			after, afterLeft = hunkRange(fields[2])
			if len(d) > 0 && d[len(d)-1].Number > 0 {
				d = append(d, Line{Kind: Gap})
			}
		default:
			d = append(d, Line{Kind: Other, Text: line})
		}
	}
	return d
}

func hunkRange(field string) (start, lines int) {
	first, size, _ := strings.Cut(strings.TrimLeft(field, "+-"), ",")
	start, _ = strconv.Atoi(first)
	lines, _ = strconv.Atoi(cmp.Or(size, "1"))
	return start, lines
}

// Hunk is one changed place with its context. Line is where it starts.
type Hunk struct {
	File, Before, After string
	Line                int
}

// Hunks returns both sides of each hunk of a diff.
func Hunks(text string) (hunks []Hunk) {
	var h Hunk
	var before, after strings.Builder
	for _, line := range append(Parse(text), Line{Kind: Gap}) {
		switch line.Kind {
		case File, Gap:
			if h.Before, h.After = before.String(), after.String(); h.Line > 0 {
				hunks = append(hunks, h)
			}
			h = Hunk{File: cmp.Or(line.Text, h.File)}
			before.Reset()
			after.Reset()
		case ' ', '-', '+':
			if h.Line = cmp.Or(h.Line, max(line.Number, 1)); line.Kind != '+' {
				before.WriteString(line.Text + "\n")
			}
			if line.Kind != '-' {
				after.WriteString(line.Text + "\n")
			}
		}
	}
	return hunks
}
