package aggregate

import (
	"encoding/binary"
	"math"
	"math/bits"
	"sort"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// A group's sketch is its distinct 32-bit hashes in order, while they are few. After that it is the
// registers of a HyperLogLog, whose standard error is 1.04 / sqrt(registers). Its length tells which.
const (
	hashSize     = 4
	mostHashes   = 256
	registerBits = 12
	registers    = 1 << registerBits
)

// sketches estimates counts of distinct values. A state is a span of data, with room after it up to
// the next power of two.
type sketches struct {
	slots[int64]
	data   []byte
	hashes []uint64
}

func newSketch(Function) accumulator { return &sketches{} }

func (*sketches) stateTypes() []types.Type { return []types.Type{textType} }

func (s *sketches) of(g int32) []byte {
	return s.data[vector.SpanOffset(s.states[g]):][:vector.SpanLength(s.states[g])]
}

// move gives group g new room, all zeros, of which it uses length bytes.
func (s *sketches) move(g int32, length, room int) []byte {
	s.states[g] = vector.Span(len(s.data), length)
	s.data = grown(s.data, len(s.data)+room)
	return s.of(g)
}

// registersOf returns group g's registers, first making them from its hashes if it has none.
func (s *sketches) registersOf(g int32) []byte {
	hashes := s.of(g)
	if len(hashes) == registers {
		return hashes
	}
	dense := s.move(g, registers, registers)
	for ; len(hashes) > 0; hashes = hashes[hashSize:] {
		register(dense, binary.LittleEndian.Uint32(hashes))
	}
	return dense
}

func register(dense []byte, hash uint32) {
	r := &dense[hash%registers]
	*r = max(*r, byte(bits.LeadingZeros32(hash|(registers-1))+1))
}

func (s *sketches) add(g int32, hash uint32) {
	old := s.of(g)
	if len(old) == registers {
		register(old, hash)
		return
	}
	n := len(old) / hashSize
	at := hashSize * sort.Search(n, func(k int) bool { return binary.LittleEndian.Uint32(old[hashSize*k:]) >= hash })
	switch {
	case at < len(old) && binary.LittleEndian.Uint32(old[at:]) == hash:
		return
	case n == mostHashes:
		register(s.registersOf(g), hash)
		return
	case n&(n-1) == 0:
		copy(s.move(g, len(old), max(2*len(old), hashSize)), old)
	}
	s.states[g] += vector.Span(0, hashSize)
	hashes := s.of(g)
	copy(hashes[at+hashSize:], hashes[at:])
	binary.LittleEndian.PutUint32(hashes[at:], hash)
}

func (s *sketches) Update(groups []int32, args []*vector.Vector) error {
	s.hashes = vector.Resize(s.hashes, len(groups))
	vector.Hash(s.hashes, args)
	for i, g := range groups {
		if !args[0].IsNull(i) {
			s.add(g, uint32(s.hashes[i]))
		}
	}
	return checkAddressable(len(s.data))
}

func (s *sketches) Merge(groups []int32, states []*vector.Vector) error {
	for i, g := range groups {
		other := states[0].Bytes(i)
		if len(other) == registers {
			dense := s.registersOf(g)
			for k, rank := range other {
				dense[k] = max(dense[k], rank)
			}
			continue
		}
		for ; len(other) > 0; other = other[hashSize:] {
			s.add(g, binary.LittleEndian.Uint32(other))
		}
	}
	return checkAddressable(len(s.data))
}

func (s *sketches) States(states []*vector.Vector, from, to int) {
	states[0].Reset(to - from)
	copy(states[0].Words, s.states[from:to])
	states[0].Borrow(s.data)
}

func (s *sketches) Results(result *vector.Vector, from, to int) error {
	result.Reset(to - from)
	for i := range result.Words {
		result.Words[i] = estimate(s.of(int32(from + i)))
	}
	return nil
}

func estimate(sketch []byte) int64 {
	if len(sketch) < registers {
		return int64(len(sketch) / hashSize)
	}
	var sum, empty float64
	for _, rank := range sketch {
		sum += 1 / float64(uint32(1)<<rank)
		empty += float64(types.BoolWord(rank == 0))
	}
	const bias, hashValues = 0.7213 / (1 + 1.079/registers), 1 << 32
	n := bias * registers * registers / sum
	if n <= 2.5*registers && empty > 0 {
		return int64(math.Round(registers * math.Log(registers/empty)))
	}
	// Among very many values, some share a hash.
	return int64(-hashValues * math.Log1p(-min(n, hashValues-1)/hashValues))
}

func (s *sketches) Reset() {
	s.slots.Reset()
	s.data = s.data[:0]
}

func (s *sketches) Size() int { return s.slots.Size() + len(s.data) }
