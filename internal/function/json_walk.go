package function

import (
	"bytes"
	"encoding/json"
	"iter"
	"slices"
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
	for key, child := range jsonChildren(value) {
		switch {
		case step.every:
			found = appendFound(found, child, path[1:])
		case byKey && string(jsonText(key)) == step.key, !byKey && step.index == 0:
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
	for range jsonChildren(value) {
		count++
	}
	return count
}

// jsonChildren yields the quoted keys and the values of an object, or the elements of an array.
func jsonChildren(value []byte) iter.Seq2[[]byte, []byte] {
	return func(yield func(key, child []byte) bool) {
		if value[0] != '{' && value[0] != '[' {
			return
		}
		var key, child []byte
		for rest := skipJSONGap(value[1:]); len(rest) > 1; {
			if value[0] == '{' {
				key, rest = cutJSONValue(rest)
			}
			child, rest = cutJSONValue(rest)
			if !yield(key, child) {
				return
			}
		}
	}
}

func skipJSONGap(text []byte) []byte {
	for text[0] <= ' ' || text[0] == ',' || text[0] == ':' {
		text = text[1:]
	}
	return text
}

// cutJSONValue cuts a value from within an object or an array; rest starts at the next one, or at the closing bracket.
func cutJSONValue(text []byte) (value, rest []byte) {
	depth := 0
	for at := 0; ; at++ {
		switch c := text[at]; {
		case c == '"':
			for at++; text[at] != '"'; at++ {
				if text[at] == '\\' {
					at++
				}
			}
		case c == '{' || c == '[':
			depth++
		case depth > 0 && (c == '}' || c == ']'):
			depth--
		case depth == 0 && (c <= ' ' || c == ',' || c == ':' || c == '}' || c == ']'):
			return text[:at], skipJSONGap(text[at:])
		}
	}
}

// jsonText returns what a JSON string stands for.
func jsonText(quoted []byte) []byte {
	if bytes.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1]
	}
	var text string
	_ = json.Unmarshal(quoted, &text) // it was validated
	return []byte(text)
}
