package search

import (
	"fmt"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Glob is a pattern for paths. One with no slash matches names at any depth.
type Glob struct {
	pattern  string
	suffix   string // that every match ends with
	anchored bool
}

// CompileGlob accepts *, **, ?, [a-z] and {a,b}.
func CompileGlob(text string) (Glob, error) {
	const maxBraces = 8 // each multiplies the work
	if text == "" || len(text) > maxPattern || strings.Count(text, "{") > maxBraces || !doublestar.ValidatePattern(text) {
		return Glob{}, fmt.Errorf(`the glob is not valid; give one like src/**/*.{js,ts}, with at most %d {, and close each [ and { or put \ before it`, maxBraces)
	}
	if strings.HasSuffix(text, "/") {
		text += "**"
	}
	g := Glob{pattern: strings.TrimPrefix(text, "./"), anchored: strings.Contains(text, "/")}
	if name, ok := strings.CutPrefix(g.pattern, "**/"); ok && !strings.Contains(name, "/") {
		g.pattern, g.anchored = name, false
	}
	g.suffix = strings.TrimPrefix(g.pattern[strings.LastIndexAny(g.pattern, `*?]}\`)+1:], "/")
	return g, nil
}

// Match judges a path from the folder where the glob starts.
func (g Glob) Match(path string) bool {
	if !g.anchored {
		path = path[strings.LastIndexByte(path, '/')+1:]
	}
	return path == g.pattern || strings.HasSuffix(path, g.suffix) && doublestar.MatchUnvalidated(g.pattern, path)
}
