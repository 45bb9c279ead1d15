package aggregate

import (
	"encoding/binary"
	"math"

	"mrsql/internal/vector"
)

// shortText is a text of up to longestShortText bytes, padded with zeros, and then its length.
type shortText struct{ first, second uint64 }

const (
	longestShortText = 15
	// The slots are at most an eighth full, so that nearly every text is in the first that is tried.
	textSlotBits   = 13
	mostShortTexts = 1 << textSlotBits / 8
)

// shortTexts numbers a few short texts, from 1. It compares them as two words.
type shortTexts struct {
	slots [1 << textSlotBits]uint16
	// texts starts with one that equals no text, which is what an empty slot leads to.
	texts []shortText
}

func newShortTexts() *shortTexts {
	return &shortTexts{texts: []shortText{{second: math.MaxUint64}}}
}

// len returns a number above all codes.
func (t *shortTexts) len() int { return len(t.texts) }

// textMasks[n] keeps the first n bytes.
var textMasks = func() (masks [longestShortText + 1]shortText) {
	for n := range masks {
		masks[n] = shortText{1<<(8*min(n, 8)) - 1, 1<<(8*max(n-8, 0)) - 1}
	}
	return masks
}()

func (s shortText) slot() uint64 {
	const spreadA, spreadB = 0x9e3779b97f4a7c15, 0xd6e8feb86659fd93
	x := s.first*spreadA + s.second
	return (x ^ x>>32) * spreadB >> (64 - textSlotBits)
}

// encode sets the codes of v's rows, unless one is too long or they are too many.
func (t *shortTexts) encode(codes []int32, v *vector.Vector) bool {
	var padded [longestShortText + 1]byte
	data, codes := v.Data, codes[:len(v.Words)]
	for i, span := range v.Words {
		at, length := vector.SpanOffset(span), vector.SpanLength(span)
		if length > longestShortText {
			return false
		}
		bytes := &padded
		if at+len(padded) <= len(data) {
			bytes = (*[len(padded)]byte)(data[at : at+len(padded)])
		} else {
			copy(padded[:], data[at:])
		}
		text := shortText{
			first:  binary.LittleEndian.Uint64(bytes[:8]) & textMasks[length].first,
			second: binary.LittleEndian.Uint64(bytes[8:])&textMasks[length].second | uint64(length)<<56,
		}
		code := t.slots[text.slot()]
		if t.texts[code] != text {
			code = t.find(text)
			if code == 0 {
				return false
			}
		}
		codes[i] = int32(code)
	}
	return true
}

// find returns the code of a text, which it adds if need be, or 0 if there is no room.
func (t *shortTexts) find(text shortText) uint16 {
	at := text.slot()
	for t.slots[at] != 0 && t.texts[t.slots[at]] != text {
		at = (at + 1) % uint64(len(t.slots))
	}
	if t.slots[at] == 0 && len(t.texts) < mostShortTexts {
		t.slots[at] = uint16(len(t.texts))
		t.texts = append(t.texts, text)
	}
	return t.slots[at]
}
