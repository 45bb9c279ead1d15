package arrow

import (
	"encoding/binary"
	"fmt"
	"math/big"
	"slices"

	"github.com/apache/arrow/go/v17/arrow"

	"mrsql/internal/types"
)

// mostDigits is the precision of Arrow's widest decimal.
const mostDigits = 76

// decimalOf returns the decoder of decimals that take 4, 8, 16 or 32 bytes. Their scale may be negative, or exceed the precision.
func (v *valueReader) decimalOf(width, precision, scale int) decoder {
	if precision < 1 || precision > mostDigits || max(scale, -scale) > mostDigits {
		return v.refuse(fmt.Sprintf("decimal(%d, %d)", precision, scale))
	}
	zeros := max(-scale, 0)
	digits := max(precision, scale) + zeros
	if digits > types.MaxDigits {
		return fixedWidthOf(types.Text.Type(), width, func(stored []byte) (types.Datum, error) {
			return types.Datum{Bytes: []byte(spellDecimal(stored, scale))}, nil
		})
	}

	return fixedWidthOf(types.DecimalOf(digits, max(scale, 0)), width, func(stored []byte) (types.Datum, error) {
		x, fits := littleEndian(stored)
		if !fits || !x.Fits(precision) {
			return types.Datum{}, fmt.Errorf("a decimal has more than its %d digits", precision)
		}
		if zeros > 0 {
			x, _ = x.Mul(types.WidePow10[zeros]) // it has room for them
		}
		return types.Datum{Word: int64(x.Lo), High: x.Hi}, nil
	})
}

func fixedWidthOf(t types.Type, width int, convert func([]byte) (types.Datum, error)) decoder {
	return decoder{t, func(a arrow.Array) values {
		data := a.Data()
		return func(row int) (types.Datum, error) {
			stored := slices.Clip(data.Buffers()[1].Bytes())
			return convert(stored[(data.Offset()+row)*width:][:width])
		}
	}}
}

// littleEndian reads a number in two's complement, and reports whether it fits.
func littleEndian(stored []byte) (x types.Int128, fits bool) {
	switch len(stored) {
	case 4:
		return types.Int128From(int64(int32(binary.LittleEndian.Uint32(stored)))), true
	case 8:
		return types.Int128From(int64(binary.LittleEndian.Uint64(stored))), true
	}
	x = types.Int128{Lo: binary.LittleEndian.Uint64(stored), Hi: int64(binary.LittleEndian.Uint64(stored[8:]))}
	sign := byte(x.Hi >> 63)
	return x, !slices.ContainsFunc(stored[16:], func(b byte) bool { return b != sign })
}

// spellDecimal keeps every digit of a number that no DECIMAL holds.
func spellDecimal(stored []byte, scale int) string {
	bigEndian := slices.Clone(stored)
	slices.Reverse(bigEndian)
	n := new(big.Int).SetBytes(bigEndian)
	if bigEndian[0] >= 0x80 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(stored))))
	}
	exact, _ := new(big.Rat).SetString(fmt.Sprintf("%de%d", n, -scale))
	return exact.FloatString(max(scale, 0))
}
