package function

import (
	"math/bits"
	"slices"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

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
	ordering := members.Type.Ordering()
	if n == 0 || n > mostMembers || ordering != types.ByWord && ordering != types.ByBytes {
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
		s.multiplier *= spread
		if s.fill(keys) {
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
