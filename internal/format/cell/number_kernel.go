package cell

import (
	"math"
	"math/bits"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// numberForm is the usual form of a number: an optional minus, digits without a leading zero, and
// perhaps the decimal mark and more digits.
type numberForm struct {
	kind  types.Kind
	point byte
	// whole and scale are the most digits before and after the mark.
	whole, scale int
}

func numberKernels(s *Spelling) kernels {
	f := &numberForm{kind: s.Type.Kind, point: s.point(), whole: types.WordDigits}
	switch f.kind {
	case types.Decimal:
		f.scale = int(s.Type.Scale)
		f.whole = min(int(s.Type.Precision), types.WordDigits) - f.scale
	case types.Double:
		f.whole = exactDigits
		f.scale = len(pow5) - 1
	case types.Int:
	case types.Null, types.Bool, types.Date, types.Time, types.Timestamp, types.Interval, types.Text, types.List,
		types.Struct, types.Map, types.JSON, types.Blob:
		return kernels{}
	}
	if f.whole < 1 || s.Thousands == string(f.point) {
		return kernels{}
	}
	return kernels{f.simdKernels(), f.convert}
}

func (f *numberForm) convert(words, spans []int64, data []byte, rows, left []int32) []int32 {
	for _, row := range rows {
		at := vector.SpanOffset(spans[row])
		end := at + vector.SpanLength(spans[row])
		if at == end {
			left = append(left, row)
			continue
		}
		minus := types.BoolWord(data[at] == '-')
		at += int(minus)
		digits, whole := readDigits(0, data, at, end)
		ok := uint(whole-1) < uint(f.whole) && (whole == 1 || data[at] != '0')
		scale := 0
		at += whole
		if at < end && ok {
			ok = data[at] == f.point
			digits, scale = readDigits(digits, data, at+1, end)
			ok = ok && uint(scale-1) < uint(f.scale) && at+1+scale == end &&
				(whole+scale < len(pow10) || isSmall(data[at-whole:end], whole+scale))
		}
		switch {
		case !ok, f.kind == types.Double && digits >= 1e17:
			left = append(left, row)
		case f.kind == types.Double:
			words[row] = int64(math.Float64bits(nearestDouble(digits, scale))) | minus<<63
		default:
			words[row] = (int64(digits*pow10[f.scale-scale]) ^ -minus) + minus
		}
	}
	return left
}

// isSmall reports whether a number of many digits starts with so many zeros that it fits a word.
func isSmall(cell []byte, digits int) bool {
	if cell[0] != '0' {
		return false
	}
	for _, c := range cell[2:][:digits-len(pow10)] {
		if c != '0' {
			return false
		}
	}
	return true
}

// readDigits appends to a number the digits from at on, before end, and counts them.
func readDigits(number uint64, data []byte, at, end int) (uint64, int) {
	for from := at; ; at += 8 {
		values := load(data, at) ^ zeros
		n := min(bits.TrailingZeros64(nonDigits(values))/8, end-at)
		number = number*pow10[n] + eightDigits(values<<uint(64-8*n))
		if n < 8 {
			return number, at + n - from
		}
	}
}

var pow5 = func() (powers [23]uint64) {
	powers[0] = 1
	for i := 1; i < len(powers); i++ {
		powers[i] = 5 * powers[i-1]
	}
	return powers
}()

// nearestDouble returns digits/10^scale, correctly rounded. Both are below 2^63 once the twos are
// out of the divisor, so one long division gives more than enough bits, and a remainder to break ties.
func nearestDouble(digits uint64, scale int) float64 {
	if digits == 0 {
		return 0
	}
	divisor := pow5[scale]
	up, down := bits.LeadingZeros64(digits)-2, bits.LeadingZeros64(divisor)
	quotient, remainder := bits.Div64(digits<<up, 0, divisor<<down)
	quotient |= uint64(types.BoolWord(remainder != 0))
	exponent := down - up - 64 - scale
	return float64(int64(quotient)) * math.Float64frombits(uint64(1023+exponent)<<52)
}
