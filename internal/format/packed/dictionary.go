package packed

import (
	"encoding/binary"

	"github.com/zeebo/xxh3"

	"mrsql/internal/vector"
)

const (
	// maxEntries keeps a dictionary in the processor's cache, and its entries few beside the rows of a block.
	maxEntries = 4096
	slotBits   = 14
	keyBytes   = 32
)

// key is a text of up to keyBytes, filled up with zeros, or else the hash of a text.
type key struct {
	a, b, c, d uint64
	length     int
}

// slotOf takes a key's words one by one, since the compiler keeps no struct of over four in registers.
func slotOf(a, b, c, d uint64) uint64 {
	sum := a*0x9e3779b97f4a7c15 + b*0xd6e8feb86659fd93 + c*0xa0761d6478bd642f + d*0xe7037ed1a0b428db
	return sum >> (64 - slotBits)
}

// keyMasks[n] keeps the first n bytes of a key.
var keyMasks = func() (masks [keyBytes + 1][4]uint64) {
	for n := range masks {
		for i := range n {
			masks[n][i/8] |= 0xff << (i % 8 * 8)
		}
	}
	return masks
}()

func wordOf(text *[keyBytes]byte, i int) uint64 { return binary.LittleEndian.Uint64(text[8*i:]) }

func keyOf(text []byte) key {
	if len(text) > keyBytes {
		return key{a: xxh3.Hash(text), length: len(text)}
	}
	var filled [keyBytes]byte
	copy(filled[:], text)
	return key{wordOf(&filled, 0), wordOf(&filled, 1), wordOf(&filled, 2), wordOf(&filled, 3), len(text)}
}

// dictionaryWriter numbers texts in the order in which it first sees them.
type dictionaryWriter struct {
	entries vector.Vector
	keys    []key
	// slots has 1 more than an entry's code, or 0.
	slots [1 << slotBits]uint16
}

func (w *dictionaryWriter) reset() {
	w.entries.Reset(0)
	w.keys = w.keys[:0]
	clear(w.slots[:])
}

func (w *dictionaryWriter) size() int {
	return w.entries.Size() + (keyBytes+8)*cap(w.keys) + 2*len(w.slots)
}

// encode sets the code of each row of v, and reports whether the dictionary had room for them.
func (w *dictionaryWriter) encode(codes []int64, v *vector.Vector) bool {
	var lengths int64
	for _, span := range v.Words {
		lengths |= span
	}
	findKnown := w.findKnown
	if vector.SpanLength(lengths) < 8 {
		findKnown = w.findKnownShort
	}

	for i := findKnown(codes, v.Words, v.Data); i < len(codes); i += findKnown(codes[i:], v.Words[i:], v.Data) {
		code, ok := w.findOrAdd(v.Bytes(i))
		if !ok {
			return false
		}
		codes[i] = int64(code)
		i++
	}
	return true
}

// findKnown sets codes for as long as the texts are in the first slot that it tries, and returns how many it did.
// No branch depends on a text's length.
func (w *dictionaryWriter) findKnown(codes, spans []int64, data []byte) int {
	keys := w.keys
	for i, span := range spans[:len(codes)] {
		at, length := vector.SpanOffset(span), vector.SpanLength(span)
		if length > keyBytes || at+keyBytes > len(data) {
			return i
		}
		text, masks := (*[keyBytes]byte)(data[at:]), &keyMasks[length]
		a, b, c, d := wordOf(text, 0)&masks[0], wordOf(text, 1)&masks[1], wordOf(text, 2)&masks[2], wordOf(text, 3)&masks[3]
		code := uint(w.slots[slotOf(a, b, c, d)]) - 1
		if code >= uint(len(keys)) {
			return i
		}
		if k := &keys[code]; k.a != a || k.b != b || k.c != c || k.d != d || k.length != length {
			return i
		}
		codes[i] = int64(code)
	}
	return len(codes)
}

// findKnownShort is findKnown for texts of under eight bytes.
func (w *dictionaryWriter) findKnownShort(codes, spans []int64, data []byte) int {
	keys := w.keys
	for i, span := range spans[:len(codes)] {
		at, length := vector.SpanOffset(span), vector.SpanLength(span)&7
		if at+8 > len(data) {
			return i
		}
		word := binary.LittleEndian.Uint64(data[at:at+8]) & keyMasks[length][0]
		code := uint(w.slots[slotOf(word, 0, 0, 0)]) - 1
		if code >= uint(len(keys)) || keys[code].a != word || keys[code].length != length {
			return i
		}
		codes[i] = int64(code)
	}
	return len(codes)
}

// findOrAdd is not ok if the text is new and the dictionary is full.
func (w *dictionaryWriter) findOrAdd(text []byte) (code int, ok bool) {
	k := keyOf(text)
	slot := slotOf(k.a, k.b, k.c, k.d)
	for ; w.slots[slot] != 0; slot = (slot + 1) % (1 << slotBits) {
		code = int(w.slots[slot]) - 1
		if w.keys[code] == k && (len(text) <= keyBytes || w.entries.Text(code) == string(text)) {
			return code, true
		}
	}
	if len(w.keys) == maxEntries {
		return 0, false
	}
	code = w.entries.Extend(1)
	w.entries.SetBytes(code, text)
	w.keys = append(w.keys, k)
	w.slots[slot] = uint16(code + 1)
	return code, true
}
