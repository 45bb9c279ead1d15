package join

import (
	"bytes"
	"slices"
)

// ranking gives words to the values of a bound that no word orders, such as texts. A key of the build
// side gets an odd number, and any other key the even number between its neighbours'.
type ranking struct {
	// The key of entry e is keys[starts[e]:starts[e+1]].
	keys   []byte
	starts []int
	sorted []int32
}

func newRanking(entries int) *ranking { return &ranking{starts: make([]int, 1, entries+1)} }

// add takes the key of the next entry.
func (r *ranking) add(key []byte) {
	r.keys = append(r.keys, key...)
	r.starts = append(r.starts, len(r.keys))
}

func (r *ranking) key(entry int32) []byte { return r.keys[r.starts[entry]:r.starts[entry+1]] }

// rank sorts the keys, once all are added, and gives each entry its word.
func (r *ranking) rank(give func(entry int32, word int64)) {
	r.sorted = make([]int32, len(r.starts)-1)
	for e := range r.sorted {
		r.sorted[e] = int32(e)
	}
	slices.SortFunc(r.sorted, func(a, b int32) int { return bytes.Compare(r.key(a), r.key(b)) })
	first := 0
	for i, e := range r.sorted {
		if !bytes.Equal(r.key(e), r.key(r.sorted[first])) {
			first = i
		}
		give(e, int64(2*first+1))
	}
}

// probeWord returns the greatest word of the entries whose keys are below key or, unless strict, equal to it.
func (r *ranking) probeWord(key []byte, strict bool) int64 {
	below, found := slices.BinarySearchFunc(r.sorted, key, func(e int32, key []byte) int { return bytes.Compare(r.key(e), key) })
	if found && !strict {
		return int64(2*below + 1)
	}
	return int64(2 * below)
}

func (r *ranking) size() int64 { return int64(cap(r.keys) + 8*cap(r.starts) + 4*cap(r.sorted)) }
