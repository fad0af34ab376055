package fuzzy

import (
	"fmt"
	"slices"
	"testing"
)

func TestBest(t *testing.T) {
	names := []string{"domain/rain.txt", "internal/main_test.go", "cmd/main.go", "src/UserProfile.tsx", "Über.md"}
	for query, want := range map[string][]int{
		"": {0, 1}, "main": {2, 1}, "cmd/m": {2}, "up": {3}, "über": {4}, "zz": nil,
	} {
		if got := Best(query, names, 2); !slices.Equal(got, want) {
			t.Errorf("Best(%q) = %v, want %v", query, got, want)
		}
	}
}

// BenchmarkBest is one key of @file completion.
func BenchmarkBest(b *testing.B) {
	for _, count := range []int{80_000, 320_000} {
		names := make([]string, count)
		for i := range names {
			names[i] = fmt.Sprintf("drivers/net%d/ethernet/vendor%d/device_%d.c", i%40, i%900, i)
		}
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				Best("netdev12", names, 50)
			}
		})
	}
}
