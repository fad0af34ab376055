package tool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"polycode/internal/gate"
	"polycode/internal/search"
	"polycode/internal/textfile"
	"polycode/internal/workspace"
)

const (
	maxHits  = 500
	maxPaths = 1000
)

type (
	grepArgs struct {
		Pattern string `json:"pattern"`
		Path    string `json:"path"`
		Glob    string `json:"glob"`
	}
	globArgs struct {
		Pattern string `json:"pattern"`
	}
)

func (f *files) grep(a grepArgs) (Call, error) {
	pattern, err := search.Compile(a.Pattern)
	if err != nil {
		return Call{}, err
	}
	text, negated := strings.CutPrefix(a.Glob, "!")
	filter, err := search.CompileGlob(cmp.Or(text, "*"))
	if err != nil {
		return Call{}, err
	}
	rel, err := f.ws.Resolve(cmp.Or(a.Path, "."))
	if err != nil {
		return Call{}, err
	}
	summary := a.Pattern
	if where := strings.TrimSpace(a.Path + " " + a.Glob); where != "" {
		summary += " in " + where
	}
	run := func(ctx context.Context, _ Live) (Result, error) {
		paths, err := f.under(ctx, rel)
		if err != nil {
			return Result{}, f.explain(ctx, rel, err)
		}
		if text != "" {
			// Models write a glob from the start folder as often as from path.
			paths = keep(paths, func(p string) bool {
				return negated != (filter.Match(below(rel, p)) || a.Path != "" && filter.Match(f.ws.Display(p)))
			})
		}
		found, err := search.Grep(ctx, f.ws, f.redactor, pattern, paths, maxHits)
		return Result{Text: f.listHits(found)}, err
	}
	return Call{Effects: gate.Effects{Class: gate.Safe, Reads: []string{rel}}, Summary: summary, Run: run}, nil
}

// under returns a folder's files, or a file itself.
func (f *files) under(ctx context.Context, rel string) ([]string, error) {
	file, err := f.ws.OpenResolved(rel)
	if errors.Is(err, workspace.ErrFolder) {
		return f.ws.FilesUnder(ctx, rel)
	}
	if err != nil {
		return nil, err
	}
	return []string{rel}, file.Close()
}

func below(folder, rel string) string {
	if folder == "." || folder == rel {
		return rel
	}
	return rel[len(folder)+1:]
}

// keep is a filter that leaves paths, which the workspace shares, unchanged.
func keep(paths []string, wanted func(string) bool) (kept []string) {
	for _, p := range paths {
		if wanted(p) {
			kept = append(kept, p)
		}
	}
	return kept
}

func (f *files) listHits(found search.Found) string {
	var out strings.Builder
	for _, hit := range found.Hits {
		line := fmt.Sprintf("%s:%d:%s\n", f.listed(hit.Path), hit.Line, hit.Text)
		if out.Len()+len(line) > listBudget {
			found.More = true
			break
		}
		out.WriteString(line)
	}
	if found.More {
		out.WriteString("[more matches; narrow the pattern, path or glob]\n")
	} else if len(found.Hits) == 0 {
		out.WriteString("No matches (ignored, protected and binary files are left out)\n")
	}
	if n := len(found.Unreadable); n > 0 {
		fmt.Fprintf(&out, "[%d files could not be read, such as %s]\n", n, f.listed(found.Unreadable[0]))
	}
	return out.String()
}

// listed spells a path so that it stays one line of valid text.
func (f *files) listed(rel string) string {
	name := f.ws.Display(rel)
	if strings.ContainsAny(name, "\r\n") || textfile.Shown(name) != name {
		return fmt.Sprintf("%q", name)
	}
	return name
}

func (f *files) glob(a globArgs) (Call, error) {
	if _, err := search.CompileGlob(a.Pattern); err != nil {
		return Call{}, err
	}
	base, rest := ".", a.Pattern
	if strings.Contains(a.Pattern, "/") {
		base, rest = doublestar.SplitPattern(a.Pattern)
		// A folder may be named like a pattern, as app/[id] is.
		if dir, name := path.Split(a.Pattern); strings.Contains(dir, "[") && f.isFolder(dir) {
			base, rest = dir, name
		}
		rest = "./" + rest
	}
	glob, err := search.CompileGlob(rest)
	if err != nil {
		return Call{}, err
	}
	rel, err := f.ws.Resolve(base)
	if err != nil {
		return Call{}, err
	}
	run := func(ctx context.Context, _ Live) (Result, error) {
		paths, err := f.ws.FilesUnder(ctx, rel)
		return Result{Text: f.listPaths(keep(paths, func(p string) bool { return glob.Match(below(rel, p)) }))}, err
	}
	return Call{Effects: gate.Effects{Class: gate.Safe, Reads: []string{rel}}, Summary: a.Pattern, Run: run}, nil
}

func (f *files) isFolder(path string) bool {
	_, err := f.ws.ReadFile(path, 0)
	return errors.Is(err, workspace.ErrFolder)
}

func (f *files) listPaths(paths []string) string {
	if len(paths) == 0 {
		return "No files match (ignored and protected files are left out; ** matches any folders)"
	}
	var out strings.Builder
	for i, rel := range paths {
		name := f.listed(rel)
		if i == maxPaths || out.Len()+len(name) > listBudget {
			fmt.Fprintf(&out, "[%d more; narrow the pattern]\n", len(paths)-i)
			break
		}
		out.WriteString(name + "\n")
	}
	return out.String()
}
