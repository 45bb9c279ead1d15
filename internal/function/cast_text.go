package function

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"

	"mrsql/internal/format/datetime"
	"mrsql/internal/format/number"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// fromText ignores spaces around a value.
func (c Conversion) fromText() (body, bool) {
	read := c.reader()
	return fallible(func(out *vector.Vector, args []*vector.Vector) error {
		for i := range out.Words {
			text := bytes.TrimSpace(args[0].Bytes(i))
			if read(out, i, text) || c.readAsInCode(out, i, text, read) {
				continue
			}
			if err := c.refuse(out, args[0], i); err != nil {
				return err
			}
		}
		return nil
	}), read != nil
}

// textReader sets row i of out from a text, and reports whether it could.
type textReader func(out *vector.Vector, i int, text []byte) bool

// readAsInCode reads the numbers of programs: 1_000, 0xFF and 0b101. Only a cast that was asked for does, as in a
// file such a text is more often a name.
func (c Conversion) readAsInCode(out *vector.Vector, i int, text []byte, read textReader) bool {
	if c.Exact || !c.To.IsNumber() {
		return false
	}
	n, isPrefixed := number.ParsePrefixed(text)
	if isPrefixed && c.To.Kind == tInt {
		out.Words[i] = n
		return true
	}
	plain, ok := number.WithoutSeparators(text)
	return ok && read(out, i, plain)
}

// reader returns nil if the type cannot be read.
func (c Conversion) reader() textReader {
	switch c.To.Kind {
	case tBool:
		return readBool
	case tInt, tDecimal:
		return c.readExact
	case tDouble:
		return c.readDouble
	case tDate, tTimestamp:
		return c.readTimestamp
	case tTime:
		return readTime
	case tInterval:
		return readInterval
	case types.Null, tText, tList, tStruct, tMap, tJSON, tBlob:
	}
	return nil
}

func readBool(out *vector.Vector, i int, text []byte) bool {
	// Each false word is followed by its true one.
	at := slices.IndexFunc([]string{"false", "true", "f", "t", "0", "1", "no", "yes", "n", "y"},
		func(word string) bool { return strings.EqualFold(word, stringOf(text)) })
	out.Words[i] = int64(at & 1)
	return at >= 0
}

func (c Conversion) readExact(out *vector.Vector, i int, text []byte) (ok bool) {
	if c.To.Kind == tInt {
		out.Words[i], ok = number.ParseInt(text)
		if ok {
			return true
		}
	}
	x, exact, ok := number.ParseDecimal(text, int(c.To.Scale))
	ok = ok && fits(x, c.To) && (exact || !c.Exact)
	if ok {
		out.SetInt128(i, x)
	}
	return ok
}

func (c Conversion) readDouble(out *vector.Vector, i int, text []byte) bool {
	f, ok := number.ParseDouble(text)
	out.Floats()[i] = f
	return ok && (!c.Exact || keepsDigits(f, text))
}

// keepsDigits reports whether the double that was read from text stands for all its digits. An integer must
// also leave its neighbours apart, or adding 1 to a long id would not change it.
func keepsDigits(f float64, text []byte) bool {
	const safeDigits, largestSafe = 15, 1 << 53
	if len(text) <= safeDigits {
		return true
	}
	if math.Abs(f) >= largestSafe && !bytes.ContainsAny(text, "eE") {
		return false
	}
	return significant(stringOf(text)) == significant(strconv.FormatFloat(f, 'e', -1, 64))
}

func significant(numeral string) string {
	mantissa, _, _ := strings.Cut(strings.ToLower(numeral), "e")
	return strings.Trim(strings.ReplaceAll(mantissa, ".", ""), "+-0")
}

func (c Conversion) readTimestamp(out *vector.Vector, i int, text []byte) bool {
	micros, _, ok := datetime.ParseTimestamp(text)
	if c.To.Kind == tTimestamp {
		out.Words[i] = micros
		return ok
	}
	days, time := types.SplitTimestamp(micros)
	out.Words[i] = days
	return ok && (time == 0 || !c.Exact)
}

func readTime(out *vector.Vector, i int, text []byte) (ok bool) {
	out.Words[i], ok = datetime.ParseTime(text)
	if ok {
		return true
	}
	micros, _, ok := datetime.ParseTimestamp(text)
	_, out.Words[i] = types.SplitTimestamp(micros)
	return ok && bytes.IndexByte(text, ':') >= 0
}

func readInterval(out *vector.Vector, i int, text []byte) bool {
	p, ok := datetime.ParseInterval(text)
	out.SetInterval(i, p)
	return ok
}
