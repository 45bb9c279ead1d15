package operator

import (
	"slices"

	"mrsql/internal/expr"
	"mrsql/internal/fault"
	"mrsql/internal/function"
	"mrsql/internal/types"
	"mrsql/internal/vector"
	"mrsql/plan/stage"
)

// generator gives the values that one row of its arguments stands for.
type generator interface {
	start(args []*vector.Vector, row int) error
	// fill sets rows of out from at on, but not row limit. It returns how many, and their size in bytes if that varies.
	fill(out *vector.Vector, at, limit int) (count, size int)
	// finish makes the filled rows ready to be read.
	finish(out *vector.Vector)
}

type unnest struct {
	outer      bool
	arguments  *expr.Program
	generators []generator
	// Generator i has the arguments bounds[i] to bounds[i+1].
	bounds    []int
	generated *vector.Batch
	rows      []int32
	maxRows   int
	// counts holds how many rows each generator filled last, and size the bytes of all generated rows.
	counts []int
	size   int
	// repeat pushes the given rows of a batch beside the generated ones.
	repeat Push
}

// Unnest repeats each row for the values of its generators.
func Unnest(op *stage.Unnest, l Link) (Push, error) {
	ids := op.Defines(nil)
	u := &unnest{outer: op.Outer, bounds: []int{0}, generated: vector.NewBatch(l.Columns.Types(ids))}
	u.maxRows = vector.RowsFor(len(l.Output) * vector.WordBytes)
	var exprs []*expr.Expr
	for _, g := range op.Generators {
		if g.List != nil {
			exprs = append(exprs, g.List)
			u.generators = append(u.generators, &elements{})
		} else {
			exprs = append(exprs, g.Start, g.Stop, g.Step)
			u.generators = append(u.generators, &series{exclusive: g.Exclusive})
		}
		u.bounds = append(u.bounds, len(exprs))
	}
	u.counts = make([]int, len(u.generators))
	carried := slices.DeleteFunc(slices.Clone(l.Output), func(id expr.ColumnID) bool { return slices.Contains(ids, id) })
	repeated := vector.NewBatch(l.Columns.Types(carried))
	both := &vector.Batch{Columns: slices.Concat(repeated.Columns, u.generated.Columns)}
	next := Pick(slices.Concat(carried, ids), l.Output, l.Next)
	u.repeat = Pick(l.Input, carried, func(b *vector.Batch) error {
		repeated.Gather(b, u.rows)
		both.Len = len(u.rows)
		return next(both)
	})
	var err error
	u.arguments, err = expr.Compile(exprs, l.Input)
	if err != nil {
		return nil, err
	}
	u.arguments.Within(l.Budget)
	return func(b *vector.Batch) error { return u.arguments.Each(b, u.push) }, nil
}

func (u *unnest) push(b *vector.Batch, args []*vector.Vector) error {
	u.generated.Reset(vector.BatchRows)
	for row := range b.Len {
		for i, g := range u.generators {
			if err := g.start(args[u.bounds[i]:u.bounds[i+1]], row); err != nil {
				return err
			}
		}
		for least := int(types.BoolWord(u.outer)); ; least = 0 {
			u.generate(row, least)
			if len(u.rows) < u.maxRows {
				break
			}
			if err := u.flush(b); err != nil {
				return err
			}
		}
		if u.size <= wideBatch {
			continue
		}
		if err := u.flush(b); err != nil {
			return err
		}
	}
	return u.flush(b)
}

// generate makes as many of a row's next rows as the batch has room for, and no fewer than least.
// A generator that has ended gives NULL.
func (u *unnest) generate(row, least int) {
	at, most := len(u.rows), least
	for i, g := range u.generators {
		count, size := g.fill(u.generated.Columns[i], at, u.maxRows)
		u.counts[i] = count
		u.size += size
		most = max(most, count)
	}
	for i, count := range u.counts {
		for ; count < most; count++ {
			u.generated.Columns[i].SetNull(at + count)
		}
	}
	for range most {
		u.rows = append(u.rows, int32(row))
	}
}

func (u *unnest) flush(b *vector.Batch) error {
	for i, v := range u.generated.Columns {
		v.Truncate(len(u.rows))
		u.generators[i].finish(v)
	}
	err := u.repeat(b)
	u.generated.Reset(vector.BatchRows)
	u.rows, u.size = u.rows[:0], 0
	return err
}

// elements generates those of a list.
type elements struct {
	// rest is the span in data of the elements to come.
	data []byte
	rest int64
}

func (e *elements) start(args []*vector.Vector, row int) error {
	e.data, e.rest = args[0].Data, args[0].Words[row]
	return nil
}

func (e *elements) fill(out *vector.Vector, at, limit int) (count, size int) {
	before := vector.SpanLength(e.rest)
	count, e.rest = out.CutElements(at, limit, e.data, e.rest)
	return count, before - vector.SpanLength(e.rest)
}

func (e *elements) finish(out *vector.Vector) { out.OpenElements(e.data) }

// series generates integers, or timestamps.
type series struct {
	exclusive bool

	value, stop int64
	step        types.Period
	// direction is the sign of the step, or 0 once the series has ended.
	direction int
}

func (s *series) start(args []*vector.Vector, row int) error {
	s.direction = 0
	if slices.ContainsFunc(args, func(v *vector.Vector) bool { return v.IsNull(row) }) {
		return nil
	}
	s.value = args[0].Words[row]
	s.stop = args[1].Words[row]
	s.step = types.Period{Micros: args[2].Words[row]}
	if args[2].Type.Kind == types.Interval {
		s.step = args[2].Interval(row)
	}
	s.direction = s.step.Length().Cmp(types.Int128{})
	if s.direction == 0 {
		return fault.New(fault.Data, "the step of a series must not be zero")
	}
	return nil
}

func (s *series) fill(out *vector.Vector, at, limit int) (count, size int) {
	for at+count < limit && s.next(out, at+count) {
		count++
	}
	return count, 0
}

func (s *series) finish(*vector.Vector) {}

// next sets a row of out, or reports that there are no more values.
func (s *series) next(out *vector.Vector, row int) bool {
	if s.direction == 0 || s.value == s.stop && s.exclusive || s.value != s.stop && s.value > s.stop == (s.direction > 0) {
		return false
	}
	out.Words[row] = s.value
	var err error
	following := s.value + s.step.Micros
	if s.step.Months != 0 || s.step.Days != 0 {
		following, err = function.AddInterval(s.value, s.step)
	}
	if err != nil || following == s.value || following > s.value != (s.direction > 0) {
		s.direction = 0 // past the range of the type, and so past the stop
	}
	s.value = following
	return true
}
