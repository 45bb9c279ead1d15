package parquet

import (
	"math"

	"mrsql/internal/types"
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
func (w *Writer) Summary() Summary {
	summary := Summary{Rows: w.footer.NumRows, Bytes: w.written}
	for _, column := range w.columns {
		summary.Columns = append(summary.Columns, column.summary())
	}
	return summary
}

func (c *columnWriter) summary() ColumnSummary {
	none := types.NullValue(c.Type)
	summary := ColumnSummary{Min: none, Max: none, Nulls: c.nulls}
	bounds := &c.leaves[0].fileBounds
	if c.Type.IsNested() || c.Type.Kind == types.JSON || bounds.isUnknown {
		return summary
	}

	if bounds.hasNaN {
		summary.Min = types.DoubleValue(math.NaN())
		summary.Max = summary.Min
	}
	if bounds.pair != nil {
		summary.Min = bounds.pair.Value(0)
	}
	if bounds.pair != nil && !bounds.hasNaN {
		summary.Max = bounds.pair.Value(1)
	}
	return summary
}
