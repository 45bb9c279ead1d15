package aggregate

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"mrsql/internal/fault"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func resolve(t testing.TB, name string, argTypes ...types.Type) Function {
	var args []Arg
	for _, of := range argTypes {
		args = append(args, Arg{Type: of})
	}
	f, err := Resolve(name, args, false)
	must(t, err)
	return f
}

func withGroups(f Function, n int) Accumulator {
	a := f.New()
	a.Grow(n)
	return a
}

func results(t testing.TB, f Function, a Accumulator, from, to int) *vector.Vector {
	v := vector.New(f.Result)
	must(t, a.Results(v, from, to))
	return v
}

var sampleTypes = []types.Type{
	types.Null.Type(), boolType, intType, types.DecimalOf(9, 2), types.DecimalOf(30, 4), doubleType,
	types.Date.Type(), types.Interval.Type(), textType,
}

func randomVector(r *rand.Rand, t types.Type, n int) *vector.Vector {
	v, hasNulls := vector.New(t), r.IntN(2) == 0
	for range n {
		x := types.Value{Type: t, Word: r.Int64N(200) - 50}
		switch {
		case t.Kind == types.Null || hasNulls && r.IntN(4) == 0:
			x = types.NullValue(t)
		case t.Kind == types.Bool:
			x.Word &= 1
		case t.Kind == types.Double:
			x = types.DoubleValue(0.5 + r.Float64())
		case t.Kind == types.JSON:
			x = types.Value{Type: t, Text: fmt.Sprint(x.Word)}
		case t.Kind == types.Text:
			x = types.TextValue(strings.Repeat("x", r.IntN(3)) + fmt.Sprint(x.Word))
		case t.IsWide():
			x.High = r.Int64N(3)
		}
		v.AppendValue(x)
	}
	return v
}

// everyCall resolves each function for all the sample types that it takes.
func everyCall(t *testing.T) (calls []Function) {
	third, seen := types.DoubleValue(0.3), map[string]bool{}
	three := types.IntValue(3)
	bins := types.Value{Type: types.ListOf(intType), Text: string(intType.AppendElement(nil, three.Datum()))}
	for _, d := range Declarations {
		name, _, _ := strings.Cut(d.Names, " ")
		before := len(calls)
		for _, of := range sampleTypes {
			x, fraction, count := Arg{Type: of}, Arg{Type: doubleType, Const: &third}, Arg{Type: intType, Const: &three}
			for _, args := range [][]Arg{nil, {x}, {x, fraction}, {x, count}, {x, x, count}, {x, {Type: bins.Type, Const: &bins}}} {
				for _, ordered := range []bool{false, true} {
					if f, err := Resolve(name, args, ordered); err == nil && !seen[fmt.Sprint(f)] {
						seen[fmt.Sprint(f)], calls = true, append(calls, f)
					}
				}
			}
		}
		if len(calls) == before {
			t.Errorf("%s takes none of the samples", name)
		}
	}
	return calls
}

func checkSame(t *testing.T, f Function, how string, got, want *vector.Vector) {
	for i := range want.Len() {
		x, y := got.Value(i), want.Value(i)
		if x != y && (f.Result != doubleType || x.Null != y.Null || math.Abs(x.Float()-y.Float()) > 1e-9*(1+math.Abs(y.Float()))) {
			t.Fatalf("%+v, %s: group %d is %v, want %v", f, how, i, x, y)
		}
	}
}

// However the rows are divided among states, the results are those of one pass.
func TestStatesMerge(t *testing.T) {
	const parts, groups = 4, 6
	r := rand.New(rand.NewPCG(1, 2))
	for _, f := range everyCall(t) {
		whole, split, merged := withGroups(f, groups), withGroups(f, parts*groups), withGroups(f, groups)
		for part := range int32(parts) {
			n := []int{0, 3, 400}[r.IntN(3)]
			var args []*vector.Vector
			for _, of := range f.Args {
				args = append(args, randomVector(r, of, n))
			}
			inWhole, inPart := make([]int32, n), make([]int32, n)
			for i := range n {
				inWhole[i] = r.Int32N(groups - 1)
				inPart[i] = part*groups + inWhole[i]
			}
			must(t, whole.Update(inWhole, args))
			must(t, split.Update(inPart, args))
		}
		states, shuffled := vector.NewBatch(f.States()), vector.NewBatch(f.States())
		for part := range parts {
			states.Len = groups
			split.States(states.Columns, part*groups, (part+1)*groups)
			shuffled.Decode(states.Encode(nil))
			must(t, merged.Merge(vector.All(groups), shuffled.Columns))
		}
		want := results(t, f, whole, 0, groups)
		checkSame(t, f, "merged", results(t, f, merged, 0, groups), want)
		if combiner, ok := split.(Combiner); ok {
			for part := 1; part < parts; part++ {
				all := vector.All((part + 1) * groups)
				must(t, combiner.Combine(all[part*groups:], all[(part-1)*groups:], all[part*groups:]))
			}
			checkSame(t, f, "combined", results(t, f, split, (parts-1)*groups, parts*groups), want)
		}
		whole.Reset()
		if whole.Size() != 0 {
			t.Errorf("%+v: no groups take %d bytes", f, whole.Size())
		}
		whole.Grow(groups)
		checkSame(t, f, "reset", results(t, f, whole, 0, groups), results(t, f, withGroups(f, groups), 0, groups))
	}
}

func TestSumsAndCountsAreExact(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	sum, count := resolve(t, "sum", intType), resolve(t, "count")
	for _, n := range []int{1, 2, laneGroups, laneGroups + 1} {
		for _, largest := range []int64{100, 1<<(laneValueBits-1) - 1, 1 << laneValueBits, math.MaxInt64} {
			sums, counts, wantSums, wantCounts := withGroups(sum, n), withGroups(count, n), make([]big.Int, n), make([]int64, n)
			for batch, rows := range []int{vector.BatchRows, vector.BatchRows, 1001, 7} {
				v, groups := vector.New(intType), make([]int32, rows)
				for i := range groups {
					x := []int64{largest, ^largest, r.Int64N(largest) - largest/2, 1}[batch]
					g := r.IntN(n) * (batch / 2)
					v.AppendValue(types.IntValue(x))
					wantSums[g].Add(&wantSums[g], big.NewInt(x))
					wantCounts[g]++
					groups[i] = int32(g)
				}
				updateTogether(t, n, groups, v, sums, counts, sum)
			}
			gotSums, gotCounts := results(t, sum, sums, 0, n), results(t, count, counts, 0, n)
			for g := range n {
				if gotSums.Int128(g).Big().Cmp(&wantSums[g]) != 0 || gotCounts.Words[g] != wantCounts[g] {
					t.Fatalf("group %d of %d, up to %d: sum %v of %d rows, want %v of %d",
						g, n, largest, gotSums.Value(g), gotCounts.Words[g], &wantSums[g], wantCounts[g])
				}
			}
		}
	}
}

// updateTogether updates sums and counts through Subtotals where it serves, with sums' column among others to be fused with.
func updateTogether(t *testing.T, n int, groups []int32, v *vector.Vector, sums, counts Accumulator, sum Function) {
	if !WorthSubtotals(n, len(groups)) {
		must(t, sums.Update(groups, []*vector.Vector{v}))
		must(t, counts.Update(groups, nil))
		return
	}
	var together Subtotals
	for range fusedColumns {
		ones := vector.New(intType)
		ones.Fill(types.IntValue(1), len(groups))
		together.Take(withGroups(sum, n), []*vector.Vector{ones})
	}
	if !together.Take(sums, []*vector.Vector{v}) || !together.Take(counts, nil) {
		t.Fatal("a sum or count is not taken")
	}
	together.Update(groups)
}

func TestSumOverflowIsAnError(t *testing.T) {
	f, v := resolve(t, "sum", types.HugeInt), vector.New(types.HugeInt)
	for rows := 2; rows < 9; rows++ {
		v.Fill(types.DecimalValue(types.HugeInt, types.WidePow10[types.MaxDigits].Sub(types.Int128From(1))), rows)
		a := withGroups(f, 1)
		err := a.Update(make([]int32, rows), []*vector.Vector{v})
		if err == nil {
			err = a.Results(vector.New(f.Result), 0, 1)
		}
		if fault.KindOf(err) != fault.Data {
			t.Errorf("%d rows: got %v", rows, err)
		}
	}
}

// overRows gives one group the values of rows 0 to n.
func overRows(t *testing.T, f Function, n int, value func(i int) types.Value) Accumulator {
	a, v := withGroups(f, 1), vector.New(f.Args[0])
	for i := range n {
		v.Fill(value(i), 1)
		must(t, a.Update(vector.All(1), []*vector.Vector{v}))
	}
	return a
}

func TestVarianceFarFromZero(t *testing.T) {
	f := resolve(t, "var_pop", doubleType)
	a := overRows(t, f, 1000, func(i int) types.Value { return types.DoubleValue(1e9 + float64(i%2*2)) })
	if got := results(t, f, a, 0, 1).Floats()[0]; math.Abs(got-1) > 1e-6 {
		t.Errorf("got %v, want 1", got)
	}
}

func TestReplacedTextIsDropped(t *testing.T) {
	f := resolve(t, "max", textType)
	a := overRows(t, f, 100_000, func(i int) types.Value { return types.TextValue(fmt.Sprintf("%020d", i)) })
	if got := results(t, f, a, 0, 1).Text(0); got != "00000000000000099999" || a.Size() > 32<<10 {
		t.Errorf("got %s, in %d bytes", got, a.Size())
	}
}

func TestApproximateCountIsNear(t *testing.T) {
	f := resolve(t, "approx_count_distinct", intType)
	for _, n := range []int{0, 1, mostHashes, mostHashes + 1, 5000, 12_000, 200_000} {
		a := overRows(t, f, 2*n, func(i int) types.Value { return types.IntValue(int64(i % n)) })
		states, merged := vector.NewBatch(f.States()), withGroups(f, 1)
		a.States(states.Columns, 0, 1)
		must(t, merged.Merge(vector.All(1), states.Columns))
		if got := int(results(t, f, merged, 0, 1).Words[0]); got != n && (n <= mostHashes || max(got-n, n-got) > n/20) {
			t.Errorf("got %d, want about %d", got, n)
		}
	}
}

func TestWrongArgumentsAreNamed(t *testing.T) {
	two := types.IntValue(2)
	for want, call := range map[string]struct {
		name string
		args []Arg
	}{
		"sum cannot take (DATE)": {"sum", []Arg{{Type: types.Date.Type()}}},
		"from -1 to 1":           {"quantile_cont", []Arg{{Type: intType}, {Type: intType, Const: &two}}},
		"constant separator":     {"string_agg", []Arg{{Type: textType}, {Type: textType}}},
		"unknown aggregate":      {"medain", nil},
	} {
		if _, err := Resolve(call.name, call.args, false); fault.KindOf(err) != fault.Query || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func BenchmarkUpdate(b *testing.B) {
	r := rand.New(rand.NewPCG(5, 6))
	for _, f := range []Function{
		resolve(b, "count"), resolve(b, "sum", intType), resolve(b, "sum", doubleType), resolve(b, "max", intType),
		resolve(b, "max", doubleType), resolve(b, "max", textType), resolve(b, "stddev", doubleType),
	} {
		for _, n := range []int32{1, 4, 1000} {
			b.Run(fmt.Sprint(f.Name, f.Args, "/", n), func(b *testing.B) {
				a, groups := withGroups(f, int(n)), make([]int32, vector.BatchRows)
				for i := range groups {
					groups[i] = r.Int32N(n)
				}
				var args []*vector.Vector
				for _, of := range f.Args {
					args = append(args, randomVector(r, of, len(groups)))
					args[0].Nulls = nil
				}
				var err error
				for b.Loop() && err == nil {
					err = a.Update(groups, args)
				}
				must(b, err)
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(groups)), "ns/row")
			})
		}
	}
}
