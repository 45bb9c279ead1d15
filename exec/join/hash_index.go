package join

import (
	"math/bits"
	"sync/atomic"

	"mrsql/exec/shuffle"
	"mrsql/internal/memory"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// hashIndex finds the group of a hash by open addressing. A group has the number of the first record to
// have its hash, so some numbers have no group.
type hashIndex struct {
	// A slot is 0, or one more than a group in its lowest groupBits, under a tag from the group's hash. The
	// tag spares nearly all looks at other groups' records.
	slots     []uint32
	groupBits uint
	// Each partition has its own slots, so that partitions can be indexed in parallel.
	regions []region
}

type region struct{ first, size uint32 }

// Every row has two slots. Up to spareSlots more, which the cache can hold, make a small table's collisions rare.
const (
	spareSlots       = 1 << 15
	spareSlotsPerRow = 6
)

func (x *hashIndex) reset(parts []part, rows int) {
	x.groupBits = uint(bits.Len(uint(rows)))
	x.regions = x.regions[:0]
	slots := 0
	for _, p := range parts {
		size := 2*p.Rows + 1 + min(spareSlotsPerRow*p.Rows, spareSlots/len(parts))
		x.regions = append(x.regions, region{first: uint32(slots), size: uint32(size)})
		slots += size
	}
	x.slots = memory.Resize(x.slots, slots)
}

func (x *hashIndex) regionOf(hash uint64) region {
	return x.regions[shuffle.PartitionOf(hash, len(x.regions))]
}

// home returns the first slot to try. It goes by the low half of the hash, and the tag by the bits just
// above, as the highest are alike within a partition.
func (r region) home(hash uint64) uint32 {
	return r.first + uint32(uint64(uint32(hash))*uint64(r.size)>>32)
}

func (r region) after(at uint32) uint32 {
	if at+1 == r.first+r.size {
		return r.first
	}
	return at + 1
}

func (x *hashIndex) tag(hash uint64) uint32 { return uint32(hash>>32) << (x.groupBits & 31) }

// groupIn returns the group in a slot, and whether it has the tag.
func (x *hashIndex) groupIn(slot, tag uint32) (group int32, tagged bool) {
	return int32(slot^tag) - 1, (slot^tag)>>(x.groupBits&31) == 0
}

// indexByHash makes t the table of some partitions, all there are or only one.
func (t *Table) indexByHash(parts []part, workers int) error {
	t.hashes.reset(parts, t.Rows())
	t.groups = memory.Resize(t.groups, t.Rows())
	var repeats atomic.Bool
	err := eachPart(parts, workers, func(partition int, p part) {
		if t.insert(p, t.hashes.regions[partition]) {
			repeats.Store(true)
		}
	})
	t.unique = !repeats.Load()
	if err != nil || t.unique {
		return err
	}
	return t.sortByGroup(parts, t.Rows(), workers)
}

// insert notes the place and the group of each record of a partition, and reports whether any hash repeats.
func (t *Table) insert(p part, r region) (repeats bool) {
	x := &t.hashes
	clear(x.slots[r.first:][:r.size])
	row := int32(p.firstRow)
	p.Each(func(ref shuffle.Ref, record shuffle.Record) {
		ref.Page += p.firstPage
		hash := record.Hash()
		tag, own := x.tag(hash), row
		t.refs[own] = ref
		row++

		at := r.home(hash)
		for ; x.slots[at] != 0; at = r.after(at) {
			if group, tagged := x.groupIn(x.slots[at], tag); tagged && t.record(group).Hash() == hash {
				t.groups[own], repeats = group, true
				return
			}
		}
		x.slots[at], t.groups[own] = tag|uint32(own+1), own
	})
	return repeats
}

// findHashes looks up s.hashes. Each step is a loop of its own, so that the cache misses of many rows overlap.
func (t *Table) findHashes(s *search) {
	x := &t.hashes
	rows, groups := s.rows[:len(s.hashes)], s.groups[:len(s.hashes)]
	s.homes = vector.Resize(s.homes, len(s.hashes))
	homes := s.homes
	for i, hash := range s.hashes {
		homes[i] = x.regionOf(hash).home(hash)
	}
	prefetchElements(&s.ahead, t, x.slots, homes)

	n := 0
	for i, hash := range s.hashes {
		slot := x.slots[homes[i]]
		group, tagged := x.groupIn(slot, x.tag(hash))
		if types.BoolWord(slot != 0)&^types.BoolWord(tagged) != 0 {
			group, slot = x.nextTagged(hash)
		}
		rows[n], groups[n] = int32(i), group
		n += int(types.BoolWord(slot != 0))
	}
	s.rows, s.groups = rows[:n], groups[:n]
	t.confirm(s)
}

// nextTagged returns the first slot after a hash's home that has its tag, and the group in it, or else an empty slot.
func (x *hashIndex) nextTagged(hash uint64) (group int32, slot uint32) {
	r, tag := x.regionOf(hash), x.tag(hash)
	for at := r.after(r.home(hash)); ; at = r.after(at) {
		slot = x.slots[at]
		if group, tagged := x.groupIn(slot, tag); tagged || slot == 0 {
			return group, slot
		}
	}
}

// confirm checks the groups that were found by their tags against their whole hashes.
func (t *Table) confirm(s *search) {
	entries := s.groups
	if !t.unique {
		prefetchElements(&s.ahead, t, t.starts, s.groups)
		s.entries = vector.Resize(s.entries, len(s.groups))
		entries = s.entries
		for i, group := range s.groups {
			entries[i] = t.starts[group]
		}
	}
	s.refs = s.ahead.refsOf(t, s.refs, entries)

	records, n := vector.Resize(s.records, len(s.rows)), 0
	for i, row := range s.rows {
		group, record := s.groups[i], t.pages.At(s.refs[i])
		if hash := s.hashes[row]; record.Hash() != hash {
			group = t.groupOf(hash)
			if group < 0 {
				continue
			}
			record = t.record(t.firstEntry(group))
		}
		s.rows[n], s.groups[n], records[n] = row, group, record
		n++
	}
	s.rows, s.groups, s.records = s.rows[:n], s.groups[:n], records[:n]
}

// groupOf returns the group of a hash, or -1.
func (t *Table) groupOf(hash uint64) int32 {
	x := &t.hashes
	r, tag := x.regionOf(hash), x.tag(hash)
	for at := r.home(hash); x.slots[at] != 0; at = r.after(at) {
		if group, tagged := x.groupIn(x.slots[at], tag); tagged && t.record(t.firstEntry(group)).Hash() == hash {
			return group
		}
	}
	return -1
}
