// Package fuzzy ranks names by how well a few typed letters match them.
package fuzzy

import (
	"slices"
	"strings"
)

// Best returns the indexes of at most limit names that hold the letters of
// query in order, best first. Equals, and all for an empty query, keep their
// order. Case and the query's spaces do not count.
func Best(query string, names []string, limit int) []int {
	query = strings.ToLower(strings.ReplaceAll(query, " ", ""))
	wide := strings.ContainsFunc(query, func(r rune) bool { return r > 127 })
	var best, scores []int
	for i, name := range names {
		if wide {
			name = strings.ToLower(name)
		}
		s, ok := score(query, name)
		if !ok || len(best) == limit && s <= scores[limit-1] {
			continue
		}
		at := len(best)
		for at > 0 && scores[at-1] < s {
			at--
		}
		keep := min(len(best)+1, limit)
		best, scores = slices.Insert(best, at, i)[:keep], slices.Insert(scores, at, s)[:keep]
	}
	return best
}

// score favours a path's last part, runs of letters, starts of words and short names.
func score(query, name string) (int, bool) {
	if query == "" {
		return 0, true
	}
	points, ok := match(query, name)
	if !ok {
		return 0, false
	}
	if base, ok := match(query, name[strings.LastIndexByte(name, '/')+1:]); ok {
		points = max(points, base+40)
	}
	return points - len(name), true
}

// match scores the first match, drawn as close together as it goes, or the
// query as one run if that is there.
func match(query, name string) (points int, ok bool) {
	end, found := 0, 0
	for ; end < len(name) && found < len(query); end++ {
		if lower(name[end]) == query[found] {
			found++
		}
	}
	if found < len(query) {
		return 0, false
	}
	if run := strings.Index(name, query); run >= 0 {
		end = run + len(query)
	}
	for i, next := end-1, -1; found > 0; i-- {
		if lower(name[i]) != query[found-1] {
			points--
			continue
		}
		if i+1 == next {
			points += 24
		}
		if i == 0 || strings.IndexByte("/_-.: ", name[i-1]) >= 0 || name[i] != lower(name[i]) && name[i-1] == lower(name[i-1]) {
			points += 16
		}
		next, found = i, found-1
	}
	return points, true
}

func lower(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}
