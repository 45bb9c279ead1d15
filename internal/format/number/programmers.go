package number

import (
	"bytes"
	"strconv"
)

// WithoutSeparators returns 1000 for 1_000. It reports false unless b has underscores, each between two digits.
func WithoutSeparators(b []byte) ([]byte, bool) {
	if bytes.IndexByte(b, '_') < 0 {
		return nil, false
	}
	isDigit := func(i int) bool { return i >= 0 && i < len(b) && '0' <= b[i] && b[i] <= '9' }
	for i, c := range b {
		if c == '_' && (!isDigit(i-1) || !isDigit(i+1)) {
			return nil, false
		}
	}
	return bytes.ReplaceAll(b, []byte("_"), nil), true
}

// ParsePrefixed reads a whole number without a sign in hexadecimal, as 0xFF_FF, or in binary, as 0b101.
func ParsePrefixed(b []byte) (int64, bool) {
	if len(b) < 3 || b[0] != '0' || !bytes.ContainsAny(b[1:2], "xXbB") || b[2] == '_' {
		return 0, false
	}
	n, err := strconv.ParseInt(string(b), 0, 64)
	return n, err == nil
}
