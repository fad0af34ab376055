package workspace

import (
	"cmp"
	"os"
	"testing"

	"polycode/internal/tree"
)

// BenchmarkNothingChanged times the questions that precede every command, on
// the tree that POLYCODE_BENCH_TREE names or else on this repository.
func BenchmarkNothingChanged(b *testing.B) {
	w, err := Open(cmp.Or(os.Getenv("POLYCODE_BENCH_TREE"), "."), Options{})
	if err != nil {
		b.Fatal(err)
	}
	defer w.Close()
	var changes tree.Changes
	ask := func() {
		_, _ = w.Masks(b.Context())
		_, _ = w.Files(b.Context())
		w.Secrets(b.Context())
		if changes, err = w.Changes(b.Context(), changes.Next); err != nil {
			b.Fatal(err)
		}
	}
	ask()
	for b.Loop() {
		ask()
	}
}
