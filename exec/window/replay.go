package window

import (
	"mrsql/internal/function/aggregate"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// replay folds each frame by itself. For a list or a joined text, that is no more work than its result.
type replay struct {
	// readers has one for each piece.
	readers     []*reader
	accumulator aggregate.Accumulator
	store       *store
	one         *vector.Vector
	peak        int

	// seen, for DISTINCT, holds the frame's first width arguments so far.
	seen             map[string]struct{}
	width, seenBytes int
	key              []byte
	unseen           []int32
}

func newReplay(a *aggregation, f aggregate.Function, distinct bool) *replay {
	r := &replay{accumulator: f.New(), store: a.args.store, one: vector.New(f.Result)}
	for range a.framer.pieces {
		r.readers = append(r.readers, a.reader())
	}
	if distinct {
		r.seen, r.width = map[string]struct{}{}, len(f.Args)-int(types.BoolWord(f.Ordered))
	}
	return r
}

// firstGroup puts every row of a batch in group 0.
var firstGroup [vector.BatchRows]int32

func (r *replay) aggregate(frames pieces, result *vector.Vector) error {
	result.Reset(len(frames[0]))
	for j := range frames[0] {
		r.accumulator.Reset()
		r.accumulator.Grow(1)
		clear(r.seen)
		r.seenBytes = 0
		for k, rows := range r.readers {
			if err := r.fold(rows, frames[k][j], len(result.Data)); err != nil {
				return err
			}
		}
		if err := r.accumulator.Results(r.one, 0, 1); err != nil {
			return err
		}
		result.CopyRow(j, r.one, 0)
	}
	return nil
}

// fold adds a piece of a frame, beside results of the given size.
func (r *replay) fold(rows *reader, piece span, resultBytes int) error {
	return rows.scan(piece, func(selection []int32) error {
		if r.seen != nil {
			selection = r.dropSeen(rows.rows.batch, selection)
		}
		if err := r.accumulator.Update(firstGroup[:len(selection)], rows.columns(selection)); err != nil {
			return err
		}
		return r.store.trackFrame(&r.peak, r.accumulator.Size()+r.seenBytes+resultBytes)
	})
}

func (r *replay) dropSeen(b *vector.Batch, selection []int32) []int32 {
	r.unseen = r.unseen[:0]
	for _, i := range selection {
		r.key = r.key[:0]
		for _, v := range b.Columns[:r.width] {
			r.key = v.AppendKey(r.key, int(i), vector.Order{})
		}
		if _, seen := r.seen[string(r.key)]; !seen {
			r.seen[string(r.key)] = struct{}{}
			r.seenBytes += len(r.key) + setEntrySize
			r.unseen = append(r.unseen, i)
		}
	}
	return r.unseen
}

func (*replay) keep(bounds span) int64 { return bounds.from }
