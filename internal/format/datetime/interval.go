package datetime

import (
	"math"
	"strings"

	"mrsql/internal/types"
)

// Unit returns the length of a unit of time, named in the singular, in the plural or by an abbreviation.
func Unit(name string) (types.Period, bool) {
	switch strings.ToLower(name) {
	case "millennium", "millenniums", "millennia", "millenium", "mil", "mils":
		return types.Period{Months: 12000}, true
	case "century", "centuries", "cent", "c":
		return types.Period{Months: 1200}, true
	case "decade", "decades", "dec", "decs":
		return types.Period{Months: 120}, true
	case "year", "years", "yr", "yrs", "y":
		return types.Period{Months: 12}, true
	case "quarter", "quarters":
		return types.Period{Months: 3}, true
	case "month", "months", "mon", "mons":
		return types.Period{Months: 1}, true
	case "week", "weeks", "weekofyear", "w":
		return types.Period{Days: 7}, true
	case "day", "days", "dayofmonth", "d":
		return types.Period{Days: 1}, true
	case "hour", "hours", "hr", "hrs", "h":
		return types.Period{Micros: types.MicrosPerHour}, true
	case "minute", "minutes", "min", "mins", "m":
		return types.Period{Micros: types.MicrosPerMinute}, true
	case "second", "seconds", "sec", "secs", "s":
		return types.Period{Micros: types.MicrosPerSecond}, true
	case "millisecond", "milliseconds", "msec", "msecs", "ms":
		return types.Period{Micros: 1000}, true
	case "microsecond", "microseconds", "usec", "usecs", "us":
		return types.Period{Micros: 1}, true
	default:
		return types.Period{}, false
	}
}

// ParseInterval reads counts of units and a clock: 1 year 2 months, 1.5 hours, 3 days 04:05:06, 2 weeks ago.
// A bare number is seconds.
func ParseInterval(b []byte) (types.Period, bool) {
	c := cursor{text: b}
	var sum intervalSum
	for first := true; !c.failed && (first || c.at < len(b)); first = false {
		if !first && c.acceptWord("ago") {
			sum = intervalSum{-sum.months, -sum.days, sum.micros.Neg()}
			break
		}
		sum.read(&c, first)
		c.require(max(sum.months, -sum.months, sum.days, -sum.days) <= math.MaxInt32 && sum.micros.IsInt64())
		c.accept(',')
		c.skipSpaces()
	}
	return types.Period{Months: int32(sum.months), Days: int32(sum.days), Micros: int64(sum.micros.Lo)}, c.done()
}

// intervalSum is a Period with room to see an overflow.
type intervalSum struct {
	months, days int64
	micros       types.Int128
}

func (s *intervalSum) read(c *cursor, first bool) {
	sign := int64(1)
	if !c.accept('+') && c.accept('-') {
		sign = -1
	}
	start := c.at
	count, millionths := int64(c.number(1, types.WordDigits)), int64(0)
	if c.peek() == ':' {
		c.at = start
		s.micros = s.micros.Add(types.Int128From(sign * c.clock(9)))
		return
	}
	if c.accept('.') {
		millionths = c.fraction()
	}
	c.skipSpaces()
	for start = c.at; c.peek()|0x20-'a' < 26; {
		c.at++
	}
	unit, known := Unit(string(c.text[start:c.at]))
	if first && start == len(c.text) {
		unit, known = Unit("second")
	}
	c.require(known && (unit.Micros != 0 || count <= math.MaxInt32))
	s.add(unit, sign*count, sign*millionths)
}

// add passes a fraction on to the next smaller part: years to months, months to days, days to the clock.
func (s *intervalSum) add(unit types.Period, count, millionths int64) {
	const million = 1_000_000
	months := millionths * int64(unit.Months)
	days := millionths * int64(unit.Days)
	if unit.Months < 12 {
		days += months % million * types.DaysPerMonth
	}
	micros := millionths * unit.Micros / million
	if unit.Months == 0 {
		micros += days % million * (types.MicrosPerDay / million)
	}
	s.months += count*int64(unit.Months) + months/million
	s.days += count*int64(unit.Days) + days/million
	s.micros = s.micros.Add(types.Mul64(count, unit.Micros)).Add(types.Int128From(micros))
}
