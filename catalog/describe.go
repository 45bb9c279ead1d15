package catalog

import (
	"fmt"
	"slices"
	"strings"

	"mrsql/catalog/formats"
	"mrsql/catalog/source"
	"mrsql/internal/types"
)

// Describe returns a call such as read_csv(…) that reads the table as it is read now, and spells out
// what was decided. What differs from file to file is left out, to be found again. Files of
// several formats have only their path, and a temporary table has nothing.
func (t *Table) Describe() string {
	paths := source.QuoteAll(t.Sources)
	if t.Reader == "" {
		return paths
	}
	if len(t.Sources) > 1 {
		paths = "[" + paths + "]"
	}

	known := t.columnArguments()
	if describer, is := t.Readers[t.Reader].(source.Describer); is {
		known = append(known, describer.Describe(t.request(nil))...)
	}
	arguments := []string{paths}
	for _, name := range formats.ByFunction(t.Reader).Options {
		i := slices.IndexFunc(known, func(a source.Argument) bool { return a.Name == name })
		if i >= 0 {
			arguments = append(arguments, name+" = "+known[i].Value)
		}
	}
	return t.Reader + "(" + strings.Join(arguments, ", ") + ")"
}

// columnArguments gives the types. It leaves out those that are not settled, which would be by being named.
func (t *Table) columnArguments() source.Arguments {
	name := "types"
	if t.Options.Columns != nil {
		name = "columns"
	}
	var entries []string
	for _, c := range t.Columns[:t.FilenamePosition()] {
		if c.Declared || name == "types" && c.isSettled() {
			entries = append(entries, fmt.Sprintf("%s: '%s'", source.Quote(c.Name), c.Type))
		}
	}
	var a source.Arguments
	a.AddIf(t.Options.NoFolderColumns, "hive_partitioning", "false")
	a.AddIf(t.Options.Filename, "filename", "true")
	a.AddIf(len(entries) > 0, name, "{"+strings.Join(entries, ", ")+"}")
	return a
}

// isSettled reports whether naming the column's type would leave it as it is.
func (c *Column) isSettled() bool {
	return c.Type.Kind != types.Null && !c.Type.IsShaped() && !c.Type.HasReading() && c.Ambiguity == ""
}
