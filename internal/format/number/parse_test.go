package number_test

import (
	"math/big"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"mrsql/internal/format/number"
	"mrsql/internal/seeded"
	"mrsql/internal/types"
)

var numerals = rapid.StringMatching(`[-+]?(\d{1,42}|\d{0,22}\.\d{1,22}|\d\.|922337203685477580\d)([eE][-+]?\d{1,2})?`)

func TestIntsAndDoublesAreStrconvs(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		text := numerals.Draw(t, "text")
		wantInt, err := strconv.ParseInt(text, 10, 64)
		if n, ok := number.ParseInt([]byte(text)); ok != (err == nil) || ok && n != wantInt {
			t.Errorf("ParseInt = %d, %t", n, ok)
		}
		wantDouble, _ := strconv.ParseFloat(text, 64)
		if f, ok := number.ParseDouble([]byte(text)); !ok || f != wantDouble {
			t.Errorf("ParseDouble = %v, %t", f, ok)
		}
	})
}

func TestDecimalsRoundAsRationalsDo(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		text, scale := numerals.Draw(t, "text"), rapid.IntRange(0, types.MaxDigits).Draw(t, "scale")
		scaled, _ := new(big.Rat).SetString(text)
		scaled.Mul(scaled, new(big.Rat).SetInt(types.WidePow10[scale].Big()))
		want, _ := new(big.Int).SetString(scaled.FloatString(0), 10)
		fits := want.CmpAbs(types.WidePow10[types.MaxDigits].Big()) < 0
		x, exact, ok := number.ParseDecimal([]byte(text), scale)
		if ok != fits || ok && (x.Big().Cmp(want) != 0 || exact != scaled.IsInt()) {
			t.Errorf("got %v, exact %t, ok %t; want %v", x.Big(), exact, ok, want)
		}
	})
}

func TestOtherTextIsNoNumber(t *testing.T) {
	for _, text := range []string{"", "-", ".", "e5", "1e", "1e+", " 1", "1 ", "1_000", "1,5", "0x10", "1.2.3", "--1", "no", "1e999"} {
		_, isInt := number.ParseInt([]byte(text))
		_, _, isDecimal := number.ParseDecimal([]byte(text), 2)
		if _, isDouble := number.ParseDouble([]byte(text)); isInt || isDecimal || isDouble {
			t.Errorf("%q: integer %t, decimal %t, double %t", text, isInt, isDecimal, isDouble)
		}
	}
}
