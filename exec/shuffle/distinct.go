package shuffle

import (
	"bytes"
	"math/bits"

	"mrsql/internal/memory"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// Distinct drops the repeated records of one partition after another, without decoding or copying any.
type Distinct struct {
	shuffle  *Shuffle
	reserved int64

	pages *Pages
	// next is the place of the first record that has not been read.
	next Ref
	// slots is an open-addressing index, at most half full. A slot is the high half of a record's hash and
	// its number in kept, or 0. The first of kept stands for no record.
	slots []uint64
	kept  []Ref

	repeats []repeat
	records []Record
}

// repeat is a record that shares bits of its hash with an earlier one.
type repeat struct {
	ref     Ref
	earlier uint32
}

const (
	tagBits = 0xffffffff << 32
	// A slot and a Ref each take a word.
	slotBytes, refBytes = 8, 8
)

// NewDistinct returns a Distinct for one worker.
func (s *Shuffle) NewDistinct() *Distinct { return &Distinct{shuffle: s} }

// Serves reports whether a partition is in memory, and its equal rows are sure to have equal records.
func (d *Distinct) Serves(partition int) bool {
	for _, t := range d.shuffle.layout.types {
		if ordering := t.Ordering(); ordering != types.ByWord && ordering != types.ByInt128 && ordering != types.ByBytes {
			return false
		}
	}
	return len(d.shuffle.partitions[partition].runs) == 0
}

// Start begins a partition that d Serves.
func (d *Distinct) Start(partition int) {
	d.pages, d.next = &d.shuffle.partitions[partition].pages, Ref{}
	d.slots = memory.Resize(d.slots, 1<<bits.Len(uint(2*d.pages.Rows)))
	clear(d.slots)
	d.kept = memory.Resize(d.kept, d.pages.Rows+1)[:1]

	size := int64(cap(d.slots)*slotBytes + cap(d.kept)*refBytes)
	d.shuffle.env.Memory.Reserve(size - d.reserved)
	d.reserved = size
}

// Next implements Stream.
func (d *Distinct) Next() ([]Record, error) {
	first := len(d.kept)
	for len(d.kept) == first && int(d.next.Page) < len(d.pages.List) {
		d.probe()
		d.check()
	}
	d.records = d.records[:0]
	for _, ref := range d.kept[first:] {
		d.records = append(d.records, d.pages.At(ref))
	}
	return d.records, nil
}

// probe parts a batch of one page's records into kept and repeats, by their hashes. No branch depends on which a record is.
func (d *Distinct) probe() {
	page, ref := d.pages.List[d.next.Page], d.next
	slots, mask := d.slots, uint64(len(d.slots)-1)
	kept, keptCount := d.kept[:cap(d.kept)], uint64(len(d.kept))
	repeats, repeatCount := vector.Resize(d.repeats, vector.BatchRows), uint64(0)
	fetched := int(ref.Offset)
	for range vector.BatchRows {
		if int(ref.Offset) >= len(page) {
			ref = Ref{Page: ref.Page + 1}
			break
		}
		if int(ref.Offset) >= fetched {
			fetched = fetchStride(page, fetched)
		}
		r := Record(page[ref.Offset:])
		hash := r.Hash()
		at := hash & mask
		for min(slots[at], (slots[at]^hash)&tagBits) != 0 {
			at = (at + 1) & mask
		}
		slot := slots[at]
		isNew := uint64(types.BoolWord(slot == 0))
		slots[at] = slot | (hash&tagBits|keptCount)&-isNew
		kept[keptCount], repeats[repeatCount] = ref, repeat{ref, uint32(slot)}
		keptCount, repeatCount = keptCount+isNew, repeatCount+1-isNew
		ref.Offset += le.Uint32(r)
	}
	d.next, d.kept, d.repeats = ref, kept[:keptCount], repeats[:repeatCount]
}

// check keeps the rare record that differs from the one which it seemed to repeat.
func (d *Distinct) check() {
	for _, r := range d.repeats {
		if !bytes.Equal(d.pages.At(r.ref), d.pages.At(d.kept[r.earlier])) {
			d.keepIfNew(r.ref)
		}
	}
}

func (d *Distinct) keepIfNew(ref Ref) {
	r, mask := d.pages.At(ref), uint64(len(d.slots)-1)
	at := r.Hash() & mask
	for ; d.slots[at] != 0; at = (at + 1) & mask {
		if bytes.Equal(r, d.pages.At(d.kept[uint32(d.slots[at])])) {
			return
		}
	}
	d.slots[at] = r.Hash()&tagBits | uint64(len(d.kept))
	d.kept = append(d.kept, ref)
}

// Close gives back the memory.
func (d *Distinct) Close() {
	d.shuffle.env.Memory.Release(d.reserved)
	*d = Distinct{shuffle: d.shuffle}
}
