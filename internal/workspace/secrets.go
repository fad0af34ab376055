package workspace

import (
	"context"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"polycode/internal/dotenv"
)

// envValues is the last answer of Secrets, and what it was made from.
type envValues struct {
	skipped []string
	files   map[string]fileState
	values  []string
}

// Secrets returns the values in the project's protected .env files,
// exposed ones included, for a redactor to learn. While those files do not
// change, it returns the same slice, which callers must not change.
func (w *Workspace) Secrets(ctx context.Context) []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.guard.survey(ctx) != nil || slices.Equal(w.env.skipped, w.guard.skipped) && w.envCurrent() {
		return w.env.values
	}
	w.env = envValues{skipped: w.guard.skipped, files: map[string]fileState{}}
	for _, rel := range w.env.skipped {
		name := fold(path.Base(rel))
		if kind := classify(name); kind != envFile && (kind != localSecret || strings.Contains(name, ".tfstate")) {
			continue
		}
		// A link out of the project is left alone: the repository chose its target.
		target, err := w.locate(w.Abs(rel))
		if err != nil {
			continue
		}
		w.env.files[rel] = stateOf(os.Stat(w.Abs(rel)))
		content, _ := w.readUnjudged(target, dotenv.MaxSize)
		variables, _ := dotenv.Parse(content)
		w.env.values = slices.AppendSeq(w.env.values, maps.Values(variables))
	}
	return w.env.values
}

func (w *Workspace) envCurrent() bool {
	for rel, state := range w.env.files {
		if stateOf(os.Stat(w.Abs(rel))) != state {
			return false
		}
	}
	return true
}
