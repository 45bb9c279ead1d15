package parquet

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestKernelsAgreeWithPlainLoops(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for n := 1; n < 70; n++ {
		words, codes := make([]int64, n), make([]int32, n)
		for i := range codes {
			codes[i] = r.Int32N(5)
		}
		spoilt := r.IntN(n)
		codes[spoilt] = []int32{-5, 5}[n%2]

		widen(words, codes)
		for i, code := range codes {
			if words[i] != int64(code) {
				t.Fatalf("widened %v to %v", codes, words)
			}
		}
		if !allWithin(words, 5) || allWithin(words, 4) {
			t.Errorf("the farthest of %v from 0 is not found", words)
		}
	}
}

func TestCodesArePickedAtAnyDensity(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for percent := 1; percent <= 100; percent++ {
		var codes, picks []int32
		for i := range r.Int32N(500) {
			codes = append(codes, r.Int32())
			if r.IntN(100) < percent {
				picks = append(picks, i)
			}
		}
		want := pick(slices.Clone(codes), picks)
		if got := pickCodes(codes, picks); !slices.Equal(got, want) {
			t.Fatalf("picked %v, and want %v", got, want)
		}
	}
}
