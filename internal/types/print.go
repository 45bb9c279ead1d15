package types

import (
	"encoding/binary"
	"math"
	"strconv"
)

func printBool(dst []byte, _ Type, d Datum) []byte { return strconv.AppendBool(dst, d.Word != 0) }

func printInt(dst []byte, _ Type, d Datum) []byte { return strconv.AppendInt(dst, d.Word, 10) }

func printDecimal(dst []byte, t Type, d Datum) []byte {
	return AppendDecimal(dst, d.Int128(), int(t.Scale))
}

func printDouble(dst []byte, _ Type, d Datum) []byte { return AppendDouble(dst, d.Float()) }

func printDate(dst []byte, _ Type, d Datum) []byte { return AppendDate(dst, d.Word) }

func printTime(dst []byte, _ Type, d Datum) []byte { return AppendTime(dst, d.Word) }

func printTimestamp(dst []byte, _ Type, d Datum) []byte { return AppendTimestamp(dst, d.Word) }

func printText(dst []byte, _ Type, d Datum) []byte { return append(dst, d.Bytes...) }

// AppendDecimal appends x / 10^scale with scale digits after the point.
func AppendDecimal(dst []byte, x Int128, scale int) []byte {
	if x.IsInt64() {
		return AppendScaled(dst, int64(x.Lo), scale)
	}
	if x.Hi < 0 {
		dst, x = append(dst, '-'), x.Neg()
	}
	digits := x.Big().Append(nil, 10)
	whole := len(digits) - scale
	if whole > 0 {
		dst, digits = append(dst, digits[:whole]...), digits[whole:]
	} else {
		dst = append(dst, '0')
	}
	if scale == 0 {
		return dst
	}
	dst = append(dst, '.')
	for ; whole < 0; whole++ {
		dst = append(dst, '0')
	}
	return append(dst, digits...)
}

// AppendDouble appends the shortest form that reads back as f: 2175.0, 0.0001, 1e+16, inf, nan.
func AppendDouble(dst []byte, f float64) []byte {
	size := math.Abs(f)
	switch {
	case math.IsNaN(f):
		return append(dst, "nan"...)
	case math.IsInf(f, 1):
		return append(dst, "inf"...)
	case math.IsInf(f, -1):
		return append(dst, "-inf"...)
	case size != 0 && (size < 1e-4 || size >= 1e16):
		return strconv.AppendFloat(dst, f, 'e', -1, 64)
	case size == 0 || size >= 1<<mantissaBits:
		return append(strconv.AppendFloat(dst, f, 'f', -1, 64), ".0"...)
	case f < 0:
		return appendShortest(append(dst, '-'), size)
	default:
		return appendShortest(dst, size)
	}
}

// AppendDate appends 2024-01-31.
func AppendDate(dst []byte, days int64) []byte {
	year, month, day := CivilFromDays(days)
	if year < 0 {
		dst, year = append(dst, '-'), -year
	}
	if year > 9999 {
		dst, year = strconv.AppendInt(dst, int64(year/10000), 10), year%10000
	}
	d := eightDigits(uint64(year*10000+month*100+day)) | eightZeros
	return append(dst, byte(d), byte(d>>8), byte(d>>16), byte(d>>24), '-', byte(d>>32), byte(d>>40), '-', byte(d>>48), byte(d>>56))
}

// AppendTime appends 08:15:00, and a fraction only if there is one. micros is not negative.
func AppendTime(dst []byte, micros int64) []byte {
	seconds, fraction := uint64(micros)/MicrosPerSecond, uint64(micros)%MicrosPerSecond
	hours := seconds / 3600
	if hours > 99 {
		dst, hours = strconv.AppendUint(dst, hours/100, 10), hours%100
	}
	const clock = 0x30303a30303a3030 // 00:00:00
	dst = binary.LittleEndian.AppendUint64(dst, eightDigits(hours*1e6+seconds/60%60*1e3+seconds%60)|clock)
	if fraction == 0 {
		return dst
	}
	digits := eightDigits(fraction * 100)
	dst = binary.LittleEndian.AppendUint64(append(dst, '.'), digits|eightZeros)
	return dst[:len(dst)-endingZeros(digits)]
}

// AppendTimestamp appends 2024-01-31 08:15:00.
func AppendTimestamp(dst []byte, micros int64) []byte {
	date, time := SplitTimestamp(micros)
	return AppendTime(append(AppendDate(dst, date), ' '), time)
}

func printInterval(dst []byte, _ Type, d Datum) []byte {
	p := d.Interval()
	start := len(dst)
	counts := [...]int32{p.Months / 12, p.Months % 12, p.Days}
	for i, unit := range [...]string{" year", " month", " day"} {
		if counts[i] == 0 {
			continue
		}
		dst = append(strconv.AppendInt(dst, int64(counts[i]), 10), unit...)
		if counts[i] != 1 && counts[i] != -1 {
			dst = append(dst, 's')
		}
		dst = append(dst, ' ')
	}
	switch {
	case p.Micros < 0:
		return AppendTime(append(dst, '-'), -max(p.Micros, -math.MaxInt64))
	case p.Micros > 0 || len(dst) == start:
		return AppendTime(dst, p.Micros)
	default:
		return dst[:len(dst)-1]
	}
}
