package function

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"mrsql/internal/fault"
	"mrsql/internal/types"
)

type jsonPath []jsonStep

// jsonStep picks the member of an object with a key, or the element of an array at an index, from the end if it is negative.
type jsonStep struct {
	key              string
	index            int
	hasKey, hasIndex bool
	// every picks all members or all elements.
	every bool
	// atAnyDepth also picks from everything within the value.
	atAnyDepth bool
}

func (p jsonPath) hasWildcard() bool {
	return slices.ContainsFunc(p, func(step jsonStep) bool { return step.every || step.atAnyDepth })
}

// compileSinglePath reads a path that leads to one value at most.
func compileSinglePath(text string) (jsonPath, error) {
	path, err := compileJSONPath(text)
	if path.hasWildcard() {
		return nil, fault.New(fault.Query, "the JSON path %s has a wildcard; "+
			"only one constant path may, and not that of json_each or json_tree", quote(text))
	}
	return path, err
}

// compilePathList reads the bytes of a list of texts.
func compilePathList(list string) ([]jsonPath, error) {
	var paths []jsonPath
	for text := range types.ListOf(tText.Type()).Elements([]byte(list)) {
		if text.Null {
			return nil, fault.New(fault.Query, "a list of JSON paths cannot hold NULL")
		}
		path, err := compileSinglePath(string(text.Bytes))
		if err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	return paths, nil
}

// compileJSONPath reads $.a."b c"[0][#-1]..d, a pointer such as /a/0, or else one key.
func compileJSONPath(text string) (jsonPath, error) {
	switch {
	case strings.HasPrefix(text, "/"):
		return compileJSONPointer(text), nil
	case !strings.HasPrefix(text, "$"):
		return jsonPath{{key: text, hasKey: true}}, nil
	}

	var path jsonPath
	for rest := text[1:]; rest != ""; {
		step, after, ok := cutJSONStep(rest)
		if !ok {
			return nil, fault.New(fault.Query, "cannot read the JSON path %s at %s; write it as '$.key[0]' or '$.key[*]'",
				quote(text), quote(rest))
		}
		path, rest = append(path, step), after
	}
	return path, nil
}

var pointerEscapes = strings.NewReplacer("~1", "/", "~0", "~")

func compileJSONPointer(pointer string) jsonPath {
	var path jsonPath
	for key := range strings.SplitSeq(pointer[1:], "/") {
		index, err := strconv.Atoi(key)
		path = append(path, jsonStep{key: pointerEscapes.Replace(key), index: index, hasKey: true, hasIndex: err == nil && index >= 0})
	}
	return path
}

func cutJSONStep(text string) (step jsonStep, rest string, ok bool) {
	switch {
	case text == ".**":
		return cutJSONStep("..*")
	case strings.HasPrefix(text, ".**"), strings.HasPrefix(text, "..["):
		rest = strings.TrimPrefix(text[2:], "*")
	case strings.HasPrefix(text, ".."):
		rest = text[1:]
	default:
		return cutDirectStep(text)
	}

	step, rest, ok = cutDirectStep(rest)
	step.atAnyDepth = true
	step.hasIndex = step.hasIndex || step.every
	return step, rest, ok
}

func cutDirectStep(text string) (step jsonStep, rest string, ok bool) {
	switch {
	case strings.HasPrefix(text, `."`):
		key, rest, closed := cutQuotedKey(text[2:])
		return jsonStep{key: key, hasKey: true}, rest, closed
	case strings.HasPrefix(text, ".*"):
		return jsonStep{hasKey: true, every: true}, text[2:], true
	case strings.HasPrefix(text, "[*]"):
		return jsonStep{hasIndex: true, every: true}, text[3:], true
	case strings.HasPrefix(text, "[#]"):
		return jsonStep{index: math.MaxInt, hasIndex: true}, text[3:], true // the place after the last element
	case text[0] == '.':
		end := 1 + strings.IndexAny(text[1:]+".", ".[")
		return jsonStep{key: text[1:end], hasKey: true}, text[end:], end > 1
	default:
		digits, rest, closed := strings.Cut(text[1:], "]")
		index, err := strconv.Atoi(strings.Replace(digits, "#-", "-", 1))
		return jsonStep{index: index, hasIndex: true}, rest, text[0] == '[' && closed && err == nil
	}
}

// cutQuotedKey reads up to a closing quote. A backslash escapes only a quote or a backslash.
func cutQuotedKey(text string) (key, rest string, closed bool) {
	var unescaped []byte
	for at := 0; at < len(text); at++ {
		if text[at] == '"' {
			return string(unescaped), text[at+1:], true
		}
		if strings.HasPrefix(text[at:], `\"`) || strings.HasPrefix(text[at:], `\\`) {
			at++
		}
		unescaped = append(unescaped, text[at])
	}
	return "", "", false
}

var keyEscapes = strings.NewReplacer(`"`, `\"`, `\`, `\\`)

// appendKeyStep spells the step to a member so that compileJSONPath reads it back.
func appendKeyStep(path []byte, key string) []byte {
	path = append(path, '.')
	if key != "" && !strings.ContainsAny(key, `.["*`) {
		return append(path, key...)
	}
	return append(append(append(path, '"'), keyEscapes.Replace(key)...), '"')
}
