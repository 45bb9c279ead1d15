package textfile

import (
	"slices"

	"mrsql/catalog/source"
	"mrsql/internal/format/cell"
)

// Spelling is what one file decides about the cells of a column; their type is the table's.
type Spelling struct {
	Marks   cell.Marks
	Pattern string
	Zones   cell.Zones
	// Checks are what the cells fit for as long as a guess that they are text holds.
	Checks []cell.Spelling
}

// SpellingsOf returns that of each field, or nothing if all are the usual.
func SpellingsOf(fields []source.Field) []Spelling {
	unusual := func(f source.Field) bool {
		p := &f.Profile
		return p.Marks != cell.Marks{} || p.Pattern != "" || p.Sampled && p.Extent.Clock || p.Checks() != nil
	}
	if !slices.ContainsFunc(fields, unusual) {
		return nil
	}
	spellings := make([]Spelling, len(fields))
	for i := range fields {
		p := &fields[i].Profile
		spellings[i] = Spelling{Marks: p.Marks, Pattern: p.Pattern, Zones: p.Extent.Zones, Checks: p.Checks()}
	}
	return spellings
}
