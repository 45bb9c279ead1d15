package wordloop

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
)

// trials gives check pairs of slices of every short length, so that both the kernels and the portable loops meet each kind of value.
func trials(check func(random *rand.Rand, a, b []int64)) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(n int) []int64 {
		values, shift := make([]int64, n), random.IntN(64)
		for i := range values {
			values[i] = int64(random.Uint64()) >> shift
		}
		if n > 0 && random.IntN(4) == 0 {
			values[random.IntN(n)] = math.MaxInt64 + random.Int64N(2)
		}
		return values
	}
	for trial := range 4000 {
		check(random, draw(trial%40), draw(trial%40))
	}
}

func TestArithmeticIsExactOrSaysSo(t *testing.T) {
	operations := []struct {
		name  string
		loop  func(dst, a, b []int64) bool
		exact func(z, x, y *big.Int) *big.Int
	}{{"+", Add, (*big.Int).Add}, {"-", Subtract, (*big.Int).Sub}, {"*", Multiply, (*big.Int).Mul}}
	trials(func(_ *rand.Rand, a, b []int64) {
		for _, op := range operations {
			got, twin := make([]int64, len(a)), make([]int64, len(a))
			ok, allFit, eachOK := op.loop(got, a, b), true, true
			for i := range a {
				want := op.exact(new(big.Int), big.NewInt(a[i]), big.NewInt(b[i]))
				allFit = allFit && want.IsInt64() && want.Int64() == got[i]
				eachOK = op.loop(twin[i:i+1], a[i:], b[i:]) && eachOK
			}
			if !slices.Equal(got, twin) || ok && !allFit || op.name != "*" && (ok != allFit || ok != eachOK) {
				t.Fatalf("%v %s %v = %v, %v", a, op.name, b, got, ok)
			}
		}
	})
	small := slices.Repeat([]int64{-1 << 30, 1 << 30}, 10)
	if !Multiply(make([]int64, len(small)), small, small) {
		t.Error("small factors are said to overflow")
	}
}

func TestComparisonsAndTotals(t *testing.T) {
	trials(func(_ *rand.Rand, a, b []int64) {
		if len(a) == 0 {
			return
		}
		from, to := min(a[0], b[0]), max(a[0], b[0])
		less, rows := make([]int64, len(a)), make([]int32, len(a))
		Less(less, a, b)
		var within []int32
		sum := 0
		for i, value := range a {
			rows[i] = int32(3 * i)
			sum += int(uint64(value) >> 32)
			if from <= value && value <= to {
				within = append(within, rows[i])
			}
			if less[i] != truth(value < b[i]) {
				t.Fatalf("%d < %d is %d", value, b[i], less[i])
			}
		}
		if got := Select(rows, rows, a, from, to); !slices.Equal(got, within) {
			t.Fatalf("from %d to %d in %v: rows %v", from, to, a, got)
		}
		if low, high := Bounds(a); low != slices.Min(a) || high != slices.Max(a) || SumHighHalves(a) != sum {
			t.Fatalf("%v: from %d to %d, halves %d", a, low, high, SumHighHalves(a))
		}
	})
}

func TestGatherRefusesRowsOutside(t *testing.T) {
	trials(func(random *rand.Rand, src, got []int64) {
		n := len(src)
		rows, want, gotCodes, wantCodes := make([]int32, n), make([]int64, n), make([]int32, n), make([]int32, n)
		for i := range rows {
			rows[i] = random.Int32N(int32(n))
		}
		gather(want, src, rows)
		gather(wantCodes, rows, rows)
		if !Gather(got, src, rows) || !GatherCodes(gotCodes, rows, rows) || !slices.Equal(got, want) || !slices.Equal(gotCodes, wantCodes) {
			t.Fatalf("rows %v of %v: %v and %v", rows, src, got, gotCodes)
		}
		if n == 0 {
			return
		}
		rows[random.IntN(n)] = []int32{-1, int32(n), math.MinInt32}[random.IntN(3)]
		if Gather(got, src, rows) || GatherCodes(gotCodes, rows, rows) {
			t.Fatalf("rows %v of %d are taken", rows, n)
		}
	})
}
