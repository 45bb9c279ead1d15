package function

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"mrsql/internal/fault"
	"mrsql/internal/types"
)

func sizeFunctions() []Function {
	return []Function{
		{
			Names:     "format_bytes formatreadablesize",
			Args:      "bytes",
			Doc:       "A size in powers of 1024, cut to one decimal.",
			Example:   "format_bytes(15000)",
			Result:    "14.6 KiB",
			overloads: one(takes(tInt).gives(tText, formatSize(1024, "KiB", "MiB", "GiB", "TiB", "PiB"))),
		},
		{
			Names:     "formatreadabledecimalsize",
			Args:      "bytes",
			Doc:       "A size in powers of 1000, cut to one decimal.",
			Example:   "formatReadableDecimalSize(15000)",
			Result:    "15.0 kB",
			overloads: one(takes(tInt).gives(tText, formatSize(1000, "kB", "MB", "GB", "TB", "PB"))),
		},
		{
			Names:     "parse_formatted_bytes",
			Args:      "text",
			Doc:       "The bytes of a size with its unit: `B`, `KB` to `TB`, or `KiB` to `TiB`.",
			Example:   "parse_formatted_bytes('1.5 KiB')",
			Result:    "1536",
			overloads: one(takes(tText).gives(tInt, tryWords(parseSize))),
		},
		{
			Names:     "bar",
			Args:      "x, min, max[, width]",
			Doc:       "A bar as long as x is far from min to max, filled with spaces to the width, which is 80 unless given.",
			Example:   "trim(bar(5, 0, 10, 5))",
			Result:    "██▌",
			overloads: one(takes(tDouble, tDouble, tDouble, tDouble).optional(1).gives(tText, tryTexts(drawBar))),
		},
	}
}

func formatSize(base uint64, units ...string) body {
	return texts(func(dst []byte, r row) []byte {
		size := types.Int128From(r.int(0)).Abs().Lo
		if r.int(0) < 0 {
			dst = append(dst, '-')
		}
		if size == 1 {
			return append(dst, "1 byte"...)
		}
		if size < base {
			return fmt.Appendf(dst, "%d bytes", size)
		}
		unit := 0
		for ; size >= base*base && unit < len(units)-1; unit++ {
			size /= base
		}
		return fmt.Appendf(dst, "%d.%d %s", size/base, size%base*10/base, units[unit])
	})
}

var sizeSyntax = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*([\d.]+(?:e-?\d+)?)\s*([a-z]+)\s*$`) })

var bytesPerUnit = map[string]float64{
	"b": 1, "byte": 1, "bytes": 1,
	"k": 1e3, "kb": 1e3, "kilobyte": 1e3, "kilobytes": 1e3, "kib": 1 << 10,
	"m": 1e6, "mb": 1e6, "megabyte": 1e6, "megabytes": 1e6, "mib": 1 << 20,
	"g": 1e9, "gb": 1e9, "gigabyte": 1e9, "gigabytes": 1e9, "gib": 1 << 30,
	"t": 1e12, "tb": 1e12, "terabyte": 1e12, "terabytes": 1e12, "tib": 1 << 40,
}

func parseSize(r row) (int64, error) {
	parts := sizeSyntax().FindStringSubmatch(strings.ToLower(r.text(0)))
	if parts == nil || bytesPerUnit[parts[2]] == 0 {
		return 0, fault.New(fault.Data, "%s is not a size with a unit, such as '1.5 MB' or '16 KiB'", quote(r.text(0)))
	}
	count, err := strconv.ParseFloat(parts[1], 64)
	size := count * bytesPerUnit[parts[2]]
	if err != nil || size >= math.MaxInt64 {
		return 0, fault.New(fault.Data, "cannot read the size %s as a BIGINT of bytes", quote(r.text(0)))
	}
	return int64(size), nil
}

var eighthsOfBlock = []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}

func drawBar(dst []byte, r row) ([]byte, error) {
	const usualWidth, widest = 80.0, 1000
	x, low, high, width := r.float(0), r.float(1), r.float(2), usualWidth
	if r.has(3) {
		width = r.float(3)
	}
	if math.IsNaN(width) || width < 1 || width > widest {
		return nil, fault.New(fault.Data, "the width of a bar must be from 1 to %d, not %g", widest, width)
	}

	length := width * (x - low) / (high - low)
	switch {
	case x > low && x >= high:
		length = width
	case x <= low || math.IsNaN(length):
		length = 0
	}
	eighths := int(8 * min(length, width))
	bar := strings.Repeat("█", eighths/8) + eighthsOfBlock[eighths%8]
	return append(dst, bar+strings.Repeat(" ", max(0, int(width)-(eighths+7)/8))...), nil
}
