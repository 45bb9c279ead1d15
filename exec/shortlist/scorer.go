package shortlist

import (
	"encoding/binary"
	"math"
	"slices"

	"mrsql/exec/operator"
	"mrsql/internal/types"
	"mrsql/internal/vector"
	"mrsql/plan/logical"
)

// scorer gives each row its score: of two rows, one with a lesser score comes first.
type scorer struct {
	// column is the position of the first sort key, or negative if there is none.
	column int
	order  vector.Order
	// isExact is set if rows with equal scores are peers, unless those are extreme.
	isExact bool

	scores []uint64
	key    []byte
}

// isExtreme reports whether a score is one that NULLs and the widest decimals share with a value.
func isExtreme(score uint64) bool { return score == 0 || score == math.MaxUint64 }

func newScorer(keys []logical.SortKey, l operator.Link) scorer {
	if len(keys) == 0 {
		return scorer{column: -1, isExact: true}
	}
	first := keys[0]
	ordering := l.Columns.Fields[first.Column].Type.Ordering()
	isNumber := ordering == types.ByWord || ordering == types.ByDouble || ordering == types.ByInt128
	return scorer{column: slices.Index(l.Input, first.Column), order: first.Order, isExact: isNumber && len(keys) == 1}
}

func (s *scorer) score(b *vector.Batch) []uint64 {
	s.scores = vector.Resize(s.scores, b.Len)
	if s.column < 0 {
		for row := range s.scores {
			s.scores[row] = 1
		}
		return s.scores
	}

	v := b.Columns[s.column]
	switch v.Type.Ordering() {
	case types.ByWord, types.ByDouble, types.ByInt128:
		s.scoreNumbers(v)
	case types.ByLength, types.ByBytes, types.ByCanonicalKey:
		s.scoreByKeys(v)
	}
	for row, isNull := range v.Nulls {
		if isNull {
			s.scores[row] = uint64(types.BoolWord(s.order.NullsFirst) - 1)
		}
	}
	return s.scores
}

func (s *scorer) scoreNumbers(v *vector.Vector) {
	isDouble := v.Type.Ordering() == types.ByDouble
	flip := uint64(-types.BoolWord(s.order.Descending)) ^ 1<<63
	for row, word := range v.Words {
		if isDouble {
			word = types.OrderedDouble(word)
		} else if v.High != nil && v.High[row] != word>>63 {
			word = math.MaxInt64 ^ v.High[row]>>63
		}
		s.scores[row] = uint64(word) ^ flip
	}
}

// scoreByKeys takes the eight bytes of a sort key that follow its marker.
func (s *scorer) scoreByKeys(v *vector.Vector) {
	for row := range s.scores {
		s.key = binary.BigEndian.AppendUint64(v.AppendKey(s.key[:0], row, s.order), 0)
		s.scores[row] = binary.BigEndian.Uint64(s.key[1:])
	}
}
