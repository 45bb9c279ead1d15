package style

import (
	"bytes"
	"strconv"
)

// A layout is a way to write dates or times. In its form
//
//	d  is the day             y  a year of two or four digits    t      a time of day, perhaps with a zone
//	m  the month's number     Y  a year of four digits           space  spaces, perhaps after a comma or a point
//	b  the month's name       x  a year of two digits
//
// and all else stands for itself. Any date with a day may have a weekday before it, and a time after it.
type layout struct {
	form  string
	words string
	// order is set where another layout has the same parts in another order, and a dateformat chooses.
	order string
	// proof, if not nil, must hold for some cell, or else the column is not taken to be in this layout.
	proof func(text []byte, m *moment) bool
	// likeCodes marks a layout that versions, periods or durations have too. One such cell makes all codes.
	likeCodes bool
}

const timeForm = "t"

// dashedYearFirst sorts rightly as text, and is as likely as the year last.
const dashedYearFirst = "x-m-d"

// layouts has the year last before the year first, as the earlier is preferred.
var layouts = []layout{
	{form: timeForm, words: "times of day", likeCodes: true},

	{form: "Y-m-d", words: "dates"},
	{form: "Y/m/d", words: "dates"},
	{form: "Y.m.d", words: "dates", likeCodes: true},
	{form: "Y年m月d日", words: "dates"},
	{form: "Y년 m월 d일", words: "dates"},

	{form: "d/m/y", words: "dates with the day first", order: "dmy"},
	{form: "m/d/y", words: "dates with the month first", order: "mdy"},
	{form: "x/m/d", words: "dates with the year first", order: "ymd", proof: yearIsNoDay},
	{form: "d-m-y", words: "dates with the day first", order: "dmy"},
	{form: "m-d-y", words: "dates with the month first", order: "mdy"},
	{form: dashedYearFirst, words: "dates with the year first", order: "ymd", proof: yearIsNoDay},
	{form: "d.m.y", words: "dates with the day first", order: "dmy", proof: isNoVersion, likeCodes: true},
	{form: "m.d.y", words: "dates with the month first", order: "mdy", proof: isSurelyNoVersion, likeCodes: true},
	{form: "x.m.d", words: "dates with the year first", order: "ymd", proof: yearIsNoDay, likeCodes: true},
	{form: "d. m. Y", words: "dates with the day first"},

	{form: "d-b-y", words: "dates", order: "dby"},
	{form: "x-b-d", words: "dates with the year first", order: "ybd", proof: yearIsNoDay},
	{form: "d/b/y", words: "dates"},
	{form: "d b y", words: "dates"},
	{form: "d.b.y", words: "dates"},
	{form: "dby", words: "dates"},
	{form: "b d y", words: "dates"},
	{form: "b-d-y", words: "dates"},
	{form: "b/d/y", words: "dates"},
	{form: "Y-b-d", words: "dates"},
	{form: "Y b d", words: "dates"},
	{form: "b d t Y", words: "dates"},
	{form: "d b t Y", words: "dates"},

	{form: "b Y", words: "months"},
	{form: "b 'x", words: "months"},
	{form: "b-y", words: "months"},
	{form: "b/y", words: "months"},
	{form: "bY", words: "months"},
	{form: "Y b", words: "months"},
	{form: "Y-b", words: "months"},
	{form: "Y年m月", words: "months"},
	{form: "Y-m", words: "months", proof: isPaddedMonth, likeCodes: true},
	{form: "Y/m", words: "months", proof: isPaddedMonth, likeCodes: true},
	{form: "m/Y", words: "months", proof: isRecent, likeCodes: true},
	{form: "m-Y", words: "months", proof: isRecent, likeCodes: true},
	{form: "m.Y", words: "months", proof: isNoDecimal, likeCodes: true},
}

func layoutOf(form string) *layout {
	for i := range layouts {
		if layouts[i].form == form {
			return &layouts[i]
		}
	}
	return nil
}

func (l *layout) hasShortYearFirst() bool { return l.form[0] == 'x' }

func yearIsNoDay(_ []byte, m *moment) bool { return m.year%100 > 31 || m.year%100 == 0 }

func isNoVersion(text []byte, _ *moment) bool { return len(text) >= len("28.12.23") }

// isSurelyNoVersion asks for a padded part or a long year, as versions like 10.14.11 are commoner than such dates.
func isSurelyNoVersion(text []byte, m *moment) bool {
	isPadded := text[0] == '0' || bytes.Contains(text, []byte(".0"))
	hasLongYear := bytes.Contains(text, strconv.AppendInt(nil, int64(m.year), 10))
	return isNoVersion(text, m) && (isPadded || hasLongYear || m.hasClock)
}

func isRecent(_ []byte, m *moment) bool { return 1900 <= m.year && m.year < 2100 }

func isPaddedMonth(text []byte, m *moment) bool {
	return len(text) == len("2023-01") && isRecent(text, m)
}

func isNoDecimal(text []byte, m *moment) bool { return text[0] == '0' && isRecent(text, m) }
