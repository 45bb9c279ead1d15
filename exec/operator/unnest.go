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
	// next sets a row of out, or reports that there are no more values.
	next(out *vector.Vector, row int) bool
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
		for keep := u.outer; u.generate(keep); keep = false {
			u.rows = append(u.rows, int32(row))
			if !u.full() {
				continue
			}
			if err := u.flush(b); err != nil {
				return err
			}
		}
	}
	return u.flush(b)
}

func (u *unnest) full() bool {
	text := 0
	for _, v := range u.generated.Columns {
		text += len(v.Data)
	}
	return len(u.rows) == u.maxRows || text > wideBatch
}

// generate makes the next row, unless all generators have ended and it need not keep one.
func (u *unnest) generate(keep bool) bool {
	at := len(u.rows)
	for i, g := range u.generators {
		if out := u.generated.Columns[i]; g.next(out, at) {
			keep = true
		} else {
			out.SetNull(at)
		}
	}
	if !keep {
		for _, out := range u.generated.Columns {
			out.Nulls[at] = false
		}
	}
	return keep
}

func (u *unnest) flush(b *vector.Batch) error {
	for _, v := range u.generated.Columns {
		v.Truncate(len(u.rows))
	}
	err := u.repeat(b)
	u.generated.Reset(vector.BatchRows)
	u.rows = u.rows[:0]
	return err
}

// elements generates those of a list.
type elements struct {
	rest []byte
}

func (e *elements) start(args []*vector.Vector, row int) error {
	e.rest = args[0].Bytes(row)
	return nil
}

func (e *elements) next(out *vector.Vector, row int) bool {
	if len(e.rest) == 0 {
		return false
	}
	e.rest = out.ReadElement(row, e.rest)
	return true
}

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
