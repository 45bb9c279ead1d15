//go:build !purego

package cell

import (
	"encoding/binary"
	"math/bits"

	"golang.org/x/sys/cpu"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

//go:generate go run -C ../kernels . -kernel cells -out ../cell/simd_amd64.s

// tables are the vectors that tell a SIMD function its form.
type tables [10][32]byte

// A simd function converts len(spans) cells, a multiple of four. For every four it sets a byte of
// misses, with a bit for each that is not of its form.
type simd func(words, spans []int64, data, misses []byte, t *tables)

// The first four take numbers of up to 8 bytes, the long ones up to 24.

//go:noescape
func plainAVX2(words, spans []int64, data, misses []byte, t *tables)

//go:noescape
func intsAVX2(words, spans []int64, data, misses []byte, t *tables)

//go:noescape
func decimalsAVX2(words, spans []int64, data, misses []byte, t *tables)

//go:noescape
func doublesAVX2(words, spans []int64, data, misses []byte, t *tables)

//go:noescape
func longDecimalsAVX2(words, spans []int64, data, misses []byte, t *tables)

//go:noescape
func longDoublesAVX2(words, spans []int64, data, misses []byte, t *tables)

//go:noescape
func datesAVX2(words, spans []int64, data, misses []byte, t *tables)

//go:noescape
func timestampsAVX2(words, spans []int64, data, misses []byte, t *tables)

// kernels makes kernels of SIMD functions, if the processor can run them.
func (t *tables) kernels(functions ...simd) (all []kernel) {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return nil
	}
	misses := make([]byte, vector.BatchRows/4)
	for _, convert := range functions {
		all = append(all, func(words, spans []int64, data []byte, rows, left []int32) []int32 {
			quartets := len(rows) / 4
			clear(misses[quartets:])
			convert(words[:4*quartets], spans[:4*quartets], data, misses, t)
			return append(appendMissed(left, misses, quartets), rows[4*quartets:]...)
		})
	}
	return all
}

func appendMissed(rows []int32, misses []byte, quartets int) []int32 {
	for at := 0; at < quartets; at += 8 {
		for mask := load(misses, at); mask != 0; mask &= mask - 1 {
			bit := bits.TrailingZeros64(mask)
			rows = append(rows, int32(4*(at+bit>>3)+bit&7))
		}
	}
	return rows
}

func (t *tables) setWords(row int, word uint64) {
	for i := 0; i < len(t[row]); i += 8 {
		binary.LittleEndian.PutUint64(t[row][i:], word)
	}
}

// noByte makes a shuffle give 0.
const noByte = 0x80

// setByte sets an entry of a table for byte shuffles, which look into each half on its own.
func (t *tables) setByte(row, i, value int) { t[row][i], t[row][16+i] = byte(value), byte(value) }

func (f *numberForm) simdKernels() []kernel {
	const pointRow, wholeRow, scaleRow, takenRow, powerRow = 0, 1, 2, 3, 4
	const largestPower, tooMany = 9, 100
	t := new(tables)
	t.setWords(pointRow, uint64(f.point)*lowBits^zeros)
	t.setWords(wholeRow, uint64(f.whole-1))
	t.setWords(scaleRow, uint64(f.scale))
	if f.kind == types.Decimal && f.scale > largestPower {
		return t.kernels(longDecimalsAVX2)
	}
	// By the place of the mark in a word that ends with the number, from 1, or 0 for none: how many
	// bytes it takes with the fraction, and the power of ten to multiply or divide by.
	for place := 0; place <= 8; place++ {
		scale := (8 - place) % 8
		if place > 0 && (scale == 0 || scale > f.scale) {
			t.setByte(takenRow, place, tooMany)
			continue
		}
		if place > 0 {
			t.setByte(takenRow, place, scale+1)
		}
		if f.kind == types.Decimal {
			scale = f.scale - scale
		}
		binary.LittleEndian.PutUint32(t[powerRow][4*place:], uint32(pow10[scale]))
	}
	switch {
	case f.kind == types.Double:
		return t.kernels(doublesAVX2, longDoublesAVX2)
	case f.scale == 0:
		return t.kernels(f.plain(t), intsAVX2, longDecimalsAVX2)
	case f.scale+len("0.") <= 8:
		return t.kernels(f.plain(t), decimalsAVX2, longDecimalsAVX2)
	}
	return t.kernels(decimalsAVX2, longDecimalsAVX2)
}

// plain fills the rows for a word that ends with a number of just f.scale decimals.
func (f *numberForm) plain(t *tables) simd {
	const textRow, limitRow, orderRow, lengthRow, moreRow = 5, 6, 7, 8, 9
	point, shortest := -1, 1
	if f.scale > 0 {
		point, shortest = 7-f.scale, f.scale+len("0.")
	}
	t.setWords(lengthRow, uint64(shortest))
	t.setWords(moreRow, uint64(min(8-shortest, f.whole-1)))
	for i := range 16 {
		switch place := i % 8; {
		case place > point:
			t.setByte(orderRow, i, i)
		case place > 0:
			t.setByte(orderRow, i, i-1)
		default:
			t.setByte(orderRow, i, noByte)
		}
		if i%8 == point {
			t.setByte(textRow, i, int(f.point^'0'))
		} else {
			t.setByte(limitRow, i, 9)
		}
	}
	return plainAVX2
}

func (f *momentForm) simdKernels(timed bool) []kernel {
	const marksRow, orderRow, monthRow, sinceRow, sinceHighRow = 0, 1, 2, 3, 4
	const otherGapRow, localRow, zonedRow, tailRow = 5, 6, 7, 8
	t := new(tables)
	t.setWords(marksRow, uint64(f.mark)*0x0101)
	first, second := f.marks()
	for i, from := range [16]int{
		f.year, f.year + 1, f.year + 2, f.year + 3, f.month, f.month + 1, f.day, f.day + 1,
		first, second, noByte, noByte, noByte, noByte, noByte, noByte,
	} {
		t.setByte(orderRow, i, from)
		t.setByte(monthRow, i, int(shortestMonth[i]))
		t.setByte(sinceRow, i, int(daysSinceMarch[i]))
		t.setByte(sinceHighRow, i, int(daysSinceMarch[i]>>8))
	}
	if !timed {
		return t.kernels(datesAVX2)
	}
	t.setWords(otherGapRow, ' ')
	if f.iso {
		t.setWords(otherGapRow, 'T')
		t.setWords(tailRow, uint64(len(".123456+01:00")))
	}
	t.setWords(localRow, uint64(-types.BoolWord(f.zones&Local != 0)))
	t.setWords(zonedRow, uint64(-types.BoolWord(f.zones&Zoned != 0)))
	return t.kernels(timestampsAVX2)
}
