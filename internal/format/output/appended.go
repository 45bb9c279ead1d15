package output

import (
	"slices"

	"mrsql/internal/fault"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// checkReadsBack fails for a batch of which a reader would lose a row or change a value.
func (q *quoter) checkReadsBack(fields []types.Field, b *vector.Batch, keepEmptyRows bool) error {
	skipsNullRows := !keepEmptyRows && !q.alone && q.null == ""
	if skipsNullRows && hasNullRow(b) {
		return fault.New(fault.Data, "a row that is all NULL in its file would be read as a blank line, and left out; "+
			"give it a value, or declare the table with keep_empty_rows = true")
	}
	for i, v := range b.Columns {
		if err := q.checkMoments(fields[i].Name, v, b.Len); err != nil {
			return err
		}
	}
	return nil
}

func hasNullRow(b *vector.Batch) bool {
	for row := range b.Len {
		hasValue := slices.ContainsFunc(b.Columns, func(v *vector.Vector) bool { return !v.IsNull(row) })
		if !hasValue {
			return true
		}
	}
	return false
}

// checkMoments fails for a date or a timestamp of which its pattern has no place for a part, such as the seconds or the century.
func (q *quoter) checkMoments(column string, v *vector.Vector, rows int) error {
	pattern, unit := q.timestamps, int64(1)
	if v.Type.Kind == types.Date {
		pattern, unit = q.dates, types.MicrosPerDay
	}
	if pattern == nil || v.Type.Kind != types.Date && v.Type.Kind != types.Timestamp {
		return nil
	}

	var spelled []byte
	for row := range rows {
		if v.IsNull(row) {
			continue
		}
		spelled = q.spell(spelled[:0], v, row)
		micros, _, parses := pattern.Parse(spelled)
		if !parses || micros != v.Words[row]*unit {
			return fault.New(fault.Data, "column %q: cannot write %q: the column's spelling would change it to %q",
				column, v.AppendText(nil, row), spelled)
		}
	}
	return nil
}
