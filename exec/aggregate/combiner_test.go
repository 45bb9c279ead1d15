package aggregate

import (
	"maps"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"mrsql/exec/exectest"
	"mrsql/internal/expr"
	"mrsql/internal/function/aggregate"
	"mrsql/internal/types"
	"mrsql/internal/vector"
	"mrsql/plan/logical"
	"mrsql/plan/stage"
)

// keyShape says what the values of a key are like.
type keyShape struct {
	text, coded, nulls bool
	// Values lie in a range of some width, which starts at low and moves by drift for each batch.
	low, drift, width int64
	padding           int
}

func drawShape(r *rand.Rand) keyShape {
	return keyShape{
		text: r.IntN(2) == 0, coded: r.IntN(2) == 0, nulls: r.IntN(2) == 0,
		low:     []int64{0, -5, 1 << 40, math.MaxInt64 - 20, math.MinInt64}[r.IntN(5)],
		drift:   []int64{0, 0, 3, -40}[r.IntN(4)],
		width:   []int64{1, 4, 90, 3000}[r.IntN(4)],
		padding: []int{0, 6, 13}[r.IntN(3)],
	}
}

func (s keyShape) value(n int64) types.Value {
	if !s.text {
		return types.IntValue(s.low + n)
	}
	return types.TextValue(strings.Repeat("k", s.padding) + strconv.FormatInt(n/2, 10) + strings.Repeat("\x00", int(n&1)))
}

// draw returns a batch's worth of a key, in runs of some length.
func (s keyShape) draw(r *rand.Rand, batch int64, rows, run int) *vector.Vector {
	entries := vector.New(s.value(0).Type)
	for n := range s.width {
		entries.AppendValue(s.value(n + batch*s.drift))
	}
	codes := make([]int32, rows)
	for i := range codes {
		codes[i] = r.Int32N(int32(s.width))
		if i%run > 0 {
			codes[i] = codes[i-1]
		}
	}
	v := vector.New(entries.Type)
	v.Gather(entries, codes)
	for i := range codes {
		if s.nulls && r.IntN(20) == 0 {
			v.SetNull(i)
			codes[i] = 0
		}
	}
	if s.coded && batch%4 != 3 {
		copy(v.MakeCodes(&vector.Dictionary{Values: entries}), codes)
	}
	return v
}

func countBy(t *testing.T, shapes []keyShape) (*stage.Exchange, *logical.Columns) {
	columns := &logical.Columns{}
	var keys []expr.ColumnID
	for _, shape := range shapes {
		keys = append(keys, columns.Add("key", shape.value(0).Type))
	}
	count, err := aggregate.Resolve("count", nil, false)
	exectest.Check(t, err)
	return &stage.Exchange{Keys: keys, Calls: []logical.AggregateCall{{Function: count}}}, columns
}

// Whichever way a combiner finds groups, its counts add up to those of a plain map.
func TestCombinerCountsAsAMapDoes(t *testing.T) {
	account := exectest.NewEnv(t).Memory
	direct, inRuns := 0, 0
	for seed := range uint64(60) {
		r := rand.New(rand.NewPCG(seed, 0))
		shapes := []keyShape{drawShape(r), drawShape(r), drawShape(r)}[:1+r.IntN(3)]
		x, columns := countBy(t, shapes)
		got, want := map[string]int64{}, map[string]int64{}
		room := []int64{64 << 10, 8 << 20}[r.IntN(2)]
		c, err := NewCombiner(x, columns, x.Keys, account, room, func(b *vector.Batch) error {
			for i, key := range exectest.Lines(&vector.Batch{Len: b.Len, Columns: b.Columns[:len(shapes)]}) {
				got[key] += b.Columns[len(shapes)].Words[i]
			}
			return nil
		})
		exectest.Check(t, err)
		for batch := range int64(8) {
			b, run := &vector.Batch{Len: 1 + r.IntN(900)}, 1+r.IntN(3)
			for _, shape := range shapes {
				b.Columns = append(b.Columns, shape.draw(r, batch, b.Len, run))
			}
			for range 2 { // the second time meets the same dictionaries
				for _, key := range exectest.Lines(b) {
					want[key]++
				}
				exectest.Check(t, c.Push(b))
			}
		}
		direct += int(types.BoolWord(c.direct.inUse()))
		inRuns += int(types.BoolWord(c.runs.heads.Len > 0))
		exectest.Check(t, c.Flush())
		c.Close()
		if !maps.Equal(got, want) {
			t.Fatalf("seed %d, keys %+v: the counts of %d groups differ from those of %d", seed, shapes, len(got), len(want))
		}
	}
	if direct == 0 || inRuns == 0 {
		t.Errorf("%d cases used the direct index, and %d found runs", direct, inRuns)
	}
}
