package style

import (
	"strings"

	"mrsql/internal/format/datetime"
	"mrsql/internal/types"
)

// moment is the parts of a date's or a time's cell.
type moment struct {
	year, month, day int
	// nanos is the time of day, and offset how many minutes that is ahead of UTC.
	nanos  int64
	offset int

	hasClock, zoned bool
	// unclearZone is set if the zone's name does not tell the offset.
	unclearZone bool
}

const nanosPerMicro = 1000

func (m *moment) days() int64 {
	if m.month == 0 {
		return 0
	}
	return types.DaysFromCivil(m.year, m.month, max(m.day, 1))
}

func (m *moment) micros() int64 {
	return m.days()*types.MicrosPerDay + m.nanos/nanosPerMicro - int64(m.offset)*types.MicrosPerMinute
}

func (m *moment) hasNanos() bool { return m.nanos%nanosPerMicro != 0 }

// momentScanner reads a cell from left to right. A step that fails returns false, and may have moved on.
type momentScanner struct {
	text []byte
	at   int
	moment
}

// scan takes a cell that is not empty apart, and reports whether it is in the layout.
func (l *layout) scan(text []byte) (moment, bool) {
	s := momentScanner{text: text}
	if l.form == timeForm {
		ok := s.clock(false) && s.done()
		return s.moment, ok
	}

	if text[0] == '[' && text[len(text)-1] == ']' { // as in a web server's log
		s.text = text[1 : len(text)-1]
	}
	s.skipWeekday()
	for i := range len(l.form) {
		if !s.part(l.form[i]) {
			return moment{}, false
		}
	}
	ok := s.day <= types.DaysInMonth(s.year, s.month) && (s.done() || s.day > 0 && s.tail())
	return s.moment, ok
}

// part reads what one byte of a layout's form stands for.
func (s *momentScanner) part(code byte) (ok bool) {
	switch code {
	case 'd':
		s.day, ok = s.number(1, 2)
		_ = isLetter(s.peek()) && (s.word("st") || s.word("nd") || s.word("rd") || s.word("th"))
		return ok && s.day > 0
	case 'm':
		s.month, ok = s.number(1, 2)
		return ok && 1 <= s.month && s.month <= 12
	case 'b':
		s.month = s.name(datetime.MonthNames[:]) + 1
		return s.month > 0
	case 'Y':
		return s.longYear()
	case 'x':
		return s.shortYear()
	case 'y':
		return s.longYear() || s.shortYear()
	case 't':
		return s.clock(true) && s.zone()
	case ' ':
		_ = s.accept(',') || s.accept('.')
		return s.spaces()
	}
	return s.accept(code)
}

func (s *momentScanner) longYear() (ok bool) {
	s.year, ok = s.number(4, 4)
	return ok && s.year > 0
}

func (s *momentScanner) shortYear() bool {
	const firstOf1900s = 69
	year, ok := s.number(2, 2)
	s.year = 2000 + year
	if year >= firstOf1900s {
		s.year = 1900 + year
	}
	return ok
}

func (s *momentScanner) skipWeekday() {
	if s.name(datetime.DayNames[:]) >= 0 {
		s.accept('.')
		s.accept(',')
		s.spaces()
	}
}

// tail reads what follows a date: a time and a zone.
func (s *momentScanner) tail() bool {
	hasClock := s.hasClock || s.beforeClock() && s.clock(true)
	if !hasClock {
		return false
	}
	return (s.zoned || s.zone()) && s.done()
}

func (s *momentScanner) beforeClock() bool {
	if s.accept('T') || s.accept(':') || s.accept('-') {
		return true
	}
	s.accept(',')
	spaced := s.spaces()
	if s.word("at") || s.accept('-') {
		return s.spaces()
	}
	return spaced
}

// clock reads 9:05, 9:05:00.25, 9:05 PM and 9pm. Points may stand for the colons after a date or before AM or PM.
func (s *momentScanner) clock(afterDate bool) bool {
	hour, ok := s.number(1, 2)
	if !ok {
		return false
	}
	mark := s.peek()
	hasMinutes := mark == ':' || mark == '.'
	if hasMinutes && !s.minutesAndSeconds(mark) {
		return false
	}

	half, hasHalf := s.halfOfDay()
	if hasHalf {
		ok = hour <= 12 && (hour > 0 || half == 0)
		hour = hour%12 + half
	} else {
		ok = mark == ':' || hasMinutes && afterDate
	}
	s.nanos += int64(hour) * types.MicrosPerHour * nanosPerMicro
	s.hasClock = true
	return ok && s.nanos <= types.MicrosPerDay*nanosPerMicro
}

func (s *momentScanner) minutesAndSeconds(mark byte) bool {
	const nanoDigits = 9
	s.at++
	minute, ok := s.number(2, 2)
	second, fraction := 0, 0
	if ok && s.accept(mark) {
		second, ok = s.number(2, 2)
		if ok && (s.accept('.') || s.accept(',')) {
			start := s.at
			fraction, ok = s.number(1, nanoDigits)
			fraction *= int(types.Pow10[nanoDigits-(s.at-start)])
		}
	}
	s.nanos = int64(minute*60+second)*types.MicrosPerSecond*nanosPerMicro + int64(fraction)
	return ok && minute < 60 && second < 60
}

// halfOfDay reads AM or PM, if that comes next, and returns the hour at which it starts.
func (s *momentScanner) halfOfDay() (hour int, ok bool) {
	start := s.at
	s.spaces()
	switch {
	case s.word("am"), s.word("a.m."):
		return 0, true
	case s.word("pm"), s.word("p.m."):
		return 12, true
	}
	s.at = start
	return 0, false
}

// zone reads a zone, if one comes next: EST, +0100, GMT+1, or an offset with its name, as in +0100 (CET).
func (s *momentScanner) zone() bool {
	start := s.at
	s.spaces()
	name := s.letters()
	minutes, named := zoneMinutes[string(name)]
	s.unclearZone = !named && unclearZones[string(name)]
	s.offset, s.zoned = minutes, named || s.unclearZone

	hasOffset := s.peek() == '+' || s.peek() == '-'
	if hasOffset && (len(name) == 0 || named && minutes == 0) {
		s.zoned = true
		return s.numericOffset()
	}
	if !s.zoned {
		s.at = start
	}
	return true
}

func (s *momentScanner) numericOffset() bool {
	behind := s.peek() == '-'
	s.at++
	start := s.at
	hours, ok := s.number(1, 4)
	minutes := 0
	if s.at-start > 2 {
		hours, minutes = hours/100, hours%100
	} else if ok && s.accept(':') {
		minutes, ok = s.number(2, 2)
	}
	s.offset = hours*60 + minutes
	if behind {
		s.offset = -s.offset
	}
	s.skipZoneName()
	return ok && hours < 24 && minutes < 60
}

// skipZoneName passes over a name that ends the cell, and adds nothing to the offset before it.
func (s *momentScanner) skipZoneName() {
	start := s.at
	s.spaces()
	if s.peek() == '(' && s.text[len(s.text)-1] == ')' || s.peek() == '[' && s.text[len(s.text)-1] == ']' {
		s.at = len(s.text)
		return
	}
	name := s.letters()
	_, named := zoneMinutes[string(name)]
	if !named && !unclearZones[string(name)] {
		s.at = start
	}
}

func (s *momentScanner) done() bool { return s.at == len(s.text) }

// peek returns the next byte, or 0 at the end.
func (s *momentScanner) peek() byte {
	if s.done() {
		return 0
	}
	return s.text[s.at]
}

func (s *momentScanner) accept(c byte) bool {
	found := s.peek() == c
	if found {
		s.at++
	}
	return found
}

func (s *momentScanner) spaces() bool {
	start := s.at
	for spaceAt(s.text, s.at) > 0 {
		s.at += spaceAt(s.text, s.at)
	}
	return s.at > start
}

// number reads a whole run of digits. It stays where it is if they are too few or too many.
func (s *momentScanner) number(fewest, most int) (int, bool) {
	end, n := digitRun(s.text, s.at, 0)
	if end-s.at < fewest || end-s.at > most {
		return 0, false
	}
	s.at = end
	return int(n), true
}

func (s *momentScanner) letters() []byte {
	start := s.at
	for isLetter(s.peek()) {
		s.at++
	}
	return s.text[start:s.at]
}

// word accepts a whole word in any letter case.
func (s *momentScanner) word(word string) bool {
	end := s.at + len(word)
	if end > len(s.text) || end < len(s.text) && isLetter(s.text[end]) || !strings.EqualFold(string(s.text[s.at:end]), word) {
		return false
	}
	s.at = end
	return true
}

// name accepts one of names, or three or more of its first letters, and returns its index, or -1.
func (s *momentScanner) name(names []string) int {
	const shortest = 3
	start := s.at
	word := s.letters()
	if len(word) >= shortest {
		for i, name := range names {
			if word[0]&^0x20 == name[0] && len(word) <= len(name) && strings.EqualFold(string(word), name[:len(word)]) {
				return i
			}
		}
	}
	s.at = start
	return -1
}

// mayBeMoment spares most text the trial of every layout.
func mayBeMoment(text []byte) bool {
	s := momentScanner{text: text}
	return !isLetter(text[0]) || s.name(datetime.MonthNames[:]) >= 0 || s.name(datetime.DayNames[:]) >= 0
}
