package cell

import (
	"bytes"
	"errors"

	"mrsql/internal/format/style"
	"mrsql/internal/types"
	"mrsql/internal/vector"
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

// Fits reports whether a cell is a value in the column's style.
func (r *Restyler) Fits(cell []byte) bool {
	if !r.reading.HasValues() {
		return false
	}
	_, fits := r.style.Value(string(cell))
	return fits
}

// RestyleValue is Restyle for row i of v, which may be of any type and is not NULL.
func (r *Restyler) RestyleValue(v *vector.Vector, i int, like []byte) ([]byte, error) {
	text := v.AppendText(nil, i)
	if v.Type.IsNumber() && r.style.HasDecimalComma() {
		text = bytes.Replace(text, []byte("."), []byte(","), 1) // The point of 1.234 would be taken for a mark of thousands.
	}
	return r.Restyle(text, like)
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
	if r.Fits(text) {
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
