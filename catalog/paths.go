package catalog

import (
	"slices"
	"strings"

	"mrsql/catalog/formats"
	"mrsql/internal/types"
)

// ReadsPaths reports whether a scan can read parts of the nested column at a position without the rest.
func (t *Table) ReadsPaths(position int) bool {
	if t.Reader == "" || !formats.ByFunction(t.Reader).Paths {
		return false
	}

	column := &t.Columns[position]
	isFilled := func(f File) bool {
		_, found := f.Fills[position]
		return found
	}
	return !column.Declared && !column.PerFile && !slices.ContainsFunc(t.Files, isFilled)
}

// WithPath returns the table with one more column, and its position. That holds what some fields lead to
// within the column at parent, for which ReadsPaths holds.
func (t *Table) WithPath(parent int, path []string, of types.Type) (*Table, int) {
	whole := &t.Columns[parent]
	column := Column{
		Field:   types.Field{Name: whole.Name + "." + strings.Join(path, "."), Type: of},
		Guessed: whole.Guessed,
		Parent:  parent,
		Path:    path,
	}

	extended := *t
	extended.Columns = append(slices.Clip(t.Columns), column)
	return &extended, len(t.Columns)
}

// WithColumns returns the table with a copy of its columns, in which the planner may note how a query uses them.
func (t *Table) WithColumns() *Table {
	copied := *t
	copied.Columns = slices.Clone(t.Columns)
	return &copied
}

// HasPaths reports whether WithPath has added columns.
func (t *Table) HasPaths() bool { return len(t.ownColumns()) < len(t.Columns) }

// ownColumns returns the columns without those that WithPath added.
func (t *Table) ownColumns() []Column {
	end := len(t.Columns)
	for end > 0 && t.Columns[end-1].Path != nil {
		end--
	}
	return t.Columns[:end]
}
