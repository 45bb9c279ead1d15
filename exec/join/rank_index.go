package join

import (
	"math/bits"

	"mrsql/exec/shuffle"
	"mrsql/internal/memory"
	"mrsql/internal/vector"
)

// rankIndex numbers the groups of a dense integer key by counting the bits before its own in a bitmap.
// That is a perfect hash of a bit and a half for each possible key, and it keeps their order, so keys that
// come in order are looked up in order.
type rankIndex struct {
	*bitmap
	// before[i] counts the keys in words[:i].
	before []int32
	groups int
}

// lookUpsPerRow is generous, as clearing a small bitmap for nothing costs less than hashing many rows.
const lookUpsPerRow = 512

// newRankIndex returns the index of a build side's first key, or nil if that does not tell its groups apart.
func newRankIndex(build Build, filters []*Filter) (_ *rankIndex, err error) {
	summary := build.Shuffle.Summary()
	if len(build.Keys) == 0 || summary.NullKeys || !build.hasRange(0) {
		return nil, nil
	}
	if !build.suitsBitmap(build.firstRange(), lookUpsPerRow*float64(summary.Rows)) {
		return nil, nil
	}
	x := &rankIndex{}
	if len(filters) > 0 && filters[0].First == 0 {
		x.bitmap = filters[0].bitmap
	}
	if x.bitmap == nil {
		x.bitmap, err = newBitmap(build, build.Keys[0], build.firstRange())
		if err != nil {
			return nil, err
		}
	}

	x.before = make([]int32, len(x.words))
	for i, word := range x.words {
		x.before[i] = int32(x.groups)
		x.groups += bits.OnesCount64(word)
	}
	if len(build.Keys) > 1 && int64(x.groups) < summary.Rows {
		return nil, nil
	}
	return x, nil
}

func (x *rankIndex) held() int64 { return 12 * int64(len(x.words)) }

// rank sets groups[i] to the group of keys[rows[i]], which the index has.
func (x *rankIndex) rank(groups, rows []int32, keys []int64) {
	words, before, low := x.words, x.before[:len(x.words)], x.low
	groups = groups[:len(rows)]
	if uint64(x.groups) == x.span+1 {
		for i, row := range rows {
			groups[i] = int32(keys[row] - low)
		}
		return
	}
	for i, row := range rows {
		bit := uint64(keys[row] - low)
		groups[i] = before[bit/64] + int32(bits.OnesCount64(words[bit/64]&(1<<(bit%64)-1)))
	}
}

func (x *rankIndex) find(s *search, keys []int64) {
	s.rows = x.members(s.rows, keys)
	s.groups = s.groups[:len(s.rows)]
	x.rank(s.groups, s.rows, keys)
}

// indexByRank makes t the table of some partitions, whose key is at the given position.
func (t *Table) indexByRank(parts []part, key, workers int) error {
	t.unique = t.ranks.groups == t.Rows()
	if !t.unique {
		t.groups = memory.Resize(t.groups, t.Rows())
	}
	err := eachPart(parts, workers, func(_ int, p part) {
		keys := vector.New(t.layout.Types()[key])
		groups := make([]int32, min(p.Rows, partBatch))
		p.eachBatch(func(row int, refs []shuffle.Ref, records []shuffle.Record) {
			t.layout.Decode(keys, key, records)
			if !t.unique {
				t.ranks.rank(t.groups[row:], vector.All(len(refs)), keys.Words)
				return
			}
			t.ranks.rank(groups, vector.All(len(refs)), keys.Words)
			for i, ref := range refs {
				t.refs[groups[i]] = ref
			}
		})
	})
	if err != nil || t.unique {
		return err
	}
	return t.sortByGroup(parts, t.ranks.groups, workers)
}
