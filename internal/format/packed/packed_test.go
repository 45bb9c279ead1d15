package packed

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"mrsql/exec/exectest"
	"mrsql/internal/seeded"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

func TestEveryWidthReadsBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for bits := range uint(65) {
		width, base := widthFor(maskOf(bits)), random.Int64()
		numbers := make([]int64, 200)
		for i := range numbers {
			numbers[i] = base + int64(random.Uint64()&maskOf(bits))
		}
		exact := pack(nil, slices.Clone(numbers), width, base)
		for _, src := range [][]byte{exact, slices.Concat(exact, make([]byte, padding))} {
			for first := range 2 * group {
				want := numbers[first:]
				words, twin, codes := make([]int64, len(want)), make([]int64, len(want)), make([]int32, len(want))
				unpack(words, src, first, width, base)
				unpackPortably(twin, src, first, width, base)
				unpack(codes, src, first, width, base)
				sameLowHalf := func(code int32, word int64) bool { return code == int32(word) }
				if !slices.Equal(words, want) || !slices.Equal(twin, want) || !slices.EqualFunc(codes, want, sameLowHalf) {
					t.Fatalf("%d bits from number %d", bits, first)
				}
			}
		}
	}
}

func TestPackingKernelsMatchTheirTwins(t *testing.T) {
	const width, base = 13, -5000
	random := rand.New(rand.NewPCG(3, 4))
	for count := range 100 {
		near := make([]int64, count)
		for i := range near {
			near[i] = base + random.Int64N(1<<width)
		}

		twin := slices.Clone(near)
		joinPairsPortably(near, joinGroups(near, width, base), width, base)
		joinPairsPortably(twin, 0, width, base)
		if !slices.Equal(near[:count/2], twin[:count/2]) {
			t.Fatalf("the pairs of %d numbers differ", count)
		}
	}
}

func TestUnpackReadsParquetsOrder(t *testing.T) {
	got := make([]int32, 10)
	Unpack(got, []byte{0b10001000, 0b11000110, 0b11111010}, 3)
	if want := []int32{0, 1, 2, 3, 4, 5, 6, 7, 0, 0}; !slices.Equal(got, want) {
		t.Fatalf("got %v", got)
	}
}

// drawColumn encodes runs of rows that each repeat a few values, and returns them all with their block's bytes.
func drawColumn(t *rapid.T) (*vector.Vector, []byte) {
	columnType := rapid.SampledFrom(exectest.Types).Draw(t, "type")
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	all, run, encoder := vector.New(columnType), vector.New(columnType), NewEncoder(columnType)
	for range rapid.IntRange(0, 5).Draw(t, "runs") {
		values := exectest.Rows(t, []types.Type{columnType}, 6)
		rows := make([]int32, min(values.Len, 1)*rapid.SampledFrom([]int{1, 5, 700, vector.BatchRows}).Draw(t, "rows"))
		for i := range rows {
			rows[i] = random.Int32N(int32(values.Len))
		}
		run.Gather(values.Columns[0], rows)
		encoder.Add(run)
		all.Append(run, vector.All(len(rows)))
	}
	return all, encoder.Finish(nil)
}

// checkBlock decodes batches of a block, whole and in part.
func checkBlock(b *Block, want *vector.Vector, step int) error {
	got := vector.New(want.Type)
	for from := 0; from < b.Rows(); from += step {
		rows := vector.All(min(step, b.Rows()-from))
		some := slices.DeleteFunc(slices.Clone(rows), func(row int32) bool { return row%3 == 1 })
		for _, rows := range [][]int32{rows, some} {
			if err := b.DecodeRows(got, from, rows); err != nil {
				return err
			}
			for i, row := range rows {
				if err := checkRow(got, i, want, from+int(row)); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func checkRow(got *vector.Vector, i int, want *vector.Vector, row int) error {
	switch {
	case got.Value(i) != want.Value(row) || got.IsNull(i) && got.Int128(i) != types.Int128{}:
		return fmt.Errorf("row %d is %v, not %v", row, got.Value(i), want.Value(row))
	case got.Dictionary != nil && !got.IsNull(i) && !vector.Same(got, i, got.Dictionary.Values, int(got.Codes[i])):
		return fmt.Errorf("row %d has the code of another value", row)
	}
	return nil
}

func TestBlocksReadBack(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		want, data := drawColumn(t)
		b, err := Open(want.Type, data)
		if err != nil || b.Rows() != want.Len() || b.HasNulls() != slices.Contains(want.Nulls, true) {
			t.Fatalf("opened %+v: %v", b, err)
		}
		if err := checkBlock(b, want, rapid.IntRange(1, vector.BatchRows).Draw(t, "step")); err != nil {
			t.Fatal(err)
		}

		var words []int64
		for i, word := range want.Words {
			if !want.IsNull(i) {
				words = append(words, word)
			}
		}
		low, high, ok := b.Bounds()
		if ok && (low.Word != slices.Min(words) || high.Word != slices.Max(words)) {
			t.Fatalf("the bounds are %v and %v", low, high)
		}
		if !ok && len(words) > 0 && want.Type.Ordering() == types.ByWord {
			t.Fatal("no bounds")
		}
	})
}

func textColumn(rows, distinct int, format string) *vector.Vector {
	v := vector.New(types.Text.Type())
	v.Reset(rows)
	for i := range rows {
		v.SetText(i, fmt.Sprintf(format, i*7919%distinct))
	}
	return v
}

func encodeInBatches(e *Encoder, dst []byte, v *vector.Vector) []byte {
	batch := vector.New(v.Type)
	for from := 0; from < v.Len(); from += vector.BatchRows {
		batch.Slice(v, from, min(from+vector.BatchRows, v.Len()))
		e.Add(batch)
	}
	return e.Finish(dst)
}

func TestOnlyTextThatRepeatsIsCoded(t *testing.T) {
	encoder := NewEncoder(types.Text.Type())
	for _, format := range []string{"%d", "%020d", "%040d"} {
		for _, distinct := range []int{maxEntries + 1, 3, maxEntries} {
			want := textColumn(10_000, distinct, format)
			b, err := Open(want.Type, encodeInBatches(encoder, nil, want))
			if err == nil {
				err = checkBlock(b, want, 1000)
			}
			if err != nil || (b.dictionary != nil) != (distinct <= maxEntries) {
				t.Fatalf("%d values like %s: %v", distinct, format, err)
			}
		}
	}
}

func TestDamageStaysInBounds(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		want, sound := drawColumn(t)
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "damage"), 0))
		got := vector.New(want.Type)
		for trial := range 40 {
			data := slices.Clone(sound)
			data[random.IntN(min(len(data), 10*(trial+1)))] = byte(random.Uint32())
			if trial%4 == 0 {
				data = data[:random.IntN(len(data))]
			}
			b, err := Open(want.Type, data)
			if err != nil || b.Rows() < 3 {
				continue
			}
			for _, rows := range [][]int32{{0, 2}, vector.All(min(b.Rows(), vector.BatchRows))} {
				if b.DecodeRows(got, 0, rows) != nil || !want.Type.HasSpans() {
					continue
				}
				for _, span := range got.Words {
					if vector.SpanOffset(span)+vector.SpanLength(span) > len(got.Data) {
						t.Fatalf("span %x is outside %d bytes", span, len(got.Data))
					}
				}
			}
		}
	})
}

func BenchmarkBlocks(b *testing.B) {
	const rows = 1 << 16
	numbers := func(limit int64) *vector.Vector {
		v := &vector.Vector{Type: types.Date.Type(), Words: make([]int64, rows)}
		for i := range v.Words {
			v.Words[i] = rand.Int64N(limit)
		}
		return v
	}
	columns := map[string]*vector.Vector{
		"12 bits": numbers(1 << 12), "24 bits": numbers(1 << 24),
		"flags": textColumn(rows, 3, "%d"), "labels": textColumn(rows, 25, "%017d"), "text": textColumn(rows, rows, "%027d"),
	}
	for name, v := range columns {
		encoder, out := NewEncoder(v.Type), vector.New(v.Type)
		data := encodeInBatches(encoder, nil, v)
		block, _ := Open(v.Type, data)
		run := func(work string, f func()) {
			b.Run(name+"/"+work, func(b *testing.B) {
				for b.Loop() {
					f()
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*rows), "ns/value")
			})
		}
		run("encode", func() { encodeInBatches(encoder, data[:0], v) })
		run("decode", func() {
			for from := 0; from < rows; from += vector.BatchRows {
				_ = block.Decode(out, from, from+vector.BatchRows)
			}
		})
	}
}
