package bind

import (
	"slices"

	"github.com/pingcap/tidb/pkg/parser/ast"
	"github.com/pingcap/tidb/pkg/parser/opcode"

	"mrsql/internal/expr"
	"mrsql/internal/types"
	"mrsql/plan/logical"
	"mrsql/sql/token"
)

// subquery is a query in an expression, with the join that will bring it to the block's rows.
type subquery struct {
	result
	join *logical.Join
	// uses lists the block's columns that it refers to.
	uses []expr.ColumnID
}

func (k *block) subquery(node ast.ExprNode, kind logical.JoinKind) subquery {
	visits, used := k.scope.visits, len(k.scope.used)
	r := k.query(node.(*ast.SubqueryExpr).Query, k.scope)
	join := &logical.Join{Kind: kind, Right: r.root, Lateral: k.scope.visits != visits}
	return subquery{result: r, join: join, uses: slices.Clone(k.scope.used[used:])}
}

func (k *block) scalarSubquery(node *ast.SubqueryExpr) *expr.Expr {
	s := k.subquery(node, logical.Single)
	if len(s.ids) != 1 {
		return k.failf(k.start(node), "a subquery that is used as a value must have one column, not %d", len(s.ids))
	}
	k.mention(s.ids[0])
	k.add(step{node: s.join, uses: s.uses, defines: s.ids[0]})
	return k.columns.Ref(s.ids[0])
}

func (k *block) exists(node *ast.ExistsSubqueryExpr) *expr.Expr {
	return k.negatedIf(node.Not, k.start(node), k.addMark("exists", k.subquery(node.Sel, logical.Mark)))
}

func (k *block) addMark(name string, s subquery) *expr.Expr {
	s.join.Mark = k.columns.Add(name, types.Bool.Type())
	k.add(step{node: s.join, uses: s.join.Test.Columns(s.uses), defines: s.join.Mark})
	return k.columns.Ref(s.join.Mark)
}

var opposites = map[opcode.Op]opcode.Op{
	opcode.EQ: opcode.NE, opcode.NE: opcode.EQ, opcode.LT: opcode.GE, opcode.GE: opcode.LT, opcode.GT: opcode.LE, opcode.LE: opcode.GT,
}

// quantified binds ANY, and ALL as the negation of the opposite ANY.
func (k *block) quantified(node *ast.CompareSubqueryExpr) *expr.Expr {
	at, op := k.start(node), node.Op
	if node.All {
		op = opposites[op]
	}
	return k.negatedIf(node.All, at, k.anyRow(at, operators[op], k.expressions(rowOf(node.L)), node.R))
}

// anyRow tests whether a comparison holds between row and some row of a subquery.
func (k *block) anyRow(at token.Pos, comparison string, row []*expr.Expr, node ast.ExprNode) *expr.Expr {
	s := k.subquery(node, logical.Mark)
	if len(s.ids) != len(row) {
		return k.failf(k.start(node), "the subquery has %d columns, and is compared with %d", len(s.ids), len(row))
	}
	k.mentionAll(s.ids)
	candidate := make([]*expr.Expr, len(row))
	for i, id := range s.ids {
		if row[i], candidate[i] = k.lift(row[i]), k.columns.Ref(id); row[i].Volatile() {
			row[i] = k.compute(row[i])
		}
	}
	switch {
	case len(row) == 1:
		s.join.Test = k.call(at, comparison, row[0], candidate[0])
	case comparison == "=" || comparison == "<>":
		s.join.Test = k.negatedIf(comparison == "<>", at, k.rowsEqual(at, row, candidate))
	default:
		return k.failf(at, rowOutOfPlace)
	}
	return k.addMark("in", s)
}
