package function

import (
	"path/filepath"
	"strings"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

func pathFunctions() []Function {
	aPath := takes(tText, tText).optional(1)
	return []Function{
		{
			Names:     "parse_filename",
			Args:      "path[, trim_extension][, separator]",
			Doc:       "The last part of a path. The separator is `both_slash` unless it is `forward_slash`, `backslash` or `system`.",
			Example:   "parse_filename('logs/may.csv', true)",
			Result:    "may",
			seesNulls: true,
			overloads: []overload{
				takes(tText, tBool, tText).optional(2).gives(tText, pathPart(fileName)),
				takes(tText, tText).gives(tText, pathPart(fileName)),
			},
		},
		{
			Names:     "parse_dirpath",
			Args:      "path[, separator]",
			Doc:       "A path without its last part.",
			Example:   "parse_dirpath('logs/2024/may.csv')",
			Result:    "logs/2024",
			seesNulls: true,
			overloads: one(aPath.gives(tText, pathPart(directoryPath))),
		},
		{
			Names:     "parse_dirname",
			Args:      "path[, separator]",
			Doc:       "The top folder of a path.",
			Example:   "parse_dirname('logs/2024/may.csv')",
			Result:    "logs",
			seesNulls: true,
			overloads: one(aPath.gives(tText, pathPart(topDirectory))),
		},
		{
			Names:     "parse_path",
			Args:      "path[, separator]",
			Doc:       "The parts of a path, with its root if it has one.",
			Example:   "parse_path('/logs/may.csv')",
			Result:    "[/, logs, may.csv]",
			seesNulls: true,
			overloads: one(aPath.typed(givesTexts).gives(tList, tryTexts(splitPath).safe())),
		},
	}
}

// separators returns the characters that the call's last argument chooses.
func separators(r row) string {
	last := len(r.args) - 1
	if last > 0 && r.args[last].Type.Kind == tText {
		switch r.text(last) {
		case "forward_slash":
			return "/"
		case "backslash":
			return `\`
		case "system":
			return string(filepath.Separator)
		}
	}
	return `/\`
}

// pathPart makes a body of a function that gives a piece of a path. Only a NULL path gives NULL.
func pathPart(part func(r row) string) body {
	return rows(func(out *vector.Vector, r row) error {
		if r.null(0) {
			return errNull
		}
		return setAppended(out, r.i, append(out.Data, part(r)...))
	}).safe()
}

func fileName(r row) string {
	path := r.text(0)
	name := path[strings.LastIndexAny(path, separators(r))+1:]
	dot := strings.LastIndexByte(name, '.')
	if dot >= 0 && trimsExtension(r) {
		return name[:dot]
	}
	return name
}

// trimsExtension also takes the truth as a text, which is how a parameter of the command line arrives.
func trimsExtension(r row) bool {
	if r.has(1) && r.args[1].Type.Kind == tText {
		return strings.EqualFold(r.text(1), "true")
	}
	return r.has(1) && r.int(1) != 0
}

func directoryPath(r row) string {
	path := r.text(0)
	last := strings.LastIndexAny(path, separators(r))
	if last == 0 && len(path) == 1 {
		return path
	}
	return path[:max(0, last)]
}

func topDirectory(r row) string {
	path := r.text(0)
	first := strings.IndexAny(path, separators(r))
	if first == 0 {
		return path[:1]
	}
	return path[:max(0, first)]
}

func splitPath(list []byte, r row) ([]byte, error) {
	if r.null(0) {
		return nil, errNull
	}
	path, between := r.text(0), separators(r)
	if strings.IndexAny(path, between) == 0 {
		list = types.AppendTextElement(list, r.bytes(0)[:1])
	}
	for part := range strings.FieldsFuncSeq(path, func(c rune) bool { return strings.ContainsRune(between, c) }) {
		list = types.AppendTextElement(list, []byte(part))
	}
	return list, nil
}
