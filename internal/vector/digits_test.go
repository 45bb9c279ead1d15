package vector

import (
	"math/big"
	"testing"

	"pgregory.net/rapid"
)

func TestScaledNumbersPrintAsExactFractions(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for range 50 {
			n, scale := rapid.Int64().Draw(t, "n"), rapid.IntRange(0, MaxDigits).Draw(t, "scale")
			want := "x" + new(big.Rat).SetFrac(big.NewInt(n), WidePow10[scale].Big()).FloatString(scale)
			if got := string(AppendScaled([]byte("x"), n, scale)); got != want {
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
