package parquet

import (
	"bytes"
	"math"

	meta "github.com/parquet-go/parquet-go/format"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// The footer has each row group's least and greatest value whole, and is in memory until the
// end. A chunk goes without them if one is a longer text than this.
const longestBound = 1 << 10

// extremes are the least and the greatest of some values. The zero value stands for none.
type extremes struct {
	// pair is nil, or has the two. NaN is left out, as the specification demands.
	pair      *vector.Vector
	hasNaN    bool
	isUnknown bool
}

// add takes in values that are not NULL.
func (x *extremes) add(v *vector.Vector) {
	if v.Len() == 0 || x.isUnknown {
		return
	}

	var least, greatest int
	switch v.Type.Ordering() {
	case types.ByWord:
		least, greatest = extremeWords(v.Words)
	case types.ByBytes:
		least, greatest = extremeTexts(v)
		x.isUnknown = max(len(v.Bytes(least)), len(v.Bytes(greatest))) > longestBound
	case types.ByDouble:
		x.addDoubles(v)
		return
	case types.ByInt128:
		least, greatest = extremeRows(v)
	case types.ByLength, types.ByCanonicalKey:
		x.isUnknown = true // the specification gives intervals no order, and forbids their bounds
	}
	if !x.isUnknown {
		x.widen(v, least, greatest)
	}
}

func extremeWords(words []int64) (least, greatest int) {
	low, high := words[0], words[0]
	for i, word := range words {
		if word < low {
			least, low = i, word
		}
		if word > high {
			greatest, high = i, word
		}
	}
	return least, greatest
}

func extremeTexts(v *vector.Vector) (least, greatest int) {
	low, high := v.Bytes(0), v.Bytes(0)
	for i := range v.Words {
		text := v.Bytes(i)
		if len(text) > 0 && len(low) > 0 && low[0] < text[0] && text[0] < high[0] {
			continue
		}
		if bytes.Compare(text, low) < 0 {
			least, low = i, text
		} else if bytes.Compare(text, high) > 0 {
			greatest, high = i, text
		}
	}
	return least, greatest
}

func extremeRows(v *vector.Vector) (least, greatest int) {
	for i := range v.Words {
		if vector.Compare(v, i, v, least) < 0 {
			least = i
		} else if vector.Compare(v, i, v, greatest) > 0 {
			greatest = i
		}
	}
	return least, greatest
}

func (x *extremes) addDoubles(v *vector.Vector) {
	numbers := v.Floats()
	least, greatest := -1, -1
	for i, number := range numbers {
		switch {
		case math.IsNaN(number):
			x.hasNaN = true
		case least < 0:
			least, greatest = i, i
		case number < numbers[least]:
			least = i
		case number > numbers[greatest]:
			greatest = i
		}
	}
	if least >= 0 {
		x.widen(v, least, greatest)
	}
}

func (x *extremes) widen(v *vector.Vector, least, greatest int) {
	low, high := v.Value(least), v.Value(greatest)
	if x.pair != nil && vector.Compare(x.pair, 0, v, least) < 0 {
		low = x.pair.Value(0)
	}
	if x.pair != nil && vector.Compare(x.pair, 1, v, greatest) > 0 {
		high = x.pair.Value(1)
	}
	x.pair = vector.New(v.Type)
	x.pair.AppendValue(low)
	x.pair.AppendValue(high)
}

func (x *extremes) merge(other *extremes) {
	x.hasNaN = x.hasNaN || other.hasNaN
	x.isUnknown = x.isUnknown || other.isUnknown
	if other.pair != nil {
		x.widen(other.pair, 0, 1)
	}
}

// statistics returns the bounds as a footer has them, or nil.
func (x *extremes) statistics(physical meta.Type) (least, greatest []byte, err error) {
	if x.pair == nil || x.isUnknown {
		return nil, nil, nil
	}
	if physical == meta.ByteArray {
		return append([]byte{}, x.pair.Bytes(0)...), append([]byte{}, x.pair.Bytes(1)...), nil
	}

	bounds := vector.New(x.pair.Type)
	bounds.Append(x.pair, vector.All(2))
	if bounds.Type.Kind == types.Double {
		// A bound of zero must take in the zeros of both signs.
		numbers := bounds.Floats()
		if numbers[0] == 0 {
			numbers[0] = math.Copysign(0, -1)
		}
		if numbers[1] == 0 {
			numbers[1] = 0
		}
	}
	both, err := appendPlain(nil, bounds, physical)
	return both[:len(both)/2], both[len(both)/2:], err
}
