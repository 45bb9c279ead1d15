package shortlist

import (
	"mrsql/exec/operator"
	"mrsql/internal/expr"
	"mrsql/internal/vector"
	"mrsql/plan/stage"
)

// unknown is the number of a partition that found no room, or whose tag another has.
const unknown = -1

// partitions numbers the keys that it sees, as long as it has room.
type partitions struct {
	positions []int
	// most is how many keys there is room for, and mostKeyBytes the size of keys after which none is added.
	most, mostKeyBytes int
	keys               *vector.Batch
	slots              []slot

	batch          vector.Batch
	hashes         []uint64
	numbers, added []int32
	// The rows that have a number, those numbers, and whether their keys differ after all.
	found, foundNumbers []int32
	differs             []bool
}

// slot is a place in a table with linear probing. It is empty while ordinal, which is a number plus one, is zero.
type slot struct {
	tag     uint32
	ordinal int32
}

const (
	firstSlots = 1 << 8
	// slotBytes is what a key takes of a table that has just grown.
	slotBytes = 4 * 8
	// mostPartitions is where a look-up costs about as much as the shuffle that it may spare.
	mostPartitions = 1 << 22
)

// newPartitions leaves room for the caller to hold otherBytes for each key, in an array that doubles.
func newPartitions(keys []expr.ColumnID, l operator.Link, room int64, otherBytes int) *partitions {
	return &partitions{
		positions:    stage.Positions(keys, l.Input),
		most:         int(min(room/2/int64(slotBytes+2*otherBytes), mostPartitions)),
		mostKeyBytes: int(min(room/4, vector.MaxText)),
		keys:         vector.NewBatch(l.Columns.Types(keys)),
		slots:        make([]slot, firstSlots),
	}
}

func (p *partitions) count() int { return p.keys.Len }

func (p *partitions) size() int64 { return int64(8*len(p.slots) + p.keys.Size()) }

// number returns the number of each row's partition.
func (p *partitions) number(b *vector.Batch) []int32 {
	p.batch.Len, p.batch.Columns = b.Len, p.batch.Columns[:0]
	for _, position := range p.positions {
		p.batch.Columns = append(p.batch.Columns, b.Columns[position])
	}
	p.hashes = vector.Resize(p.hashes, b.Len)
	vector.Hash(p.hashes, p.batch.Columns)
	if p.keys.Size() > p.mostKeyBytes {
		p.most = p.keys.Len
	}
	for 2*min(p.keys.Len+b.Len, p.most) > len(p.slots) {
		p.double()
	}
	p.findTags()
	p.keys.Append(&p.batch, p.added)
	p.compareKeys()
	return p.numbers
}

// find returns the slot that has a tag, or else the empty one where it belongs.
func find(slots []slot, tag uint32) *slot {
	mask := uint32(len(slots) - 1)
	at := tag & mask
	for slots[at].tag != tag && slots[at].ordinal != 0 {
		at = (at + 1) & mask
	}
	return &slots[at]
}

func (p *partitions) double() {
	slots := make([]slot, 2*len(p.slots))
	for _, s := range p.slots {
		if s.ordinal != 0 {
			*find(slots, s.tag) = s
		}
	}
	p.slots = slots
}

func (p *partitions) findTags() {
	p.numbers, p.added = vector.Resize(p.numbers, len(p.hashes)), p.added[:0]
	for row, hash := range p.hashes {
		s := find(p.slots, uint32(hash))
		if s.ordinal == 0 && p.keys.Len+len(p.added) < p.most {
			p.added = append(p.added, int32(row))
			*s = slot{tag: uint32(hash), ordinal: int32(p.keys.Len + len(p.added))}
		}
		p.numbers[row] = s.ordinal - 1
	}
}

func (p *partitions) compareKeys() {
	p.found, p.foundNumbers = p.found[:0], p.foundNumbers[:0]
	for row, number := range p.numbers {
		if number != unknown {
			p.found = append(p.found, int32(row))
			p.foundNumbers = append(p.foundNumbers, number)
		}
	}
	p.differs = vector.Resize(p.differs, len(p.found))
	clear(p.differs)
	for c, key := range p.batch.Columns {
		if !vector.MarkDistinct(p.differs, key, p.found, p.keys.Columns[c], p.foundNumbers) {
			continue
		}
		for i, row := range p.found {
			if p.differs[i] {
				p.numbers[row] = unknown
			}
		}
	}
}
