package style

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"mrsql/internal/types"
)

var (
	// numberParts finds, in a number's cell, its digits with their marks.
	numberParts = regexp.MustCompile(`\d(?:[\d.,' \x{a0}\x{202f}’]*\d)?`)
	// signs are the ways to say that an amount is negative, or not.
	signs = regexp.MustCompile(`[-+−()<>]| ?\b[CD]R\b`)
	// dateParts finds the numbers and the names in a date, and clockPart its time of day.
	dateParts = regexp.MustCompile(`\d+(?:st|nd|rd|th)?|[A-Za-z]+`)
	loneDigit = regexp.MustCompile(`\b\d\b`)
	clockPart = regexp.MustCompile(`[ T]\d?\d:\d\d.*`)
)

// SpellNumber writes a number, given as SQL writes it, in the manner of a cell that is in s. It reports
// whether s reads the result as the same number.
func (s Style) SpellNumber(plain, like string) (string, bool) {
	want, isNumber := Style{Form: pointForm}.Value(plain)
	place := numberParts.FindStringIndex(like)
	if !isNumber || place == nil || strings.ContainsAny(plain, "eE,") {
		return "", false
	}
	digits, negative := strings.CutPrefix(plain, "-")
	whole, fraction, _ := strings.Cut(digits, ".")
	if s.Unit == percent {
		fraction += "00"
		whole, fraction = whole+fraction[:2], fraction[2:]
	}

	mark := "."
	if s.Form == commaForm {
		mark = ","
	}
	likeWhole, likeFraction, _ := strings.Cut(like[place[0]:place[1]], mark)
	fraction = strings.TrimRight(fraction, "0")
	fraction += strings.Repeat("0", max(0, len(likeFraction)-len(fraction)))
	digits = inGroups(whole, likeWhole)
	if fraction != "" {
		digits += mark + fraction
	}

	cell := signs.ReplaceAllString(like[:place[0]], "") + digits + signs.ReplaceAllString(like[place[1]:], "")
	switch {
	case negative && s.Minus != "":
		cell += " " + s.Minus
	case negative:
		cell = "-" + cell
	}
	if s.Form == wholeForm {
		s.Form = pointForm // the column's first fraction
	}
	got, reads := s.Value(cell)
	return cell, reads && withoutZeros(got.String()) == withoutZeros(want.String())
}

// WithPoint returns a bare number that has the decimal mark of s as SQL writes it.
func (s Style) WithPoint(number string) string {
	if s.Form == commaForm && !strings.Contains(number, ".") {
		return strings.Replace(number, ",", ".", 1)
	}
	return number
}

// HasDecimalComma reports whether a point in a number of s divides its thousands.
func (s Style) HasDecimalComma() bool { return s.Form == commaForm }

// inGroups puts the mark that another number has between its digits before every third digit.
func inGroups(digits, like string) string {
	digits = strings.TrimLeft(digits[:max(len(digits)-1, 0)], "0") + digits[max(len(digits)-1, 0):]
	for _, mark := range like {
		if mark < '0' || mark > '9' {
			for at := len(digits) - 3; at > 0; at -= 3 {
				digits = digits[:at] + string(mark) + digits[at:]
			}
			break
		}
	}
	return digits
}

func withoutZeros(number string) string {
	if !strings.Contains(number, ".") {
		return number
	}
	return strings.TrimSuffix(strings.TrimRight(number, "0"), ".")
}

// SpellMoment is SpellNumber for a timestamp in microseconds, which for a date is its midnight.
func (s Style) SpellMoment(micros int64, like string) (string, bool) {
	moment := time.UnixMicro(micros).UTC()
	date, timeOfDay := like, ""
	if place := clockPart.FindStringIndex(like); place != nil {
		date, timeOfDay = like[:place[0]], like[place[0]:place[0]+1]
	} else if micros%types.MicrosPerDay != 0 {
		timeOfDay = " "
	}
	if timeOfDay != "" {
		timeOfDay += moment.Format("15:04:05.999999") + wordIf(s.Zoned, " +0000")
	}

	wanted := strings.Map(func(r rune) rune {
		if strings.ContainsRune("dmbyYx", r) {
			return r
		}
		return -1
	}, s.Form)
	parts := dateParts.FindAllString(date, -1)
	if len(parts) == len(wanted)+1 {
		wanted = "w" + wanted
	}
	if len(parts) != len(wanted) {
		return "", false
	}
	width := 2
	if loneDigit.MatchString(date) {
		width = 1
	}

	cell := dateParts.ReplaceAllStringFunc(date, func(old string) string {
		part := wanted[0]
		wanted = wanted[1:]
		return spellPart(part, moment, old, width)
	}) + timeOfDay
	got, reads := s.Value(cell)
	if got.Type.Kind == types.Date {
		got.Word *= types.MicrosPerDay
	}
	return cell, reads && got.Word == micros
}

// spellPart writes what a letter of a layout stands for, or the weekday for w, as long and in the same case as old.
func spellPart(part byte, moment time.Time, old string, width int) string {
	name := moment.Month().String()
	switch part {
	case 'd':
		return fmt.Sprintf("%0*d", width, moment.Day())
	case 'm':
		return fmt.Sprintf("%0*d", width, moment.Month())
	case 'y', 'Y', 'x':
		if len(old) == 2 {
			return moment.Format("06")
		}
		return moment.Format("2006")
	case 'w':
		name = moment.Weekday().String()
	}

	if len(old) <= 3 {
		name = name[:3]
	}
	switch old {
	case strings.ToUpper(old):
		return strings.ToUpper(name)
	case strings.ToLower(old):
		return strings.ToLower(name)
	}
	return name
}
