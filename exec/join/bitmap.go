package join

import (
	"math/bits"
	"slices"

	"mrsql/internal/types"
)

// bitmap is a set of the keys from low to low+span.
type bitmap struct {
	words []uint64
	keyRange
}

// keyRange is the integer-like keys from low to low+span.
type keyRange struct {
	low  int64
	span uint64
}

func rangeOf(low, high int64) keyRange { return keyRange{low: low, span: uint64(high - low)} }

// bitmapWords returns the size of the range's bitmap.
func (r keyRange) bitmapWords() uint64 { return r.span/64 + 1 }

const (
	// smallBitmap, in words, stays in some cache, and so beats hashing however sparse it is.
	smallBitmap = 1 << 20
	// lookUpsPerWord win back the time to clear a word of a bitmap.
	lookUpsPerWord = 8
	// sparseShare is the part of the memory that a bitmap with fewer keys than words may take.
	sparseShare = 32
)

// suitsBitmap reports whether the build side's keys in a range, if looked up so many times, are better held by
// a bitmap than by their hashes.
func (b Build) suitsBitmap(keys keyRange, lookUps float64) bool {
	sparse := min(int64(min(lookUps/lookUpsPerWord, smallBitmap)), b.Memory.Limit()/sparseShare/8)
	return keys.bitmapWords() <= uint64(max(b.Shuffle.Summary().Rows, sparse))
}

// newBitmap returns the set of one column of a build side, all of whose words are in a range. Each worker sets
// its bits in a copy of its own, which costs far less than an atomic operation for each key, so only as
// many work as can be spared a copy.
func newBitmap(build Build, column int, keys keyRange) (*bitmap, error) {
	rows := build.Shuffle.Summary().Rows
	spare := uint64(max(rows/2, min(2*rows, build.Memory.Limit()/sparseShare/8)))
	build.Workers = min(build.Workers, int(1+spare/keys.bitmapWords()))
	copies := make([][]uint64, build.Workers)
	for i := range copies {
		copies[i] = make([]uint64, keys.bitmapWords())
	}
	err := build.eachColumn(column, func(worker int, column []int64) {
		words := copies[worker]
		for _, key := range column {
			bit := uint64(key - keys.low)
			words[bit/64] |= 1 << (bit % 64)
		}
	})

	b := &bitmap{words: copies[0], keyRange: keys}
	for _, words := range copies[1:] {
		for i, word := range words {
			b.words[i] |= word
		}
	}
	return b, err
}

// count returns the number of keys.
func (b *bitmap) count() (n int) {
	for _, word := range b.words {
		n += bits.OnesCount64(word)
	}
	return n
}

// members returns the places of the keys that the set has. rows is scratch, one element for each key.
func (b *bitmap) members(rows []int32, keys []int64) []int32 {
	done, found := membersSIMD(rows, keys, b)
	return b.membersFrom(done, found, rows, keys)
}

// membersFrom goes on with members after the keys that are done, of which some were found.
func (b *bitmap) membersFrom(done, found int, rows []int32, keys []int64) []int32 {
	words, low := b.words, b.low
	for i := done; i < len(keys); i++ {
		bit := uint64(keys[i] - low)
		inRange := uint64(types.BoolWord(bit/64 < uint64(len(words))))
		rows[found] = int32(i)
		found += int(words[bit/64&-inRange] >> (bit % 64) & inRange)
	}
	return rows[:found]
}

// hasAny reports whether the set may have a key within a part of its range.
func (b *bitmap) hasAny(keys keyRange) bool {
	first := uint64(keys.low - b.low)
	return slices.ContainsFunc(b.words[first/64:(first+keys.span)/64+1], func(word uint64) bool { return word != 0 })
}
