package bind

import (
	"slices"

	"mrsql/internal/expr"
	"mrsql/internal/types"
	"mrsql/plan/logical"
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

// subquery is a query in an expression, with the join that will bring it to the block's rows.
type subquery struct {
	result
	join *logical.Join
	// uses lists the block's columns that it refers to.
	uses []expr.ColumnID
}

func (k *block) subquery(node *syntax.Query, kind logical.JoinKind) subquery {
	if len(k.parameters) > 0 {
		k.failf(node.Pos(), "a subquery within a lambda is not supported; select it outside, and use its column")
	}
	visits, used := k.scope.visits, len(k.scope.used)
	r := k.query(node, k.subqueryScope())
	join := &logical.Join{Kind: kind, Right: r.root, Lateral: k.scope.visits != visits}
	return subquery{result: r, join: join, uses: slices.Clone(k.scope.used[used:])}
}

func (k *block) scalarSubquery(node *syntax.Subquery) *expr.Expr {
	s := k.subquery(node.Query, logical.Single)
	if len(s.ids) != 1 {
		return k.failf(node.Pos(), "a subquery that is used as a value must have one column, not %d", len(s.ids))
	}
	k.mention(s.ids[0])
	k.add(step{node: s.join, uses: s.uses, defines: s.ids[0]})
	return k.columns.Ref(s.ids[0])
}

// arrayQuery binds array(SELECT …), the list of a subquery's values in their order.
func (k *block) arrayQuery(node *syntax.ArrayQuery) *expr.Expr {
	at := node.Pos()
	s := k.subquery(node.Query, logical.Single)
	if len(s.ids) != 1 {
		return k.failf(at, "the subquery of array(…) must have one column, not %d", len(s.ids))
	}
	k.mention(s.ids[0])

	list := k.resolve(at, "list", []*expr.Expr{k.columns.Ref(s.ids[0])}, nil)
	list.ID = k.columns.Add("array", list.Function.Result)
	s.join.Right = &logical.Aggregate{Input: s.root, Calls: []logical.AggregateCall{list}}
	k.add(step{node: s.join, uses: s.uses, defines: list.ID})

	empty := expr.NewConst(types.Value{Type: list.Function.Result})
	return k.call(at, "coalesce", k.columns.Ref(list.ID), empty)
}

func (k *block) addMark(name string, s subquery) *expr.Expr {
	s.join.Mark = k.columns.Add(name, types.Bool.Type())
	k.add(step{node: s.join, uses: s.join.Test.Columns(s.uses), defines: s.join.Mark})
	return k.columns.Ref(s.join.Mark)
}

var opposites = map[string]string{"=": "<>", "<>": "=", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}

// quantified binds ANY, and ALL as the negation of the opposite ANY.
func (k *block) quantified(node *syntax.Quantified) *expr.Expr {
	at, op := node.Pos(), node.Comparison
	if node.All {
		op = opposites[op]
	}
	return k.negatedIf(node.All, at, k.anyRow(at, op, k.expressions(comparedRow(node.Value)), node.Query))
}

// anyRow tests whether a comparison holds between row and some row of a subquery.
func (k *block) anyRow(at token.Pos, comparison string, row []*expr.Expr, node *syntax.Query) *expr.Expr {
	s := k.subquery(node, logical.Mark)
	if len(s.ids) == 1 && k.typeOf(s.ids[0]).Opened().Kind == types.Struct {
		row = []*expr.Expr{k.packed(at, row)}
	}
	if len(s.ids) != len(row) && (len(row) > 1 || row[0].Type.Opened().Kind != types.Struct) {
		return k.failf(node.Pos(), "the subquery has %d columns, and is compared with %d", len(s.ids), len(row))
	}
	k.mentionAll(s.ids)
	candidate := make([]*expr.Expr, len(s.ids))
	for i, id := range s.ids {
		candidate[i] = k.columns.Ref(id)
	}
	for i := range row {
		row[i] = k.forSubquery(row[i])
		if row[i].Volatile() {
			row[i] = k.compute(row[i])
		}
	}
	switch {
	case len(row) == 1:
		s.join.Test = k.call(at, comparison, row[0], k.packed(at, candidate))
	case isOrdering(comparison):
		s.join.Test = k.rowsOrdered(at, comparison, row, candidate)
	default:
		s.join.Test = k.negatedIf(comparison == "<>", at, k.rowsEqual(at, row, candidate))
	}
	return k.addMark("in", s)
}
