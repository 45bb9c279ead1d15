package parquet

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/big"
	"time"

	"mrsql/internal/format/number"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

func toNulls(dst, src *vector.Vector) error {
	dst.ResetNull(src.Len())
	return nil
}

func fromUint32(dst, src *vector.Vector) error {
	dst.Reset(src.Len())
	for i, word := range src.Words {
		dst.Words[i] = int64(uint32(word))
	}
	return nil
}

func fromUint64(dst, src *vector.Vector) error {
	dst.Reset(src.Len())
	for i, word := range src.Words {
		dst.SetInt128(i, types.Int128{Lo: uint64(word)})
	}
	return nil
}

func tooManyDigits(t types.Type) error {
	return fmt.Errorf("a value has more digits than %s holds", t)
}

func checkDigits(v *vector.Vector) error {
	if v.Type.IsWide() || allWithin(v.Words, types.Pow10[v.Type.Precision]-1) {
		return nil
	}
	return tooManyDigits(v.Type)
}

func fromBigEndian(dst, src *vector.Vector) error {
	dst.Reset(src.Len())
	for i := range src.Words {
		x, ok := bigEndian(src.Bytes(i))
		if !ok || !x.Fits(int(dst.Type.Precision)) {
			return tooManyDigits(dst.Type)
		}
		dst.SetInt128(i, x)
	}
	return nil
}

// bigEndian reads a number in two's complement, of any length.
func bigEndian(b []byte) (x types.Int128, ok bool) {
	if len(b) == 16 {
		return types.Int128{Hi: int64(binary.BigEndian.Uint64(b)), Lo: binary.BigEndian.Uint64(b[8:])}, true
	}
	if len(b) > 0 && b[0] >= 0x80 {
		x = types.Int128From(-1)
	}
	for _, c := range b {
		if x.Hi<<8>>8 != x.Hi {
			return x, false
		}
		x = types.Int128{Hi: x.Hi<<8 | int64(x.Lo>>56), Lo: x.Lo<<8 | uint64(c)}
	}
	return x, true
}

// longDecimals spells decimals that no DECIMAL holds, so that they keep every digit.
func longDecimals(scale int) func(dst, src *vector.Vector) error {
	unit := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)
	return func(dst, src *vector.Vector) error {
		dst.Reset(src.Len())
		for i := range src.Words {
			b := src.Bytes(i)
			n := new(big.Int).SetBytes(b)
			if len(b) > 0 && b[0] >= 0x80 {
				n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(b))))
			}
			dst.SetText(i, new(big.Rat).SetFrac(n, unit).FloatString(scale))
		}
		return nil
	}
}

func fromFloat32(dst, src *vector.Vector) error {
	dst.Reset(src.Len())
	for i, word := range src.Words {
		dst.Floats()[i] = number.FromSingle(math.Float32frombits(uint32(word)))
	}
	return nil
}

func fromFloat16(dst, src *vector.Vector) error {
	dst.Reset(src.Len())
	for i := range src.Words {
		dst.Floats()[i] = number.FromHalf(binary.LittleEndian.Uint16(src.Bytes(i)))
	}
	return nil
}

var errTimeRange = errors.New("a time is out of range")

func moments(unit time.Duration) func(dst, src *vector.Vector) error {
	return func(dst, src *vector.Vector) (err error) {
		dst.Reset(src.Len())
		for i, word := range src.Words {
			switch unit {
			case time.Millisecond:
				if word > math.MaxInt64/1000 || word < math.MinInt64/1000 {
					return errTimeRange
				}
				word *= 1000
			case time.Nanosecond:
				if word%1000 != 0 {
					err = errFraction
				}
				word = types.FloorDiv(word, 1000)
			}
			if dst.Type.Kind == types.Time && uint64(word) > types.MicrosPerDay {
				return errTimeRange
			}
			dst.Words[i] = word
		}
		return err
	}
}

// fromInt96 reads the timestamps of Hive, Impala and Spark: nanoseconds in a Julian day.
func fromInt96(dst, src *vector.Vector) (err error) {
	dst.Reset(src.Len())
	for i := range src.Words {
		b := src.Bytes(i)
		nanos, day := int64(binary.LittleEndian.Uint64(b)), int64(int32(binary.LittleEndian.Uint32(b[8:])))
		sinceJulianEpoch := types.Mul64(day, types.MicrosPerDay).Add(types.Int128From(types.FloorDiv(nanos, 1000)))
		micros := sinceJulianEpoch.Add(types.Int128From(-julianEpoch * types.MicrosPerDay))

		// Spark counts from the Julian epoch in 64 bits, which wrap for the last 6,000 years that it can
		// hold. The low word is right all the same.
		if !micros.IsInt64() && !sinceJulianEpoch.IsInt64() {
			return errTimeRange
		}
		dst.Words[i] = int64(micros.Lo)
		if nanos%1000 != 0 {
			err = errFraction
		}
	}
	return err
}

func fromInterval(dst, src *vector.Vector) error {
	dst.Reset(src.Len())
	for i := range src.Words {
		b := src.Bytes(i)
		dst.SetInterval(i, types.Period{
			Months: int32(binary.LittleEndian.Uint32(b)),
			Days:   int32(binary.LittleEndian.Uint32(b[4:])),
			Micros: int64(binary.LittleEndian.Uint32(b[8:])) * 1000,
		})
	}
	return nil
}
