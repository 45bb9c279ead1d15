package types

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
)

// Int128 is a signed integer in two's complement: the digits of a wide decimal.
type Int128 struct {
	Hi int64
	Lo uint64
}

// Pow10 holds the powers of ten that fit in a word.
var Pow10 = func() (powers [WordDigits + 1]int64) {
	for i := range powers {
		powers[i] = int64(WidePow10[i].Lo)
	}
	return powers
}()

// WidePow10 holds the powers of ten that fit in an Int128.
var WidePow10 = func() (powers [MaxDigits + 1]Int128) {
	powers[0] = Int128From(1)
	for i := 1; i < len(powers); i++ {
		powers[i], _ = powers[i-1].Mul(Int128From(10))
	}
	return powers
}()

// Int128From widens n.
func Int128From(n int64) Int128 { return Int128{Hi: n >> 63, Lo: uint64(n)} }

// Mul64 returns the exact product of a and b.
func Mul64(a, b int64) Int128 {
	hi, lo := bits.Mul64(uint64(a), uint64(b))
	return Int128{Hi: int64(hi) - a>>63&b - b>>63&a, Lo: lo}
}

// IsInt64 reports whether int64(x.Lo) is x.
func (x Int128) IsInt64() bool { return x.Hi == int64(x.Lo)>>63 }

// Add returns x + y, wrapping around. The sum of two numbers of MaxDigits digits may wrap, but
// then never to one that Fits.
func (x Int128) Add(y Int128) Int128 {
	lo, carry := bits.Add64(x.Lo, y.Lo, 0)
	return Int128{Hi: x.Hi + y.Hi + int64(carry), Lo: lo}
}

// Sub returns x - y, wrapping around as Add does.
func (x Int128) Sub(y Int128) Int128 {
	lo, borrow := bits.Sub64(x.Lo, y.Lo, 0)
	return Int128{Hi: x.Hi - y.Hi - int64(borrow), Lo: lo}
}

// Neg returns -x.
func (x Int128) Neg() Int128 { return Int128{}.Sub(x) }

// Abs returns x without its sign.
func (x Int128) Abs() Int128 {
	if x.Hi < 0 {
		return x.Neg()
	}
	return x
}

// Cmp returns -1, 0 or 1 as x is less than, equal to or greater than y.
func (x Int128) Cmp(y Int128) int {
	if x.Hi != y.Hi {
		return cmp.Compare(x.Hi, y.Hi)
	}
	return cmp.Compare(x.Lo, y.Lo)
}

// Fits reports whether x has at most the given number of digits.
func (x Int128) Fits(digits int) bool {
	size := x.Abs()
	return size.Hi >= 0 && size.Cmp(WidePow10[digits]) < 0
}

// Mul returns x * y, and whether that fits in 128 bits.
func (x Int128) Mul(y Int128) (Int128, bool) {
	a, b := x.Abs(), y.Abs()
	if b.Hi != 0 {
		a, b = b, a
	}
	hi, lo := bits.Mul64(a.Lo, b.Lo)
	over, cross := bits.Mul64(uint64(a.Hi), b.Lo)
	hi, carry := bits.Add64(hi, cross, 0)
	product := Int128{Hi: int64(hi), Lo: lo}
	fits := b.Hi == 0 && over == 0 && carry == 0 && product.Hi >= 0
	if x.Hi^y.Hi < 0 {
		product = product.Neg()
	}
	return product, fits
}

// QuoRem divides as Go's / and % do. y is not zero.
func (x Int128) QuoRem(y Int128) (quotient, remainder Int128) {
	a, b := x.Abs(), y.Abs()
	if b.Hi == 0 {
		quotient.Hi = int64(uint64(a.Hi) / b.Lo)
		quotient.Lo, remainder.Lo = bits.Div64(uint64(a.Hi)%b.Lo, a.Lo, b.Lo)
	} else {
		quotient.Lo = new(big.Int).Quo(a.Big(), b.Big()).Uint64()
		whole, _ := quotient.Mul(b)
		remainder = a.Sub(whole)
	}
	if x.Hi^y.Hi < 0 {
		quotient = quotient.Neg()
	}
	if x.Hi < 0 {
		remainder = remainder.Neg()
	}
	return quotient, remainder
}

// Big returns x as a big integer.
func (x Int128) Big() *big.Int {
	n := big.NewInt(x.Hi)
	return n.Add(n.Lsh(n, 64), new(big.Int).SetUint64(x.Lo))
}

// Float returns the double nearest to x / 10^scale.
func (x Int128) Float(scale int) float64 {
	const exactInteger, exactPower = 1 << 53, 22
	if n := int64(x.Lo); x.IsInt64() && (scale == 0 || -exactInteger <= n && n <= exactInteger && scale <= exactPower) {
		return float64(n) / math.Pow10(scale)
	}
	f, _ := new(big.Rat).SetFrac(x.Big(), WidePow10[scale].Big()).Float64()
	return f
}
