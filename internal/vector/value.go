package vector

import (
	"math"

	"mrsql/internal/types"
)

// Value is one value outside a vector: a literal, a parameter, a bound. Values compare with ==.
type Value struct {
	Type types.Type
	Null bool
	// Word and High are as in a vector; a decimal's High is always set.
	Word, High int64
	// Text holds the bytes of a text or a list.
	Text string
}

// NullValue returns the NULL of type t.
func NullValue(t types.Type) Value { return Value{Type: t, Null: true} }

// BoolValue returns a BOOLEAN.
func BoolValue(b bool) Value { return Value{Type: types.Bool.Type(), Word: BoolWord(b)} }

// IntValue returns a BIGINT.
func IntValue(n int64) Value { return Value{Type: types.Int.Type(), Word: n} }

// DoubleValue returns a DOUBLE.
func DoubleValue(f float64) Value {
	return Value{Type: types.Double.Type(), Word: int64(math.Float64bits(f))}
}

// DecimalValue returns the decimal of type t whose digits are x.
func DecimalValue(t types.Type, x types.Int128) Value {
	return Value{Type: t, Word: int64(x.Lo), High: x.Hi}
}

// IntervalValue returns an INTERVAL.
func IntervalValue(p types.Period) Value {
	return Value{Type: types.Interval.Type(), Word: p.Micros, High: p.High()}
}

// TextValue returns a TEXT.
func TextValue(s string) Value { return Value{Type: types.Text.Type(), Text: s} }

// BoolWord returns the word of a BOOLEAN.
func BoolWord(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

// Float returns a DOUBLE's number.
func (x Value) Float() float64 { return math.Float64frombits(uint64(x.Word)) }

// Int128 returns a DECIMAL's digits.
func (x Value) Int128() types.Int128 { return types.Int128{Hi: x.High, Lo: uint64(x.Word)} }

// Interval returns an INTERVAL's parts.
func (x Value) Interval() types.Period { return types.PeriodOf(x.Word, x.High) }

// String prints x as results do, and NULL as NULL.
func (x Value) String() string {
	if x.Null {
		return "NULL"
	}
	v := New(x.Type)
	v.Fill(x, 1)
	return string(v.AppendText(nil, 0))
}

// Value returns a copy of row i.
func (v *Vector) Value(i int) Value {
	switch {
	case v.IsNull(i):
		return NullValue(v.Type)
	case v.Type.HasSpans():
		return Value{Type: v.Type, Text: string(v.Bytes(i))}
	case v.Type.Kind == types.Decimal || v.Type.Kind == types.Interval:
		return Value{Type: v.Type, Word: v.Words[i], High: v.Int128(i).Hi}
	default:
		return Value{Type: v.Type, Word: v.Words[i]}
	}
}

// SetValue sets row i to x, which has v's type or is NULL.
func (v *Vector) SetValue(i int, x Value) {
	if v.Nulls != nil {
		v.Nulls[i] = false
	}
	switch {
	case x.Null:
		v.SetNull(i)
	case v.Type.HasSpans():
		v.SetText(i, x.Text)
	case v.Type.IsWide():
		v.SetInt128(i, x.Int128())
	default:
		v.Words[i] = x.Word
	}
}

// AppendValue adds x as a new row.
func (v *Vector) AppendValue(x Value) { v.SetValue(v.Extend(1), x) }

// Fill gives v n rows that are all x.
func (v *Vector) Fill(x Value, n int) {
	if x.Null || n == 0 {
		v.ResetNull(n)
		return
	}
	v.Reset(n)
	v.SetValue(0, x)
	for i := range v.Words {
		v.Words[i] = v.Words[0]
	}
	for i := range v.High {
		v.High[i] = v.High[0]
	}
}
