package window

import (
	"mrsql/internal/expr"
	"mrsql/internal/types"
	"mrsql/internal/vector"
	"mrsql/plan/logical"
)

// shifted is lag and lead.
type shifted struct {
	values
	direction int64
	// rest evaluates the offset and the default.
	rest *expr.Program
	// ahead and behind bound how far from a row its result may be.
	ahead  lookahead
	behind int64
}

func shift(direction int64) func(*builder, *logical.WindowCall) (function, error) {
	return func(b *builder, call *logical.WindowCall) (_ function, err error) {
		s := &shifted{direction: direction, ahead: lookahead{partition: true}, behind: farthest}
		s.values, err = newValues(b, call)
		if err != nil {
			return nil, err
		}
		offset := argumentOr(call, 1, types.IntValue(1))
		if offset.Op == expr.Const {
			switch rows := direction * saturate(offset.Value.Word); {
			case !call.IgnoreNulls:
				s.ahead = lookahead{rows: max(rows, 0)}
				s.behind = max(-rows, 0)
			case rows <= 0:
				s.ahead = lookahead{}
			}
		}
		s.rest, err = b.compile(offset, argumentOr(call, 2, types.NullValue(s.result.Type)))
		return s, err
	}
}

func (s *shifted) needs() lookahead { return s.ahead }

func (s *shifted) evaluate(b *vector.Batch, at *layout) (*vector.Vector, error) {
	rest, err := s.rest.Eval(b)
	if err != nil {
		return nil, err
	}
	offsets, defaults := rest[0], rest[1]
	s.wanted = vector.Resize(s.wanted, b.Len)
	for i, partition := range at.partition {
		row := at.first + int64(i)
		offset := s.direction * saturate(offsets.Words[i])
		switch {
		case offsets.IsNull(i):
			s.wanted[i] = nowhere
		case s.places == nil:
			s.want(i, row+offset, partition)
		default:
			if err := s.wantCounted(i, row, offset, partition); err != nil {
				return nil, err
			}
		}
	}
	if err := s.fetch(max(at.first+int64(b.Len)-s.behind, at.lastPartition().from)); err != nil {
		return nil, err
	}
	for i, place := range s.wanted {
		if place == nowhere && !defaults.IsNull(i) && !offsets.IsNull(i) && offsets.Words[i] != 0 {
			s.result.CopyRow(i, defaults, i)
		}
	}
	return s.result, nil
}

// wantCounted is want under IGNORE NULLS, where the row itself may have no place.
func (s *shifted) wantCounted(i int, row, offset int64, partition span) error {
	own, err := s.countedPlaces(span{row, row + 1}, s.atRow, s.atRow)
	if err != nil {
		return err
	}
	among, err := s.countedPlaces(partition, s.atStart, s.atEnd)
	switch {
	case offset < 0:
		s.want(i, own.from+offset, among)
	case offset > 0:
		s.want(i, own.to-1+offset, among)
	default:
		s.want(i, own.from, own)
	}
	return err
}
