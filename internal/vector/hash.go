package vector

import (
	"encoding/binary"
	"math/bits"

	"github.com/zeebo/xxh3"

	"mrsql/internal/types"
)

// Odd constants with evenly spread bits. They are fixed, so that every process partitions alike.
const (
	spreadA = 0x9e3779b97f4a7c15
	spreadB = 0xd6e8feb86659fd93
)

// Hash sets hashes[i] from row i of the columns. Rows that are not distinct hash alike.
func Hash(hashes []uint64, columns []*Vector) {
	clear(hashes)
	for _, v := range columns {
		switch v.Type.Ordering() {
		case types.ByBytes:
			hashSpans(hashes, v)
		case types.ByCanonicalKey:
			hashCanonical(hashes, v)
		case types.ByDouble:
			for i, word := range v.Words[:len(hashes)] {
				hashes[i] = mix(hashes[i], uint64(types.OrderedDouble(word)))
			}
		case types.ByLength:
			for i := range hashes {
				hashes[i] = mix(hashes[i], v.Interval(i).Length().Lo)
			}
		case types.ByWord, types.ByInt128:
			for i, word := range v.Words[:len(hashes)] {
				hashes[i] = mix(hashes[i], uint64(word))
			}
		}
		for i, null := range v.Nulls { // or all NULLs would share a bucket with 0 and ''
			if null {
				hashes[i] = ^hashes[i]
			}
		}
	}
}

// HashIsExact reports whether rows of these types that are not NULL are equal whenever their hashes are.
func HashIsExact(keyTypes []types.Type) bool {
	return len(keyTypes) == 0 || len(keyTypes) == 1 && keyTypes[0].Layout() == types.OneWord
}

// mix is a bijection of word for any one hash, which HashIsExact relies on.
func mix(hash, word uint64) uint64 {
	x := (hash ^ word) * spreadA
	x = (x ^ x>>32) * spreadB
	return x ^ x>>32
}

func hashCanonical(hashes []uint64, v *Vector) {
	var key []byte
	for i := range hashes {
		key = v.AppendKey(key[:0], i, Order{})
		hashes[i] = mix(hashes[i], xxh3.Hash(key))
	}
}

// digestRun is how many texts are made words at once, and the most entries of a dictionary that are made so in place of its rows.
const digestRun = 256

func hashSpans(hashes []uint64, v *Vector) {
	var digests [digestRun]uint64
	if d := v.Dictionary; d != nil && v.Nulls == nil && d.Len() <= min(digestRun, len(hashes)) {
		digest(digests[:], d.Values.Words, d.Values.Data)
		for i, code := range v.Codes[:len(hashes)] {
			hashes[i] = mix(hashes[i], digests[code])
		}
		return
	}
	for from := 0; from < len(hashes); from += digestRun {
		run := hashes[from:min(from+digestRun, len(hashes))]
		digest(digests[:], v.Words[from:from+len(run)], v.Data)
		for i, word := range digests[:len(run)] {
			run[i] = mix(run[i], word)
		}
	}
}

// digest makes a word of each text.
func digest(digests []uint64, spans []int64, data []byte) {
	data = data[:cap(data)]
	for i, span := range spans {
		at, length := SpanOffset(span), SpanLength(span)
		var word uint64
		switch {
		case length > 16:
			word = xxh3.Hash(data[at : at+length])
		case length > 8:
			word = load(data, at) ^ bits.RotateLeft64(load(data, at+length-8)*spreadB, 29)
		case at+8 <= len(data):
			word = load(data, at) & lowBytes[length]
		default:
			var padded [8]byte
			copy(padded[:], data[at:at+length])
			word = load(padded[:], 0)
		}
		digests[i] = word + uint64(length)*spreadB
	}
}

func load(data []byte, at int) uint64 { return binary.LittleEndian.Uint64(data[at : at+8]) }

// lowBytes[n] keeps the first n bytes of a loaded word.
var lowBytes = [9]uint64{0, 1<<8 - 1, 1<<16 - 1, 1<<24 - 1, 1<<32 - 1, 1<<40 - 1, 1<<48 - 1, 1<<56 - 1, 1<<64 - 1}
