package cell

import (
	"bytes"

	"mrsql/internal/types"
)

// doubleDigits is the most digits that printing a double gives; every integer of exactDigits is one.
const (
	doubleDigits = 17
	exactDigits  = 15
)

// Number is the shape of a cell that spells a number and is no code. It fits a guessed
//
//	BIGINT        if FitsInt
//	DECIMAL(p,s)  if it is not Scientific, Scale <= s and Whole <= p-s
//	DOUBLE        if FitsDouble
type Number struct {
	// Whole counts the digits before the decimal mark, but for a lone 0; Scale those after it.
	Whole, Scale int
	// Scientific is set for a number with an exponent, and for NaN and the infinities, which are also Words.
	Scientific, Word    bool
	FitsInt, FitsDouble bool
}

// Measure returns the shape of a cell. It is not ok for what is no number, or is a code that a
// number would change: 00731, +49151, 12E3. Spaces around the cell do not count.
func (m Marks) Measure(cell []byte) (n Number, ok bool) {
	var room [48]byte
	plain, ok := m.plain(room[:0], trim(cell))
	if !ok {
		return n, false
	}
	return measure(plain)
}

// plain returns a number with a decimal point and no groups: cell itself, or a copy in room.
func (m Marks) plain(room, cell []byte) ([]byte, bool) {
	point := m.point()
	if point == '.' && m.Thousands == "" {
		return cell, true
	}
	whole, fraction, hasFraction := bytes.Cut(cell, []byte{point})
	if m.Thousands != "" {
		var ok bool
		room, ok = appendUngrouped(room, whole, []byte(m.Thousands))
		if !ok {
			return nil, false
		}
	} else {
		room = append(room, whole...)
	}
	if bytes.IndexByte(room, '.') >= 0 {
		return nil, false
	}
	if hasFraction {
		room = append(append(room, '.'), fraction...)
	}
	return room, true
}

// appendUngrouped takes 1,234,567 and the Indian 12,34,567, but not 1,5: that mark means something else.
func appendUngrouped(dst, whole, mark []byte) ([]byte, bool) {
	group, rest, more := bytes.Cut(whole, mark)
	if size := len(bytes.TrimLeft(group, "+-")); more && (size == 0 || size > 3) {
		return nil, false
	}
	dst = append(dst, group...)
	for more {
		group, rest, more = bytes.Cut(rest, mark)
		if len(group) != 3 && (len(group) != 2 || !more) {
			return nil, false
		}
		dst = append(dst, group...)
	}
	return dst, true
}

func measure(plain []byte) (n Number, ok bool) {
	rest, negative := bytes.CutPrefix(plain, []byte("-"))
	whole, rest := cutDigits(rest)
	if len(whole) > 1 && whole[0] == '0' {
		return n, false
	}
	var fraction []byte
	if len(rest) > 0 && rest[0] == '.' {
		fraction, rest = cutDigits(rest[1:])
		if len(fraction) == 0 {
			return n, false
		}
	}
	if len(whole)+len(fraction) == 0 {
		return Number{Scientific: true, Word: true, FitsDouble: true}, isFloatWord(rest)
	}
	if len(whole) == 1 && whole[0] == '0' {
		whole = nil
	}
	n = Number{Whole: len(whole), Scale: len(fraction)}
	if len(rest) > 0 {
		n.Scientific, n.FitsDouble = true, true
		return n, isExponent(rest, len(whole), len(fraction)) && inDoubleRange(plain)
	}
	n.FitsInt = n.Scale == 0 && fitsInt(whole, negative)
	n.FitsDouble = fitsDouble(whole, fraction)
	return n, true
}

func cutDigits(b []byte) (digits, rest []byte) {
	i := 0
	for i < len(b) && b[i]-'0' <= 9 {
		i++
	}
	return b[:i], b[i:]
}

func isFloatWord(b []byte) bool {
	switch string(b) {
	case "NaN", "nan", "NAN", "Inf", "inf", "INF", "Infinity", "infinity":
		return true
	}
	return false
}

// isExponent takes what programs print, 8.005e+02, 1.5E10 and 1e-05, and leaves codes like 12E3 and 12E-3.
func isExponent(b []byte, whole, scale int) bool {
	if len(b) < 2 || b[0]|0x20 != 'e' {
		return false
	}
	signed := b[1] == '+' || b[1] == '-'
	b = b[1:]
	if signed {
		b = b[1:]
	}
	digits, rest := cutDigits(b)
	return len(digits) > 0 && len(rest) == 0 && (scale > 0 || signed && whole <= 1)
}

func fitsInt(whole []byte, negative bool) bool {
	if len(whole) != types.WordDigits+1 {
		return len(whole) <= types.WordDigits
	}
	return string(whole) <= "9223372036854775807" || negative && string(whole) == "9223372036854775808"
}

func fitsDouble(whole, fraction []byte) bool {
	const smallest = 300 // decimals, short of where doubles lose precision
	if len(fraction) > smallest {
		return false
	}
	fraction = bytes.TrimRight(fraction, "0")
	if len(fraction) == 0 {
		return len(whole) <= exactDigits || len(whole) == exactDigits+1 && string(whole) <= "9007199254740992"
	}
	if len(whole) == 0 {
		fraction = bytes.TrimLeft(fraction, "0")
	}
	return len(whole)+len(fraction) <= doubleDigits
}

func trim(cell []byte) []byte {
	for len(cell) > 0 && cell[0] == ' ' {
		cell = cell[1:]
	}
	for len(cell) > 0 && cell[len(cell)-1] == ' ' {
		cell = cell[:len(cell)-1]
	}
	return cell
}
