package types

import (
	"math"
)

// Value is one value outside a vector: a literal, a parameter, a bound. Values compare with ==.
type Value struct {
	Type Type
	Null bool
	// Word and High are as in a vector; a decimal's High is always set.
	Word, High int64
	// Text holds the bytes of a text or a list.
	Text string
}

// NullValue returns the NULL of type t.
func NullValue(t Type) Value { return Value{Type: t, Null: true} }

// BoolValue returns a BOOLEAN.
func BoolValue(b bool) Value { return Value{Type: Bool.Type(), Word: BoolWord(b)} }

// IntValue returns a BIGINT.
func IntValue(n int64) Value { return Value{Type: Int.Type(), Word: n} }

// DoubleValue returns a DOUBLE.
func DoubleValue(f float64) Value {
	return Value{Type: Double.Type(), Word: int64(math.Float64bits(f))}
}

// DecimalValue returns the decimal of type t whose digits are x.
func DecimalValue(t Type, x Int128) Value {
	return Value{Type: t, Word: int64(x.Lo), High: x.Hi}
}

// IntervalValue returns an INTERVAL.
func IntervalValue(p Period) Value {
	return Value{Type: Interval.Type(), Word: p.Micros, High: p.High()}
}

// TextValue returns a TEXT.
func TextValue(s string) Value { return Value{Type: Text.Type(), Text: s} }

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
func (x Value) Int128() Int128 { return Int128{Hi: x.High, Lo: uint64(x.Word)} }

// Interval returns an INTERVAL's parts.
func (x Value) Interval() Period { return PeriodOf(x.Word, x.High) }

// String prints x as results do, and NULL as NULL.
func (x Value) String() string {
	if x.Null {
		return "NULL"
	}
	return string(x.Type.AppendText(nil, x.Datum()))
}

// Datum returns x without its type.
func (x Value) Datum() Datum {
	return Datum{Null: x.Null, Word: x.Word, High: x.High, Bytes: []byte(x.Text)}
}
