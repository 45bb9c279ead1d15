package aggregate

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"hash/maphash"
	"math"
	"slices"
	"unsafe"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// tally counts how often each group has each value that is not NULL, so it grows with the distinct values and not with
// the rows. A state is a group's entries: the sort key and the element, each after its length, and then the count.
type tally struct {
	// slots holds each group's last entry. Entries are numbered from 1, so that 0 is none.
	slots[int32]
	entries []tallied
	data    []byte
	// byHash finds an entry under the hash of its group and key, or else under the next free number.
	byHash map[uint64]int32
	seed   maphash.Seed

	// finish sets row i from a group's entries, which are in the order of their values.
	finish func(t *tally, result *vector.Vector, i int, entries []tallied)

	key, element []byte
	sorted       []tallied
}

type tallied struct {
	group, previous int32
	// key and element are spans of data.
	key, element int64
	count        int64
}

// talliedSize includes about what an entry takes in byHash.
const talliedSize = int(unsafe.Sizeof(tallied{})) + 24

func newTally(finish func(*tally, *vector.Vector, int, []tallied)) func(Function) accumulator {
	return func(Function) accumulator {
		return &tally{byHash: map[uint64]int32{}, seed: maphash.MakeSeed(), finish: finish}
	}
}

func (*tally) stateTypes() []types.Type { return []types.Type{textType} }

func (t *tally) bytes(span int64) []byte { return t.data[vector.SpanOffset(span):endOf(span)] }

func (t *tally) keep(b []byte) int64 {
	t.data = append(t.data, b...)
	return vector.Span(len(t.data)-len(b), len(b))
}

func (t *tally) add(group int32, key, element []byte, count int64) {
	hash := maphash.Bytes(t.seed, key) ^ uint64(group)<<32
	for at := t.byHash[hash]; at != 0; at = t.byHash[hash] {
		entry := &t.entries[at-1]
		if entry.group == group && bytes.Equal(t.bytes(entry.key), key) {
			entry.count += count
			return
		}
		hash++
	}
	entry := tallied{group: group, previous: t.states[group], key: t.keep(key), element: t.keep(element), count: count}
	t.entries = append(t.entries, entry)
	t.states[group] = int32(len(t.entries))
	t.byHash[hash] = t.states[group]
}

func (t *tally) Update(groups []int32, args []*vector.Vector) error {
	for i, g := range groups {
		if args[0].IsNull(i) {
			continue
		}
		t.key = args[0].AppendKey(t.key[:0], i, vector.Order{})
		t.element = args[0].AppendElement(t.element[:0], i)
		t.add(g, t.key, t.element, 1)
	}
	return checkAddressable(len(t.data))
}

func (t *tally) Merge(groups []int32, states []*vector.Vector) error {
	for i, g := range groups {
		state := values{data: states[0].Bytes(i)}
		for at := 0; at < len(state.data); {
			key := state.sizedAt(at)
			element := state.sizedAt(endOf(key))
			count, size := binary.Varint(state.data[endOf(element):])
			t.add(g, state.bytes(key), state.bytes(element), count)
			at = endOf(element) + size
		}
	}
	return checkAddressable(len(t.data))
}

// entriesOf returns a group's entries, which hold until the next call.
func (t *tally) entriesOf(group int) []tallied {
	t.sorted = t.sorted[:0]
	for at := t.states[group]; at != 0; at = t.entries[at-1].previous {
		t.sorted = append(t.sorted, t.entries[at-1])
	}
	return t.sorted
}

func (t *tally) States(states []*vector.Vector, from, to int) {
	v := states[0]
	v.Reset(to - from)
	for i := range v.Words {
		start := len(v.Data)
		for _, entry := range t.entriesOf(from + i) {
			v.Data = appendSized(v.Data, t.bytes(entry.key))
			v.Data = appendSized(v.Data, t.bytes(entry.element))
			v.Data = binary.AppendVarint(v.Data, entry.count)
		}
		v.Words[i] = vector.Span(start, len(v.Data)-start)
	}
}

func (t *tally) Results(result *vector.Vector, from, to int) error {
	result.Reset(to - from)
	for i := range result.Words {
		entries := t.entriesOf(from + i)
		slices.SortFunc(entries, func(a, b tallied) int { return bytes.Compare(t.bytes(a.key), t.bytes(b.key)) })
		t.finish(t, result, i, entries)
	}
	return checkAddressable(len(result.Data))
}

func (t *tally) Reset() {
	t.slots.Reset()
	t.entries, t.data = t.entries[:0], t.data[:0]
	clear(t.byHash)
}

func (t *tally) Size() int { return t.slots.Size() + talliedSize*len(t.entries) + len(t.data) }

func (t *tally) histogram(result *vector.Vector, i int, entries []tallied) {
	if len(entries) == 0 {
		result.SetNull(i)
		return
	}
	start := len(result.Data)
	for _, entry := range entries {
		result.Data = appendCount(result.Data, t.bytes(entry.element), entry.count)
	}
	result.Words[i] = vector.Span(start, len(result.Data)-start)
}

// appendCount appends an entry to a histogram.
func appendCount(histogram, element []byte, count int64) []byte {
	histogram = append(append(histogram, types.MarkValue), element...)
	return intType.AppendElement(histogram, types.Datum{Word: count})
}

func newMostFrequent(f Function) accumulator {
	return newTally(func(t *tally, result *vector.Vector, i int, entries []tallied) {
		if len(entries) == 0 {
			result.SetNull(i)
			return
		}
		slices.SortStableFunc(entries, func(a, b tallied) int { return cmp.Compare(b.count, a.count) })
		start := len(result.Data)
		for _, entry := range entries[:min(int64(len(entries)), f.Params[0].Word)] {
			result.Data = append(result.Data, t.bytes(entry.element)...)
		}
		result.Words[i] = vector.Span(start, len(result.Data)-start)
	})(f)
}

func (*tally) entropy(result *vector.Vector, i int, entries []tallied) {
	total, bits := 0.0, 0.0
	for _, entry := range entries {
		total += float64(entry.count)
	}
	for _, entry := range entries {
		count := float64(entry.count)
		bits += count / total * math.Log2(total/count)
	}
	result.Floats()[i] = bits
}
