package cell

import (
	"regexp"
	"strconv"
	"strings"
)

var plainKey = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]{0,79}$`)

// FieldStep spells, for a message, the step of a path into a field or to the value of a key.
func FieldStep(name string) string {
	if plainKey.MatchString(name) {
		return "." + name
	}
	return "." + Show([]byte(name))
}

// ElementStep spells the step to an element of a list. The first has position 1, as in SQL.
func ElementStep(position int) string { return "[" + strconv.Itoa(position) + "]" }

// PathOf spells the path from a column through some fields.
func PathOf(column string, fields []string) string {
	path := strings.TrimPrefix(FieldStep(column), ".")
	for _, field := range fields {
		path += FieldStep(field)
	}
	return path
}
