package datetime

import "mrsql/internal/types"

// ParseTime reads 8:15, 08:15:00 or 08:15:00.25. Digits beyond microseconds are dropped.
func ParseTime(b []byte) (micros int64, ok bool) {
	c := cursor{text: b}
	micros = c.time()
	return micros, c.done()
}

// ParseTimestamp reads a date (2024-01-31, 1981/2/20), then perhaps a T or a space and a time, then
// perhaps an offset, Z or UTC.
func ParseTimestamp(b []byte) (micros int64, zoned, ok bool) {
	c := cursor{text: b}
	micros = c.date() * types.MicrosPerDay
	if !c.accept(' ') && !c.accept('T') {
		return micros, false, c.done()
	}
	micros += c.time()
	zoned = c.at < len(b)
	if zoned {
		c.accept(' ')
		micros -= c.offset()
	}
	return micros, zoned, c.done()
}

func (c *cursor) date() int64 {
	year := c.number(4, 4)
	separator := byte('-')
	if c.peek() == '/' {
		separator = '/'
	}
	c.expect(separator)
	month := c.number(1, 2)
	c.expect(separator)
	return c.civil(year, month, c.number(1, 2))
}

func (c *cursor) civil(year, month, day int) int64 {
	c.require(1 <= month && month <= 12 && 1 <= day && day <= types.DaysInMonth(year, month))
	return types.DaysFromCivil(year, month, day)
}

func (c *cursor) time() int64 {
	micros := c.clock(2)
	c.require(micros <= types.MicrosPerDay)
	return micros
}

// clock reads hours of at most the given number of digits, minutes, and perhaps seconds.
func (c *cursor) clock(hourDigits int) int64 {
	hour := c.number(1, hourDigits)
	c.expect(':')
	start := c.at
	minute := c.number(1, 2)
	second := 0
	fraction := int64(0)
	c.require(c.at == start+2 || c.peek() == ':') // 1:2 is a ratio, or a score
	if c.accept(':') {
		second = c.number(1, 2)
		if c.accept('.') {
			fraction = c.fraction()
		}
	}
	c.require(minute < 60 && second < 60)
	return int64((hour*60+minute)*60+second)*types.MicrosPerSecond + fraction
}

// offset reads Z, UTC, GMT, +02, +0200 or +02:00, and returns how far that is ahead of UTC.
func (c *cursor) offset() int64 {
	named := c.acceptWord("z") || c.acceptWord("utc") || c.acceptWord("gmt")
	behind := c.accept('-')
	if !behind && !c.accept('+') {
		c.require(named)
		return 0
	}
	hours, minutes := c.number(2, 2), 0
	if c.accept(':') || isDigit(c.peek()) {
		minutes = c.number(2, 2)
	}
	c.require(hours < 24 && minutes < 60)
	if behind {
		hours, minutes = -hours, -minutes
	}
	return int64(hours*60+minutes) * types.MicrosPerMinute
}
