package shuffle

import (
	"encoding/binary"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// keyBuffer holds the sort keys of a batch: a hash if rows are grouped, the columns of order, and a sequence number.
type keyBuffer struct {
	order  Order
	bytes  []byte
	places []extent
}

// groupHashBytes is the high part of a hash. It only spreads the groups, whose values follow it.
const groupHashBytes = 4

type extent struct{ start, end int }

func (k *keyBuffer) at(i int) []byte { return k.bytes[k.places[i].start:k.places[i].end] }

// value returns key i without its sequence number.
func (k *keyBuffer) value(i int) []byte {
	return k.bytes[k.places[i].start : k.places[i].end-sequenceBytes]
}

// fill makes the keys of b's rows, a column at a time if it can. hashes may be nil.
func (k *keyBuffer) fill(b *vector.Batch, hashes []uint64, sequence uint64) {
	k.places = vector.Resize(k.places, b.Len)
	if !k.layOut(b) {
		k.fillByRow(b, hashes, sequence)
		return
	}
	keys, places := k.bytes, k.places
	for i, hash := range hashes {
		binary.BigEndian.PutUint32(keys[places[i].end:], uint32(hash>>32))
		places[i].end += groupHashBytes
	}
	for _, key := range k.order {
		v := b.Columns[key.Column]
		if v.Type.HasSpans() {
			k.putTexts(v, key.Order)
		} else {
			k.putWords(v, key.Order)
		}
	}
	for i := range places {
		binary.BigEndian.PutUint64(keys[places[i].end:], sequence+uint64(i))
		places[i].end += sequenceBytes
	}
}

func (k *keyBuffer) fillByRow(b *vector.Batch, hashes []uint64, sequence uint64) {
	keys := k.bytes[:0]
	for i := range k.places {
		start := len(keys)
		if hashes != nil {
			keys = binary.BigEndian.AppendUint32(keys, uint32(hashes[i]>>32))
		}
		keys = k.order.AppendKey(keys, b, i)
		keys = binary.BigEndian.AppendUint64(keys, sequence+uint64(i))
		k.places[i] = extent{start, len(keys)}
	}
	k.bytes = keys
}

const (
	// wordKeyBytes is a marker and a word. It also covers the marker and the end of a text.
	wordKeyBytes = 9
	// mostLaidOut bounds the room for keys, of which long texts would waste half.
	mostLaidOut = 1 << 20
)

// layOut gives each key an empty place with room for the most that it can take, in which every byte of a text
// is escaped. It reports false if some type has no such bound, or if the room is too much.
func (k *keyBuffer) layOut(b *vector.Batch) bool {
	places := k.places
	clear(places)
	for _, key := range k.order {
		v := b.Columns[key.Column]
		switch v.Type.Ordering() {
		case types.ByWord, types.ByDouble:
		case types.ByBytes:
			for i, span := range v.Words[:len(places)] {
				places[i].end += 2 * vector.SpanLength(span)
			}
		case types.ByInt128, types.ByLength, types.ByCanonicalKey:
			return false
		}
	}
	total, fixed := 0, groupHashBytes+wordKeyBytes*len(k.order)+sequenceBytes
	for i, texts := range places {
		places[i] = extent{total, total}
		total += fixed + texts.end
	}
	if total > mostLaidOut {
		return false
	}
	if total > cap(k.bytes) {
		k.bytes = make([]byte, total+total/4)
	}
	k.bytes = k.bytes[:total]
	return true
}

func (k *keyBuffer) putWords(v *vector.Vector, order vector.Order) {
	keys, places := k.bytes, k.places
	isDouble := v.Type.Ordering() == types.ByDouble
	flip := -types.BoolWord(order.Descending)
	for i, word := range v.Words[:len(places)] {
		end := places[i].end
		if v.IsNull(i) {
			places[i].end = len(v.AppendKey(keys[:end], i, order))
			continue
		}
		if isDouble {
			word = types.OrderedDouble(word)
		}
		key := keys[end : end+wordKeyBytes]
		key[0] = types.MarkValue
		types.AppendWordKey(key[1:1:wordKeyBytes], word^flip)
		places[i].end = end + wordKeyBytes
	}
}

func (k *keyBuffer) putTexts(v *vector.Vector, order vector.Order) {
	keys, places := k.bytes, k.places
	for i := range places {
		end := places[i].end
		if order.Descending || v.IsNull(i) {
			places[i].end = len(v.AppendKey(keys[:end], i, order))
			continue
		}
		keys[end] = types.MarkValue
		places[i].end = len(types.AppendBytesKeyOver(keys[:end+1], v.Bytes(i)))
	}
}
