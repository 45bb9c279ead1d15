package aggregate

import (
	"math"
	"math/bits"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// coding is a way to give the values of a key small numbers.
type coding uint8

const (
	uncoded coding = iota
	// byRange numbers words by their distance from the lowest.
	byRange
	byDictionary
	byShortText
)

// axis gives the values of one key codes below width. Equal codes mean equal values, and the last is NULL's.
type axis struct {
	coding     coding
	width      int
	low        int64
	dictionary *vector.Dictionary
	texts      *shortTexts
	codes      []int32
}

// encode returns the codes of v's rows, or nil if the axis lacks one.
func (a *axis) encode(v *vector.Vector) []int32 {
	a.codes = vector.Resize(a.codes, v.Len())
	fits := false
	switch a.coding {
	case uncoded:
	case byRange:
		fits = a.encodeRange(v)
	case byShortText:
		fits = v.Dictionary == nil && a.texts.encode(a.codes, v) && a.texts.len() < a.width
	case byDictionary:
		fits = v.Dictionary == a.dictionary
		if fits && v.Nulls == nil {
			return v.Codes
		}
		copy(a.codes, v.Codes)
	}
	if !fits {
		return nil
	}
	for i, null := range v.Nulls {
		if null {
			a.codes[i] = int32(a.width - 1)
		}
	}
	return a.codes
}

func (a *axis) encodeRange(v *vector.Vector) bool {
	codes, low := a.codes[:len(v.Words)], a.low
	var highest uint64
	if v.Nulls == nil {
		for i, word := range v.Words {
			codes[i] = int32(word - low)
			highest = max(highest, uint64(word-low))
		}
	}
	for i, null := range v.Nulls {
		distance := (v.Words[i] - low) & (types.BoolWord(null) - 1)
		codes[i] = int32(distance)
		highest = max(highest, uint64(distance))
	}
	return highest < uint64(a.width-1)
}

// fit changes the axis so that it has codes for v's rows, and reports whether it could.
func (a *axis) fit(v *vector.Vector) bool {
	switch ordering := v.Type.Ordering(); {
	case ordering == types.ByWord:
		return a.fitRange(v)
	case v.Dictionary != nil:
		a.coding, a.dictionary, a.width = byDictionary, v.Dictionary, v.Dictionary.Len()+1
		return a.width <= mostCells
	case ordering == types.ByBytes:
		return a.fitTexts(v)
	default:
		return false
	}
}

// fitRange leaves a margin on both sides, so that a range that creeps outward is seldom fitted again.
func (a *axis) fitRange(v *vector.Vector) bool {
	low, high := int64(math.MaxInt64), int64(math.MinInt64)
	if a.coding == byRange {
		low, high = a.low, a.low+int64(a.width-2)
	}
	for i, word := range v.Words {
		if !v.IsNull(i) {
			low, high = min(low, word), max(high, word)
		}
	}
	if low > high { // all are NULL
		low, high = 0, 0
	}
	span := uint64(high - low)
	if span >= mostCells || low < math.MinInt64+mostCells || high > math.MaxInt64-mostCells {
		return false
	}
	margin := int64(span / 16)
	a.coding, a.low, a.width = byRange, low-margin, int(span)+2*int(margin)+2
	return true
}

func (a *axis) fitTexts(v *vector.Vector) bool {
	if a.texts == nil {
		a.texts = newShortTexts()
	}
	if !a.texts.encode(a.codes, v) {
		return false
	}
	a.coding, a.width = byShortText, 1<<bits.Len(uint(a.texts.len()))
	return true
}
