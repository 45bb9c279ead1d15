package bind

import (
	"mrsql/internal/expr"
	"mrsql/internal/types"
	"mrsql/plan/logical"
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

// limited applies a query's LIMIT and OFFSET, whose subqueries can see the scope outer.
func (b *binder) limited(r result, e syntax.Ending, outer *scope) result {
	if b.err != nil {
		return r
	}
	count, offset := int64(-1), int64(0)
	if e.Offset != nil {
		offset = max(b.rowsIn(e.Offset, "OFFSET", e, outer), 0)
	}
	switch {
	case e.Percent:
		r.root = b.limitedToShare(r.root, e, offset, outer)
	case e.WithTies:
		r.root = b.limitedWithTies(r.root, e, offset, outer)
	case e.Limit != nil:
		count = b.rowsIn(e.Limit, "LIMIT", e, outer)
	}
	if count >= 0 || offset > 0 {
		r.root = &logical.Limit{Input: r.root, Count: count, Offset: offset}
	}
	return r
}

// rowsIn returns the number that LIMIT or OFFSET says, or -1 for NULL.
func (b *binder) rowsIn(node syntax.Expr, clause string, e syntax.Ending, outer *scope) int64 {
	if !e.HasSelect {
		return b.count(node, clause)
	}
	count := b.limitValue(node, types.Int.Type(), e, outer)
	if count.Null {
		return -1
	}
	if count.Word < 0 {
		b.failf(node.Pos(), "%s cannot be negative", clause)
	}
	return count.Word
}

// limitValue computes the value of LIMIT or OFFSET. A subquery runs now, so that the plan can stop early or keep only the top rows.
func (b *binder) limitValue(node syntax.Expr, t types.Type, e syntax.Ending, outer *scope) types.Value {
	at := node.Pos()
	if !e.HasSelect {
		return b.evaluated(at, b.cast(at, b.newBlock(noTable(), nil, "LIMIT").expression(node), t))
	}
	rows := b.runAhead(at, outer, 1, func(apart *binder, queries *scope) result {
		k := apart.newBlock(noTable(), queries, "LIMIT")
		id := k.emit("limit", k.cast(at, k.lifted(node), t))
		return result{root: k.assemble(), ids: []expr.ColumnID{id}, names: []string{"limit"}}
	})
	if len(rows) == 0 {
		return types.NullValue(t)
	}
	return rows[0][0]
}

// limitedToShare drops the rows that come after the offset and a percentage of all rows.
func (b *binder) limitedToShare(rows logical.Node, e syntax.Ending, offset int64, outer *scope) logical.Node {
	at := e.Limit.Pos()
	percent := b.limitValue(e.Limit, types.Double.Type(), e, outer)
	if percent.Null {
		return rows
	}
	if !isPercentage(percent) {
		b.failf(at, "the percentage of LIMIT must be from 0 to 100")
	}
	number, total := b.numbering("row_number"), b.rowCount()
	window := &logical.Window{Input: rows, Calls: []logical.WindowCall{number, total}}
	return b.upTo(at, window, number.ID, offset, b.percentOf(at, expr.NewConst(percent), total.ID))
}

// limitedWithTies drops the rows that sort after the last one that FETCH asks for.
func (b *binder) limitedWithTies(rows logical.Node, e syntax.Ending, offset int64, outer *scope) logical.Node {
	sort, isSorted := rows.(*logical.Sort)
	if !isSorted || e.OrderBy == nil {
		b.failf(e.At, "WITH TIES needs an ORDER BY, which says what rows tie")
		return rows
	}
	count := b.rowsIn(e.Limit, "FETCH", e, outer)
	if count <= 0 {
		return &logical.Limit{Input: rows, Count: count}
	}
	rank := b.numbering("rank")
	window := &logical.Window{Input: sort.Input, OrderBy: sort.Keys, Calls: []logical.WindowCall{rank}}
	return &logical.Sort{Input: b.upTo(e.At, window, rank.ID, offset, integer(count)), Keys: []logical.SortKey{{Column: rank.ID}}}
}

// upTo keeps the rows whose position is at most count past offset.
func (b *binder) upTo(at token.Pos, rows logical.Node, position expr.ColumnID, offset int64, count *expr.Expr) logical.Node {
	counted := b.call(at, "-", b.columns.Ref(position), integer(offset))
	return &logical.Filter{Input: rows, Condition: b.call(at, "<=", counted, count)}
}

func isPercentage(x types.Value) bool { return !x.Null && x.Float() >= 0 && x.Float() <= 100 }

// evaluated returns the value of an expression that uses no column.
func (b *binder) evaluated(at token.Pos, e *expr.Expr) types.Value {
	if b.err != nil {
		return null.Value
	}
	value, err := expr.Evaluate(e)
	if err != nil {
		return b.failf(at, "%v", err).Value
	}
	return value
}

// percentOf multiplies before it divides, so that 29% of 100 is not just below 29.
func (b *binder) percentOf(at token.Pos, percent *expr.Expr, total expr.ColumnID) *expr.Expr {
	return b.call(at, "/", b.call(at, "*", percent, b.columns.Ref(total)), integer(100))
}

// numbering returns a call of row_number or rank.
func (b *binder) numbering(name string) logical.WindowCall {
	call := logical.WindowCall{Name: name, Frame: logical.Frame{End: logical.Bound{Kind: logical.CurrentRow}}}
	call.ID = b.columns.Add(name+"()", types.Int.Type())
	return call
}

// rowCount returns the call that counts all the rows of a partition.
func (b *binder) rowCount() logical.WindowCall {
	call := logical.WindowCall{AggregateCall: b.resolve(0, "count", nil, nil)}
	call.Frame.End.Kind = logical.UnboundedFollowing
	call.ID = b.columns.Add("count(*)", types.Int.Type())
	return call
}
