package types_test

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"math/big"
	"runtime"
	"testing"
	"time"

	"pgregory.net/rapid"

	"mrsql/internal/seeded"
	"mrsql/internal/types"
)

func TestEqualTypesAreTheSame(t *testing.T) {
	matrix := func(scale int) types.Type { return types.ListOf(types.ListOf(types.DecimalOf(9, scale))) }
	first := matrix(2)
	runtime.GC()
	if first != matrix(2) || first == matrix(3) || first.String() != "DECIMAL(9,2)[][]" {
		t.Errorf("%s is not equal to itself alone", first)
	}

	var sent bytes.Buffer
	if err := gob.NewEncoder(&sent).Encode(types.Field{Name: "m", Type: first}); err != nil {
		t.Fatal(err)
	}
	var received types.Field
	if err := gob.NewDecoder(&sent).Decode(&received); err != nil || received.Type != first {
		t.Errorf("%s arrived as %s, error %v", first, received.Type, err)
	}
}

func TestInt128AgreesWithBigIntegers(t *testing.T) {
	number := rapid.Custom(func(t *rapid.T) types.Int128 {
		return types.Int128{Hi: rapid.Int64Range(-1<<62, 1<<62-1).Draw(t, "hi"), Lo: rapid.Uint64().Draw(t, "lo")}
	})
	seeded.Check(t, func(t *rapid.T) {
		x, y := number.Draw(t, "x"), number.Draw(t, "y")
		equal := func(what string, got types.Int128, want *big.Int) {
			if got.Big().Cmp(want) != 0 {
				t.Fatalf("%s of %v and %v is %v, want %v", what, x.Big(), y.Big(), got.Big(), want)
			}
		}
		equal("sum", x.Add(y), new(big.Int).Add(x.Big(), y.Big()))
		equal("short product", types.Mul64(x.Hi, y.Hi), new(big.Int).Mul(big.NewInt(x.Hi), big.NewInt(y.Hi)))
		want := new(big.Int).Mul(x.Big(), y.Big())
		if product, fits := x.Mul(y); fits || want.BitLen() < 128 {
			equal("product", product, want)
		}
		if y != (types.Int128{}) {
			quotient, remainder := x.QuoRem(y)
			equal("quotient", quotient, new(big.Int).Quo(x.Big(), y.Big()))
			equal("remainder", remainder, new(big.Int).Rem(x.Big(), y.Big()))
		}
	})
}

func TestCalendarAgreesWithPackageTime(t *testing.T) {
	for days := int64(-800_000); days < 800_000; days += 13 {
		year, month, day := types.CivilFromDays(days)
		want := time.Unix(days*86400, 0).UTC()
		last := time.Date(year, time.Month(month+1), 0, 0, 0, 0, 0, time.UTC).Day()
		if year != want.Year() || month != int(want.Month()) || day != want.Day() ||
			types.DaysFromCivil(year, month, day) != days || types.DaysInMonth(year, month) != last {
			t.Fatalf("day %d is %d-%d-%d, want %v", days, year, month, day, want)
		}
	}
}

func TestJSONIsOrderedByValue(t *testing.T) {
	// Each group holds equal values, and comes before the next.
	ascending := [][]string{
		{"false"}, {"-1e3", "-1000.0"}, {"-2"}, {"-0.01"}, {"0", "-0.0", "0e9"}, {"0.09"}, {"1", "1.0", "10e-1"},
		{"9007199254740992"}, {"9007199254740993"}, {`"a"`, `"\u0061"`}, {"[]"}, {"[9]", " [ 9 ] "}, {"[9,1]"}, {"[10]"},
		{`{"a":1,"b":2}`, `{"b":2,"a":1.0}`}, {`{"a":2}`}, {"{"}, {"null"},
	}
	for i, group := range ascending {
		for j, other := range ascending {
			for _, text := range group {
				got := types.JSON.Type().Compare(types.Datum{Bytes: []byte(text)}, types.Datum{Bytes: []byte(other[0])})
				if got != cmp.Compare(i, j) {
					t.Errorf("%s against %s gives %d", text, other[0], got)
				}
			}
		}
	}
}

func TestShapedJSONIsOrderedAsItsStruct(t *testing.T) {
	shaped := types.JSONOf(types.StructOf([]types.Field{{Name: "z", Type: types.Int.Type()}, {Name: "a", Type: types.Int.Type()}}))
	compare := func(a, b string) int {
		return shaped.Compare(types.Datum{Bytes: []byte(a)}, types.Datum{Bytes: []byte(b)})
	}

	if compare(`{"z":1}`, `{"a":null,"z":1}`) != 0 {
		t.Error("a missing field differs from a null one")
	}
	if compare(`{"z":1,"a":2}`, `{"a":1,"z":2}`) >= 0 {
		t.Error("the first field does not decide")
	}
}

func TestQuickKeysOfBytesAreThePlainOnes(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		bytes := rapid.SliceOfN(rapid.SampledFrom([]byte("\x00\x01\x02\x80\xffabcdefghijklmnopqrstuvwxyz")), 40, 40).Draw(t, "bytes")
		for length := range len(bytes) {
			room := make([]byte, 1, rapid.IntRange(1, 60).Draw(t, "room"))
			got, want := types.AppendBytesKeyOver(room, bytes[:length]), types.AppendBytesKey([]byte{0}, bytes[:length])
			if string(got) != string(want) {
				t.Fatalf("got %q, want %q", got, want)
			}
		}
	})
}
