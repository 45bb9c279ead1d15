package bind

import (
	"slices"

	"github.com/pingcap/tidb/pkg/parser/ast"
	"github.com/pingcap/tidb/pkg/parser/opcode"

	"mrsql/internal/expr"
	"mrsql/internal/function"
	"mrsql/internal/types"
	"mrsql/sql/tidb"
	"mrsql/sql/token"
)

// expression binds any expression. It is not lifted.
func (k *block) expression(node ast.ExprNode) *expr.Expr {
	if k.work++; k.err != nil {
		return null
	}
	switch node := node.(type) {
	case *ast.ColumnNameExpr, *ast.FuncCallExpr:
		return k.marked(k.text.Marker(node))
	case *ast.ParenthesesExpr:
		return k.expression(node.Expr)
	case *ast.BinaryOperationExpr:
		return k.binary(node)
	case *ast.UnaryOperationExpr:
		return k.unary(node)
	case *ast.IsNullExpr:
		return k.isNull(node)
	case *ast.IsTruthExpr:
		return k.isTruth(node)
	case *ast.BetweenExpr:
		return k.between(node)
	case *ast.PatternInExpr:
		return k.membership(node)
	case *ast.CaseExpr:
		return k.caseExpression(node)
	case *ast.SubqueryExpr:
		return k.scalarSubquery(node)
	case *ast.ExistsSubqueryExpr:
		return k.exists(node)
	case *ast.CompareSubqueryExpr:
		return k.quantified(node)
	case *ast.RowExpr:
		return k.failf(k.start(node), rowOutOfPlace)
	}
	return k.failf(k.start(node), "this kind of expression is not supported")
}

func (k *block) expressions(nodes []ast.ExprNode) []*expr.Expr {
	bound := make([]*expr.Expr, len(nodes))
	for i, node := range nodes {
		bound[i] = k.expression(node)
	}
	return bound
}

// condition binds an expression as a BOOLEAN.
func (k *block) condition(node ast.ExprNode) *expr.Expr {
	e := k.expression(node)
	if e.Type.Kind == types.Bool {
		return e
	}
	return k.coerce(k.start(node), e, types.Bool.Type())
}

func (k *block) marked(mark *tidb.Mark, args []ast.ExprNode) *expr.Expr {
	switch mark.Role {
	case tidb.Column:
		return k.reference(mark)
	case tidb.Call:
		return k.function(mark, args)
	case tidb.Cast:
		e := k.expression(args[0])
		if mark.Has(tidb.Try) {
			cast, err := expr.NewTryCast(e, mark.Type)
			return k.built(mark.At, cast, err, e)
		}
		return k.cast(mark.At, e, mark.Type)
	case tidb.Subscript:
		return k.subscript(mark, args[0], args[1])
	}
	return k.literal(mark)
}

func (b *binder) cast(at token.Pos, e *expr.Expr, t types.Type) *expr.Expr {
	cast, err := expr.NewCast(e, t)
	return b.built(at, cast, err, e)
}

func (b *binder) coerce(at token.Pos, e *expr.Expr, t types.Type) *expr.Expr {
	cast, err := expr.Coerce(e, t)
	return b.built(at, cast, err, e)
}

func (b *binder) commonType(at token.Pos, values ...*expr.Expr) types.Type {
	t, err := expr.CommonType(values...)
	if err != nil {
		b.fail(at, err)
	}
	return t
}

// ordering holds the functions that compare their arguments' order.
var ordering = map[string]bool{"<": true, "<=": true, ">": true, ">=": true, "least": true, "greatest": true}

func (b *binder) call(at token.Pos, name string, args ...*expr.Expr) *expr.Expr {
	if ordering[name] {
		b.refuseAmbiguous(at, args...)
	}
	if len(args) > 0 {
		b.checkNested(at, name, args[0])
	}
	if b.err != nil {
		return null
	}
	e, err := expr.NewCall(name, args...)
	if err == nil && function.ReadsClock(name) {
		return b.cast(at, b.now, e.Type)
	}
	return b.built(at, e, err, args...)
}

func (b *binder) negatedIf(not bool, at token.Pos, e *expr.Expr) *expr.Expr {
	if not {
		return b.call(at, "not", e)
	}
	return e
}

var operators = map[opcode.Op]string{
	opcode.Plus: "+", opcode.Minus: "-", opcode.Mul: "*", opcode.Div: "/", opcode.IntDiv: "//", opcode.Mod: "%",
	opcode.Xor: "^", opcode.EQ: "=", opcode.NE: "<>", opcode.LT: "<", opcode.LE: "<=", opcode.GT: ">", opcode.GE: ">=",
}

func (k *block) binary(node *ast.BinaryOperationExpr) *expr.Expr {
	if node.Op == opcode.LogicAnd || node.Op == opcode.LogicOr {
		return k.logic(node)
	}
	if left, mark := k.tagged(node); mark != nil {
		return k.operator(mark, left, node.R)
	}
	at, name := k.start(node), operators[node.Op]
	if node.Op == opcode.EQ || node.Op == opcode.NE {
		if left, right := rowOf(node.L), rowOf(node.R); len(left) > 1 || len(right) > 1 {
			return k.negatedIf(node.Op == opcode.NE, at, k.rowsEqual(at, k.expressions(left), k.expressions(right)))
		}
	}
	return k.call(at, name, k.expression(node.L), k.expression(node.R))
}

// tagged returns the left operand and the mark of an operator that went as left OP mark OP right.
func (b *binder) tagged(node *ast.BinaryOperationExpr) (ast.ExprNode, *tidb.Mark) {
	if inner, ok := node.L.(*ast.BinaryOperationExpr); ok && inner.Op == node.Op {
		if mark, _ := b.text.Marker(inner.R); mark.Role == tidb.Operator || mark.Role == tidb.Escape {
			return inner.L, mark
		}
	}
	return nil, nil
}

func (k *block) operator(mark *tidb.Mark, left, right ast.ExprNode) *expr.Expr {
	if mark.Role == tidb.Escape {
		return k.failf(mark.At, "syntax error: ESCAPE takes one string; put an expression in parentheses")
	}
	x, y := k.expression(left), k.expression(right)
	if mark.Text == "timezone" {
		x, y = y, x
	}
	return k.call(mark.At, mark.Text, x, y)
}

// logic binds a chain of AND, or of OR, without recursion along it.
func (k *block) logic(node *ast.BinaryOperationExpr) *expr.Expr {
	var operands []ast.ExprNode
	var rest ast.ExprNode = node
	for link := node; link != nil && link.Op == node.Op; link, _ = rest.(*ast.BinaryOperationExpr) {
		operands, rest = append(operands, link.R), link.L
	}
	operands = append(operands, rest)
	args := make([]*expr.Expr, 0, len(operands))
	for _, operand := range slices.Backward(operands) {
		args = append(args, k.condition(operand))
	}
	if node.Op == opcode.LogicAnd {
		return expr.NewAnd(args...)
	}
	return expr.NewOr(args...)
}

func (k *block) unary(node *ast.UnaryOperationExpr) *expr.Expr {
	at := k.start(node)
	switch node.Op {
	case opcode.Not:
		return k.call(at, "not", k.condition(node.V))
	case opcode.Minus:
		if mark, _ := k.text.Marker(node.V); mark.Role == tidb.Number {
			return k.number(at, "-"+mark.Text)
		}
		return k.call(at, "-", k.expression(node.V))
	case opcode.BitNeg:
		return k.call(at, "~", k.expression(node.V))
	}
	e := k.expression(node.V)
	if e.Type.IsNumber() || e.Type.Kind == types.Interval {
		return e
	}
	return k.call(at, "+", e)
}

func (k *block) caseExpression(node *ast.CaseExpr) *expr.Expr {
	var subject *expr.Expr
	if node.Value != nil {
		subject = k.repeatable(k.expression(node.Value))
	}
	args := make([]*expr.Expr, 0, 2*len(node.WhenClauses)+1)
	for _, when := range node.WhenClauses {
		if subject == nil {
			args = append(args, k.condition(when.Expr))
		} else {
			args = append(args, k.call(k.start(when.Expr), "=", subject, k.expression(when.Expr)))
		}
		args = append(args, k.expression(when.Result))
	}
	if args = append(args, null); node.ElseClause != nil {
		args[len(args)-1] = k.expression(node.ElseClause)
	}
	e, err := expr.NewCase(args...)
	return k.built(k.start(node), e, err, args...)
}

func (k *block) subscript(mark *tidb.Mark, listNode, indexNode ast.ExprNode) *expr.Expr {
	list, index := k.expression(listNode), k.expression(indexNode)
	switch {
	case list.Type.Kind == types.Text && (k.givesJSON(listNode) || index.Op == expr.Const && index.Type.Kind == types.Text):
		return k.mistyped(mark.At, noJSONSubscript)
	case index.Op == expr.Const && index.Value == types.IntValue(0):
		return k.failf(mark.At, "lists start at 1: write [1] for the first element, where Hive has [0]")
	}
	return k.call(mark.At, "list_extract", list, index)
}

// givesJSON reports whether a node would have the type JSON in DuckDB, where a subscript then picks no character.
func (b *binder) givesJSON(node ast.ExprNode) bool {
	mark, _ := b.text.Marker(bare(node))
	if operation, ok := bare(node).(*ast.BinaryOperationExpr); ok {
		_, mark = b.tagged(operation)
	}
	if mark == nil || mark.Role != tidb.Call && mark.Role != tidb.Operator {
		return mark != nil && mark.Has(tidb.ToJSON)
	}
	return mark.Text == "json" || mark.Text == "json_extract" || mark.Text == "json_extract_path"
}

// start returns where a node's first name or literal is.
func (b *binder) start(node ast.Node) token.Pos {
	for {
		switch n := node.(type) {
		case *ast.ColumnNameExpr:
			return b.text.Mark(n.Name.Name).At
		case *ast.FuncCallExpr:
			return b.text.Mark(n.FnName).At
		default:
			if node = firstChild(node); node == nil {
				return 0
			}
		}
	}
}

func firstChild(node ast.Node) ast.Node {
	switch n := node.(type) {
	case *ast.BinaryOperationExpr:
		return n.L
	case *ast.UnaryOperationExpr:
		return n.V
	case *ast.ParenthesesExpr:
		return n.Expr
	case *ast.IsNullExpr:
		return n.Expr
	case *ast.IsTruthExpr:
		return n.Expr
	case *ast.BetweenExpr:
		return n.Expr
	case *ast.PatternInExpr:
		return n.Expr
	case *ast.CaseExpr:
		return n.WhenClauses[0].Expr
	case *ast.RowExpr:
		return n.Values[0]
	case *ast.CompareSubqueryExpr:
		return n.L
	case *ast.ExistsSubqueryExpr:
		return n.Sel
	case *ast.SubqueryExpr:
		return n.Query
	case *ast.SetOprStmt:
		return n.SelectList.Selects[0]
	case *ast.SelectStmt:
		return n.Fields.Fields[0].Expr
	}
	return nil
}

// bare returns node without the parentheses around it.
func bare(node ast.ExprNode) ast.ExprNode {
	for {
		inner, ok := node.(*ast.ParenthesesExpr)
		if !ok {
			return node
		}
		node = inner.Expr
	}
}
