package function

import (
	"bytes"
	"encoding/json"
	"iter"
	"slices"
	"strconv"
	"strings"

	"mrsql/internal/fault"
)

// jsonStep picks the member of an object with a key, or the element of an array at an index, from the end if it is negative.
type jsonStep struct {
	key              string
	index            int
	hasKey, hasIndex bool
	// every picks all members or all elements.
	every bool
}

// compileJSONPath reads $.a."b c"[0][#-1], a pointer such as /a/0, or else one key.
func compileJSONPath(path string) (steps []jsonStep, err error) {
	switch {
	case strings.HasPrefix(path, "/"):
		for key := range strings.SplitSeq(path[1:], "/") {
			index, err := strconv.Atoi(key)
			key = strings.NewReplacer("~1", "/", "~0", "~").Replace(key)
			steps = append(steps, jsonStep{key: key, index: index, hasKey: true, hasIndex: err == nil && index >= 0})
		}
		return steps, nil
	case !strings.HasPrefix(path, "$"):
		return []jsonStep{{key: path, hasKey: true}}, nil
	}
	for rest := path[1:]; rest != ""; {
		step, after, ok := cutJSONStep(rest)
		if !ok {
			return nil, fault.New(fault.Query, "cannot read the JSON path %s at %s; write it as '$.key[0]' or '$.key[*]'", quote(path), quote(rest))
		}
		steps, rest = append(steps, step), after
	}
	return steps, nil
}

func cutJSONStep(path string) (step jsonStep, rest string, ok bool) {
	switch {
	case strings.HasPrefix(path, `."`):
		key, rest, ok := strings.Cut(path[2:], `"`)
		return jsonStep{key: key, hasKey: true}, rest, ok
	case strings.HasPrefix(path, ".*"):
		return jsonStep{hasKey: true, every: true}, path[2:], true
	case strings.HasPrefix(path, "[*]"):
		return jsonStep{hasIndex: true, every: true}, path[3:], true
	case path[0] == '.':
		end := 1 + strings.IndexAny(path[1:]+".", ".[")
		return jsonStep{key: path[1:end], hasKey: true}, path[end:], end > 1
	default:
		digits, rest, closed := strings.Cut(path[1:], "]")
		index, err := strconv.Atoi(strings.Replace(digits, "#-", "-", 1))
		return jsonStep{index: index, hasIndex: true}, rest, path[0] == '[' && closed && err == nil
	}
}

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
			if child, rest = cutJSONValue(rest); !yield(key, child) {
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
