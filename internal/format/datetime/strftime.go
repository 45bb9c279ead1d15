package datetime

import (
	"strconv"

	"mrsql/internal/types"
)

// moment is a timestamp taken apart.
type moment struct {
	days, time       int64
	year, month, day int
}

// Append appends a timestamp in the pattern's form.
func (p *Pattern) Append(dst []byte, micros int64) []byte {
	var m moment
	m.days, m.time = types.SplitTimestamp(micros)
	m.year, m.month, m.day = types.CivilFromDays(m.days)
	for _, s := range p.steps {
		switch s.code {
		case 0:
			dst = append(dst, s.literal)
		case 'a', 'A', 'b', 'B', 'p', 'z', 'Z':
			dst = append(dst, m.word(s.code)...)
		default:
			dst = m.appendNumber(dst, s)
		}
	}
	return dst
}

func (m *moment) word(code byte) string {
	switch code {
	case 'a':
		return DayNames[Weekday(m.days)][:3]
	case 'A':
		return DayNames[Weekday(m.days)]
	case 'b':
		return MonthNames[m.month-1][:3]
	case 'B':
		return MonthNames[m.month-1]
	case 'p':
		return [...]string{"AM", "PM"}[m.time/(12*types.MicrosPerHour)]
	case 'z':
		return "+00"
	default:
		return ""
	}
}

func (m *moment) appendNumber(dst []byte, s step) []byte {
	n, width := m.number(s.code)
	if width == 2 && n >= 10 {
		return append(dst, '0'+byte(n)/10, '0'+byte(n)%10)
	}
	padding := byte('0')
	if s.code == 'e' {
		padding = ' '
	}
	for ; !s.unpadded && width > 1 && n >= 0 && int64(n) < types.Pow10[width-1]; width-- {
		dst = append(dst, padding)
	}
	return strconv.AppendInt(dst, int64(n), 10)
}

// number returns the value of a numeric code, and the width that it is padded to.
func (m *moment) number(code byte) (n, width int) {
	switch code {
	case 'Y':
		return m.year, 4
	case 'y':
		return (m.year%100 + 100) % 100, 2
	case 'm':
		return m.month, 2
	case 'd', 'e':
		return m.day, 2
	case 'H':
		return int(m.time / types.MicrosPerHour), 2
	case 'I':
		return int(m.time/types.MicrosPerHour+11)%12 + 1, 2
	case 'M':
		return int(m.time / types.MicrosPerMinute % 60), 2
	case 'S':
		return int(m.time / types.MicrosPerSecond % 60), 2
	case 'g':
		return int(m.time % types.MicrosPerSecond / 1000), 3
	case 'f':
		return int(m.time % types.MicrosPerSecond), 6
	case 'n':
		return int(m.time % types.MicrosPerSecond * 1000), 9
	default:
		return m.calendarNumber(code)
	}
}

func (m *moment) calendarNumber(code byte) (n, width int) {
	switch code {
	case 'j':
		return DayOfYear(m.days), 3
	case 'w':
		return Weekday(m.days), 1
	case 'u':
		return ISOWeekday(m.days), 1
	case 'U':
		return (DayOfYear(m.days) + 6 - Weekday(m.days)) / 7, 2
	case 'W':
		return (DayOfYear(m.days) + 7 - ISOWeekday(m.days)) / 7, 2
	case 'G':
		year, _ := ISOWeek(m.days)
		return year, 4
	default:
		_, week := ISOWeek(m.days)
		return week, 2
	}
}
