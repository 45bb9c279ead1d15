package types

// Lengths of time, in microseconds.
const (
	MicrosPerSecond = 1_000_000
	MicrosPerMinute = 60 * MicrosPerSecond
	MicrosPerHour   = 60 * MicrosPerMinute
	MicrosPerDay    = 24 * MicrosPerHour
)

// DaysPerMonth is the length of a month where intervals are compared.
const DaysPerMonth = 30

// Period is the value of an INTERVAL. Its parts stay apart because months differ in length.
type Period struct {
	Months, Days int32
	Micros       int64
}

// PeriodOf returns the interval of these two words.
func PeriodOf(word, high int64) Period {
	return Period{Months: int32(high >> 32), Days: int32(high), Micros: word}
}

// High returns the second word, which holds months and days.
func (p Period) High() int64 { return int64(p.Months)<<32 | int64(uint32(p.Days)) }

// Length returns the microseconds by which intervals are compared.
func (p Period) Length() Int128 {
	days := int64(p.Months)*DaysPerMonth + int64(p.Days)
	return Mul64(days, MicrosPerDay).Add(Int128From(p.Micros))
}
