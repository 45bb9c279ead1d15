package arrow

import (
	"errors"
	"fmt"
	"math"
	"time"
	"unicode/utf8"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/float16"

	"mrsql/internal/format/number"
	"mrsql/internal/types"
)

var (
	errTimeRange = refusal("a time is out of range")
	errNotUTF8   = errors.New("a string is not valid UTF-8")
)

// leafOf returns the decoder of a type that has no parts.
func (v *valueReader) leafOf(t arrow.DataType, o outline) decoder {
	switch {
	case o.precision != 0:
		return v.decimalOf(t.(arrow.FixedWidthDataType).Bytes(), o.precision, o.scale)
	case o.extension == "arrow.uuid" && arrow.TypeEqual(t, &arrow.FixedSizeBinaryType{ByteWidth: 16}):
		return each(types.Text.Type(), fromUUID)
	case o.extension == "arrow.bool8" && t.ID() == arrow.INT8:
		return each(types.Bool.Type(), func(n int8) (types.Datum, error) { return fromBool(n != 0) })
	}

	switch t := t.(type) {
	case *arrow.NullType:
		return nullsOf(types.Null.Type())
	case *arrow.BooleanType:
		return each(types.Bool.Type(), fromBool)
	case *arrow.StringType, *arrow.LargeStringType, *arrow.StringViewType:
		if o.extension == jsonExtensionName {
			return stringsOf(types.JSON.Type())
		}
		return stringsOf(types.Text.Type())
	case *arrow.BinaryType, *arrow.LargeBinaryType, *arrow.BinaryViewType, *arrow.FixedSizeBinaryType:
		return each(types.Blob.Type(), func(b []byte) (types.Datum, error) { return types.Datum{Bytes: b}, nil })
	case *arrow.Date32Type:
		return each(types.Date.Type(), fromInteger[arrow.Date32])
	case *arrow.Date64Type:
		return each(types.Date.Type(), fromDate64)
	case *arrow.Time32Type:
		return momentsOf[arrow.Time32](v, types.Time.Type(), t.Unit)
	case *arrow.Time64Type:
		return momentsOf[arrow.Time64](v, types.Time.Type(), t.Unit)
	case *arrow.TimestampType:
		return momentsOf[arrow.Timestamp](v, types.Type{Kind: types.Timestamp, UTC: t.TimeZone != ""}, t.Unit)
	case *arrow.DurationType:
		return momentsOf[arrow.Duration](v, types.Interval.Type(), t.Unit)
	case *arrow.MonthIntervalType:
		return each(types.Interval.Type(), fromMonths)
	case *arrow.DayTimeIntervalType:
		return each(types.Interval.Type(), fromDayTime)
	case *arrow.MonthDayNanoIntervalType:
		return each(types.Interval.Type(), v.fromMonthDayNano)
	}

	if numbers, found := numberDecoders[t.ID()]; found {
		return numbers
	}
	return v.refuse(t.Name())
}

var numberDecoders = map[arrow.Type]decoder{
	arrow.INT8:    each(types.Int.Type(), fromInteger[int8]),
	arrow.INT16:   each(types.Int.Type(), fromInteger[int16]),
	arrow.INT32:   each(types.Int.Type(), fromInteger[int32]),
	arrow.INT64:   each(types.Int.Type(), fromInteger[int64]),
	arrow.UINT8:   each(types.Int.Type(), fromInteger[uint8]),
	arrow.UINT16:  each(types.Int.Type(), fromInteger[uint16]),
	arrow.UINT32:  each(types.Int.Type(), fromInteger[uint32]),
	arrow.UINT64:  each(types.DecimalOf(20, 0), fromInteger[uint64]),
	arrow.FLOAT16: each(types.Double.Type(), func(f float16.Num) (types.Datum, error) { return fromDouble(number.FromHalf(f.Uint16())) }),
	arrow.FLOAT32: each(types.Double.Type(), func(f float32) (types.Datum, error) { return fromDouble(number.FromSingle(f)) }),
	arrow.FLOAT64: each(types.Double.Type(), fromDouble),
}

// arrayOf is an array whose rows the library gives as T.
type arrayOf[T any] interface{ Value(row int) T }

func each[T any](t types.Type, convert func(T) (types.Datum, error)) decoder {
	return decoder{t, func(a arrow.Array) values {
		stored := a.(arrayOf[T])
		return func(row int) (types.Datum, error) { return convert(stored.Value(row)) }
	}}
}

func fromInteger[T arrow.IntType | arrow.UintType](n T) (types.Datum, error) {
	return types.Datum{Word: int64(n)}, nil
}

func fromBool(b bool) (types.Datum, error) { return types.Datum{Word: types.BoolWord(b)}, nil }

func fromDouble(f float64) (types.Datum, error) {
	return types.Datum{Word: int64(math.Float64bits(f))}, nil
}

func fromUUID(b []byte) (types.Datum, error) {
	return types.Datum{Bytes: fmt.Appendf(nil, "%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])}, nil
}

func stringsOf(t types.Type) decoder {
	var text []byte
	return each(t, func(s string) (types.Datum, error) {
		if !utf8.ValidString(s) {
			return types.Datum{}, errNotUTF8
		}
		text = append(text[:0], s...)
		return types.Datum{Bytes: text}, nil
	})
}

const (
	microsPerMilli = 1000
	nanosPerMicro  = 1000
)

func fromDate64(millis arrow.Date64) (types.Datum, error) {
	days := types.FloorDiv(int64(millis), types.MicrosPerDay/microsPerMilli)
	if days != int64(int32(days)) {
		return types.Datum{}, errTimeRange
	}
	return types.Datum{Word: days}, nil
}

// momentsOf returns the decoder of times, timestamps or durations, whose words all count microseconds.
func momentsOf[T ~int32 | ~int64](v *valueReader, t types.Type, unit arrow.TimeUnit) decoder {
	factor := int64(unit.Multiplier() / time.Microsecond)
	most := math.MaxInt64 / max(factor, 1)
	return each(t, func(count T) (types.Datum, error) {
		micros := int64(count) * factor
		if unit == arrow.Nanosecond {
			micros = v.fromNanos(int64(count))
		}
		overflows := factor > 1 && (int64(count) > most || int64(count) < -most)
		if overflows || t.Kind == types.Time && uint64(micros) > types.MicrosPerDay {
			return types.Datum{}, errTimeRange
		}
		return types.Datum{Word: micros}, nil
	})
}

func (v *valueReader) fromNanos(nanos int64) (micros int64) {
	v.lostFraction = v.lostFraction || nanos%nanosPerMicro != 0
	return types.FloorDiv(nanos, nanosPerMicro)
}

func fromPeriod(p types.Period) (types.Datum, error) {
	return types.Datum{Word: p.Micros, High: p.High()}, nil
}

func fromMonths(months arrow.MonthInterval) (types.Datum, error) {
	return fromPeriod(types.Period{Months: int32(months)})
}

func fromDayTime(p arrow.DayTimeInterval) (types.Datum, error) {
	return fromPeriod(types.Period{Days: p.Days, Micros: int64(p.Milliseconds) * microsPerMilli})
}

func (v *valueReader) fromMonthDayNano(p arrow.MonthDayNanoInterval) (types.Datum, error) {
	return fromPeriod(types.Period{Months: p.Months, Days: p.Days, Micros: v.fromNanos(p.Nanoseconds)})
}
