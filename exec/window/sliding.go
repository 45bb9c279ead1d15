package window

import (
	"mrsql/internal/function/aggregate"
	"mrsql/internal/vector"
)

// sliding keeps the values of one frame in order, and moves from frame to frame by adding and removing
// rows. It gives quantiles, the mode, or the count of distinct values.
type sliding struct {
	// sliders has one for each piece.
	sliders   []slider
	store     *store
	quantiles *aggregate.Quantiles
	counts    bool

	values multiset
	value  []byte
	peak   int
}

func newSliding(a *aggregation, f aggregate.Function) *sliding {
	s := &sliding{
		store: a.args.store, quantiles: f.Quantiles(), counts: f.Name == "count",
		values: multiset{spelling: spellingOf(f.Args[0])},
	}
	for range a.framer.pieces {
		s.sliders = append(s.sliders, slider{entering: a.reader(), leaving: a.reader(), change: s.change})
	}
	return s
}

func (s *sliding) aggregate(frames pieces, result *vector.Vector) error {
	result.Reset(len(frames[0]))
	for j := range frames[0] {
		err := s.moveTo(frames, j)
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

func (s *sliding) moveTo(frames pieces, j int) error {
	if only := &s.sliders[0]; len(frames) == 1 && !only.rows.overlaps(frames[0][j]) {
		s.values.reset()
		only.rows = span{}
	}
	for k := range s.sliders {
		if err := s.sliders[k].moveTo(frames[k][j]); err != nil {
			return err
		}
	}
	return nil
}

func (s *sliding) change(from *reader, rows span, by int) error {
	return from.values(rows, &s.value, func(value []byte) error {
		s.values.add(value, by)
		return s.store.trackFrame(&s.peak, s.values.size())
	})
}

func (s *sliding) keep(bounds span) int64 { return min(bounds.from, s.sliders[0].rows.from) }

// slider moves a span of rows, and tells which enter and leave it.
type slider struct {
	rows              span
	entering, leaving *reader
	// change is given 1 for rows that enter, and -1 for those that leave.
	change func(from *reader, rows span, by int) error
}

func (s span) overlaps(other span) bool { return other.from < s.to && s.from < other.to }

func (s *slider) moveTo(rows span) error {
	old := s.rows
	s.rows = rows
	if !old.overlaps(rows) {
		if err := s.change(s.leaving, old, -1); err != nil {
			return err
		}
		return s.change(s.entering, rows, 1)
	}
	if err := s.moveEnd(s.leaving, old.from, rows.from, -1); err != nil {
		return err
	}
	return s.moveEnd(s.entering, old.to, rows.to, 1)
}

// moveEnd tells of the rows that one end passes, with the given change if it moves forward.
func (s *slider) moveEnd(r *reader, from, to int64, by int) error {
	if to < from {
		from, to, by = to, from, -by
	}
	return s.change(r, span{from, to}, by)
}
