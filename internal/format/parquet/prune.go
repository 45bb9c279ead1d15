package parquet

import (
	"bytes"
	"math"

	meta "github.com/parquet-go/parquet-go/format"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// Range bounds the wanted values of a file's column, ends included. A NULL bound is open.
type Range struct {
	Field int
	// Path is as in Column.
	Path     []string
	Min, Max types.Value
}

// excludes reports whether the statistics of a row group show that it has no value in a range.
func (f *file) excludes(group *meta.RowGroup, r Range) bool {
	part, _ := f.column(r.Field).follow(r.Path) // reading it will meet the error again
	if part == nil || part.leaf == nil {
		return false
	}
	least, greatest := f.bounds(group, part.leaf)

	if end := comparableWith(least, r.Max); end != nil && vector.Compare(least, 0, end, 0) > 0 {
		return true
	}

	start := comparableWith(greatest, r.Min)
	if start == nil || vector.Compare(greatest, 0, start, 0) >= 0 {
		return false
	}
	// A writer may have cut a long maximum short without rounding it up.
	return start.Type.Kind != types.Text || !bytes.HasPrefix(start.Bytes(0), greatest.Bytes(0))
}

// sieveExcludes reports whether the statistics of the reader's row group show that no row passes the sieve.
func (r *reader) sieveExcludes() bool {
	for i := range r.columns {
		c := &r.columns[i]
		if c.shape == nil || !c.isFlat() || c.cast != nil || c.values.Type.Ordering() != types.ByWord {
			continue
		}
		leaf := c.shape.leaf
		least, greatest := r.bounds(r.group, leaf)
		if least != nil && greatest != nil && r.sieve.Excludes(i, least.Words[0], greatest.Words[0], leaf.definition > 0) {
			return true
		}
	}
	return false
}

// dictionariesExclude reports whether the prepared rows are in a page whose dictionary has no entry that passes the sieve.
func (r *reader) dictionariesExclude() bool {
	for i := range r.columns {
		c := &r.columns[i]
		dictionary := c.pageDictionary()
		if dictionary == nil {
			continue
		}
		if dictionary != c.judged {
			c.judged = dictionary
			c.excluded = r.sieve.ExcludesEntries(i, dictionary)
		}
		if c.excluded {
			return true
		}
	}
	return false
}

// pageDictionary returns the dictionary that has every value of a column's prepared rows, as the scan gives them, or nil.
func (c *column) pageDictionary() *vector.Dictionary {
	if c.shape == nil || c.cast != nil || c.rowsInPiece() > 0 {
		return nil
	}
	chunk := c.chunks[0]
	_, encoding, _ := chunk.describePage() // preparing the rows has checked the header
	if !chunk.hasDictionary || encoding != oldDictionary && encoding != meta.RLEDictionary {
		return nil
	}
	return chunk.coded
}

// comparableWith returns the end of a range as a vector, or nil if it cannot be compared with a bound.
func comparableWith(bound *vector.Vector, end types.Value) *vector.Vector {
	if bound == nil || end.Null || end.Type != bound.Type {
		return nil
	}
	v := vector.New(end.Type)
	v.Fill(end, 1)
	return v
}

// bounds returns what a column's values in a row group lie between, in SQL's order. A bound that is
// missing or cannot be trusted is nil.
func (f *file) bounds(group *meta.RowGroup, leaf *node) (least, greatest *vector.Vector) {
	if !f.statesOrder(leaf) || f.createdBy.misorders(leaf) {
		return nil, nil
	}
	how := readingOf(leaf)
	if !how.ordered {
		return nil, nil
	}

	statistics := &group.Columns[leaf.firstLeaf].MetaData.Statistics
	least = readStatistic(leaf, how, statistics.MinValue)
	greatest = readStatistic(leaf, how, statistics.MaxValue)
	if isNaN(least) || isNaN(greatest) {
		return nil, nil // comparisons with it may have spoiled the other bound too
	}
	if least != nil && greatest != nil && vector.Compare(least, 0, greatest, 0) > 0 {
		return nil, nil // the writer had another order
	}

	if how.Type.Kind == types.Double {
		return least, nil // writers leave NaN out of the maximum, but in SQL it is above every number
	}
	return least, greatest
}

// statesOrder reports whether the footer says that a leaf is ordered by its type. If it does not, the
// writer may have compared values in any way.
func (f *file) statesOrder(leaf *node) bool {
	if leaf.firstLeaf >= len(f.metadata.ColumnOrders) {
		return false
	}
	_, stated := f.metadata.ColumnOrders[leaf.firstLeaf].Value.(*meta.TypeDefinedOrder)
	return stated
}

// readStatistic returns a minimum or a maximum as a vector of one row, or nil if it is of no use.
func readStatistic(leaf *node, how reading, statistic []byte) *vector.Vector {
	if len(statistic) == 0 || leaf.width() != 0 && leaf.width() != len(statistic) {
		return nil
	}

	stored := plain{data: statistic, offsets: []uint32{0, uint32(len(statistic))}}
	c := chunk{leaf: leaf, reading: how}
	value := vector.New(how.Type)
	if c.load(value, &stored, 1, nil) != nil {
		return nil
	}

	// Rebasing moves a timestamp by less than a day near 1900, and does not keep the order of earlier ones.
	if leaf.calendar != nil && how.Type.Kind == types.Timestamp && value.Words[0] < zonesStart+types.MicrosPerDay {
		return nil
	}
	return value
}

func isNaN(v *vector.Vector) bool {
	return v != nil && v.Type.Kind == types.Double && math.IsNaN(v.Floats()[0])
}
