package parquet

import (
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// Summary describes a file that has been written. It is plain data.
type Summary struct {
	Rows, Bytes int64
	// Columns are in the order of the writer's fields.
	Columns []ColumnSummary
}

// ColumnSummary describes all values of a column.
type ColumnSummary struct {
	// Min and Max are exact, and in SQL's order, where NaN is above every number. Both are NULL if all
	// values are, and may be if they are nested, intervals, JSON, or texts longer than a kilobyte.
	Min, Max types.Value
	// Nulls counts the rows in which the column as a whole is NULL.
	Nulls int64
}

// Summary describes the file. It is complete once Close has returned.
func (w *Writer) Summary() Summary { return w.summary }

func (c *ColumnSummary) add(v *vector.Vector) {
	bounds := vector.New(v.Type)
	bounds.AppendValue(c.Min)
	bounds.AppendValue(c.Max)
	isOrdered := !v.Type.IsNested() && v.Type.Kind != types.Interval && v.Type.Kind != types.JSON
	for i := range v.Words {
		if v.IsNull(i) {
			c.Nulls++
			continue
		}
		if isOrdered && (c.Min.Null || vector.Compare(v, i, bounds, 0) < 0) {
			c.Min = v.Value(i)
			bounds.SetValue(0, c.Min)
		}
		if isOrdered && (c.Max.Null || vector.Compare(v, i, bounds, 1) > 0) {
			c.Max = v.Value(i)
			bounds.SetValue(1, c.Max)
		}
	}
}
