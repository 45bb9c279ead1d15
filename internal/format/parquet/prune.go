package parquet

import (
	"math"

	meta "github.com/parquet-go/parquet-go/format"

	"mrsql/internal/vector"
)

// Range bounds the wanted values of a file's column, ends included. A NULL bound is open.
type Range struct {
	Field    int
	Min, Max vector.Value
}

// excludes reports whether the statistics of a row group show that it has no value in a range.
func (f *file) excludes(group *meta.RowGroup, r Range) bool {
	leaf := f.root.children[r.Field]
	if !leaf.isFlat() || leaf.firstLeaf >= len(f.footer.ColumnOrders) {
		return false // without a stated order, a writer may have compared values in any way
	}
	how := readingOf(leaf)
	if _, stated := f.footer.ColumnOrders[leaf.firstLeaf].Value.(*meta.TypeDefinedOrder); !stated || !how.ordered {
		return false
	}
	statistics := &group.Columns[leaf.firstLeaf].MetaData.Statistics
	if compareBound(leaf, how, statistics.MinValue, r.Max) > 0 {
		return true
	}
	// Writers leave NaN out of the maximum, but in SQL it is above every number.
	return how.Type.Kind != vector.Double && compareBound(leaf, how, statistics.MaxValue, r.Min) < 0
}

// compareBound orders a statistic and a bound, or returns 0 if it cannot.
func compareBound(leaf *node, how reading, statistic []byte, bound vector.Value) int {
	values := plain{data: statistic, offsets: []uint32{0, uint32(len(statistic))}}
	if bound.Null || bound.Type != how.Type || len(statistic) == 0 || leaf.width() != 0 && leaf.width() != len(statistic) {
		return 0
	}
	c, value, limit := chunk{leaf: leaf, reading: how}, vector.New(how.Type), vector.New(how.Type)
	if c.load(value, &values, 1) != nil || how.Type.Kind == vector.Double && math.IsNaN(value.Floats()[0]) {
		return 0
	}
	limit.Fill(bound, 1)
	return vector.Compare(value, 0, limit, 0)
}
