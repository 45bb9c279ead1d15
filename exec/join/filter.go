package join

import (
	"math/bits"
	"slices"

	"mrsql/exec/shuffle"
	"mrsql/internal/memory"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// Filter tells probe rows that cannot match. For one integer-like key of modest range it is a bitmap
// from the least key to the greatest; otherwise it is a Bloom filter, after a check of those bounds
// where the first key has any. Once built it is safe for concurrent use.
type Filter struct {
	account *memory.Account
	words   []uint64
	rows    int64
	bitmap  bool
	// The first key lies from low to low+span, if bounded.
	bounded bool
	low     int64
	span    uint64
}

const (
	// bloomRowsPerWord gives 16 bits a row, of which three are set: about one false hit in a hundred.
	bloomRowsPerWord = 4
	// smallBitmap, in words, fits in the cache, and so beats a Bloom filter however sparse it is.
	smallBitmap = 1 << 17
)

// NewFilter builds the filter of a build side whose keys are at the given positions, in at most room bytes.
func NewFilter(build *shuffle.Shuffle, keys []int, account *memory.Account, room int64) (*Filter, error) {
	summary := build.Summary()
	first := build.Layout().Types()[keys[0]]
	f := &Filter{account: account, rows: summary.Rows, low: summary.Min, span: uint64(summary.Max - summary.Min)}
	f.bounded = summary.Rows > 0 && first.Ordering() == types.ByWord
	most := uint64(max(room/8, 1))
	size := min(uint64(summary.Rows)/bloomRowsPerWord+1, most)
	if f.bounded && len(keys) == 1 && f.span/64 < min(max(smallBitmap, 4*size), most) {
		f.bitmap, size = true, f.span/64+1
	}
	f.words = make([]uint64, size)
	account.Reserve(f.Held())
	key := vector.New(first)
	for partition := range build.Partitions() {
		records := build.Read(partition, shuffle.Whole)
		err := shuffle.Drain(records, func(records []shuffle.Record) error {
			if f.bitmap {
				build.Layout().Decode(key, keys[0], records)
				f.addKeys(key.Words)
			} else {
				f.addHashes(records)
			}
			return nil
		})
		records.Close()
		if err != nil {
			return nil, err
		}
	}
	return f, nil
}

func (f *Filter) addKeys(keys []int64) {
	for _, key := range keys {
		bit := uint64(key - f.low)
		f.words[bit/64] |= 1 << (bit % 64)
	}
}

func (f *Filter) addHashes(records []shuffle.Record) {
	for _, r := range records {
		word, pattern := f.bloom(r.Hash())
		f.words[word] |= pattern
	}
}

// bloom picks the word by the high bits of the hash, so that a partition's words lie together.
func (f *Filter) bloom(hash uint64) (word, pattern uint64) {
	word, _ = bits.Mul64(hash, uint64(len(f.words)))
	return word, 1<<(hash&63) | 1<<(hash>>6&63) | 1<<(hash>>12&63)
}

// Select returns the rows whose keys may match. rows and hashes are scratch, one element for each row.
func (f *Filter) Select(keys []*vector.Vector, rows []int32, hashes []uint64) []int32 {
	n := 0
	if f.bitmap {
		last := uint64(len(f.words) - 1)
		for i, key := range keys[0].Words {
			bit := uint64(key - f.low)
			rows[n] = int32(i)
			n += int(f.words[min(bit/64, last)] >> (bit % 64) & uint64(types.BoolWord(bit <= f.span)))
		}
		return rows[:n]
	}
	vector.Hash(hashes, keys)
	for i, hash := range hashes {
		word, pattern := f.bloom(hash)
		rows[n] = int32(i)
		n += int(types.BoolWord(f.words[word]&pattern == pattern))
	}
	if !f.bounded {
		return rows[:n]
	}
	kept := 0
	for _, row := range rows[:n] {
		rows[kept] = row
		kept += int(types.BoolWord(uint64(keys[0].Words[row]-f.low) <= f.span))
	}
	return rows[:kept]
}

// Admits reports whether a row may match whose first key has a word from least to greatest.
func (f *Filter) Admits(least, greatest int64) bool {
	if !f.bounded {
		return true
	}
	least, greatest = max(least, f.low), min(greatest, f.low+int64(f.span))
	if least > greatest || !f.bitmap {
		return least <= greatest
	}
	words := f.words[uint64(least-f.low)/64 : uint64(greatest-f.low)/64+1]
	return slices.ContainsFunc(words, func(word uint64) bool { return word != 0 })
}

// Cost ranks filters, the one to test first lowest: bitmaps, which need no hash, by how full they are.
func (f *Filter) Cost() float64 {
	if f.bitmap {
		return min(float64(f.rows)/(float64(f.span)+1), 1)
	}
	return 2
}

// Held returns the filter's size.
func (f *Filter) Held() int64 { return 8 * int64(len(f.words)) }

// Close gives back the filter's memory.
func (f *Filter) Close() { f.account.Release(f.Held()) }

func (f *Filter) String() string {
	if f.bitmap {
		return "min/max bitmap"
	}
	return "Bloom filter"
}
