package window

import (
	"mrsql/internal/function/aggregate"
	"mrsql/internal/vector"
	"mrsql/plan/logical"
)

// pieces are the frames of a batch without the rows that they exclude: row j's frame is pieces[0][j], then
// pieces[1][j], and so on. Where the frames only advance, so does each of the pieces.
type pieces [][]span

// pieceCount is how many pieces an exclusion leaves: the rows before it, those after it, and under TIES the row itself.
func pieceCount(exclude logical.Exclusion) int {
	switch exclude {
	case logical.ExcludeNothing:
		return 1
	case logical.ExcludeTies:
		return 3
	default:
		return 2
	}
}

// within returns the part of s that lies in a frame.
func (s span) within(frame span) span {
	return span{min(max(s.from, frame.from), frame.to), min(max(s.to, frame.from), frame.to)}
}

// cut returns the pieces of the frames that find gave.
func (f *framer) cut(frames []span, at *layout) pieces {
	if f.Exclude == logical.ExcludeNothing {
		f.pieces[0] = frames
		return f.pieces
	}
	for k := range f.pieces {
		f.pieces[k] = vector.Resize(f.pieces[k], len(frames))
	}
	before, after := f.pieces[0], f.pieces[len(f.pieces)-1]
	for i, frame := range frames {
		row := at.first + int64(i)
		own := span{row, row + 1}.within(frame)
		hole := own
		if f.Exclude != logical.ExcludeRow {
			hole = at.peers[i].within(frame)
		}
		if f.Exclude == logical.ExcludeTies {
			f.pieces[1][i] = own
		}
		before[i] = span{frame.from, hole.from}
		after[i] = span{hole.to, frame.to}
	}
	return f.pieces
}

// pieced aggregates each piece of the frames as segments, and merges their states.
type pieced struct {
	parts []*segments
	whole aggregate.Accumulator
	store *store
	peak  int
}

func newPieced(a *aggregation, f aggregate.Function) *pieced {
	p := &pieced{whole: f.New(), store: a.args.store}
	for range a.framer.pieces {
		p.parts = append(p.parts, newSegments(a.reader(), f, false))
	}
	return p
}

func (p *pieced) aggregate(frames pieces, result *vector.Vector) error {
	n := len(frames[0])
	p.whole.Reset()
	p.whole.Grow(n)
	for k, part := range p.parts {
		if err := part.mergeInto(p.whole, frames[k]); err != nil {
			return err
		}
	}
	p.store.track(&p.peak, p.whole.Size())
	return p.whole.Results(result, 0, n)
}

func (p *pieced) keep(bounds span) int64 {
	for _, part := range p.parts {
		part.keep(bounds)
	}
	return bounds.from
}
