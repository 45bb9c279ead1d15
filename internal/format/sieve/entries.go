package sieve

import (
	"slices"

	"mrsql/internal/vector"
)

// ExcludesEntries reports whether no row can pass whose value in a column is NULL or an entry of a dictionary.
func (s *Sieve) ExcludesEntries(column int, d *vector.Dictionary) bool {
	return slices.ContainsFunc(s.steps, func(t *step) bool {
		return t.Pure && len(t.Columns) == 1 && t.Columns[0] == column && t.rejectsAll(d.Values)
	})
}

// rejectsAll reports whether NULL and each of some values fail the test.
func (t *step) rejectsAll(values *vector.Vector) bool {
	// Most dictionaries have a match, and that among their first entries.
	const firstPart = 64
	part := vector.New(values.Type)
	for from, size := 0, firstPart; from < values.Len(); from, size = from+size, vector.BatchRows {
		part.Slice(values, from, min(from+size, values.Len()))
		if !t.rejects(part) {
			return false
		}
	}
	part.ResetNull(1)
	return t.rejects(part)
}

func (t *step) rejects(values *vector.Vector) bool {
	passed, err := t.Select(&vector.Batch{Len: values.Len(), Columns: []*vector.Vector{values}})
	return err == nil && len(passed) == 0
}
