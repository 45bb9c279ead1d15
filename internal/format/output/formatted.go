package output

import (
	"slices"

	"mrsql/internal/fault"
	"mrsql/internal/format/cell"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// Formatted is a column of text such as $1,200.00, whose style new values must take.
type Formatted struct {
	// Type has the column's reading.
	Type types.Type
	// Like is one of its cells. Without one, only texts that are in the style already can be written.
	Like []byte
}

// restyled returns a batch in which the values of the formatted columns are texts in their styles.
func restyled(fields []types.Field, b *vector.Batch, formatted map[string]Formatted) (_ *vector.Batch, err error) {
	styled := &vector.Batch{Len: b.Len, Columns: slices.Clone(b.Columns)}
	for i, field := range fields {
		column, isFormatted := formatted[field.Name]
		if !isFormatted {
			continue
		}
		styled.Columns[i], err = column.restyle(field.Name, b.Columns[i], b.Len)
		if err != nil {
			return nil, err
		}
	}
	return styled, nil
}

func (f Formatted) restyle(name string, v *vector.Vector, rows int) (*vector.Vector, error) {
	// Batches are encoded side by side, so each has a restyler of its own.
	restyler, err := cell.NewRestyler(f.Type)
	if restyler == nil || err != nil {
		return v, err
	}

	cells := vector.New(types.Text.Type())
	for row := range rows {
		if v.IsNull(row) {
			cells.AppendValue(types.NullValue(cells.Type))
			continue
		}
		text, err := restyler.RestyleValue(v, row, f.Like)
		if err != nil {
			return nil, fault.New(fault.Data, "column %q: cannot write %s: %s", name, cell.Show(v.AppendText(nil, row)), err.Error())
		}
		cells.AppendValue(types.Value{Type: cells.Type, Text: string(text)})
	}
	return cells, nil
}
