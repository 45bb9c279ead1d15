package function

import (
	"math/bits"

	"mrsql/internal/vector"
)

// In returns the strict kernel of x IN (list), for constants of x's type t.
func In(t vector.Type, list []vector.Value) Kernel {
	s := &set{members: vector.New(t), exact: vector.HashIsExact([]vector.Type{t})}
	for _, v := range list {
		if v.Null {
			s.hasNull = true
		} else {
			s.members.AppendValue(v)
		}
	}
	s.index()
	return s.test
}

// set is an open-addressed hash table, sparse so that a value that is no member mostly meets an empty slot.
type set struct {
	members        *vector.Vector
	hashes         []uint64
	slots          []int32 // a member's row plus 1
	exact, hasNull bool
	probes         []uint64
}

func (s *set) index() {
	const slotsPerMember = 8
	s.hashes = make([]uint64, s.members.Len())
	vector.Hash(s.hashes, []*vector.Vector{s.members})
	s.slots = make([]int32, 1<<bits.Len(uint(max(slotsPerMember*len(s.hashes), 255))))
	for i, hash := range s.hashes {
		s.slots[s.find(hash, s.members, i)] = int32(i + 1)
	}
}

// find returns the slot that holds row i of v, or else the empty one where it belongs.
func (s *set) find(hash uint64, v *vector.Vector, i int) uint64 {
	mask := uint64(len(s.slots) - 1)
	for slot := hash & mask; ; slot = (slot + 1) & mask {
		member := int(s.slots[slot]) - 1
		if member < 0 || s.hashes[member] == hash && (s.exact || vector.Compare(s.members, member, v, i) == 0) {
			return slot
		}
	}
}

func (s *set) test(out *vector.Vector, args []*vector.Vector) error {
	result := out.Words
	s.probes = vector.Resize(s.probes, len(result))
	vector.Hash(s.probes, args[:1])
	slots, mask := s.slots, uint64(len(s.slots)-1)
	for i, hash := range s.probes {
		if result[i] = 0; slots[hash&mask] != 0 {
			result[i] = vector.BoolWord(slots[s.find(hash, args[0], i)] != 0)
		}
	}
	if s.hasNull {
		nulls := out.MakeNulls()
		for i, found := range result {
			nulls[i] = found == 0
		}
	}
	return nil
}
