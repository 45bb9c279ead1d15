package memory

import (
	"math"
	"strconv"
	"strings"

	"mrsql/internal/fault"
)

var units = [...]string{"B", "KB", "MB", "GB", "TB"}

// ParseSize reads a positive size such as 64B, 16KB or 1.5GB, in powers of 1024.
func ParseSize(text string) (int64, error) {
	spelled := strings.Replace(strings.ToUpper(strings.TrimSpace(text)), "IB", "B", 1)
	for power := len(units) - 1; power >= 0; power-- {
		number, found := strings.CutSuffix(spelled, units[power])
		if !found {
			continue
		}
		n, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
		n = math.Ldexp(n, 10*power)
		if err == nil && n >= 1 && n < math.MaxInt64/2 {
			return int64(n), nil
		}
		break
	}
	return 0, fault.New(fault.Usage, "%q is not a size; write one like 64B, 16KB, 128MB or 2GB", text)
}

// FormatSize prints n bytes for people, with at most one decimal.
func FormatSize(n int64) string {
	size, power := float64(n), 0
	for ; size >= 1024 && power < len(units)-1; power++ {
		size /= 1024
	}
	return strings.TrimSuffix(strconv.FormatFloat(size, 'f', 1, 64), ".0") + units[power]
}
