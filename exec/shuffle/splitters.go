package shuffle

import (
	"bytes"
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
	words := make([]uint64, keys.len())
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

func (s *splitters) partitionOf(key []byte) int {
	if !bytes.HasPrefix(key, s.common) {
		if bytes.Compare(key, s.common) < 0 {
			return 0
		}
		return len(s.cuts) - 1
	}
	// A binary search without branches, which could not be predicted.
	word, at := wordAt(key, len(s.common)), 0
	for n := len(s.cuts); n > 1; n -= n / 2 {
		at += n / 2 & -int(types.BoolWord(s.cuts[at+n/2] <= word))
	}
	return at
}
