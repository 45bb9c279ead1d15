package function

import (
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
			return nil, fault.New(fault.Query, "cannot read the JSON path %s at %s; write it as '$.key[0]' or '$.key[*]'",
				quote(path), quote(rest))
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
