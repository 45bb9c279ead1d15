package function

import (
	"math/bits"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// In returns the strict kernel of x IN (list), for constants of x's type t.
func In(t types.Type, list []types.Value) Kernel {
	members := vector.New(t)
	for _, v := range list {
		if !v.Null {
			members.AppendValue(v)
		}
	}
	test := membership(members)
	return func(out *vector.Vector, args []*vector.Vector) error {
		test(out.Words, args[0])
		if members.Len() < len(list) {
			nulls := out.MakeNulls()
			for i, found := range out.Words {
				nulls[i] = found == 0
			}
		}
		return nil
	}
}

// membership returns a function that sets result to whether each row of v is among members.
func membership(members *vector.Vector) func(result []int64, v *vector.Vector) {
	if small := newSmallSet(members); small != nil {
		return small.test
	}
	s := &set{members: members, exact: vector.HashIsExact([]types.Type{members.Type})}
	s.index()
	return s.test
}

// set is an open-addressed hash table, sparse so that a value that is no member mostly meets an empty slot.
type set struct {
	members *vector.Vector
	hashes  []uint64
	slots   []int32 // a member's row plus 1
	exact   bool
	probes  []uint64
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

func (s *set) test(result []int64, v *vector.Vector) {
	s.probes = vector.Resize(s.probes, len(result))
	vector.Hash(s.probes, []*vector.Vector{v})
	slots, mask := s.slots, uint64(len(s.slots)-1)
	for i, hash := range s.probes {
		result[i] = 0
		if slots[hash&mask] != 0 {
			result[i] = types.BoolWord(slots[s.find(hash, v, i)] != 0)
		}
	}
}
