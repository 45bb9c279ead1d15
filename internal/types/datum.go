package types

import "math"

// Datum is a value as its type's Layout holds it. It does not own its bytes.
type Datum struct {
	Null bool
	// High is always set for a decimal, also if that is only the sign of Word.
	Word, High int64
	Bytes      []byte
}

// Float returns a DOUBLE's number.
func (d Datum) Float() float64 { return math.Float64frombits(uint64(d.Word)) }

// Int128 returns a DECIMAL's digits.
func (d Datum) Int128() Int128 { return Int128{Hi: d.High, Lo: uint64(d.Word)} }

// Interval returns an INTERVAL's parts.
func (d Datum) Interval() Period { return PeriodOf(d.Word, d.High) }
