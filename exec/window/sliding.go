package window

import (
	"mrsql/internal/function/aggregate"
	"mrsql/internal/vector"
)

// sliding keeps the values of one frame in order, and moves from frame to frame by adding and removing
// rows. It gives quantiles, the mode, or the count of distinct values.
type sliding struct {
	entering, leaving *reader
	store             *store
	quantiles         *aggregate.Quantiles
	counts            bool

	frame  span
	values multiset
	value  []byte
	peak   int
}

func newSliding(a *aggregation, f aggregate.Function) *sliding {
	return &sliding{
		entering: a.reader(), leaving: a.reader(), store: a.args.store,
		quantiles: f.Quantiles(), counts: f.Name == "count",
		values: multiset{spelling: spellingOf(f.Args[0])},
	}
}

func (s *sliding) aggregate(frames []span, result *vector.Vector) error {
	result.Reset(len(frames))
	for j, frame := range frames {
		err := s.moveTo(frame)
		switch {
		case err != nil:
		case s.counts:
			result.Words[j] = int64(s.values.distinct)
		case s.values.distinct == 0:
			result.SetNull(j)
		case s.quantiles != nil:
			err = s.quantiles.Set(result, j, s.values.len(), func(rank int) ([]byte, error) { return s.values.nth(rank), nil })
		default:
			result.ReadElement(j, s.values.mode())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *sliding) moveTo(frame span) error {
	old := s.frame
	if frame.from >= old.to || frame.to <= old.from {
		s.values.reset()
		old = span{frame.from, frame.from}
	}
	s.frame = frame
	if err := s.moveEnd(s.leaving, old.from, frame.from, -1); err != nil {
		return err
	}
	return s.moveEnd(s.entering, old.to, frame.to, 1)
}

// moveEnd changes the counts of the rows that one end of the frame passes: by change if it moves forward.
func (s *sliding) moveEnd(r *reader, from, to int64, change int) error {
	if to < from {
		from, to, change = to, from, -change
	}
	return r.values(span{from, to}, &s.value, func(value []byte) error {
		s.values.add(value, change)
		return s.store.trackFrame(&s.peak, s.values.size())
	})
}

func (s *sliding) keep(bounds span) int64 { return min(bounds.from, s.frame.from) }
