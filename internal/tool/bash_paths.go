package tool

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"polycode/internal/shell"
	"polycode/internal/workspace"
)

// protectedWord is the refusal of a command that names a protected path.
type protectedWord string

func (w protectedWord) Error() string {
	word := strings.ReplaceAll(string(w), shell.Unknown, "…")
	return fmt.Sprintf("the command names %s, which is protected; go on without it (for .git, use git commands), or ask the user", word)
}

func (protectedWord) Remedy() string { return "" }

// refuseNamed returns a Refusal if a word of the line names a protected path.
func refuseNamed(ws *workspace.Workspace, line *shell.Line) error {
	for _, word := range line.Paths() {
		if !placed(word) {
			if protectedByName(word) {
				return protectedWord(word)
			}
			if strings.Contains(word, shell.Unknown) {
				continue
			}
		}
		if err := ws.Named(context.Background(), word); err != nil {
			return err
		}
		// The workspace passes .git, which commands can see, and whatever lies outside it.
		if protectedByName(word) {
			_, err := ws.Resolve(word)
			if errors.Is(err, workspace.ErrOutside) || err != nil && slices.Contains(strings.Split(word, "/"), ".git") {
				return protectedWord(word)
			}
		}
	}
	return nil
}

// placed reports whether the text of a word says which one file it means.
func placed(word string) bool {
	return !strings.HasPrefix(word, "~") && !strings.ContainsAny(word, shell.Unknown+"*?[")
}

func protectedByName(word string) bool {
	dir, name := path.Split(word)
	if slices.Contains([]string{".env.example", ".env.sample", ".env.template"}, name) {
		return workspace.Protected(dir)
	}
	if matches, _ := path.Match(name, ".env"); matches && strings.HasPrefix(name, ".e") {
		return true
	}
	return workspace.Protected(word)
}

// redirections returns the project's files that the line redirects to, and whether there are others.
func redirections(ws *workspace.Workspace, line *shell.Line) (writes []string, untraced bool) {
	for _, target := range line.Writes {
		if rel, err := ws.Resolve(target); err == nil && placed(target) {
			writes = append(writes, rel)
		} else {
			untraced = true
		}
	}
	// Whether a cd took effect shows only when the line runs.
	return writes, untraced || len(writes) > 0 && (line.Runs("cd") || line.Runs("pushd") || line.Runs("popd"))
}
