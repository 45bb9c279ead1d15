package datetime

import (
	"strings"

	"mrsql/internal/types"
)

// fields are what a pattern has read so far. Those that may be 0 are -1 until they are read.
type fields struct {
	year, month, day, dayOfYear int
	hour, minute, second        int
	fraction, offset            int64
	half                        int // 0 before noon, 1 after
	weekday, week               int
	weekCode                    byte
	zoned, calendarYear         bool
}

// Parse reads a timestamp. What the pattern lacks is taken from 1900-01-01 00:00:00.
func (p *Pattern) Parse(b []byte) (micros int64, zoned, ok bool) {
	c := cursor{text: b}
	f := fields{year: 1900, month: 1, day: -1, dayOfYear: -1, half: -1, weekday: -1}
	c.skipSpaces()
	for _, s := range p.steps {
		switch {
		case s.code != 0:
			f.read(&c, s.code)
		case isSpace(s.literal):
			c.skipSpaces()
		default:
			c.expect(s.literal)
		}
		if c.failed {
			return 0, false, false
		}
	}
	c.skipSpaces()
	micros = f.date(&c)*types.MicrosPerDay + f.time(&c) - f.offset
	return micros, f.zoned, c.done()
}

func (f *fields) read(c *cursor, code byte) {
	switch code {
	case 'Y', 'G':
		f.year = c.number(4, 4)
		f.calendarYear = code == 'Y'
	case 'y':
		const firstYear = 1969 // POSIX's window for two digits
		f.year = firstYear + (c.number(1, 2)+100-firstYear%100)%100
		f.calendarYear = true
	case 'm':
		f.month = c.number(1, 2)
	case 'b', 'B':
		f.month = 1 + c.name(MonthNames[:])
	case 'd', 'e':
		c.skipSpaces()
		f.day = c.number(1, 2)
	case 'j':
		f.dayOfYear = c.number(1, 3)
	case 'a', 'A':
		f.weekday = c.name(DayNames[:])
	case 'w', 'u':
		f.weekday = c.number(1, 1)
		c.require(f.weekday <= 7)
	case 'U', 'W', 'V':
		c.require(f.weekCode == 0)
		f.week = c.number(1, 2)
		f.weekCode = code
		c.require(f.week <= 53)
	default:
		f.readTime(c, code)
	}
}

func (f *fields) readTime(c *cursor, code byte) {
	switch code {
	case 'H', 'I':
		f.hour = c.number(1, 2)
	case 'M':
		f.minute = c.number(1, 2)
	case 'S':
		f.second = c.number(1, 2)
	case 'f', 'g', 'n':
		f.fraction = c.fractionOf(code)
	case 'p':
		f.half = c.name([]string{"AM", "PM"})
	default:
		f.offset = c.offset()
		f.zoned = true
	}
}

// fractionOf reads the digits of %g, %f or %n. Only after a decimal mark may there be more than the code stands for.
func (c *cursor) fractionOf(code byte) int64 {
	start := c.at
	marked := start > 0 && strings.IndexByte(".,:", c.text[start-1]) >= 0
	micros := c.fraction()
	digits := 3 * (1 + strings.IndexByte("gfn", code))
	c.require(marked || c.at-start <= digits)
	return micros
}

// name reads one of names, whole or as its first three letters, and returns its index.
func (c *cursor) name(names []string) int {
	for i, name := range names {
		if c.acceptWord(name) || c.acceptWord(name[:min(3, len(name))]) {
			return i
		}
	}
	c.failed = true
	return 0
}

func (f *fields) date(c *cursor) int64 {
	switch {
	case f.day >= 0:
		return c.civil(f.year, f.month, f.day)
	case f.dayOfYear >= 0:
		days := types.DaysFromCivil(f.year, 1, f.dayOfYear)
		c.require(f.dayOfYear > 0 && days < types.DaysFromCivil(f.year+1, 1, 1))
		return days
	case f.weekCode != 0:
		// Around New Year, an ISO week and a calendar year name no one day.
		c.require(f.weekCode != 'V' || !f.calendarYear)
		return f.dateInWeek()
	default:
		return c.civil(f.year, f.month, 1)
	}
}

func (f *fields) dateInWeek() int64 {
	firstWeekday, inFirstWeek := 1, 7
	switch f.weekCode {
	case 'U':
		firstWeekday = 0
	case 'V':
		inFirstWeek = 4
	}
	days := types.DaysFromCivil(f.year, 1, inFirstWeek)
	days += int64(7*(f.week-1) - (Weekday(days)+7-firstWeekday)%7)
	if f.weekday >= 0 {
		days += int64((f.weekday + 7 - firstWeekday) % 7)
	}
	return days
}

func (f *fields) time(c *cursor) int64 {
	if f.half >= 0 {
		c.require(f.hour <= 12)
		f.hour = f.hour%12 + 12*f.half
	}
	c.require(f.hour < 24 && f.minute < 60 && f.second < 60)
	return int64((f.hour*60+f.minute)*60+f.second)*types.MicrosPerSecond + f.fraction
}
