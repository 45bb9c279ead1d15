package window

import (
	"mrsql/internal/function/aggregate"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

const (
	// fanOut is how many rows of a pyramid's level make one of the next.
	fanOut = 64
	// longSegment is the fewest rows that are worth taking from the next level.
	longSegment = 8 * fanOut
)

// pyramid is a segment tree on tapes, built as far as it is asked for. Level 0 is the arguments; row
// k of each further level is the state of the kth fanOut rows of the level below.
type pyramid struct {
	store  *store
	levels []*reader
	// floor is the first row of level 0 that may be read.
	floor int64

	builder aggregate.Accumulator
	states  *vector.Batch
	types   []types.Type
	groups  []int32
}

func newPyramid(rows *reader, f aggregate.Function) *pyramid {
	return &pyramid{
		store: rows.rows.tape.store, levels: []*reader{rows},
		builder: f.New(), types: f.States(), states: vector.NewBatch(f.States()),
	}
}

// above returns the first row of the next level that covers nothing before the given row.
func above(row int64) int64 { return (row + fanOut - 1) / fanOut }

// add adds some rows of a level to a group.
func (p *pyramid) add(to aggregate.Accumulator, group int32, level int, rows span) error {
	inGroup := func(int64) int32 { return group }
	if rows.to-rows.from < longSegment {
		return p.feed(to, level, rows, inGroup)
	}
	upper := span{above(rows.from), rows.to / fanOut}
	if err := p.build(level+1, upper.to); err != nil {
		return err
	}
	if err := p.feed(to, level, span{rows.from, upper.from * fanOut}, inGroup); err != nil {
		return err
	}
	if err := p.add(to, group, level+1, upper); err != nil {
		return err
	}
	return p.feed(to, level, span{upper.to * fanOut, rows.to}, inGroup)
}

func (p *pyramid) feed(to aggregate.Accumulator, level int, rows span, groupOf func(row int64) int32) error {
	from := p.levels[level]
	return from.scan(rows, func(selection []int32) error {
		p.groups = vector.Resize(p.groups, len(selection))
		for i, row := range selection {
			p.groups[i] = groupOf(from.rows.from + int64(row))
		}
		if level == 0 {
			return to.Update(p.groups, from.columns(selection))
		}
		return to.Merge(p.groups, from.columns(selection))
	})
}

// build extends a level up to a row. The level below it reaches that far.
func (p *pyramid) build(level int, end int64) error {
	if level == len(p.levels) {
		p.levels = append(p.levels, newReader(p.store.newTape(p.types...), nil))
		p.drop(p.floor)
	}
	for t := p.levels[level].rows.tape; t.end < end; {
		first, n := t.end, int(min(end-t.end, vector.BatchRows))
		p.builder.Reset()
		p.builder.Grow(n)
		below := span{first * fanOut, (first + int64(n)) * fanOut}
		if err := p.feed(p.builder, level-1, below, func(row int64) int32 { return int32(row/fanOut - first) }); err != nil {
			return err
		}
		p.builder.States(p.states.Columns, 0, n)
		if err := t.append(p.states, vector.All(n)); err != nil {
			return err
		}
	}
	return nil
}

// drop lets go of the states that cover rows before the given one.
func (p *pyramid) drop(floor int64) {
	p.floor = floor
	for _, level := range p.levels[1:] {
		floor = above(floor)
		t := level.rows.tape
		t.drop(floor)
		t.end = max(t.end, floor)
	}
}
