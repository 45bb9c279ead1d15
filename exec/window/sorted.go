package window

import (
	"bytes"

	"mrsql/internal/function/aggregate"
	"mrsql/internal/vector"
)

// sorted finds quantiles, or the mode, of frames that do not overlap, by sorting each one's values.
type sorted struct {
	rows     *reader
	spelling spelling
	// quantiles is nil for the mode.
	quantiles   *aggregate.Quantiles
	sorter      *sorter
	value, best []byte
	// spelled holds the marker that every value starts with, then the rest of the last one read.
	spelled []byte
}

func (s *sorted) aggregate(whole pieces, result *vector.Vector) error {
	frames := whole[0]
	result.Reset(len(frames))
	for j, frame := range frames {
		if err := s.rows.values(frame, &s.value, s.add); err != nil {
			return err
		}
		n, err := s.sorter.sort()
		switch {
		case err != nil:
		case n == 0:
			result.SetNull(j)
		case s.quantiles != nil:
			err = s.quantiles.Set(result, j, n, s.nth)
		default:
			err = s.setMode(result, j, n)
		}
		if err != nil {
			return err
		}
		s.sorter.reset()
	}
	return nil
}

// add leaves out the marker, so that a number is compared in one step.
func (s *sorted) add(value []byte) error {
	s.spelled = append(s.spelled[:0], value[0])
	return s.sorter.add(value[1:])
}

func (s *sorted) nth(rank int) ([]byte, error) {
	rest, err := s.sorter.nth(rank)
	s.spelled = append(s.spelled[:1], rest...)
	if err != nil {
		return nil, err
	}
	return s.spelling.element(s.spelled), nil
}

func (s *sorted) setMode(result *vector.Vector, j, n int) error {
	start, most := 0, 0
	for k := range n {
		value, err := s.nth(k)
		if err != nil {
			return err
		}
		if key := s.spelling.key(s.spelled); k == 0 || !bytes.Equal(key, s.value) {
			start, s.value = k, append(s.value[:0], key...)
		}
		if k-start >= most {
			most, s.best = k-start+1, append(s.best[:0], value...)
		}
	}
	result.ReadElement(j, s.best)
	return nil
}

func (*sorted) keep(bounds span) int64 { return bounds.from }
