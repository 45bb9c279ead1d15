package shuffle_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"mrsql/exec/exectest"
	"mrsql/exec/shuffle"
	"mrsql/internal/fault"
	"mrsql/internal/seeded"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

func specOf(b *vector.Batch) shuffle.Spec {
	spec := shuffle.Spec{Types: b.Types()}
	for c := range b.Columns {
		spec.Columns = append(spec.Columns, c)
	}
	return spec
}

func collect(t rapid.TB, s *shuffle.Shuffle, records shuffle.Stream, into *vector.Batch) {
	defer records.Close()
	b := vector.NewBatch(s.Layout().Types())
	exectest.Check(t, shuffle.Drain(records, func(records []shuffle.Record) error {
		s.Layout().DecodeBatch(b, records)
		into.Append(b, vector.All(b.Len))
		return nil
	}))
}

func compareRows(b *vector.Batch, order []shuffle.SortKey, i, j int) int {
	for _, key := range order {
		v := b.Columns[key.Column]
		if v.IsNull(i) != v.IsNull(j) {
			return cmp.Compare(types.BoolWord(v.IsNull(i) != key.NullsFirst), types.BoolWord(v.IsNull(j) != key.NullsFirst))
		}
		if key.Descending {
			i, j = j, i
		}
		if c := vector.Compare(v, i, v, j); c != 0 {
			return c
		}
		if key.Descending {
			i, j = j, i
		}
	}
	return 0
}

func stablySorted(b *vector.Batch, order []shuffle.SortKey) []string {
	rows := make([]int32, b.Len)
	for i := range rows {
		rows[i] = int32(i)
	}
	slices.SortStableFunc(rows, func(i, j int32) int { return compareRows(b, order, int(i), int(j)) })
	sorted := vector.NewBatch(b.Types())
	sorted.Gather(b, rows)
	return exectest.Lines(sorted)
}

func TestSortIsStableAtAnyBufferSize(t *testing.T) {
	env := exectest.NewEnv(t)
	seeded.Check(t, func(t *rapid.T) {
		columnTypes := rapid.SliceOfN(rapid.SampledFrom(exectest.Types), 1, 3).Draw(t, "types")
		input := exectest.Rows(t, columnTypes, 300)
		spec := specOf(input)
		spec.Sorted, spec.Reducers, spec.Keep = true, 3, rapid.Int64Range(-20, 20).Draw(t, "keep")
		if spec.Keep <= 0 {
			spec.Partitions, spec.Reducers = rapid.IntRange(1, 9).Draw(t, "partitions"), rapid.IntRange(0, 3).Draw(t, "reducers")
		}
		for c := range columnTypes {
			order := vector.Order{Descending: rapid.Bool().Draw(t, "desc"), NullsFirst: rapid.Bool().Draw(t, "nulls first")}
			spec.Order = append(spec.Order, shuffle.SortKey{Column: c, Order: order})
		}
		env.SortBuffer = exectest.SortBuffer(t)
		s := shuffle.New(t.Context(), spec, env)
		defer s.Close()
		exectest.Fill(t, s, input)
		output := vector.NewBatch(spec.Types)
		for _, keys := range s.Ranges() {
			collect(t, s, s.ReadRange(keys), output)
		}
		got, want := exectest.Lines(output), stablySorted(input, spec.Order)
		if keep := int(spec.Keep); keep > 0 {
			got, want = got[:min(keep, len(got))], want[:min(keep, len(want))]
		}
		if !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

// manyRows returns more rows than the least budget holds: a group, a text, and the row's number.
func manyRows() *vector.Batch {
	random := rand.New(rand.NewPCG(1, 2))
	b := vector.NewBatch([]types.Type{types.Int.Type(), types.Text.Type(), types.Int.Type()})
	for ; b.Len < 150_000; b.Len++ {
		text := fmt.Sprintf("%s%d", strings.Repeat("x", random.IntN(3)*60), random.IntN(50_000))
		if b.Len%50_000 == 7 {
			text += strings.Repeat("y", 200_000)
		}
		b.Columns[0].AppendValue(types.IntValue(random.Int64N(500)))
		b.Columns[1].AppendValue(types.TextValue(text))
		b.Columns[2].AppendValue(types.IntValue(int64(b.Len)))
	}
	return b
}

func write(t *testing.T, s *shuffle.Shuffle, b *vector.Batch) {
	w, piece := s.NewWriter(0), vector.NewBatch(b.Types())
	for from := 0; from < b.Len; from += vector.BatchRows {
		piece.Slice(b, from, min(from+vector.BatchRows, b.Len))
		exectest.Check(t, w.Write(piece))
	}
	exectest.Check(t, w.Finish())
	w.Collect()
	exectest.Check(t, s.Seal())
}

func TestSortPastTheBudget(t *testing.T) {
	input, env := manyRows(), exectest.NewEnv(t)
	order := []shuffle.SortKey{{Column: 1, Order: vector.Order{Descending: true}}}
	want := stablySorted(input, order)
	for _, keep := range []int64{0, 700} {
		spec := specOf(input)
		spec.Sorted, spec.Order, spec.Keep = true, order, keep
		s := shuffle.New(t.Context(), spec, env)
		write(t, s, input)
		output := vector.NewBatch(spec.Types)
		for _, keys := range s.Ranges() {
			collect(t, s, s.ReadRange(keys), output)
		}
		n := cmp.Or(int(keep), input.Len)
		if s.Spilled() != (keep == 0) || !slices.Equal(exectest.Lines(output)[:n], want[:n]) {
			t.Errorf("keeping %d: spilled = %v, or the rows are wrong", keep, s.Spilled())
		}
		s.Close()
	}
	if peak, limit := env.Memory.Peak(), env.Memory.Limit(); peak > limit+limit/8 {
		t.Errorf("reserved %d bytes of %d", peak, limit)
	}
}

func TestRangesKeepGroupsTogether(t *testing.T) {
	input := manyRows()
	spec := specOf(input)
	spec.Sorted, spec.Keys, spec.Reducers = true, []int{0}, 9
	s := shuffle.New(t.Context(), spec, exectest.NewEnv(t))
	defer s.Close()
	write(t, s, input)
	rangeOf, rows := map[int64]int{}, 0
	for i, keys := range s.Ranges() {
		output := vector.NewBatch(spec.Types)
		collect(t, s, s.ReadRange(keys), output)
		for _, group := range output.Columns[0].Words {
			if before, seen := rangeOf[group]; seen && before != i {
				t.Fatalf("group %d is in ranges %d and %d", group, before, i)
			}
			rangeOf[group] = i
		}
		rows += output.Len
	}
	if len(s.Ranges()) < 2 || rows != input.Len {
		t.Errorf("%d ranges gave %d of %d rows", len(s.Ranges()), rows, input.Len)
	}
}

func TestRowTooLargeForTheBudget(t *testing.T) {
	b := vector.NewBatch([]types.Type{types.Text.Type()})
	b.Len = 1
	b.Columns[0].AppendValue(types.TextValue(strings.Repeat("x", 20<<20)))
	s := shuffle.New(t.Context(), specOf(b), exectest.NewEnv(t))
	defer s.Close()
	if err := s.NewWriter(0).Write(b); fault.KindOf(err) != fault.Resource || !strings.Contains(err.Error(), "--memory") {
		t.Errorf("got %v", err)
	}
}

func TestHashOrderNeedsASpill(t *testing.T) {
	b := vector.NewBatch([]types.Type{types.Text.Type()})
	b.Len = 1
	b.Columns[0].AppendValue(types.TextValue("x"))
	spec := specOf(b)
	spec.Keys = []int{0}
	s := shuffle.New(t.Context(), spec, exectest.NewEnv(t))
	defer s.Close()
	write(t, s, b)

	early := s.ReadByHash(0, shuffle.Whole)
	defer early.Close()
	if _, err := early.Next(); err == nil || fault.KindOf(err) != fault.Bug {
		t.Errorf("before the spill: got %v, want an internal error", err)
	}

	if err := s.Evict(); err != nil {
		t.Fatal(err)
	}
	output := vector.NewBatch(spec.Types)
	collect(t, s, s.ReadByHash(0, shuffle.Whole), output)
	if output.Len != 1 {
		t.Errorf("after the spill: got %d rows, want 1", output.Len)
	}
}

// spreadRows returns enough rows for every path of the radix sort and for many rounds of a merge: a group, of which
// one is hot, a number in one of several distributions, a text with a shared start, and the row's number.
func spreadRows(t *rapid.T) *vector.Batch {
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	numbers := []func(row int64) int64{
		func(int64) int64 { return int64(random.Uint64()) },
		func(int64) int64 { return int64(random.Uint64()) >> random.IntN(64) },
		func(int64) int64 { return random.Int64N(5) },
		func(row int64) int64 { return row%5000*1000 + random.Int64N(1500) },
		func(row int64) int64 { return -row },
	}
	number, groups := rapid.SampledFrom(numbers).Draw(t, "numbers"), rapid.SampledFrom([]int{1, 30, 5000}).Draw(t, "groups")
	b := vector.NewBatch([]types.Type{types.Text.Type(), types.Int.Type(), types.Text.Type(), types.Int.Type()})
	for rows := rapid.SampledFrom([]int{100, 1000, 1000, 20_000}).Draw(t, "rows"); b.Len < rows; b.Len++ {
		text := strings.Repeat("start", 1+random.IntN(50)/49) + strconv.Itoa(random.IntN(3000)) + "\x01"[:random.IntN(20)/19]
		b.Columns[0].AppendValue(types.TextValue(strconv.Itoa(random.IntN(groups) * random.IntN(2))))
		b.Columns[1].AppendValue(types.IntValue(number(int64(b.Len))))
		b.Columns[2].AppendValue(types.TextValue(text))
		b.Columns[3].AppendValue(types.IntValue(int64(b.Len)))
	}
	return b
}

func TestManyRowsComeInGroupsAndInOrder(t *testing.T) {
	env := exectest.NewEnv(t)
	seeded.Check(t, func(t *rapid.T) {
		input := spreadRows(t)
		spec := specOf(input)
		spec.Sorted, spec.Keys = true, []int{0}[:rapid.IntRange(0, 1).Draw(t, "keys")]
		spec.Partitions, spec.Reducers = rapid.IntRange(1, 4).Draw(t, "partitions"), rapid.IntRange(0, 3).Draw(t, "reducers")
		for _, c := range rapid.SampledFrom([][]int{{1}, {2}, {2, 1}}).Draw(t, "order") {
			spec.Order = append(spec.Order, shuffle.SortKey{Column: c, Order: vector.Order{Descending: rapid.Bool().Draw(t, "desc")}})
		}
		env.SortBuffer = rapid.SampledFrom([]int64{0, 0, 200_000}).Draw(t, "sort buffer")
		s := shuffle.New(t.Context(), spec, env)
		defer s.Close()
		exectest.Fill(t, s, input)
		output := vector.NewBatch(spec.Types)
		for _, keys := range s.Ranges() {
			collect(t, s, s.ReadRange(keys), output)
			s.DiscardRange(keys)
		}

		if output.Len != input.Len {
			t.Fatalf("got %d of %d rows", output.Len, input.Len)
		}
		groups, ended := output.Columns[0], map[string]bool{}
		order := append(slices.Clone(spec.Order), shuffle.SortKey{Column: 3})
		for row := 1; row < output.Len; row++ {
			if len(spec.Keys) > 0 && groups.Text(row) != groups.Text(row-1) {
				ended[groups.Text(row-1)] = true
			} else if compareRows(output, order, row-1, row) >= 0 {
				t.Fatalf("row %d is out of order", row)
			}
			if ended[groups.Text(row)] {
				t.Fatalf("group %s comes again in row %d", groups.Text(row), row)
			}
		}
	})
}

func TestHotRangeCanBeLeftEarly(t *testing.T) {
	b := vector.NewBatch([]types.Type{types.Int.Type()})
	b.Len = 100_000
	b.Columns[0].ResetNull(b.Len)
	spec := specOf(b)
	spec.Sorted, spec.Keys, spec.Reducers = true, []int{0}, 4
	s := shuffle.New(t.Context(), spec, exectest.NewEnv(t))
	defer s.Close()
	write(t, s, b)

	ranges := s.Ranges()
	records := s.ReadRange(ranges[len(ranges)-1])
	defer records.Close()
	if first, err := records.Next(); len(first) == 0 || err != nil {
		t.Errorf("got %d records, and %v", len(first), err)
	}
}
