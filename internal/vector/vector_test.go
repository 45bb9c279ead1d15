package vector_test

import (
	"bytes"
	"math/big"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"mrsql/exec/exectest"
	"mrsql/internal/seeded"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

func TestKeysHashesAndComparisonAgree(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		b := exectest.Rows(t, []types.Type{rapid.SampledFrom(exectest.Types).Draw(t, "type")}, 12)
		v, hashes := b.Columns[0], make([]uint64, b.Len)
		vector.Hash(hashes, b.Columns[:1])
		for i := range b.Len {
			for j := range b.Len {
				byKey := bytes.Compare(v.AppendKey(nil, i, vector.Order{}), v.AppendKey(nil, j, vector.Order{}))
				distinct := vector.MarkDistinct(make([]bool, 1), v, []int32{int32(i)}, v, []int32{int32(j)})
				same := vector.Same(v, i, v, j)
				if same != (byKey == 0) || same == distinct || same != (hashes[i] == hashes[j]) && v.Type.Kind != types.Decimal ||
					!v.IsNull(i) && !v.IsNull(j) && byKey != vector.Compare(v, i, v, j) {
					t.Fatalf("%v and %v: keys %d, same %v, distinct %v", v.Value(i), v.Value(j), byKey, same, distinct)
				}
			}
		}
	})
}

func TestBatchesAndListsReadBack(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		b := exectest.Rows(t, exectest.Types, 20)
		decoded := vector.NewBatch(b.Types())
		if rest := decoded.Decode(b.Encode(nil)); len(rest) > 0 || !slices.Equal(exectest.Lines(decoded), exectest.Lines(b)) {
			t.Fatalf("got %q", exectest.Lines(decoded))
		}
		for _, v := range b.Columns {
			var list []byte
			for i := range b.Len {
				list = v.AppendElement(list, i)
			}
			elements := vector.New(v.Type)
			elements.AppendElements(list)
			for i := range b.Len {
				if !vector.Same(v, i, elements, i) {
					t.Fatalf("%v came back as %v", v.Value(i), elements.Value(i))
				}
			}
		}
	})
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
