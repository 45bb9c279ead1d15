package fault

import (
	"fmt"
	"strings"
)

// longestCompared bounds the quadratic comparison; nobody mistypes a longer name.
const longestCompared = 128

// Suggest returns `; did you mean "x"?` for the known name nearest to name, or "" if none is near.
func Suggest(name string, known []string) string {
	typed := []rune(strings.ToLower(name))
	if len(typed) > longestCompared {
		return ""
	}
	best, bound := "", len(typed)/3+2
	for _, candidate := range known {
		if len(candidate) > 4*longestCompared {
			continue
		}
		spelled := []rune(strings.ToLower(candidate))
		if d := editDistance(typed, spelled); d < bound && d < max(len(typed), len(spelled)) {
			best, bound = candidate, d
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("; did you mean %q?", best)
}

// editDistance counts insertions, deletions, replacements and swaps of neighbours.
func editDistance(a, b []rune) int {
	older := make([]int, len(b)+1)
	last := make([]int, len(b)+1)
	row := make([]int, len(b)+1)
	for j := range last {
		last[j] = j
	}
	for i := range a {
		row[0] = i + 1
		for j := range b {
			replace := last[j]
			if a[i] != b[j] {
				replace++
			}
			row[j+1] = min(replace, last[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
		older, last, row = last, row, older
	}
	return last[len(b)]
}
