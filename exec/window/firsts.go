package window

import (
	"bytes"
	"encoding/binary"

	"github.com/zeebo/xxh3"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// firsts finds the rows whose arguments occur for the first time in their partition. Over frames that
// start with the partition, DISTINCT is a filter for those.
//
// It answers at once from a set of the arguments seen. If that overflows, the answers for the rest of
// the partition wait for its end, and come from two sorts: by argument to find the firsts, then by row.
type firsts struct {
	out   *tape
	width int
	limit int

	// seen may also hold the keys of earlier partitions: each starts with its partition's number.
	seen       map[string]struct{}
	size, peak int
	partition  uint16
	overflowed bool
	// byKey holds the keys that seen lacks, each between its hash, which makes it quick to compare,
	// and its row; byRow holds rows.
	byKey, byRow *sorter

	arrived   int64
	answers   *vector.Vector
	key, last []byte
}

const (
	// setEntrySize is about what a map takes for a string, beside its bytes.
	setEntrySize = 56
	rowSize      = 8
	// smallSet is the most keys for which clearing the set is cheaper than making another.
	smallSet = 512
)

// newFirsts answers to out, for the first width arguments.
func newFirsts(b *builder, out *tape, width int) *firsts {
	return &firsts{
		out: out, width: width, limit: b.share(), seen: map[string]struct{}{},
		byKey: newSorter(b), byRow: newSorter(b), answers: vector.New(types.Bool.Type()),
	}
}

// push takes a batch, of which only the rows that pass count.
func (f *firsts) push(args []*vector.Vector, passes, marks []int64) error {
	for i, mark := range marks {
		if mark == newPartition {
			if err := f.settle(); err != nil {
				return err
			}
		}
		f.key = binary.BigEndian.AppendUint16(f.key[:0], f.partition)
		for _, v := range args[:f.width] {
			f.key = v.AppendKey(f.key, i, vector.Order{})
		}
		if err := f.take(passes[i] != 0); err != nil {
			return err
		}
	}
	f.out.store.track(&f.peak, f.size)
	return f.flush()
}

func (f *firsts) take(passes bool) error {
	f.arrived++
	if _, seen := f.seen[string(f.key)]; seen || !passes {
		if f.overflowed {
			return nil
		}
		return f.answer(false)
	}
	f.overflowed = f.overflowed || f.size > f.limit
	if f.overflowed {
		f.last = append(binary.BigEndian.AppendUint64(f.last[:0], xxh3.Hash(f.key)), f.key...)
		f.last = binary.BigEndian.AppendUint64(f.last, uint64(f.arrived-1))
		return f.byKey.add(f.last)
	}
	f.seen[string(f.key)] = struct{}{}
	f.size += len(f.key) + setEntrySize
	return f.answer(true)
}

func (f *firsts) answer(isFirst bool) error {
	f.answers.Words = append(f.answers.Words, types.BoolWord(isFirst))
	if f.answers.Len() < vector.BatchRows {
		return nil
	}
	return f.flush()
}

func (f *firsts) flush() error {
	defer f.answers.Reset(0)
	return f.out.appendColumn(f.answers, vector.All(f.answers.Len()))
}

// settle ends a partition.
func (f *firsts) settle() error {
	f.partition++
	if len(f.seen) > 2*smallSet {
		f.seen, f.size = map[string]struct{}{}, 0
	} else if len(f.seen) > smallSet || f.partition == 0 || f.size > f.limit/2 {
		clear(f.seen)
		f.size = 0
	}
	if !f.overflowed {
		return nil
	}
	f.overflowed = false
	if err := f.sortByRow(); err != nil {
		return err
	}
	return f.answerWaiting()
}

func (f *firsts) sortByRow() error {
	defer f.byKey.reset()
	n, err := f.byKey.sort()
	if err != nil {
		return err
	}
	for k := range n {
		entry, err := f.byKey.nth(k)
		if err != nil {
			return err
		}
		if key, row := entry[:len(entry)-rowSize], entry[len(entry)-rowSize:]; k == 0 || !bytes.Equal(key, f.last) {
			f.last = append(f.last[:0], key...)
			if err := f.byRow.add(row); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f *firsts) answerWaiting() error {
	defer f.byRow.reset()
	n, err := f.byRow.sort()
	if err != nil {
		return err
	}
	for k, row := 0, f.out.end+int64(f.answers.Len()); row < f.arrived; row++ {
		isFirst := false
		if k < n {
			next, err := f.byRow.nth(k)
			if err != nil {
				return err
			}
			isFirst = int64(binary.BigEndian.Uint64(next)) == row
			k += int(types.BoolWord(isFirst))
		}
		if err := f.answer(isFirst); err != nil {
			return err
		}
	}
	return f.flush()
}
