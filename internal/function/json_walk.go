package function

import (
	"slices"

	"mrsql/internal/jsontext"
)

// The functions below walk JSON that is known to be valid, and has no space around it.

// appendFound appends the values that a path leads to.
func appendFound(found [][]byte, value []byte, path []jsonStep) [][]byte {
	if len(path) == 0 {
		return append(found, value)
	}
	step, byKey := path[0], value[0] == '{'
	if byKey && !step.hasKey || !byKey && !step.hasIndex {
		return found
	}
	if !byKey && step.index < 0 {
		step.index += countJSON(value)
	}
	for key, child := range jsontext.Children(value) {
		switch {
		case step.every:
			found = appendFound(found, child, path[1:])
		case byKey && string(jsontext.Unquote(key)) == step.key, !byKey && step.index == 0:
			return appendFound(found, child, path[1:])
		}
		step.index--
	}
	return found
}

func hasWildcard(path []jsonStep) bool {
	return slices.ContainsFunc(path, func(step jsonStep) bool { return step.every })
}

func countJSON(value []byte) (count int) {
	for range jsontext.Children(value) {
		count++
	}
	return count
}
