package cell

import (
	"errors"

	"mrsql/internal/format/style"
	"mrsql/internal/types"
)

// Restyler puts the new cells of a formatted column of text into that column's style.
type Restyler struct {
	reading types.Reading
	style   style.Style
	moments *Parser
}

// NewRestyler returns nil for a type that has no style.
func NewRestyler(t types.Type) (*Restyler, error) {
	if t.Kind != types.Text || !t.HasReading() {
		return nil, nil
	}
	r := &Restyler{reading: t.Reading()}
	written, known := style.FromString(r.reading.Style)
	if !known && r.reading.Doubt != types.TwoReadings {
		return nil, nil
	}
	r.style = written
	var err error
	r.moments, err = NewParser(Spelling{Type: types.Timestamp.Type()})
	return r, err
}

// Restyle returns the cell for a text, which is either in the style already, or a value as SQL writes it. That
// is spelled like another cell of the column.
func (r *Restyler) Restyle(text, like []byte) ([]byte, error) {
	moment, isMoment := r.moments.parse(trim(text))
	if r.reading.Doubt == types.TwoReadings && isMoment {
		return nil, errors.New("the column's dates can be read in two ways; say which with dateformat")
	}
	if !r.reading.HasValues() || len(trim(text)) == 0 || style.IsMarker(text) {
		return text, nil
	}
	if _, fits := r.style.Value(string(text)); fits {
		return text, nil
	}

	cell, spelled := "", false
	if r.style.IsNumber() {
		cell, spelled = r.style.SpellNumber(r.style.WithPoint(string(text)), string(like))
	} else if isMoment {
		cell, spelled = r.style.SpellMoment(int64(moment.Lo), string(like))
	}
	switch {
	case spelled:
		return []byte(cell), nil
	case r.reading.Doubt == types.StrayRow:
		return text, nil
	}
	return nil, errors.New("the column holds " + r.style.Describe() + "; give a text in that style, or declare the column as TEXT")
}

// spell writes a value like another cell of the style, and reports whether it could.
func (f *formatted) spell(value types.Value, like []byte) (string, bool) {
	switch {
	case f.style.IsNumber():
		return f.style.SpellNumber(value.String(), string(like))
	case value.Type.Kind == types.Date:
		return f.style.SpellMoment(value.Word*types.MicrosPerDay, string(like))
	}
	return f.style.SpellMoment(value.Word, string(like))
}

// IsRicher reports whether a formatted cell shows more of its style than another: a longer one has its groups and its full names.
func IsRicher(cell, other []byte) bool {
	return len(cell) > len(other) && !style.IsMarker(cell) || style.IsMarker(other)
}
