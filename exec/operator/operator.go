// Package operator has the steps of a chain that hold no rows: they take a batch and push on what
// it becomes. It is not part of mrsql's Go API, and may change.
//
// Each is made for one worker, from the columns that come in and those that must go out.
package operator

import (
	"slices"

	"mrsql/internal/expr"
	"mrsql/internal/vector"
	"mrsql/plan/logical"
	"mrsql/plan/stage"
)

// Push takes a batch, which is valid until it returns.
type Push = func(*vector.Batch) error

// Link is the place of an operator in its chain.
type Link struct {
	Columns       *logical.Columns
	Input, Output []expr.ColumnID
	Next          Push
	// Budget is for the operator's expressions. If it is nil, they are not counted.
	Budget *expr.Budget
}

// Pick passes on some of the columns, without copying.
func Pick(input, output []expr.ColumnID, next Push) Push {
	if slices.Equal(input, output) {
		return next
	}
	positions := stage.Positions(output, input)
	picked := &vector.Batch{Columns: make([]*vector.Vector, len(output))}
	return func(b *vector.Batch) error {
		picked.Len = b.Len
		for i, position := range positions {
			picked.Columns[i] = b.Columns[position]
		}
		return next(picked)
	}
}

// Select passes on the rows that choose returns.
func Select(l Link, choose func(*vector.Batch) ([]int32, error)) Push {
	var rows []int32
	kept := vector.NewBatch(l.Columns.Types(l.Output))
	gather := Pick(l.Input, l.Output, func(b *vector.Batch) error {
		if len(rows) == b.Len {
			return l.Next(b)
		}
		kept.Gather(b, rows)
		return l.Next(kept)
	})
	return func(b *vector.Batch) (err error) {
		rows, err = choose(b)
		if err != nil {
			return err
		}
		return gather(b)
	}
}

// Filter passes on the rows where the condition is true.
func Filter(f *stage.Filter, l Link) (Push, error) {
	condition, err := expr.CompileFilter(f.Condition, l.Input)
	if err != nil {
		return nil, err
	}
	condition.Within(l.Budget)
	return Select(l, condition.Select), nil
}

// Project computes the columns that are not simply passed on.
func Project(p *stage.Project, l Link) (Push, error) {
	defined := make(map[expr.ColumnID]*expr.Expr, len(p.Columns))
	for _, column := range p.Columns {
		defined[column.ID] = column.Expr
	}
	exprs := make([]*expr.Expr, len(l.Output))
	for i, id := range l.Output {
		exprs[i] = defined[id]
		if exprs[i] == nil {
			exprs[i] = l.Columns.Ref(id)
		}
	}
	program, err := expr.Compile(exprs, l.Input)
	if err != nil {
		return nil, err
	}
	program.Within(l.Budget)
	var computed vector.Batch
	pass := func(piece *vector.Batch, columns []*vector.Vector) error {
		computed = vector.Batch{Len: piece.Len, Columns: columns}
		return l.Next(&computed)
	}
	return func(b *vector.Batch) error { return program.Each(b, pass) }, nil
}

// Expand passes on each batch once for each of its projections.
func Expand(e *stage.Expand, l Link) (Push, error) {
	projections := make([]Push, len(e.Rows))
	for i, row := range e.Rows {
		var project stage.Project
		for c, id := range e.IDs {
			project.Columns = append(project.Columns, logical.Assignment{ID: id, Expr: row[c]})
		}
		var err error
		projections[i], err = Project(&project, l)
		if err != nil {
			return nil, err
		}
	}
	return func(b *vector.Batch) error {
		for _, project := range projections {
			if err := project(b); err != nil {
				return err
			}
		}
		return nil
	}, nil
}

// wideBatch is the text in a batch past which Narrow cuts it.
const wideBatch = 2 << 20

// Narrow cuts batches that hold much text, which a join or an Unnest can make of few bytes by
// repeating rows, so that what copies them does so a little at a time.
func Narrow(next Push) Push {
	var piece *vector.Batch
	return func(b *vector.Batch) error {
		if b.TextSize() <= wideBatch {
			return next(b)
		}
		if piece == nil {
			piece = vector.NewBatch(b.Types())
		}
		for from := 0; from < b.Len; from += piece.Len {
			piece.Slice(b, from, narrowEnd(b, from))
			if err := next(piece); err != nil {
				return err
			}
		}
		return nil
	}
}

// narrowEnd returns the end of the rows that start at from and hold at most wideBatch of text, or are one row.
func narrowEnd(b *vector.Batch, from int) int {
	text := 0
	for row := from; row < b.Len; row++ {
		for _, v := range b.Columns {
			if v.Type.HasSpans() {
				text += vector.SpanLength(v.Words[row])
			}
		}
		if text > wideBatch {
			return max(row, from+1)
		}
	}
	return b.Len
}
