package plan

import (
	"slices"

	"mrsql/internal/expr"
	"mrsql/internal/function/aggregate"
	"mrsql/internal/types"
	"mrsql/internal/vector"
	"mrsql/plan/logical"
)

const notDistinct = "is not distinct from"

func integer(n int) *expr.Expr              { return expr.NewConst(types.IntValue(int64(n))) }
func boolean(b bool) *expr.Expr             { return expr.NewConst(types.BoolValue(b)) }
func null(t types.Type) *expr.Expr          { return expr.NewConst(types.NullValue(t)) }
func isColumn(e *expr.Expr) bool            { return e.Op == expr.Column }
func isConst(e *expr.Expr) bool             { return e.Op == expr.Const }
func isTrue(e *expr.Expr) bool              { return isConst(e) && !e.Value.Null && e.Value.Word != 0 }
func isNeverTrue(e *expr.Expr) bool         { return isConst(e) && !isTrue(e) }
func isCall(e *expr.Expr, name string) bool { return e.Op == expr.Call && e.Name == name }

func isComparison(e *expr.Expr) bool {
	return e.Op == expr.Call && slices.Contains([]string{"=", "<>", "<", "<=", ">", ">="}, e.Name)
}

// built returns what a builder of package expr gave, or notes its failure.
func (p *planner) built(e *expr.Expr, err error) *expr.Expr {
	if err != nil {
		p.fail(err)
		return null(types.Bool.Type())
	}
	return e
}

func (p *planner) call(name string, args ...*expr.Expr) *expr.Expr {
	return p.built(expr.NewCall(name, args...))
}

func (p *planner) cast(e *expr.Expr, t types.Type) *expr.Expr { return p.built(expr.NewCast(e, t)) }

func (p *planner) coalesce(args ...*expr.Expr) *expr.Expr { return p.built(expr.NewCoalesce(args...)) }

// compareColumns compares two lists of columns, pair by pair.
func (p *planner) compareColumns(operator string, left, right []expr.ColumnID) *expr.Expr {
	pairs := make([]*expr.Expr, len(left))
	for i := range left {
		pairs[i] = p.call(operator, p.columns.Ref(left[i]), p.columns.Ref(right[i]))
	}
	return expr.NewAnd(pairs...)
}

// define makes a new column for an expression, named after it.
func (p *planner) define(e *expr.Expr) logical.Assignment {
	return logical.Assignment{ID: p.columns.Add(formatExpr(p.columns, e), e.Type), Expr: e}
}

// asColumn returns the column that e is, or else adds one for it to columns.
func (p *planner) asColumn(e *expr.Expr, columns *[]logical.Assignment) expr.ColumnID {
	if isColumn(e) {
		return e.Column
	}
	column := p.define(e)
	*columns = append(*columns, column)
	return column.ID
}

// aggregateCall makes a new column for an aggregate function.
func (p *planner) aggregateCall(name string, args ...*expr.Expr) logical.AggregateCall {
	signature := make([]aggregate.Arg, len(args))
	for i, arg := range args {
		signature[i].Type = arg.Type
	}
	function, err := aggregate.Resolve(name, signature, false)
	if err != nil {
		p.fail(err)
	}
	for i, t := range function.Args {
		args[i] = p.cast(args[i], t)
	}
	return logical.AggregateCall{ID: p.columns.Add(name, function.Result), Function: function, Args: args}
}

// rowNumber makes a new column for row_number().
func (p *planner) rowNumber() logical.WindowCall {
	return logical.WindowCall{
		AggregateCall: logical.AggregateCall{ID: p.columns.Add("row_number", types.Int.Type())},
		Name:          "row_number",
		Frame:         logical.Frame{Unit: logical.Rows, End: logical.Bound{Kind: logical.CurrentRow}},
	}
}

// restoreEmptyGroups serves an aggregate whose missing groups will be padded with NULL. It moves the calls
// that are not NULL over no rows, such as count, to new columns, and returns the old ones' definitions.
func (p *planner) restoreEmptyGroups(calls []logical.AggregateCall) []logical.Assignment {
	var columns []logical.Assignment
	for i, call := range calls {
		accumulator := call.Function.New()
		result := vector.New(call.Function.Result)
		accumulator.Grow(1)
		if err := accumulator.Results(result, 0, 1); err != nil {
			p.fail(err)
		} else if empty := result.Value(0); !empty.Null {
			calls[i].ID = p.newColumnLike(call.ID)
			columns = append(columns, logical.Assignment{ID: call.ID, Expr: p.coalesce(p.columns.Ref(calls[i].ID), expr.NewConst(empty))})
		}
	}
	return columns
}

// risky reports whether the rows that e sees matter beyond its result: it is volatile, or ordinary
// values can make it fail. Overflow does not count, or no arithmetic could move at all.
func risky(e *expr.Expr) bool { return e.Volatile() || failsOnBadValues(e) }

func failsOnBadValues(e *expr.Expr) bool {
	if slices.ContainsFunc(e.Args, failsOnBadValues) || slices.ContainsFunc(e.Lambda.Parts(), failsOnBadValues) {
		return true
	}
	switch {
	case e.Op == expr.Cast && e.Args[0].Type.IsNumber() && e.Type.Kind == types.Decimal,
		e.Op == expr.Cast && e.Args[0].Type.Kind == types.Date,
		e.Op == expr.Cast && readsCheckedText(e),
		e.Op == expr.Call && slices.Contains([]string{"+", "-", "*", "/", "//", "%", "abs", "round"}, e.Name):
		return false
	case e.Op == expr.Reduce:
		return !e.Lambda.Seeded
	case e.Op == expr.Cast || e.Op == expr.Call:
		return withoutNestedCalls(e).CanFail()
	}
	return false
}

// readsCheckedText reports whether a cast takes the value of a formatted text, which its scan checks in every row.
func readsCheckedText(cast *expr.Expr) bool {
	reading := cast.Args[0].Type.Reading()
	return reading.HasValues() && reading.Doubt == types.NoDoubt && reading.Value == cast.Type
}

// withoutNestedCalls returns e over stand-ins for its arguments, to ask about its top node alone.
func withoutNestedCalls(e *expr.Expr) *expr.Expr {
	top := *e
	top.Args = slices.Clone(e.Args)
	for i, arg := range top.Args {
		if len(arg.Args) > 0 {
			top.Args[i] = expr.NewColumn(0, arg.Type)
		}
	}
	return &top
}

// isRisky reports whether a node can fail on rows that the query as written would not give it.
func isRisky(n logical.Node) bool {
	join, ok := n.(*logical.Join)
	return ok && join.Kind == logical.Single || anyExpression(n, risky)
}

// substitute replaces columns by their definitions.
func substitute(e *expr.Expr, columns []logical.Assignment) *expr.Expr {
	return e.Replace(func(e *expr.Expr) *expr.Expr {
		if !isColumn(e) {
			return nil
		}
		if i := indexOfColumn(columns, e.Column); i >= 0 {
			return columns[i].Expr
		}
		return e
	})
}

func indexOfColumn(columns []logical.Assignment, id expr.ColumnID) int {
	return slices.IndexFunc(columns, func(column logical.Assignment) bool { return column.ID == id })
}

func idsOf(columns []logical.Assignment) []expr.ColumnID {
	ids := make([]expr.ColumnID, len(columns))
	for i, column := range columns {
		ids[i] = column.ID
	}
	return ids
}

func countNodes(e *expr.Expr) int {
	n := 1
	for _, arg := range e.Args {
		n += countNodes(arg)
	}
	return n
}

func containsExpr(list []*expr.Expr, e *expr.Expr) bool {
	return slices.ContainsFunc(list, func(other *expr.Expr) bool { return expr.Equal(e, other) })
}

// joinKey is an equality between an expression of a join's left side and one of its right side.
type joinKey struct {
	left, right *expr.Expr
	nullsMatch  bool
}

// asKey reads a conjunct as a key of a join whose right side has the given columns.
func asKey(e *expr.Expr, right columnSet) (joinKey, bool) {
	if !isCall(e, "=") && !isCall(e, notDistinct) || e.Volatile() {
		return joinKey{}, false
	}
	for i, side := range e.Args {
		if other := e.Args[1-i]; right.touches(side) && right.covers(side) && !right.touches(other) {
			return joinKey{left: other, right: side, nullsMatch: e.Name == notDistinct}, true
		}
	}
	return joinKey{}, false
}

// splitCondition sorts a join's conjuncts into keys and the rest.
func splitCondition(condition *expr.Expr, right columnSet) (keys []joinKey, rest []*expr.Expr) {
	for _, conjunct := range condition.Conjuncts() {
		if key, ok := asKey(conjunct, right); ok {
			keys = append(keys, key)
		} else {
			rest = append(rest, conjunct)
		}
	}
	return keys, rest
}

func formatExpr(columns *logical.Columns, e *expr.Expr) string {
	return e.Format(func(id expr.ColumnID) string { return columns.Fields[id].Name })
}
