package workspace

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"polycode/internal/store"
	"polycode/internal/tree"
)

// ledger is the guard's memory between runs. It lists the files that only
// evidence protects: that git does not track them, or that a protected link
// leads to them. A command could change that evidence for the next run to find.
type ledger struct {
	Paths []string `json:"paths"`
}

func (g *guard) ledgerFile() store.File[ledger] {
	return store.File[ledger]{Path: filepath.Join(g.state(g.w.path), "protected.json"), Version: 1}
}

// recall protects what earlier runs did, unless git now holds its text anyway.
func (g *guard) recall() error {
	file := g.ledgerFile()
	earlier, err := file.Load()
	if err != nil {
		return fmt.Errorf("cannot tell which files were protected earlier: %w", err)
	}
	g.recorded = earlier.Paths
	for _, rel := range earlier.Paths {
		if e, ok := g.snapshot.Lookup(rel); !ok || e.Kind == tree.Link || g.paths[rel].hides() {
			continue
		}
		if _, entry, tracked := g.indexes.lookup(rel); !tracked || !g.indexes.matches(rel, entry) {
			g.protect(rel, reason{why: "it was in an earlier run, and may hold secrets" + carryOn, remedy: "remove it from " + file.Path})
		}
	}
	return nil
}

// record brings the ledger up to date.
func (g *guard) record() {
	var paths []string
	for rel, r := range g.paths {
		if kind := classify(path.Base(rel)); r.hides() && !r.firm && (kind == ordinary || kind == localSecret || kind == envTemplate) {
			if _, ok := g.snapshot.Lookup(rel); ok {
				paths = append(paths, rel)
			}
		}
	}
	if slices.Sort(paths); !slices.Equal(paths, g.recorded) {
		g.recorded = paths
		// Where the state cannot be written, only poly exec runs, and the user chose its command.
		_ = g.ledgerFile().Update(func(l *ledger) error { l.Paths = paths; return nil })
	}
}
