// Package wordloop has the loops over 64-bit words that most of a query's rows pass through.
//
// Each leaves as many of its first steps as it can take to an AVX2 kernel, and does the rest in portable Go.
package wordloop

import (
	"math"
	"math/bits"
)

// Gather sets dst[i] to src[rows[i]] for each of rows, and reports whether src has them all.
func Gather(dst, src []int64, rows []int32) bool {
	dst = dst[:len(rows)]
	done := gatherSIMD(dst, src, rows)
	return gather(dst[done:], src, rows[done:])
}

// GatherCodes is Gather for numbers of 32 bits.
func GatherCodes(dst, src, rows []int32) bool {
	dst = dst[:len(rows)]
	done := gatherCodesSIMD(dst, src, rows)
	return gather(dst[done:], src, rows[done:])
}

func gather[T int32 | int64](dst, src []T, rows []int32) bool {
	dst = dst[:len(rows)]
	for i, row := range rows {
		if uint(row) >= uint(len(src)) {
			return false
		}
		dst[i] = src[uint(row)]
	}
	return true
}

// Select returns in dst, which may be rows, each rows[i] for which values[i] is from low to high, low <= high.
func Select(dst, rows []int32, values []int64, low, high int64) []int32 {
	dst, values = dst[:len(rows)], values[:len(rows)]
	done, count := selectSIMD(dst, rows, values, low, high)
	for i := done; i < len(rows); i++ {
		dst[count] = rows[i]
		count += int(truth(uint64(values[i]-low) <= uint64(high-low)))
	}
	return dst[:count]
}

func truth(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

// Less sets dst[i] to 1 where a[i] < b[i], and to 0 elsewhere.
func Less(dst, a, b []int64) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := lessSIMD(dst, a, b); i < len(dst); i++ {
		dst[i] = truth(a[i] < b[i])
	}
}

// Add sets dst to the sums, and reports whether all fit.
func Add(dst, a, b []int64) bool {
	a, b = a[:len(dst)], b[:len(dst)]
	done, overflow := addSIMD(dst, a, b)
	for i := done; i < len(dst); i++ {
		x, y := a[i], b[i]
		dst[i] = x + y
		overflow |= (x ^ (x + y)) & (y ^ (x + y))
	}
	return overflow >= 0
}

// Subtract sets dst to the differences, and reports whether all fit.
func Subtract(dst, a, b []int64) bool {
	a, b = a[:len(dst)], b[:len(dst)]
	done, overflow := subtractSIMD(dst, a, b)
	for i := done; i < len(dst); i++ {
		x, y := a[i], b[i]
		dst[i] = x - y
		overflow |= (x ^ y) & (x ^ (x - y))
	}
	return overflow >= 0
}

// Multiply sets dst to the products, and reports whether the longest factors are so short that all must fit.
func Multiply(dst, a, b []int64) bool {
	a, b = a[:len(dst)], b[:len(dst)]
	done, aBits, bBits := multiplySIMD(dst, a, b)
	for i := done; i < len(dst); i++ {
		x, y := a[i], b[i]
		dst[i] = x * y
		aBits |= x ^ x>>63
		bBits |= y ^ y>>63
	}
	return bits.Len64(uint64(aBits))+bits.Len64(uint64(bBits)) < 63
}

// Bounds returns the least and the greatest value. If there is none, low is above high.
func Bounds(values []int64) (low, high int64) {
	low, high = math.MaxInt64, math.MinInt64
	for _, value := range values[boundsSIMD(values, &low, &high):] {
		low, high = min(low, value), max(high, value)
	}
	return low, high
}

// SumHighHalves adds up the upper 32 bits of the values, which in spans are the lengths.
func SumHighHalves(values []int64) int {
	done, sum := sumHighHalvesSIMD(values)
	for _, value := range values[done:] {
		sum += int64(uint64(value) >> 32)
	}
	return int(sum)
}
