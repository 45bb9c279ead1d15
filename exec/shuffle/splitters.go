package shuffle

import (
	"bytes"
	"math"
	"slices"

	"mrsql/internal/types"
)

// splitters spread the records of a total order over partitions that follow one another, so that each is
// sorted within the cache. They come from the first keys that are written. If those mislead, one
// partition gets most records, and is sorted as a whole shuffle would be.
type splitters struct {
	// common starts all the sampled keys; cuts are the eight bytes after it at which partitions begin.
	common []byte
	cuts   []uint64
}

func newSplitters(keys *sortKeys, partitions int) *splitters {
	s := &splitters{common: bytes.Clone(keys.value(0))}
	words := make([]uint64, len(keys.places))
	for i := range words {
		key, n := keys.value(i), 0
		for n < min(len(key), len(s.common)) && key[n] == s.common[n] {
			n++
		}
		s.common = s.common[:n]
	}
	for i := range words {
		words[i] = wordAt(keys.value(i), len(s.common))
	}
	slices.Sort(words)
	for p := range partitions {
		s.cuts = append(s.cuts, words[p*len(words)/partitions])
	}
	return s
}

// route sets the partition of each key. words is room for as many.
func (s *splitters) route(partitions []int32, keys *sortKeys, words []uint64) {
	for i := range words {
		words[i] = s.wordOf(keys.value(i))
	}
	// A binary search without branches, a step at a time for all keys, so that no step waits for the one before.
	clear(partitions)
	for n := int32(len(s.cuts)); n > 1; n -= n / 2 {
		half, cuts := n/2, s.cuts[n/2:]
		for i, word := range words {
			partitions[i] += half & -int32(types.BoolWord(cuts[partitions[i]] <= word))
		}
	}
}

// wordOf returns what a key compares with the cuts by.
func (s *splitters) wordOf(key []byte) uint64 {
	switch bytes.Compare(key[:min(len(key), len(s.common))], s.common) {
	case -1:
		return 0
	case 1:
		return math.MaxUint64
	default:
		return wordAt(key, len(s.common))
	}
}
