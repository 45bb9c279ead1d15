//go:build !purego

package wordloop

import (
	"math"
	"slices"

	"golang.org/x/sys/cpu"
)

//go:generate go run -C ../format/kernels . -kernel wordloop -out ../../wordloop/simd_amd64.s

// step is how many values a kernel takes at once.
const step = 8

// wholeSteps returns how many of n values are for a kernel.
func wholeSteps(n int) int {
	if !cpu.X86.HasAVX2 {
		return 0
	}
	return n &^ (step - 1)
}

// lastRow bounds the rows of a gather, so that a negative one is above it.
func lastRow(length int) uint64 { return uint64(min(length-1, math.MaxInt32)) }

// gatherSIMD stops before a step with a row that src lacks, for the portable loop to find.
func gatherSIMD(dst, src []int64, rows []int32) int {
	done := wholeSteps(len(rows))
	if done == 0 || len(src) == 0 {
		return 0
	}
	return gatherAVX2(done, dst, src, rows, lastRow(len(src)))
}

func gatherCodesSIMD(dst, src, rows []int32) int {
	done := wholeSteps(len(rows))
	if done == 0 || len(src) == 0 {
		return 0
	}
	return gatherCodesAVX2(done, dst, src, rows, lastRow(len(src)))
}

// passing lists, for the bits that tell which of a step's values fail, the places of the others.
// The kernel packs two vectors into one, which leaves the values in the order of bitOf.
var passing = func() (table [1 << step][step]uint8) {
	bitOf := [step]int{0, 1, 4, 5, 2, 3, 6, 7}
	for failed := range table {
		places := table[failed][:0]
		for place, bit := range bitOf {
			if failed>>bit&1 == 0 {
				places = append(places, uint8(place))
			}
		}
	}
	return table
}()

func selectSIMD(dst, rows []int32, values []int64, low, high int64) (done, count int) {
	done = wholeSteps(len(rows))
	if done == 0 {
		return 0, 0
	}
	// With the sign bit turned over, a signed comparison orders distances as unsigned.
	return done, selectAVX2(done, dst, rows, values, low^math.MinInt64, (high-low)^math.MinInt64, &passing[0][0])
}

func lessSIMD(dst, a, b []int64) int {
	done := wholeSteps(len(dst))
	if done > 0 {
		lessAVX2(done, dst, a, b)
	}
	return done
}

func addSIMD(dst, a, b []int64) (done int, overflow int64) {
	done = wholeSteps(len(dst))
	if done == 0 {
		return 0, 0
	}
	return done, addAVX2(done, dst, a, b)
}

func subtractSIMD(dst, a, b []int64) (done int, overflow int64) {
	done = wholeSteps(len(dst))
	if done == 0 {
		return 0, 0
	}
	return done, subtractAVX2(done, dst, a, b)
}

func multiplySIMD(dst, a, b []int64) (done int, aBits, bBits int64) {
	done = wholeSteps(len(dst))
	if done > 0 {
		aBits, bBits = multiplyAVX2(done, dst, a, b)
	}
	return done, aBits, bBits
}

func boundsSIMD(values []int64, low, high *int64) int {
	done := wholeSteps(len(values))
	if done > 0 {
		var lows, highs [step]int64
		boundsAVX2(done, values, &lows[0], &highs[0])
		*low, *high = slices.Min(lows[:]), slices.Max(highs[:])
	}
	return done
}

func sumHighHalvesSIMD(values []int64) (done int, sum int64) {
	done = wholeSteps(len(values))
	if done == 0 {
		return 0, 0
	}
	return done, sumHighHalvesAVX2(done, values)
}

// The kernels take the first n values, which are one or more whole steps.

//go:noescape
func gatherAVX2(n int, dst, src []int64, rows []int32, last uint64) (done int)

//go:noescape
func gatherCodesAVX2(n int, dst, src, rows []int32, last uint64) (done int)

//go:noescape
func selectAVX2(n int, dst, rows []int32, values []int64, low, width int64, passing *uint8) (count int)

//go:noescape
func lessAVX2(n int, dst, a, b []int64)

//go:noescape
func addAVX2(n int, dst, a, b []int64) (overflow int64)

//go:noescape
func subtractAVX2(n int, dst, a, b []int64) (overflow int64)

//go:noescape
func multiplyAVX2(n int, dst, a, b []int64) (aBits, bBits int64)

//go:noescape
func boundsAVX2(n int, values []int64, lows, highs *int64)

//go:noescape
func sumHighHalvesAVX2(n int, values []int64) (sum int64)
