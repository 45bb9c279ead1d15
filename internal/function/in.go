package function

import (
	"math/bits"
	"slices"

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
		if result[i] = 0; slots[hash&mask] != 0 {
			result[i] = types.BoolWord(slots[s.find(hash, v, i)] != 0)
		}
	}
}

// smallSet is a hash table without collisions, so that a test is one lookup and no branch. The key of a text is its
// length and its first bytes; a longer text that is found is then compared whole.
type smallSet struct {
	// keys has a member's key in every slot. In all but its own slot, no lookup can find it.
	keys       []int64
	multiplier uint64
	shift      uint8
	long       []string
}

const keyBytes = 7

// newSmallSet returns nil for members that are too many, or that words do not tell apart.
func newSmallSet(members *vector.Vector) *smallSet {
	const mostMembers, attempts, spread = 24, 32, 0x9e3779b97f4a7c15
	n := members.Len()
	if n == 0 || n > mostMembers || members.Type.IsWide() || members.Type.Kind == tDouble {
		return nil
	}
	size := bits.Len(uint(n * n)) // with n² slots, at least every other multiplier has no collision
	s, keys := &smallSet{keys: make([]int64, 1<<size), shift: uint8(64 - size), multiplier: spread}, members.Words
	if members.Type.HasSpans() {
		keys = make([]int64, n)
		textKeys(keys, members)
		for i := range keys {
			if text := members.Text(i); len(text) > keyBytes {
				s.long = append(s.long, text)
			}
		}
	}
	for range attempts {
		if s.multiplier *= spread; s.fill(keys) {
			return s
		}
	}
	return nil
}

func (s *smallSet) slot(key int64) uint64 { return uint64(key) * s.multiplier >> (s.shift % 64) }

func (s *smallSet) fill(keys []int64) bool {
	for i := range s.keys {
		s.keys[i] = keys[0]
	}
	for _, key := range keys {
		s.keys[s.slot(key)] = key
	}
	return !slices.ContainsFunc(keys, func(key int64) bool { return s.keys[s.slot(key)] != key })
}

func textKeys(keys []int64, v *vector.Vector) {
	data := v.Data
	for i, span := range v.Words[:len(keys)] {
		at, length := vector.SpanOffset(span), vector.SpanLength(span)
		var start uint64
		if at+8 <= len(data) {
			start = load(data, at)
		} else {
			var padded [8]byte
			copy(padded[:], data[at:])
			start = load(padded[:], 0)
		}
		keys[i] = int64(start&firstBytes(length)&firstBytes(keyBytes) | uint64(min(length, 255))<<(8*keyBytes))
	}
}

func (s *smallSet) test(result []int64, v *vector.Vector) {
	keys, table := v.Words[:len(result)], *s
	if v.Type.HasSpans() {
		keys = result
		textKeys(keys, v)
	}
	for i, key := range keys {
		result[i] = types.BoolWord(table.keys[table.slot(key)] == key)
	}
	if s.long == nil {
		return
	}
	for i, found := range result {
		if found != 0 && len(v.Bytes(i)) > keyBytes {
			result[i] = types.BoolWord(slices.Contains(s.long, v.Text(i)))
		}
	}
}
