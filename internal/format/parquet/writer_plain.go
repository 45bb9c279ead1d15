package parquet

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	meta "github.com/parquet-go/parquet-go/format"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// appendPlain appends values, none NULL, in the plain encoding of a physical type, except that a boolean takes a byte.
func appendPlain(dst []byte, v *vector.Vector, physical meta.Type) ([]byte, error) {
	switch physical {
	case meta.Boolean:
		for _, word := range v.Words {
			dst = append(dst, byte(word))
		}
	case meta.Int32:
		for _, word := range v.Words {
			dst = binary.LittleEndian.AppendUint32(dst, uint32(word))
		}
	case meta.Float:
		for _, x := range v.Floats() {
			dst = binary.LittleEndian.AppendUint32(dst, math.Float32bits(float32(x)))
		}
	case meta.Int64, meta.Double:
		for _, word := range v.Words {
			dst = binary.LittleEndian.AppendUint64(dst, uint64(word))
		}
	case meta.ByteArray:
		for i := range v.Words {
			text := v.Bytes(i)
			dst = append(binary.LittleEndian.AppendUint32(dst, uint32(len(text))), text...)
		}
	case meta.FixedLenByteArray, meta.Int96:
		if v.Type.Kind == types.Interval {
			return appendIntervals(dst, v)
		}
		for i := range v.Words {
			x := v.Int128(i)
			dst = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(dst, uint64(x.Hi)), x.Lo)
		}
	}
	return dst, nil
}

func appendIntervals(dst []byte, v *vector.Vector) ([]byte, error) {
	for i := range v.Words {
		p := v.Interval(i)
		millis := p.Micros / 1000
		negative := p.Months < 0 || p.Days < 0 || p.Micros < 0
		if negative || p.Micros%1000 != 0 || millis > math.MaxUint32 {
			const rule = "an interval in Parquet is not negative and has whole milliseconds, at most 49 days of them"
			return nil, fmt.Errorf("%s, so it cannot be %s; cast it to TEXT", rule, types.IntervalValue(p))
		}
		for _, part := range [...]uint32{uint32(p.Months), uint32(p.Days), uint32(millis)} {
			dst = binary.LittleEndian.AppendUint32(dst, part)
		}
	}
	return dst, nil
}

// appendBits packs bytes that are 0 or 1, the first into the lowest bit.
func appendBits(dst, booleans []byte) []byte {
	for eight := range slices.Chunk(booleans, 8) {
		var packed byte
		for i, bit := range eight {
			packed |= bit << i
		}
		dst = append(dst, packed)
	}
	return dst
}
