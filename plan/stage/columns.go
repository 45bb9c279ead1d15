package stage

import (
	"slices"

	"mrsql/internal/expr"
	"mrsql/plan/logical"
)

// Live returns the columns that s needs from its source, and after each of its operators, in
// ascending order.
func (p *Plan) Live(s *Stage) [][]expr.ColumnID {
	live := make([][]expr.ColumnID, len(s.Operators)+1)
	live[len(s.Operators)] = p.Exchanges[s.Output].Uses()
	for i, op := range slices.Backward(s.Operators) {
		defined := distinct(op.Defines(p))
		live[i] = slices.DeleteFunc(distinct(append(op.Uses(), live[i+1]...)), func(id expr.ColumnID) bool {
			_, found := slices.BinarySearch(defined, id)
			return found
		})
	}
	return live
}

func distinct(ids []expr.ColumnID) []expr.ColumnID {
	ids = slices.Clone(ids)
	slices.Sort(ids)
	return slices.Compact(ids)
}

// Positions returns where each of ids is in layout, or -1.
func Positions(ids, layout []expr.ColumnID) []int {
	positions := make([]int, len(ids))
	for i, id := range ids {
		if i < len(layout) && layout[i] == id { // keeps wide tables from being quadratic
			positions[i] = i
		} else {
			positions[i] = slices.Index(layout, id)
		}
	}
	return positions
}

// Uses lists the columns that the exchange takes from its writers, in ascending order.
func (x *Exchange) Uses() []expr.ColumnID {
	ids := appendSortKeys(slices.Concat(x.Columns, x.Keys), x.Order)
	for _, call := range x.Calls {
		ids = appendCall(ids, call)
	}
	return distinct(ids)
}

func appendSortKeys(ids []expr.ColumnID, keys []logical.SortKey) []expr.ColumnID {
	for _, key := range keys {
		ids = append(ids, key.Column)
	}
	return ids
}

func appendCall(ids []expr.ColumnID, call logical.AggregateCall) []expr.ColumnID {
	return appendUsed(call.Filter.Columns(ids), call.Args...)
}

func appendUsed(ids []expr.ColumnID, exprs ...*expr.Expr) []expr.ColumnID {
	for _, e := range exprs {
		ids = e.Columns(ids)
	}
	return ids
}

// Defines implements Source.
func (s *Scan) Defines(*Plan) []expr.ColumnID { return s.IDs }

// Defines implements Source.
func (s *Values) Defines(*Plan) []expr.ColumnID { return s.IDs }

// Defines implements Source.
func (s *Read) Defines(p *Plan) []expr.ColumnID { return p.Exchanges[s.Exchange].Columns }

// Defines implements Source.
func (s *Reduce) Defines(p *Plan) []expr.ColumnID {
	x := p.Exchanges[s.Exchange]
	ids := slices.Clone(x.Keys)
	for _, call := range x.Calls {
		ids = append(ids, call.ID)
	}
	return ids
}

// Defines implements Source.
func (s *ShuffleJoin) Defines(p *Plan) []expr.ColumnID {
	return slices.Concat(p.Exchanges[s.Probe].Columns, s.Join.Defines(p))
}

// Defines implements Operator.
func (*Filter) Defines(*Plan) []expr.ColumnID { return nil }

// Uses implements Operator.
func (f *Filter) Uses() []expr.ColumnID { return f.Condition.Columns(nil) }

// Defines implements Operator.
func (o *Project) Defines(*Plan) (ids []expr.ColumnID) {
	for _, column := range o.Columns {
		ids = append(ids, column.ID)
	}
	return ids
}

// Uses implements Operator.
func (o *Project) Uses() (ids []expr.ColumnID) {
	for _, column := range o.Columns {
		ids = column.Expr.Columns(ids)
	}
	return ids
}

// Defines implements Operator.
func (e *Expand) Defines(*Plan) []expr.ColumnID { return e.IDs }

// Uses implements Operator.
func (e *Expand) Uses() []expr.ColumnID { return appendUsed(nil, slices.Concat(e.Rows...)...) }

// Defines implements Operator.
func (u *Unnest) Defines(*Plan) (ids []expr.ColumnID) {
	for _, g := range u.Generators {
		ids = append(ids, g.ID)
	}
	return ids
}

// Uses implements Operator.
func (u *Unnest) Uses() (ids []expr.ColumnID) {
	for _, g := range u.Generators {
		ids = appendUsed(ids, g.List, g.Start, g.Stop, g.Step)
	}
	return ids
}

// Defines implements Operator.
func (w *Window) Defines(*Plan) (ids []expr.ColumnID) {
	for _, call := range w.Calls {
		ids = append(ids, call.ID)
	}
	return ids
}

// Uses implements Operator.
func (w *Window) Uses() []expr.ColumnID {
	ids := appendSortKeys(slices.Clone(w.PartitionBy), w.OrderBy)
	for _, call := range w.Calls {
		ids = appendUsed(appendCall(ids, call.AggregateCall), call.Frame.Start.Edge, call.Frame.End.Edge)
	}
	return ids
}

// Defines implements Operator.
func (j *Join) Defines(p *Plan) []expr.ColumnID {
	ids := slices.Clip(p.Exchanges[j.Build].Columns)
	if j.Kind == logical.Mark {
		ids = append(ids, j.Mark)
	}
	return ids
}

// Uses implements Operator. It includes the build side's columns in Residual and Test.
func (j *Join) Uses() []expr.ColumnID { return appendUsed(slices.Clone(j.Keys), j.Residual, j.Test) }
