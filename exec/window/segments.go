package window

import (
	"math"

	"mrsql/internal/function/aggregate"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// segments aggregates a batch's frames together. It cuts the rows wherever a frame starts or ends,
// and folds each segment between two cuts into a group of an accumulator. A frame is then a run of
// segments, and a queue of two stacks combines those in a constant number of steps for each frame.
//
// Between batches, frames that start with their partition carry on from the last one's state. Others
// take their long segments from a pyramid.
type segments struct {
	accumulator aggregate.Combiner
	pyramid     *pyramid
	anchored    bool
	// carry is the state of the rows carried, if anchored.
	carry   *vector.Batch
	carried span

	// Segment k lies between cuts[k] and cuts[k+1]; frame j is the segments from starts[j] up to ends[j].
	cuts         []int64
	starts, ends []int32
	steps        steps
	groups       []int32
	run          *vector.Vector
	states       *vector.Batch
	peak         int
}

// steps are the arguments of a Combine.
type steps struct{ to, left, right []int32 }

func (s *steps) add(to, left, right int32) {
	s.to = append(s.to, to)
	s.left = append(s.left, left)
	s.right = append(s.right, right)
}

func newSegments(rows *reader, f aggregate.Function, anchored bool) *segments {
	return &segments{
		accumulator: f.New().(aggregate.Combiner), pyramid: newPyramid(rows, f), anchored: anchored,
		carry: vector.NewBatch(f.States()), states: vector.NewBatch(f.States()), run: vector.New(f.Result),
	}
}

func (s *segments) aggregate(whole pieces, result *vector.Vector) error {
	frames := whole[0]
	n := advancing(frames)
	if n == len(frames) {
		return s.aggregateRun(frames, result)
	}
	for result.Reset(0); len(frames) > 0; frames, n = frames[n:], advancing(frames[n:]) {
		if err := s.aggregateRun(frames[:n], s.run); err != nil {
			return err
		}
		result.Append(s.run, vector.All(n))
	}
	return nil
}

// advancing counts the first frames, up to one that starts or ends before the frame before it.
func advancing(frames []span) int {
	for j := 1; j < len(frames); j++ {
		if frames[j].from < frames[j-1].from || frames[j].to < frames[j-1].to {
			return j
		}
	}
	return len(frames)
}

// mergeInto adds the rows of frame j to group j of another accumulator.
func (s *segments) mergeInto(to aggregate.Accumulator, frames []span) error {
	for groups := vector.All(len(frames)); len(frames) > 0; {
		n := advancing(frames)
		if err := s.combine(frames[:n]); err != nil {
			return err
		}
		first := len(s.cuts) - 1
		s.accumulator.States(s.states.Columns, first, first+n)
		if err := to.Merge(groups[:n], s.states.Columns); err != nil {
			return err
		}
		frames, groups = frames[n:], groups[n:]
	}
	return nil
}

func (s *segments) aggregateRun(frames []span, result *vector.Vector) error {
	if err := s.combine(frames); err != nil {
		return err
	}
	first := len(s.cuts) - 1
	return s.accumulator.Results(result, first, first+len(frames))
}

// combine takes frames that only advance. The accumulator's groups are the segments, then the
// frames, then one that stays empty and one for the back of the queue.
func (s *segments) combine(frames []span) error {
	s.cut(frames)
	first := len(s.cuts) - 1
	end := first + len(frames)
	s.accumulator.Reset()
	s.accumulator.Grow(end + 2)
	if err := s.fold(); err != nil {
		return err
	}
	s.steps = steps{s.steps.to[:0], s.steps.left[:0], s.steps.right[:0]}
	if s.anchored {
		s.planPrefixes(int32(first), int32(end))
	} else {
		s.planQueue(int32(first), int32(end), int32(end+1))
	}
	if err := s.accumulator.Combine(s.steps.to, s.steps.left, s.steps.right); err != nil {
		return err
	}
	if s.anchored {
		s.accumulator.States(s.states.Columns, end-1, end)
		s.carry.Reset(0)
		s.carry.Append(s.states, vector.All(1))
		s.carried = frames[len(frames)-1]
	}
	s.pyramid.store.track(&s.peak, s.accumulator.Size())
	return nil
}

// cut merges the frames' starts and ends, which are both in order.
func (s *segments) cut(frames []span) {
	cuts := vector.Resize(s.cuts, 2*len(frames))
	last := int32(0)
	starts := vector.Resize(s.starts, len(frames))
	ends := vector.Resize(s.ends, len(frames))
	cuts[0] = frames[0].from
	at := func(row int64) int32 {
		last += int32(types.BoolWord(row != cuts[last]))
		cuts[last] = row
		return last
	}
	started := 0
	for j, frame := range frames {
		for ; started < len(frames) && frames[started].from <= frame.to; started++ {
			starts[started] = at(frames[started].from)
		}
		ends[j] = at(frame.to)
	}
	s.cuts, s.starts, s.ends = cuts[:last+1], starts, ends
}

// fold gives each segment its rows.
func (s *segments) fold() error {
	cuts, done := s.cuts, 0
	if s.anchored && len(cuts) > 1 && s.carried.from == cuts[0] && s.carried.to > cuts[0] && s.carried.to <= cuts[1] {
		if err := s.accumulator.Merge(vector.All(1), s.carry.Columns); err != nil {
			return err
		}
		cuts[0] = s.carried.to
	}
	for k := 0; !s.anchored && k < len(cuts)-1; k++ {
		if rows := (span{cuts[k], cuts[k+1]}); rows.to-rows.from >= longSegment {
			if err := s.foldShort(done, k); err != nil {
				return err
			}
			if err := s.pyramid.add(s.accumulator, int32(k), 0, rows); err != nil {
				return err
			}
			done = k + 1
		}
	}
	return s.foldShort(done, len(cuts)-1)
}

// foldShort reads the rows of the segments from one up to another.
func (s *segments) foldShort(from, to int) error {
	rows, segment := s.pyramid.levels[0], int32(from)
	return rows.scan(span{s.cuts[from], s.cuts[to]}, func(selection []int32) error {
		s.groups = vector.Resize(s.groups, len(selection))
		groups := s.groups
		cuts := s.cuts
		first := rows.rows.from
		k := segment
		for i, row := range selection {
			for first+int64(row) >= cuts[k+1] {
				k++
			}
			groups[i] = k
		}
		segment = k
		return s.accumulator.Update(groups, rows.columns(selection))
	})
}

// planPrefixes plans frames of which each starts where the one before does, or after that one ends.
func (s *segments) planPrefixes(first, empty int32) {
	start := int32(math.MinInt32)
	next := int32(0)
	sofar := empty
	for j, end := range s.ends {
		if s.starts[j] != start {
			start, next, sofar = s.starts[j], s.starts[j], empty
		}
		for frame := first + int32(j); next < end; next++ {
			s.steps.add(frame, sofar, next)
			sofar = frame
		}
	}
}

// planQueue plans frames of any kind. A segment before middle, the front of the queue, is replaced by
// all from it up to middle. Those from middle up to next are combined in the back.
func (s *segments) planQueue(first, empty, back int32) {
	middle, next, behind := int32(0), int32(0), empty
	for j, end := range s.ends {
		start := s.starts[j]
		if start == end {
			continue
		}
		if start >= middle {
			for k := end - 2; k >= start; k-- {
				s.steps.add(k, k, k+1)
			}
			middle, next, behind = end, end, empty
		}
		for ; next < end; next++ {
			s.steps.add(back, behind, next)
			behind = back
		}
		s.steps.add(first+int32(j), start, behind)
	}
}

func (s *segments) keep(bounds span) int64 {
	if s.anchored && bounds == s.carried {
		return bounds.to
	}
	s.pyramid.drop(bounds.from)
	return bounds.from
}
