package sniff

import (
	"bytes"
	"strings"
)

// isoPattern is year first, with or without a time and an offset.
const isoPattern = ""

// A dateForm is a pattern, and a byte without which no cell fits it.
type dateForm struct {
	pattern string
	needs   byte
}

// plainDates can be read in only one way.
var plainDates = []dateForm{
	{"%Y.%m.%d", '.'}, {"%Y年%m月%d日", "年"[0]},
	{"%d %b %Y", ' '}, {"%d-%b-%Y", '-'}, {"%d/%b/%Y", '/'}, {"%b %d, %Y", ','}, {"%b %d %Y", ' '},
}

// orderedDates come in pairs, day first and month first, of which a cell may fit both.
var orderedDates = []dateForm{
	{"%d/%m/%Y", '/'}, {"%m/%d/%Y", '/'},
	{"%d.%m.%Y", '.'}, {"%m.%d.%Y", '.'},
	{"%d-%m-%Y", '-'}, {"%m-%d-%Y", '-'},
}

// patternsFor appends the patterns that a cell may fit, the user's first. A dateformat settles
// the order of day and month, so no other order is tried.
func (p *Profiler) patternsFor(dst []string, text []byte) []string {
	s := &p.style
	if s.TimestampFormat != "" {
		dst = append(dst, s.TimestampFormat)
	}
	if s.DateFormat != "" && s.DateFormat != s.TimestampFormat {
		dst = append(dst, s.DateFormat)
		if clock := clockOf(text); clock != "" && s.DateFormat+clock != s.TimestampFormat {
			dst = append(dst, s.DateFormat+clock)
		}
	}
	if !mayBeDate(text) {
		return dst
	}
	clock := clockOf(text)
	add := func(forms []dateForm) {
		for _, form := range forms {
			if bytes.IndexByte(text, form.needs) >= 0 {
				dst = append(dst, form.pattern+clock)
			}
		}
	}
	dst = append(dst, isoPattern)
	add(plainDates)
	if s.DateFormat == "" {
		add(orderedDates)
	}
	return dst
}

// mayBeDate is the rule of four-digit years: 1/2/24 could be of any century, and in any order.
func mayBeDate(text []byte) bool {
	const shortest, longest = len("1/2/2024"), len("September 30, 2024, 11:59:59.999999 PM +00:00")
	if len(text) < shortest || len(text) > longest {
		return false
	}
	run := 0
	for _, c := range text {
		if isDigit(c) {
			run++
		} else if run == 4 {
			break
		} else {
			run = 0
		}
	}
	return run == 4
}

// clockOf returns the pattern of the time of day that a cell seems to end in, or "".
func clockOf(text []byte) string {
	before, rest, found := bytes.Cut(text, []byte(":"))
	if !found {
		return ""
	}
	clock := " %H:%M"
	if bytes.HasSuffix(bytes.TrimRight(before, "0123456789"), []byte(", ")) {
		clock = "," + clock
	}
	if len(rest) > 2 && rest[2] == ':' {
		clock += ":%S"
	}
	if bytes.IndexByte(rest, '.') >= 0 {
		clock += ".%f"
	}
	switch {
	case text[len(text)-1]|0x20 == 'm':
		return strings.Replace(clock, "%H", "%I", 1) + " %p"
	case bytes.ContainsAny(rest, "+-Z"):
		return clock + " %z"
	}
	return clock
}
