// Package asof runs ASOF joins. It is not part of mrsql's Go API, and may change.
//
// The rows of both sides come in together, sorted by key and time, so a left row's match is the last right row
// before it. Between batches a sweep holds that one row, however many rows a key has.
package asof

import (
	"slices"

	"mrsql/exec/operator"
	"mrsql/internal/expr"
	"mrsql/internal/types"
	"mrsql/internal/vector"
	"mrsql/plan/logical"
	"mrsql/plan/stage"
)

// padding is the first row of Sweep.candidates. It stands for no match.
const padding = 0

// Sweep is one worker's stage.AsOfJoin.
type Sweep struct {
	kind logical.JoinKind
	role int
	next operator.Push

	keys, left, right view
	// lastKeys are those of the last row, if there was one.
	lastKeys *vector.Batch
	newKey   []bool

	// candidates holds the padding, the right row that was current when the batch began, and the batch's right rows.
	candidates, spare *vector.Batch
	matched           []bool
	current           int32

	added, leftRows, rightRows []int32
	leftOut, rightOut          *vector.Batch
	out                        vector.Batch
}

// view is some columns of the input.
type view struct {
	positions []int
	batch     *vector.Batch
}

func newView(ids []expr.ColumnID, l operator.Link) view {
	return view{positions: stage.Positions(ids, l.Input), batch: vector.NewBatch(l.Columns.Types(ids))}
}

func (v view) of(b *vector.Batch) *vector.Batch {
	v.batch.Len = b.Len
	for i, position := range v.positions {
		v.batch.Columns[i] = b.Columns[position]
	}
	return v.batch
}

func slotsOf(columns []stage.Carried) (slots []expr.ColumnID) {
	for _, column := range columns {
		slots = append(slots, column.Slot)
	}
	return slots
}

// New returns a sweep at the start of its rows.
func New(join *stage.AsOfJoin, l operator.Link) *Sweep {
	s := &Sweep{
		kind:  join.Kind,
		role:  slices.Index(l.Input, join.Role),
		next:  operator.Pick(join.Defines(nil), l.Output, l.Next),
		keys:  newView(join.Keys, l),
		left:  newView(slotsOf(join.Left), l),
		right: newView(slotsOf(join.Right), l),
	}
	s.lastKeys = vector.NewBatch(s.keys.batch.Types())
	s.leftOut = vector.NewBatch(s.left.batch.Types())
	s.rightOut = vector.NewBatch(s.right.batch.Types())
	s.candidates = vector.NewBatch(s.right.batch.Types())
	s.spare = vector.NewBatch(s.right.batch.Types())
	s.keepCurrent()
	return s
}

// Push takes the next rows.
func (s *Sweep) Push(b *vector.Batch) error {
	s.markNewKeys(s.keys.of(b))
	s.pair(b.Columns[s.role].Words)
	s.candidates.Append(s.right.of(b), s.added)
	s.leftOut.Gather(s.left.of(b), s.leftRows)
	if err := s.emit(s.rightRows); err != nil {
		return err
	}
	return s.retire()
}

// Flush ends the last key. The sweep can then take other keys.
func (s *Sweep) Flush() error {
	s.current = padding
	s.lastKeys.Reset(0)
	return s.retire()
}

func (s *Sweep) markNewKeys(keys *vector.Batch) {
	rows := vector.All(keys.Len)
	s.newKey = vector.Resize(s.newKey, keys.Len)
	clear(s.newKey)
	for i, key := range keys.Columns {
		s.newKey[0] = s.newKey[0] || s.lastKeys.Len == 0 || !vector.Same(key, 0, s.lastKeys.Columns[i], 0)
		vector.MarkDistinct(s.newKey[1:], key, rows[1:], key, rows)
	}
	s.lastKeys.Reset(0)
	s.lastKeys.Append(keys, rows[keys.Len-1:])
}

// pair lists the batch's right rows in added, and the pairs to give in leftRows and rightRows. Which side comes
// next cannot be predicted, so it writes every row to every list, and moves on only in those that take it.
func (s *Sweep) pair(roles []int64) {
	n, known := len(roles), len(s.matched)
	added, leftRows, rightRows := vector.Resize(s.added, n), vector.Resize(s.leftRows, n), vector.Resize(s.rightRows, n)
	matched := append(s.matched, make([]bool, n)...)
	givesMatched, givesUnmatched := oneIf(s.kind != logical.Anti), oneIf(s.kind.GivesUnmatchedLeft())
	var rights, pairs int32
	current, newKey := s.current, s.newKey[:n]
	for row, role := range roles {
		if newKey[row] {
			current = padding
		}
		current += (int32(known) + rights - current) * oneIf(role == stage.Candidate)
		isRight := oneIf(role == stage.Candidate) | oneIf(role == stage.LoneRight)
		added[rights] = int32(row)
		rights += isRight

		match := current * oneIf(role == stage.Seeker)
		matched[match] = true
		leftRows[pairs], rightRows[pairs] = int32(row), match
		hasMatch := oneIf(match != padding)
		pairs += (hasMatch&givesMatched | givesUnmatched&^hasMatch) &^ isRight
	}
	s.current, s.matched = current, matched[:known+int(rights)]
	s.added, s.leftRows, s.rightRows = added[:rights], leftRows[:pairs], rightRows[:pairs]
}

func oneIf(condition bool) int32 { return int32(types.BoolWord(condition)) }

// emit gives leftOut beside some of the candidates.
func (s *Sweep) emit(candidates []int32) error {
	s.rightOut.Gather(s.candidates, candidates)
	s.out.Len = len(candidates)
	s.out.Columns = append(append(s.out.Columns[:0], s.leftOut.Columns...), s.rightOut.Columns...)
	return s.next(&s.out)
}

// retire drops the candidates that no later row can match. A right or full join first gives those that none did.
func (s *Sweep) retire() error {
	defer s.keepCurrent()
	if !s.kind.PadsLeft() {
		return nil
	}
	s.rightRows = s.rightRows[:0]
	for row, matched := range s.matched {
		if !matched && row != padding && int32(row) != s.current {
			s.rightRows = append(s.rightRows, int32(row))
		}
	}
	for rows := range slices.Chunk(s.rightRows, vector.BatchRows) {
		resetNull(s.leftOut, len(rows))
		if err := s.emit(rows); err != nil {
			return err
		}
	}
	return nil
}

func (s *Sweep) keepCurrent() {
	resetNull(s.spare, 1)
	if s.current == padding {
		s.matched = append(s.matched[:0], false)
	} else {
		s.spare.Append(s.candidates, []int32{s.current})
		s.matched = append(s.matched[:0], false, s.matched[s.current])
		s.current = padding + 1
	}
	s.candidates, s.spare = s.spare, s.candidates
}

func resetNull(b *vector.Batch, rows int) {
	b.Len = rows
	for _, column := range b.Columns {
		column.ResetNull(rows)
	}
}
