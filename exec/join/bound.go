package join

import (
	"math"

	"mrsql/exec/shuffle"
	"mrsql/internal/expr"
	"mrsql/internal/types"
	"mrsql/internal/vector"
	"mrsql/plan/stage"
)

// bound computes the two sides of a stage.Bound, and turns their values into keys or words in which a
// pair meets it if the build row's is not above the probe row's.
//
// Values that cannot be computed are a nil vector, and meet every bound: the condition that the bound
// stands for reports the error, if it ever comes to those rows.
type bound struct {
	stage.Bound
	probe, build *expr.Program
	// used holds the columns that build needs, which are at these positions of the layout.
	used      *vector.Batch
	positions []int
	layout    *shuffle.Layout
}

func newBounds(spec *Spec) ([]*bound, error) {
	var bounds []*bound
	for _, planned := range spec.Bounds {
		probe, err := expr.Compile([]*expr.Expr{planned.Probe}, spec.Input)
		if err != nil {
			return nil, err
		}
		used := planned.Build.Columns(nil)
		build, err := expr.Compile([]*expr.Expr{planned.Build}, used)
		if err != nil {
			return nil, err
		}
		bounds = append(bounds, &bound{
			Bound: planned, probe: probe, build: build,
			used: vector.NewBatch(spec.Columns.Types(used)), positions: stage.Positions(used, spec.BuildColumns),
			layout: spec.Build.Layout(),
		})
	}
	return bounds, nil
}

func (b *bound) probeValues(batch *vector.Batch) *vector.Vector { return valuesOrNil(b.probe, batch) }

func (b *bound) buildValues(records []shuffle.Record) *vector.Vector {
	b.used.Len = len(records)
	for c, position := range b.positions {
		b.layout.Decode(b.used.Columns[c], position, records)
	}
	return valuesOrNil(b.build, b.used)
}

func valuesOrNil(program *expr.Program, batch *vector.Batch) *vector.Vector {
	results, err := program.Eval(batch)
	if err != nil {
		return nil
	}
	return results[0]
}

func (b *bound) meetsAll(values *vector.Vector, row int) bool {
	return values == nil || b.OrNull && values.IsNull(row)
}

// The keys of rows that meet a bound with all rows or with none. They lie around those of values, which
// start with types.MarkValue.
const (
	probeKeyOfNone = ""
	buildKeyOfAll  = "\x00"
	probeKeyOfAll  = "\xfe"
	buildKeyOfNone = "\xff"
)

func (b *bound) appendBuildKey(dst []byte, values *vector.Vector, row int) []byte {
	return b.appendKey(dst, values, row, buildKeyOfAll, buildKeyOfNone)
}

func (b *bound) appendProbeKey(dst []byte, values *vector.Vector, row int) []byte {
	return b.appendKey(dst, values, row, probeKeyOfAll, probeKeyOfNone)
}

func (b *bound) appendKey(dst []byte, values *vector.Vector, row int, ofAll, ofNone string) []byte {
	switch {
	case b.meetsAll(values, row):
		return append(dst, ofAll...)
	case values.IsNull(row):
		return append(dst, ofNone...)
	default:
		return values.AppendKey(dst, row, vector.Order{Descending: b.Above})
	}
}

// The same in words. A value beyond the words of all takes the nearest, which can only admit more pairs.
const (
	probeWordOfNone = math.MinInt64
	buildWordOfAll  = math.MinInt64 + 1
	probeWordOfAll  = math.MaxInt64 - 1
	buildWordOfNone = math.MaxInt64
)

// hasWords reports whether one word orders the values. Others are ranked by their keys.
func (b *bound) hasWords() bool {
	ordering := b.Build.Type.Ordering()
	return ordering == types.ByWord || ordering == types.ByDouble
}

func (b *bound) buildWord(values *vector.Vector, row int) int64 {
	switch {
	case b.meetsAll(values, row):
		return buildWordOfAll
	case values.IsNull(row):
		return buildWordOfNone
	default:
		return b.word(values, row)
	}
}

func (b *bound) probeWord(values *vector.Vector, row int) int64 {
	switch {
	case b.meetsAll(values, row):
		return probeWordOfAll
	case values.IsNull(row):
		return probeWordOfNone
	}
	word := b.word(values, row)
	if b.Strict && word != buildWordOfAll && word != probeWordOfAll {
		word--
	}
	return word
}

func (b *bound) word(values *vector.Vector, row int) int64 {
	const aboveInfinity = 0x7ff<<52 + 1
	word := values.Words[row]
	if values.Type.Kind == types.Double {
		word = min(types.OrderedDouble(word), aboveInfinity)
	}
	if b.Above {
		word = ^word
	}
	return min(max(word, buildWordOfAll), probeWordOfAll)
}
