package number

import (
	"math"
	"strings"

	"mrsql/internal/types"
)

// ParseLiteral types a number as DuckDB does in SQL: exact while 38 digits hold it, unless it has an
// exponent. A number too large for a double is not ok.
func ParseLiteral(spelled string) (types.Value, bool) {
	digits := []byte(spelled)
	if !strings.ContainsAny(spelled, "eE") {
		whole, fraction, hasPoint := strings.Cut(strings.TrimPrefix(spelled, "-"), ".")
		if n, ok := ParseInt(digits); ok && !hasPoint {
			return types.IntValue(n), true
		}
		precision := len(whole) + len(fraction)
		if x, _, ok := ParseDecimal(digits, min(len(fraction), types.MaxDigits)); ok && precision <= types.MaxDigits {
			if !hasPoint {
				precision = types.MaxDigits
			}
			return types.DecimalValue(types.DecimalOf(precision, len(fraction)), x), true
		}
	}
	f, ok := ParseDouble(digits)
	return types.DoubleValue(f), ok && !math.IsInf(f, 0)
}
