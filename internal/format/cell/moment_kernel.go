package cell

import (
	"strings"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// dateSize is the bytes of a date in its usual form.
const dateSize = len("2024-01-31")

// momentForm is the usual form of a date: a year of four digits, first or last, a month and a day
// of two, and a mark between them. In a timestamp hh:mm:ss follows.
type momentForm struct {
	// year, month and day are where those start.
	year, month, day int
	mark             byte
	// iso admits T before the time, and a fraction and a zone after it.
	iso   bool
	zones Zones
}

func momentKernels(s *Spelling) kernels {
	date, timed := strings.CutSuffix(s.Pattern, " %H:%M:%S")
	if s.Pattern == "" {
		date, timed = "%Y-%m-%d", s.Type.Kind == types.Timestamp
	}
	f, ok := dateForm(date)
	if !ok || timed != (s.Type.Kind == types.Timestamp) {
		return kernels{}
	}
	f.iso = s.Pattern == ""
	f.zones = Local | Zoned
	if s.Guessed && s.Zones != 0 {
		f.zones = s.Zones
	}
	if timed {
		return kernels{f.simdKernels(true), f.convertTimestamps}
	}
	if f.zones&Local == 0 {
		return kernels{}
	}
	return kernels{f.simdKernels(false), f.convertDates}
}

func dateForm(pattern string) (*momentForm, bool) {
	if len(pattern) != len("%Y-%m-%d") || !strings.Contains("-/.", pattern[2:3]) {
		return nil, false
	}
	switch mark := pattern[2]; strings.ReplaceAll(pattern, string(mark), " ") {
	case "%Y %m %d":
		return &momentForm{year: 0, month: 5, day: 8, mark: mark}, pattern[5] == mark
	case "%d %m %Y":
		return &momentForm{year: 6, month: 3, day: 0, mark: mark}, pattern[5] == mark
	case "%m %d %Y":
		return &momentForm{year: 6, month: 0, day: 3, mark: mark}, pattern[5] == mark
	}
	return nil, false
}

// marks returns where the two marks of a date are.
func (f *momentForm) marks() (first, second int) {
	if f.year == 0 {
		return 4, 7
	}
	return 2, 5
}

// daysSinceMarch and shortestMonth are by month. February 29 is left to the general parser.
var (
	daysSinceMarch = [16]uint16{0, 306, 337, 0, 31, 61, 92, 122, 153, 184, 214, 245, 275}
	shortestMonth  = [16]uint8{0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}
)

// marchEpoch is the days from 0000-03-01 to 1970-01-01.
const marchEpoch = 719468

// date reads the date at the start of cell, which has room for a word at any of its bytes.
func (f *momentForm) date(cell []byte) (days int64, ok bool) {
	first, second := f.marks()
	values := (load(cell, f.year)&0xffffffff | load(cell, f.month)&0xffff<<32 | load(cell, f.day)<<48) ^ zeros
	two := pairs(values)
	year, month, day := uint32(two&0xff*100+two>>16&0xff), uint8(two>>32), uint8(two>>48)
	ok = nonDigits(values) == 0 && cell[first] == f.mark && cell[second] == f.mark &&
		year > 0 && month <= 12 && day-1 < shortestMonth[month&15]
	year -= uint32(types.BoolWord(month < 3))
	centuries := year / 100
	return int64(year*365+year/4-centuries+centuries/4+uint32(daysSinceMarch[month&15])+uint32(day)) - 1 - marchEpoch, ok
}

func (f *momentForm) convertDates(words, spans []int64, data []byte, rows, left []int32) []int32 {
	for _, row := range rows {
		if span := spans[row]; vector.SpanLength(span) == dateSize {
			var ok bool
			words[row], ok = f.date(data[vector.SpanOffset(span):])
			if ok {
				continue
			}
		}
		left = append(left, row)
	}
	return left
}

func (f *momentForm) convertTimestamps(words, spans []int64, data []byte, rows, left []int32) []int32 {
	const size = len("2024-01-31 08:15:00")
	for _, row := range rows {
		cell, n := data[vector.SpanOffset(spans[row]):], vector.SpanLength(spans[row])
		if n >= size && (cell[dateSize] == ' ' || cell[dateSize] == 'T' && f.iso) {
			days, isDate := f.date(cell)
			seconds, isTime := clock(load(cell, dateSize+1))
			micros, zone := int64(0), Local
			if n > size {
				micros, zone = f.tail(cell, size, n)
			}
			if isDate && isTime && f.zones&zone != 0 {
				words[row] = days*types.MicrosPerDay + seconds*1e6 + micros
				continue
			}
		}
		left = append(left, row)
	}
	return left
}

// clock reads hh:mm:ss.
func clock(word uint64) (seconds int64, ok bool) {
	const colons, between = (':'^'0')<<16 | (':'^'0')<<40, 0xff<<16 | 0xff<<40
	values := word ^ zeros ^ colons
	two := pairs(values)
	h, m, s := two&0xff, two>>24&0xff, two>>48&0xff
	return int64(h*3600 + m*60 + s), nonDigits(values)|values&between == 0 && h < 24 && m < 60 && s < 60
}

// tail reads the fraction and the zone in cell[at:end], as what they add. The zone is 0 if it cannot.
func (f *momentForm) tail(cell []byte, at, end int) (micros int64, zone Zones) {
	if !f.iso {
		return 0, 0
	}
	if cell[at] == '.' {
		digits, n := readDigits(0, cell, at+1, end)
		if n < 1 || n > 6 {
			return 0, 0
		}
		micros, at = int64(digits*pow10[6-n]), at+1+n
	}
	switch sign, n := cell[at], end-at; {
	case n == 0:
		return micros, Local
	case n == 1 && sign == 'Z':
		return micros, Zoned
	case (sign == '+' || sign == '-') && (n == len("+01") || n == len("+01:00")):
		const noTime, farthest = zeros ^ (':'^'0')<<16 ^ (':'^'0')<<40, 14 * 3600
		written := uint64(1)<<(8*uint(n-1)) - 1
		if offset, ok := clock(load(cell, at+1)&written | noTime&^written); ok && offset <= farthest {
			if sign == '+' {
				offset = -offset
			}
			return micros + offset*1e6, Zoned
		}
	}
	return 0, 0
}
