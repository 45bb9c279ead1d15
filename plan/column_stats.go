package plan

import (
	"math"
	"slices"

	"mrsql/internal/types"
	"mrsql/internal/vector"
	"mrsql/plan/logical"
)

// unknownTextWidth is the bytes assumed for a text of which there is no sample.
const unknownTextWidth = 24

// columnStats describes the values of a column where they arise, before any filter or join.
type columnStats struct {
	// origin is the node where they arise, and rows how many it gives.
	origin logical.Node
	rows   float64
	// sample, if not nil, returns some of the values, or nil. It is called only if a figure is needed.
	sample func() *vector.Vector
	// distinct and width are 0 until they are known. width is the bytes of a text.
	distinct, width float64
}

func (s *columnStats) values() *vector.Vector {
	if s.sample == nil {
		return nil
	}
	if v := s.sample(); v != nil && v.Len() > 0 {
		return v
	}
	return nil
}

// domain estimates the number of distinct values.
func (s *columnStats) domain() float64 {
	if s.distinct == 0 {
		s.distinct = max(s.rows, 1)
		if v := s.values(); v != nil {
			s.distinct = max(estimateDistinct(v, s.rows), 1)
		}
	}
	return s.distinct
}

// distinctIn estimates the number of distinct values in some of the rows.
func (s *columnStats) distinctIn(rows float64) float64 {
	domain := s.domain()
	if rows >= s.rows {
		return min(domain, rows)
	}
	return max(domain*(1-math.Pow(1-rows/s.rows, s.rows/domain)), 1)
}

func (s *columnStats) textWidth() float64 {
	if s.width == 0 {
		s.width = unknownTextWidth
		if v := s.values(); v != nil {
			total := 1
			for _, span := range v.Words {
				total += vector.SpanLength(span)
			}
			s.width = float64(total) / float64(v.Len())
		}
	}
	return s.width
}

// minHotShare is the share of a sample that a value must have to be told from a run in a clustered column.
const minHotShare = 0.02

// hotShare estimates the share of the rows that have the most frequent value. It is 0 if no value stands out.
func (s *columnStats) hotShare() float64 {
	v := s.values()
	if v == nil {
		return 0
	}
	hashes := make([]uint64, v.Len())
	vector.Hash(hashes, []*vector.Vector{v})
	counts := make(map[uint64]int, len(hashes))
	most := 0
	for i, hash := range hashes {
		if !v.IsNull(i) {
			counts[hash]++
			most = max(most, counts[hash])
		}
	}
	if share := float64(most) / float64(v.Len()); share >= minHotShare {
		return share
	}
	return 0
}

// isScattered reports whether the values come in no order and seldom repeat, so that looking them up in
// a large table misses the cache each time.
func (s *columnStats) isScattered() bool {
	v := s.values()
	if v == nil {
		return false
	}
	hashes := make([]uint64, v.Len())
	vector.Hash(hashes, []*vector.Vector{v})
	slices.Sort(hashes)
	descents := 0
	for i := 1; i < v.Len(); i++ {
		descents += int(types.BoolWord(vector.Compare(v, i, v, i-1) < 0))
	}
	return 10*len(slices.Compact(hashes)) > 9*v.Len() && 4*min(descents, v.Len()-descents) > v.Len()
}

// denseRange is the most possible keys for each row of a join's table that it indexes without hashing.
const denseRange = 64

// isDenseIn reports whether the values in some of the rows are integers that fill much of their range.
func (s *columnStats) isDenseIn(rows float64) bool {
	v := s.values()
	return v != nil && !slices.Contains(v.Nulls, true) && valueRange(v) <= denseRange*rows
}

// estimateDistinct estimates a column's distinct values from a sample, by how many of those in it occur
// once and twice (Chao, 1984). A sample is stretches of consecutive rows, in which a clustered column
// repeats itself, so a run of equal values counts as one occurrence.
func estimateDistinct(sample *vector.Vector, rows float64) float64 {
	hashes := make([]uint64, sample.Len())
	vector.Hash(hashes, []*vector.Vector{sample})
	counts := make(map[uint64]int, len(hashes))
	runs := 0.0
	for i, hash := range hashes {
		if !sample.IsNull(i) && (i == 0 || hash != hashes[i-1]) {
			counts[hash]++
			runs++
		}
	}
	seen := float64(len(counts))
	if float64(len(hashes)) >= rows {
		return seen
	}
	var occurring [3]float64
	for _, count := range counts {
		if count < len(occurring) {
			occurring[count]++
		}
	}
	estimate := min(rows*runs/float64(len(hashes)), valueRange(sample))
	if once := occurring[1]; once < seen {
		estimate = min(estimate, seen+once*(once-1)/(2*(occurring[2]+1)))
	}
	return estimate
}

// valueRange estimates how many integers or dates lie between a column's least and greatest. The stretches
// of a sorted column may miss up to half of them, at its ends.
func valueRange(sample *vector.Vector) float64 {
	if sample.Type.Kind != types.Int && sample.Type.Kind != types.Date {
		return math.Inf(1)
	}
	low, high := math.Inf(1), math.Inf(-1)
	for i, word := range sample.Words {
		if !sample.IsNull(i) {
			low = min(low, float64(word))
			high = max(high, float64(word))
		}
	}
	if slices.IsSorted(sample.Words) {
		return max(2*(high-low)+1, 1)
	}
	return max(high-low+1, 1)
}
