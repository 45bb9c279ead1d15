package parquet

import (
	"bytes"
	"slices"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// suitsDictionary reports whether the values of a type are apt to repeat.
func suitsDictionary(t types.Type) bool {
	return t.HasSpans() || t.Kind == types.Int || t.Kind == types.Date || t.Kind == types.Decimal && !t.IsWide()
}

// dictionaryBuilder numbers distinct values in the order in which they come.
type dictionaryBuilder struct {
	entries *vector.Vector
	hashes  []uint64
	// slots is a table with linear probing, of codes plus one. Its length is a power of two, and at most half is used.
	slots []int32
}

const (
	// So many slots keep the few values of a flag or a status from colliding.
	leastSlots = 512
	// entryBytes is an entry's word, its hash and two slots.
	entryBytes = 24
)

func newDictionaryBuilder(t types.Type) *dictionaryBuilder {
	if t.Kind == types.JSON {
		t = types.Blob.Type() // as validJSON gives it
	}
	return &dictionaryBuilder{entries: vector.New(t), slots: make([]int32, leastSlots)}
}

func (d *dictionaryBuilder) held() int { return entryBytes*len(d.hashes) + len(d.entries.Data) }

// reset empties the dictionary, and gives up its room for text if that is far above what is usual.
func (d *dictionaryBuilder) reset(usualBytes int) {
	if cap(d.entries.Data) > 2*usualBytes {
		d.entries = vector.New(d.entries.Type)
	}
	d.entries.Reset(0)
	d.hashes = d.hashes[:0]
	clear(d.slots)
}

// appendCodes appends the code of each value, none NULL, given its vector.Hash. That is exact for all but texts.
func (d *dictionaryBuilder) appendCodes(codes []int32, values *vector.Vector, hashes []uint64) []int32 {
	codes = slices.Grow(codes, len(hashes))
	added := codes[len(codes):][:len(hashes)]
	d.guess(added, hashes)

	isExact := !values.Type.HasSpans()
	for row, code := range added {
		if code < 0 || !isExact && !d.hasText(code, values.Bytes(row)) {
			added[row] = d.find(values, row, hashes[row])
		}
	}
	return codes[:len(codes)+len(added)]
}

// guess gives each row the entry in its first slot if that has its hash, and otherwise -1.
func (d *dictionaryBuilder) guess(codes []int32, hashes []uint64) {
	slots, known := d.slots, d.hashes
	mask := uint64(len(slots) - 1)
	for row, hash := range hashes {
		code := slots[hash&mask] - 1
		if code >= 0 && known[code] != hash {
			code = -1
		}
		codes[row] = code
	}
}

func (d *dictionaryBuilder) hasText(code int32, text []byte) bool {
	return bytes.Equal(d.entries.Bytes(int(code)), text)
}

// find returns the code of a row's value, which it adds if it is new.
func (d *dictionaryBuilder) find(values *vector.Vector, row int, hash uint64) int32 {
	mask := uint64(len(d.slots) - 1)
	for slot := hash & mask; ; slot = (slot + 1) & mask {
		code := d.slots[slot] - 1
		if code < 0 {
			return d.insert(slot, hash, values.Datum(row))
		}
		if d.hashes[code] == hash && (!values.Type.HasSpans() || d.hasText(code, values.Bytes(row))) {
			return code
		}
	}
}

func (d *dictionaryBuilder) insert(slot, hash uint64, value types.Datum) (code int32) {
	code = int32(d.entries.Extend(1))
	d.entries.SetDatum(int(code), value)
	d.hashes = append(d.hashes, hash)
	d.slots[slot] = code + 1
	if 2*len(d.hashes) > len(d.slots) {
		d.grow()
	}
	return code
}

func (d *dictionaryBuilder) grow() {
	d.slots = make([]int32, 2*len(d.slots))
	mask := uint64(len(d.slots) - 1)
	for code, hash := range d.hashes {
		slot := hash & mask
		for d.slots[slot] != 0 {
			slot = (slot + 1) & mask
		}
		d.slots[slot] = int32(code) + 1
	}
}
