package types

import (
	"math/big"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"mrsql/internal/seeded"
)

func TestScaledNumbersPrintAsExactFractions(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		for range 50 {
			n, scale := rapid.Int64().Draw(t, "n"), rapid.IntRange(0, MaxDigits).Draw(t, "scale")
			want := "x" + new(big.Rat).SetFrac(big.NewInt(n), WidePow10[scale].Big()).FloatString(scale)
			if got := string(AppendScaled([]byte("x"), n, scale)); got != want {
				t.Fatalf("got %s, want %s", got, want)
			}
		}
	})
}

func TestDoublesPrintInTheShortestForm(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		for range 50 {
			f := float64(rapid.Int64Range(-1e15, 1e15).Draw(t, "digits")) / float64(Pow10[rapid.IntRange(0, 4).Draw(t, "scale")])
			want := strconv.FormatFloat(f, 'f', -1, 64)
			if !strings.Contains(want, ".") {
				want += ".0"
			}
			if got := string(AppendDouble(nil, f)); got != want {
				t.Fatalf("got %s, want %s", got, want)
			}
		}
	})
}

func TestDatesOfAnyYearPrint(t *testing.T) {
	for want, year := range map[string]int{"2024-02-29": 2024, "0004-02-29": 4, "-0004-02-29": -4, "120004-02-29": 120004} {
		if got := string(AppendDate(nil, DaysFromCivil(year, 2, 29))); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
