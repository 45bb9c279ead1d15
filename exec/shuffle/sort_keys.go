package shuffle

import (
	"bytes"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// Order is the columns to sort by.
type Order []SortKey

// SortKey is one of them.
type SortKey struct {
	Column int
	vector.Order
}

// AppendKey appends the bytes by which a row compares.
func (o Order) AppendKey(dst []byte, b *vector.Batch, row int) []byte {
	for _, key := range o {
		dst = b.Columns[key.Column].AppendKey(dst, row, key.Order)
	}
	return dst
}

// A sort key ends with a sequence number, the task's and then the row's, so that equal rows come out
// in the order of the input however tasks were scheduled.
const (
	sequenceBytes = 8
	rowBits       = 36
)

// sortKeys builds the sort keys of a writer's batches. For a top-N it also drops the rows that come
// after the last one that can still be kept.
type sortKeys struct {
	keyBuffer
	spec     *Spec
	sequence uint64

	last      []byte
	rows      []int32
	survivors [2]*vector.Batch
}

func newSortKeys(spec *Spec) sortKeys {
	var order Order
	for _, column := range spec.Keys {
		order = append(order, SortKey{Column: column})
	}
	return sortKeys{spec: spec, keyBuffer: keyBuffer{order: append(order, spec.Order...)}}
}

func (k *sortKeys) setLast(key []byte) {
	if k.last == nil || bytes.Compare(key, k.last) < 0 {
		k.last = append(k.last[:0], key...)
	}
}

// build makes the keys of b's rows, and returns the rows that it kept.
func (k *sortKeys) build(b *vector.Batch, hashes []uint64) *vector.Batch {
	if len(k.spec.Keys) == 0 {
		hashes = nil
	}
	k.fill(b, hashes, k.sequence)
	k.sequence += uint64(b.Len)
	if k.last == nil {
		return b
	}
	k.rows = k.rows[:0]
	for i := range b.Len {
		if bytes.Compare(k.at(i), k.last) <= 0 {
			k.places[len(k.rows)] = k.places[i]
			k.rows = append(k.rows, int32(i))
		}
	}
	k.places = k.places[:len(k.rows)]
	return k.keep(1, b)
}

// dropLate drops, without building their keys, the rows whose first sort column alone is too late.
func (k *sortKeys) dropLate(b *vector.Batch) *vector.Batch {
	if k.last == nil || len(k.spec.Order) == 0 {
		return b
	}
	first := k.spec.Order[0]
	v := b.Columns[first.Column]
	last, ok := vector.KeyWord(k.last, v.Type, first.Order)
	if !ok {
		return b
	}
	k.rows = k.rows[:0]
	isDouble := v.Type.Ordering() == types.ByDouble
	for i, word := range v.Words {
		if isDouble {
			word = types.OrderedDouble(word)
		}
		if word == last || (word > last) == first.Descending || v.IsNull(i) {
			k.rows = append(k.rows, int32(i))
		}
	}
	return k.keep(0, b)
}

// keep returns k.rows of b, in survivors[slot] if they are not all.
func (k *sortKeys) keep(slot int, b *vector.Batch) *vector.Batch {
	if len(k.rows) == b.Len {
		return b
	}
	if k.survivors[slot] == nil {
		k.survivors[slot] = vector.NewBatch(b.Types())
	}
	k.survivors[slot].Gather(b, k.rows)
	return k.survivors[slot]
}
