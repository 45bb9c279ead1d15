package join

import (
	"math/bits"
	"sync/atomic"

	"mrsql/exec/shuffle"
	"mrsql/internal/memory"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// Filter tells probe rows that cannot match. It is the bitmap of one integer-like key of modest range, or
// else a Bloom filter of all the keys, with the bounds of the first where it has any. Once built it is safe
// for concurrent use.
type Filter struct {
	// The filter tests the join's keys from First up to End.
	First, End int

	account *memory.Account
	bitmap  *bitmap
	// filled is the share of the bitmap's range that is set.
	filled float64
	bloom  []uint64
	// bounds, if not nil, is the range of the first key that it tests.
	bounds *keyRange
}

// bloomRowsPerWord gives 16 bits a row, of which three are set: about one false hit in a hundred.
const bloomRowsPerWord = 4

// bloomProbes is the probe rows for each build row from which a Bloom filter is likely to win back its cost.
const bloomProbes = 2

// NewFilters builds the filters of a build side for about so many probe rows, in about room bytes. A key's
// own bitmap needs no hash and no other column, so it goes before the Bloom filter of several keys, and often
// leaves that nothing to do.
func NewFilters(build Build, probeRows float64, room int64) ([]*Filter, error) {
	build = build.tuned()
	rows := build.Shuffle.Summary().Rows
	most := uint64(max(room/8/int64(len(build.Keys)), 1))
	var filters []*Filter
	for key, column := range build.Keys {
		if !build.hasRange(key) {
			continue
		}
		keys, err := build.rangeOf(key)
		if err != nil {
			return nil, err
		}
		if !build.suitsBitmap(keys, probeRows) || keys.bitmapWords() > most {
			continue
		}
		set, err := newBitmap(build, column, keys)
		if err != nil {
			return nil, err
		}
		filled := float64(set.count()) / (float64(keys.span) + 1)
		filters = append(filters, &Filter{First: key, End: key + 1, bitmap: set, filled: filled, bounds: &keys})
	}

	exact := len(filters) == 1 && len(build.Keys) == 1
	if !exact && bloomProbes*float64(rows) <= probeRows {
		bloom, err := newBloomFilter(build, min(uint64(rows)/bloomRowsPerWord+1, most))
		if err != nil {
			return nil, err
		}
		filters = append(filters, bloom)
	}
	for _, f := range filters {
		f.account = build.Memory
		f.account.Reserve(f.held())
	}
	return filters, nil
}

func newBloomFilter(build Build, words uint64) (*Filter, error) {
	f := &Filter{End: len(build.Keys), bloom: make([]uint64, words)}
	if build.hasRange(0) {
		f.bounds = new(build.firstRange())
	}
	return f, build.eachBatch(func(_ int, records []shuffle.Record) {
		for _, r := range records {
			word, pattern := bloomPlace(r.Hash(), len(f.bloom))
			atomic.OrUint64(&f.bloom[word], pattern)
		}
	})
}

// bloomPlace picks the word by the high bits of the hash, so that a partition's words lie together.
func bloomPlace(hash uint64, words int) (word, pattern uint64) {
	word, _ = bits.Mul64(hash, uint64(words))
	return word, 1<<(hash&63) | 1<<(hash>>6&63) | 1<<(hash>>12&63)
}

// Select returns the rows that may match, given the keys that the filter tests. rows and hashes are
// scratch, one element for each row.
func (f *Filter) Select(keys []*vector.Vector, rows []int32, hashes []uint64) []int32 {
	if f.bitmap != nil {
		return f.bitmap.members(rows, keys[0].Words)
	}
	bloom, n := f.bloom, 0
	vector.Hash(hashes, keys)
	for i, hash := range hashes {
		word, pattern := bloomPlace(hash, len(bloom))
		rows[n] = int32(i)
		n += int(types.BoolWord(bloom[word]&pattern == pattern))
	}
	if f.bounds == nil {
		return rows[:n]
	}
	kept, bounds := 0, *f.bounds
	for _, row := range rows[:n] {
		rows[kept] = row
		kept += int(types.BoolWord(uint64(keys[0].Words[row]-bounds.low) <= bounds.span))
	}
	return rows[:kept]
}

// Admits reports whether a row may match if the first key that the filter tests has a word from least to greatest.
func (f *Filter) Admits(least, greatest int64) bool {
	if f.bounds == nil {
		return true
	}
	least, greatest = max(least, f.bounds.low), min(greatest, f.bounds.low+int64(f.bounds.span))
	return least <= greatest && (f.bitmap == nil || f.bitmap.hasAny(rangeOf(least, greatest)))
}

// Cost ranks filters, the one to test first lowest: bitmaps, which need no hash, by how full they are.
func (f *Filter) Cost() float64 {
	if f.bitmap != nil {
		return f.filled
	}
	return 2
}

func (f *Filter) held() int64 {
	if f.bitmap != nil {
		return 8 * int64(len(f.bitmap.words))
	}
	return 8 * int64(len(f.bloom))
}

// Close gives back the filter's memory.
func (f *Filter) Close() { f.account.Release(f.held()) }

func (f *Filter) String() string {
	if f.bitmap != nil {
		return "min/max bitmap"
	}
	return "Bloom filter"
}
