package join

import (
	"cmp"
	"slices"
	"sync/atomic"

	"mrsql/exec/shuffle"
	"mrsql/plan/stage"
)

// rangeIndex finds the entries of a group that meet a probe row's bounds. It has each group's entries
// in the order of the first bound, under a tree whose nodes hold the least word
// below them for every bound. So with one or two bounds, a search costs the height of the tree for each
// entry that it finds, however the intervals nest. It is safe for concurrent use.
type rangeIndex struct {
	bounds int
	// order holds the table's entry at each place.
	order []int32
	// levels[l][node*bounds+b] is the least word for bound b in the fanOut^l places of a node.
	levels [][]int64
	// rankings is nil for each bound that hasWords.
	rankings []*ranking
	// matches, if not nil, are those for which entries have been removed.
	matches Matches
}

const (
	fanOutBits = 2
	fanOut     = 1 << fanOutBits
)

// Overhead returns by how many times a join's memory may exceed that of its table, for a range index.
func Overhead(j *stage.Join) int64 {
	if len(j.Bounds) > 0 {
		return 3
	}
	return 1
}

// newRangeIndex indexes a table, and decodes at most batchRows of its records at a time.
func newRangeIndex(t *Table, bounds []*bound, batchRows int) *rangeIndex {
	x := &rangeIndex{bounds: len(bounds), rankings: make([]*ranking, len(bounds))}
	words := make([]int64, t.Rows()*len(bounds))
	for i, b := range bounds {
		x.rankings[i] = b.buildWords(t, batchRows, func(entry int32, word int64) { words[int(entry)*x.bounds+i] = word })
	}
	x.sort(t, words)

	leaves := make([]int64, 0, len(words))
	for _, entry := range x.order {
		leaves = append(leaves, words[int(entry)*x.bounds:][:x.bounds]...)
	}
	x.levels = [][]int64{leaves}
	for nodes := t.Rows(); nodes > 1; {
		nodes = (nodes + fanOut - 1) / fanOut
		x.levels = append(x.levels, make([]int64, nodes*x.bounds))
		for node := range nodes {
			x.summarize(len(x.levels)-1, node)
		}
	}
	return x
}

// buildWords gives the word of each entry of a table, and returns their ranking if it took one.
func (b *bound) buildWords(t *Table, batchRows int, give func(entry int32, word int64)) (ranks *ranking) {
	if !b.hasWords() {
		ranks = newRanking(t.Rows())
	}
	var records []shuffle.Record
	var key []byte
	for first := 0; first < t.Rows(); first += batchRows {
		records = records[:0]
		for e := first; e < min(first+batchRows, t.Rows()); e++ {
			records = append(records, t.record(int32(e)))
		}
		values := b.buildValues(records)
		for row := range records {
			if ranks == nil {
				give(int32(first+row), b.buildWord(values, row))
				continue
			}
			key = b.appendBuildKey(key[:0], values, row)
			ranks.add(key)
		}
	}
	if ranks != nil {
		ranks.rank(give)
	}
	return ranks
}

// sort sets the order, given the words of the entries.
func (x *rangeIndex) sort(t *Table, words []int64) {
	type member struct {
		word  int64
		entry int32
	}
	compare := func(a, b member) int {
		if a.word != b.word {
			return cmp.Compare(a.word, b.word)
		}
		return cmp.Compare(a.entry, b.entry)
	}
	x.order = make([]int32, 0, t.Rows())
	var members []member
	for group, end := range t.starts[1:] {
		members = slices.Grow(members[:0], int(end-t.starts[group]))
		for e := t.starts[group]; e < end; e++ {
			members = append(members, member{words[int(e)*x.bounds], e})
		}
		slices.SortFunc(members, compare)
		for _, m := range members {
			x.order = append(x.order, m.entry)
		}
	}
}

// summarize sets a node from its children.
func (x *rangeIndex) summarize(level, node int) {
	children := x.levels[level-1][node*fanOut*x.bounds:]
	children = children[:min(len(children), fanOut*x.bounds)]
	for b := range x.bounds {
		least := int64(buildWordOfNone)
		for i := b; i < len(children); i += x.bounds {
			least = min(least, atomic.LoadInt64(&children[i]))
		}
		atomic.StoreInt64(&x.levels[level][node*x.bounds+b], least)
	}
}

// remove keeps later searches from a place. Words only rise, so workers that race can leave a node
// too low, which costs a detour, but never too high.
func (x *rangeIndex) remove(place int) {
	for b := range x.bounds {
		atomic.StoreInt64(&x.levels[0][place*x.bounds+b], buildWordOfNone)
	}
	for level := 1; level < len(x.levels); level++ {
		x.summarize(level, place>>(level*fanOutBits))
	}
}

// next returns the first of the places from to to whose words are not above a probe row's, or else to.
func (x *rangeIndex) next(from, to int, words []int64) int {
	level, node := 0, from
	for node<<(level*fanOutBits) < to {
		for node%fanOut == 0 && level+1 < len(x.levels) {
			level, node = level+1, node/fanOut
		}
		for x.meets(level, node, words) {
			if level == 0 {
				return node
			}
			level, node = level-1, node*fanOut
		}
		node++
	}
	return to
}

func (x *rangeIndex) meets(level, node int, words []int64) bool {
	least := x.levels[level][node*len(words):][:len(words)]
	for b, word := range words {
		if atomic.LoadInt64(&least[b]) > word {
			return false
		}
	}
	return true
}

func (x *rangeIndex) size() int64 {
	size := int64(4 * len(x.order))
	for _, level := range x.levels {
		size += int64(8 * len(level))
	}
	for _, ranks := range x.rankings {
		if ranks != nil {
			size += ranks.size()
		}
	}
	return size
}
