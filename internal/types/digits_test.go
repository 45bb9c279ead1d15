package types

import (
	"math"
	"math/big"
	"math/rand/v2"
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
			if rapid.Bool().Draw(t, "small") {
				n, scale = n%2e8, scale%9
			}
			want := "x" + new(big.Rat).SetFrac(big.NewInt(n), WidePow10[scale].Big()).FloatString(scale)
			if got := string(AppendScaled(append(make([]byte, 0, 17), 'x'), n, scale)); got != want {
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

func TestDoublesOfAllSizesPrintAsStrconvDoes(t *testing.T) {
	check := func(f float64) {
		want := strconv.FormatFloat(f, 'f', -1, 64)
		if !strings.Contains(want, ".") {
			want += ".0"
		}
		if got := string(AppendDouble([]byte("x"), f)); f >= 1e-4 && f < 1e16 && got != "x"+want {
			t.Fatalf("got %s, want x%s", got, want)
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	for exponent := -14; exponent <= 53; exponent++ {
		power := math.Ldexp(1, exponent)
		check(power)
		check(math.Nextafter(power, 0))
		for range 1000 {
			// Few bits make the halves between two decimals, and few digits make ending zeros.
			mantissa := random.Uint64() >> 12 &^ (1<<random.IntN(52) - 1)
			f := math.Float64frombits(math.Float64bits(power) | mantissa)
			short, _ := strconv.ParseFloat(strconv.FormatFloat(f, 'e', random.IntN(16), 64), 64)
			for _, near := range []float64{f, math.Nextafter(f, 0), short, math.Nextafter(short, 0)} {
				check(near)
			}
		}
	}
}

func TestTimesPrint(t *testing.T) {
	const hour = 3600 * MicrosPerSecond
	for want, micros := range map[string]int64{
		"00:00:00": 0, "00:00:00.000001": 1, "23:59:59.9": 24*hour - 100_000, "100:00:01.01234": 100*hour + 1_012_340,
	} {
		if got := string(AppendTime(nil, micros)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
