package number

import (
	"math"
	"strconv"
	"unsafe"

	"mrsql/internal/types"
)

// ParseInt reads a sign and digits that fit in a BIGINT.
func ParseInt(b []byte) (int64, bool) {
	negative, b := cutSign(b)
	var n uint64
	for _, c := range b {
		c -= '0'
		if c > 9 || n > math.MaxInt64/10 {
			return 0, false
		}
		n = n*10 + uint64(c)
	}
	if negative {
		return -int64(n), len(b) > 0 && n <= 1<<63
	}
	return int64(n), len(b) > 0 && n <= math.MaxInt64
}

// ParseDecimal reads a number, with or without an exponent, as a count of 10^-scale, rounding half away
// from zero. It is exact if no digit was lost, and not ok if the count has more than vector.MaxDigits digits.
func ParseDecimal(b []byte, scale int) (x types.Int128, exact, ok bool) {
	n, ok := split(b)
	if !ok {
		return x, false, false
	}
	count := len(n.whole) + len(n.fraction)
	kept := len(n.whole) + n.exponent + scale
	if zeros := kept - count; count <= types.WordDigits && 0 <= zeros && zeros <= types.WordDigits {
		return types.Mul64(n.word(), types.Pow10[zeros]), true, true
	}
	x, ok = n.leading(min(kept, count))
	if !ok {
		return x, false, false
	}
	if zeros := kept - count; zeros > 0 && x != (types.Int128{}) {
		if zeros > types.MaxDigits {
			return x, false, false
		}
		x, ok = x.Mul(types.WidePow10[zeros])
	}
	exact = true
	for i := max(kept, 0); i < count; i++ {
		exact = exact && n.digit(i) == 0
	}
	if 0 <= kept && kept < count && n.digit(kept) >= 5 {
		x = x.Add(types.Int128From(1))
	}
	ok = ok && x.Fits(types.MaxDigits)
	if n.negative {
		x = x.Neg()
	}
	return x, exact && ok, ok
}

// ParseDouble reads the double nearest to a number, or inf, infinity or nan. A number too large for a double is not ok.
func ParseDouble(b []byte) (float64, bool) {
	// Up to these bounds both the digits and the power are doubles, so one division rounds correctly.
	const exactDigits, exactPower = 15, 22
	n, ok := split(b)
	count, power := len(n.whole)+len(n.fraction), len(n.fraction)-n.exponent
	if ok && count <= exactDigits && 0 <= power && power <= exactPower {
		if word := n.word(); word != 0 || !n.negative {
			return float64(word) / math.Pow10(power), true
		}
	}
	_, word := cutSign(b)
	if !ok && (len(word) == 0 || word[0]|0x20 != 'i' && word[0]|0x20 != 'n') {
		return 0, false
	}
	if !ok && word[0]|0x20 == 'n' {
		b = word // C writes the sign of a NaN, which ParseFloat refuses
	}
	f, err := strconv.ParseFloat(unsafe.String(unsafe.SliceData(b), len(b)), 64)
	return f, err == nil
}

// numeral is the parts of a number's text.
type numeral struct {
	negative        bool
	whole, fraction []byte
	exponent        int
}

func split(b []byte) (n numeral, ok bool) {
	// Beyond this an exponent means zero or too large, however many digits a record holds.
	const largestExponent = 1 << 30
	n.negative, b = cutSign(b)
	n.whole, b = cutDigits(b)
	if len(b) > 0 && b[0] == '.' {
		n.fraction, b = cutDigits(b[1:])
	}
	ok = len(n.whole)+len(n.fraction) > 0
	if len(b) == 0 || b[0]|0x20 != 'e' {
		return n, ok && len(b) == 0
	}
	exponent, isInt := ParseInt(b[1:])
	n.exponent = int(max(-largestExponent, min(exponent, largestExponent)))
	return n, ok && isInt
}

func (n *numeral) digit(i int) int64 {
	if i < len(n.whole) {
		return int64(n.whole[i] - '0')
	}
	return int64(n.fraction[i-len(n.whole)] - '0')
}

// leading returns the number that the first count digits spell.
func (n *numeral) leading(count int) (types.Int128, bool) {
	var word int64
	for i := range min(count, types.WordDigits) {
		word = word*10 + n.digit(i)
	}
	x := types.Int128From(word)
	for i := types.WordDigits; i < count; i++ {
		if !x.Fits(types.MaxDigits - 1) {
			return x, false
		}
		x, _ = x.Mul(types.WidePow10[1])
		x = x.Add(types.Int128From(n.digit(i)))
	}
	return x, true
}

// word returns the digits, which must fit, with their sign.
func (n *numeral) word() int64 {
	word := appendDigits(appendDigits(0, n.whole), n.fraction)
	if n.negative {
		return -word
	}
	return word
}

func appendDigits(n int64, digits []byte) int64 {
	for _, c := range digits {
		n = n*10 + int64(c-'0')
	}
	return n
}

func cutSign(b []byte) (negative bool, rest []byte) {
	if len(b) > 0 && (b[0] == '-' || b[0] == '+') {
		return b[0] == '-', b[1:]
	}
	return false, b
}

func cutDigits(b []byte) (digits, rest []byte) {
	i := 0
	for i < len(b) && b[i]-'0' <= 9 {
		i++
	}
	return b[:i], b[i:]
}
