package window

import (
	"mrsql/internal/function/aggregate"
	"mrsql/internal/vector"
)

// replay folds each frame by itself. For a list or a joined text, that is no more work than its result.
type replay struct {
	rows        *reader
	accumulator aggregate.Accumulator
	store       *store
	one         *vector.Vector
	peak        int
}

// firstGroup puts every row of a batch in group 0.
var firstGroup [vector.BatchRows]int32

func (r *replay) aggregate(frames []span, result *vector.Vector) error {
	if r.one == nil {
		r.one = vector.New(result.Type)
	}
	result.Reset(len(frames))
	for j, frame := range frames {
		r.accumulator.Reset()
		r.accumulator.Grow(1)
		err := r.rows.scan(frame, func(selection []int32) error {
			if err := r.accumulator.Update(firstGroup[:len(selection)], r.rows.columns(selection)); err != nil {
				return err
			}
			return r.store.trackFrame(&r.peak, r.accumulator.Size()+len(result.Data))
		})
		if err != nil {
			return err
		}
		if err := r.accumulator.Results(r.one, 0, 1); err != nil {
			return err
		}
		result.CopyRow(j, r.one, 0)
	}
	return nil
}

func (*replay) keep(bounds span) int64 { return bounds.from }
