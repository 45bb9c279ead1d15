package parquet

import (
	"strings"

	"mrsql/internal/types"
)

// Label says how the files of a table with a schema of its own mark one of its columns, or a part of one.
type Label struct {
	// Name is the table's name for it, and Stored the files'.
	Name, Stored string
	// ID, unless 0, is its field id, which counts instead of the name where a file has ids.
	ID int32
	// Parts are the fields of a struct, the element of a list, or the key and value of a map.
	Parts []Label
}

// find returns which of n stored fields has the label, or -1. Letter case counts only between fields that differ in it alone.
func (l *Label) find(n int, field func(i int) (name string, id int32)) int {
	found := -1
	for i := range n {
		name, id := field(i)
		switch {
		case l.ID != 0 && id != 0:
			if id == l.ID {
				return i
			}
		case name == l.Stored:
			return i
		case found < 0 && strings.EqualFold(name, l.Stored):
			found = i
		}
	}
	return found
}

// column returns the shape of the column that a Field stands for. It is always NULL if the file lacks it.
func (f *file) column(field int) *shape {
	stored := f.root.children
	if f.labels == nil {
		return columnShape(stored[field])
	}

	label := &f.labels[field]
	found := label.find(len(stored), func(i int) (string, int32) { return stored[i].Name, stored[i].FieldID })
	if found < 0 {
		return place{path: label.Name}.shape(types.Null.Type(), 0)
	}
	s := columnShape(stored[found])
	s.path = label.Name
	s.relabel(label.Parts)
	return s
}

// relabel gives the fields of the structs in s the table's names. The types follow when s is narrowed.
func (s *shape) relabel(labels []Label) {
	parts := s.parts
	if s.Type.Kind == types.Map {
		parts = parts[0].parts
	}
	if s.Type.Kind != types.Struct {
		for i := range min(len(parts), len(labels)) {
			parts[i].relabel(labels[i].Parts)
		}
		return
	}

	// A field that the table has dropped is left without a name, since a later one may have taken that.
	names := make([]string, len(parts))
	for _, label := range labels {
		found := label.find(len(parts), func(i int) (string, int32) { return parts[i].Name, parts[i].id })
		if found >= 0 {
			names[found] = label.Name
			parts[found].relabel(label.Parts)
		}
	}
	for i, part := range parts {
		part.Name = names[i]
	}
}
