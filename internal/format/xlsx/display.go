package xlsx

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// display is what a cell's format says its number is.
type display struct {
	date, clock bool
	// elapsed is set for a duration, whose hours go on past 24.
	elapsed bool
	// zeros is the width of a code that is padded with them, as by the format 00000.
	zeros int
}

// readDisplays returns that of each format of cells in a workbook's styles.
func readDisplays(m *markup) []display {
	custom := map[string]display{}
	var formats []string
	for m.child(1) {
		list := string(m.name)
		for m.child(2) {
			switch {
			case len(custom)+len(formats) > mostEntries:
				m.fail(errManyEntries)
			case list == "numFmts":
				attributes := m.allAttributes()
				custom[attributes["numFmtId"]] = displayOfCode(attributes["formatCode"])
			case list == "cellXfs":
				formats = append(formats, m.allAttributes()["numFmtId"])
			}
		}
	}

	displays := make([]display, len(formats))
	for i, id := range formats {
		d, isCustom := custom[id]
		if !isCustom {
			d = builtInDisplay(id)
		}
		displays[i] = d
	}
	return displays
}

// builtInDisplay knows the formats of ECMA-376, part 1, 18.8.30. Those from 27 to 36 and above 49 are East Asian and Thai.
func builtInDisplay(id string) display {
	n, _ := strconv.Atoi(id)
	within := func(first, last int) bool { return first <= n && n <= last }
	switch {
	case n == 22, n == 77:
		return display{date: true, clock: true}
	case n == 46, n == 79:
		return display{elapsed: true}
	case within(18, 21), within(32, 33), within(45, 47), within(75, 80):
		return display{clock: true}
	case within(14, 17), within(27, 36), within(50, 58), within(71, 74), n == 81:
		return display{date: true}
	}
	return display{}
}

var (
	// literalCodes are the parts of a format that stand for no part of a value: texts, padding, words and exponents.
	literalCodes = regexp.MustCompile(`"[^"]*"|[\\_*].|general|standard|boolean|e[+-]`)
	bracketCodes = regexp.MustCompile(`\[[^\]]*\]`)
	elapsedCodes = regexp.MustCompile(`\[(h+|m+|s+)\]`)
)

func displayOfCode(code string) display {
	if len(code) > 1 && strings.Trim(code, "0") == "" {
		return display{zeros: min(len(code), math.MaxUint8)}
	}

	code = literalCodes.ReplaceAllString(strings.ToLower(code), "")
	if elapsedCodes.MatchString(code) {
		return display{elapsed: true}
	}
	code = bracketCodes.ReplaceAllString(code, "")
	if strings.ContainsAny(code, "#?") {
		return display{}
	}
	clock := strings.ContainsAny(code, "hs")
	return display{clock: clock, date: strings.ContainsAny(code, "yd") || !clock && strings.Contains(code, "m")}
}

// shownDigits is how many digits of a double a spreadsheet shows. Any further ones are the noise of binary fractions.
const shownDigits = 15

var errNoNumber = errors.New("is damaged: its value is not a number")

// appendValue appends a cell's number, which is given as it is stored, as what its format says it is.
func (d display) appendValue(dst, stored []byte, from1904 bool) ([]byte, error) {
	isMoment := d.date || d.clock || d.elapsed
	if !isMoment && isShown(stored) {
		if d.zeros > len(stored) && !bytes.ContainsAny(stored, "-.") {
			dst = append(dst, strings.Repeat("0", d.zeros-len(stored))...)
		}
		return append(dst, stored...), nil
	}

	value, err := strconv.ParseFloat(string(bytes.TrimSpace(stored)), 64)
	switch {
	case err != nil:
		return dst, errNoNumber
	case isMoment:
		return d.appendMoment(dst, value, from1904)
	case d.zeros > 0 && value >= 0 && value == math.Trunc(value):
		return fmt.Appendf(dst, "%0*.0f", d.zeros, value), nil
	}
	return appendShown(dst, value), nil
}

// isShown reports whether a number is stored just as it is to be read. So is any whole one: its digits are no noise.
func isShown(stored []byte) bool {
	digits := bytes.TrimPrefix(stored, []byte("-"))
	point := -1
	for i, c := range digits {
		if c == '.' && point < 0 {
			point = i
		} else if c < '0' || c > '9' {
			return false
		}
	}
	if point < 0 {
		return len(digits) > 0 && (digits[0] != '0' || len(stored) == 1)
	}
	return point > 0 && len(digits) <= shownDigits+1 && digits[len(digits)-1] > '0'
}

func appendShown(dst []byte, value float64) []byte {
	const smallest, largest = 1e-9, 1e18 // Beyond them no integer or decimal is inferred.
	if value == 0 {
		return append(dst, '0')
	}

	var room [32]byte
	rounded, err := strconv.ParseFloat(string(strconv.AppendFloat(room[:0], value, 'e', shownDigits-1, 64)), 64)
	if err != nil {
		rounded = value
	}
	if size := math.Abs(rounded); size < smallest || size >= largest {
		return strconv.AppendFloat(dst, rounded, 'e', -1, 64)
	}
	return strconv.AppendFloat(dst, rounded, 'f', -1, 64)
}

const (
	// A serial number counts days, and is exact to about a millisecond in 15 digits.
	dayMillis = 24 * 60 * 60 * 1000
	// unixSerial is that of 1970-01-01, and endSerial that of the year 10000.
	unixSerial, endSerial = 25569, 2958466
	// serialOf1904 is that of the day from which the other date system counts.
	serialOf1904 = 1462
	// falseLeapDay is 1900-02-29, which Excel counts though there was no such day.
	falseLeapDay = 60
)

var errNoDate = errors.New("has the format of a date or a time, but its number is none")

func (d display) appendMoment(dst []byte, serial float64, from1904 bool) ([]byte, error) {
	if math.IsNaN(serial) || math.Abs(serial) >= endSerial {
		return dst, errNoDate
	}
	millis := int64(math.Round(serial * dayMillis))
	if d.elapsed || !d.date && millis < dayMillis {
		return appendElapsed(dst, millis), nil
	}

	// Excel has no dates before 1900. Other writers count them back from 1899-12-30, without the false day.
	switch day := millis / dayMillis; {
	case from1904:
		millis += serialOf1904 * dayMillis
	case day == falseLeapDay:
		return dst, errors.New("is 1900-02-29, a day that only spreadsheets have")
	case 0 < day && day < falseLeapDay:
		millis += dayMillis
	}

	moment := time.UnixMilli(millis - unixSerial*dayMillis).UTC()
	if moment.Year() < 1 {
		return dst, errNoDate
	}
	if !d.clock && millis%dayMillis == 0 {
		return moment.AppendFormat(dst, time.DateOnly), nil
	}
	return moment.AppendFormat(dst, time.DateTime+".999"), nil
}

func appendElapsed(dst []byte, millis int64) []byte {
	if millis < 0 {
		dst, millis = append(dst, '-'), -millis
	}
	dst = fmt.Appendf(dst, "%02d", millis/time.Hour.Milliseconds())
	return time.UnixMilli(millis).UTC().AppendFormat(dst, ":04:05.999")
}

// appendISO appends a date or a time that is stored as text, as strict workbooks do.
func (d display) appendISO(dst, stored []byte) []byte {
	date, clock, hasBoth := bytes.Cut(bytes.TrimSuffix(stored, []byte("Z")), []byte("T"))
	isDayZero := len(date) == 0 || bytes.HasPrefix(date, []byte("1899-12-3"))
	switch {
	case !hasBoth, !d.clock && d.date && len(bytes.Trim(clock, "0:.")) == 0:
		return append(dst, date...)
	case isDayZero && !d.date:
		return append(dst, clock...)
	}
	return fmt.Appendf(dst, "%s %s", date, clock)
}
