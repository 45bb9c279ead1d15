package textfile

import (
	"slices"

	"mrsql/catalog/source"
	"mrsql/internal/format/cell"
	"mrsql/internal/types"
)

// Spelling is what one file decides about the cells of a column; their type is the table's.
type Spelling struct {
	Marks   cell.Marks
	Pattern string
	Zones   cell.Zones
	// Checks are what the cells fit for as long as a guess that they are text holds.
	Checks []cell.Spelling
	// Labels are the cells of a total or unit row, which need not fit the column's reading.
	Labels []string
	// SameScale is set for strings that count as numbers only while all have as many decimals.
	SameScale bool
}

// ChecksOf returns what the cells of a file's field must fit while the guess about a column of text holds.
// nulls are the cells that stand for no value.
func ChecksOf(column *source.Column, spellings []Spelling, field int, nulls []string) []cell.Spelling {
	if !column.Guessed || column.Type.Kind != types.Text {
		return nil
	}
	var own Spelling
	if field < len(spellings) {
		own = spellings[field]
	}

	checks := slices.Clone(own.Checks)
	if reading := column.Type.Reading(); reading.HasValues() {
		checks = []cell.Spelling{{Type: reading.Value, Style: reading.Style}}
	}
	for i := range checks {
		checks[i].Guessed, checks[i].Nulls = true, slices.Concat(nulls, own.Labels)
	}
	return checks
}

// SpellingsOf returns that of each field, or nothing if all are the usual.
func SpellingsOf(fields []source.Field) []Spelling {
	unusual := func(f source.Field) bool {
		p := &f.Profile
		checked := p.Checks() != nil || p.Labels() != nil || p.SameScale()
		return p.Marks != cell.Marks{} || p.Pattern != "" || p.Sampled && p.Extent.Clock || checked
	}
	if !slices.ContainsFunc(fields, unusual) {
		return nil
	}
	spellings := make([]Spelling, len(fields))
	for i := range fields {
		p := &fields[i].Profile
		spellings[i] = Spelling{Marks: p.Marks, Pattern: p.Pattern, Zones: p.Extent.Zones, Checks: p.Checks(), Labels: p.Labels()}
		spellings[i].SameScale = p.SameScale()
	}
	return spellings
}
