package sniff

import (
	"strconv"
	"strings"
)

// DistinctNames gives each blank name that of its position, c1, c2, …, and each that repeats an
// earlier one, in any letter case, a number: note, note_1. No name that was fine is changed.
func DistinctNames(names []string) {
	// Each spelled name maps to how many columns have had it so far.
	taken := make(map[string]int, len(names))
	for _, name := range names {
		taken[strings.ToLower(name)] = 0
	}
	for i, name := range names {
		if name == "" {
			name = "c" + strconv.Itoa(i+1)
		}
		key := strings.ToLower(name)
		n, spelled := taken[key]
		if n == 0 && (names[i] != "" || !spelled) {
			names[i], taken[key] = name, 1
			continue
		}
		for next := max(n, 1); ; next++ {
			suffix := "_" + strconv.Itoa(next)
			if _, exists := taken[key+suffix]; !exists {
				names[i], taken[key+suffix] = name+suffix, 1
				if n > 0 {
					taken[key] = next + 1
				}
				break
			}
		}
	}
}
