package tidb

import (
	"slices"

	"github.com/pingcap/tidb/pkg/parser/ast"
	"github.com/pingcap/tidb/pkg/parser/opcode"

	"mrsql/sql/syntax"
)

// functions holds the functions that TiDB's own operators call.
var functions = map[opcode.Op]string{
	opcode.Plus: "+", opcode.Minus: "-", opcode.Mul: "*", opcode.Div: "/", opcode.IntDiv: "//", opcode.Mod: "%",
	opcode.Xor: "^", opcode.EQ: "=", opcode.NE: "<>", opcode.LT: "<", opcode.LE: "<=", opcode.GT: ">", opcode.GE: ">=",
	opcode.Not: "not", opcode.BitNeg: "~",
}

// decode turns TiDB's tree of an expression into ours.
func (p *parser) decode(node ast.ExprNode) syntax.Expr {
	switch node := node.(type) {
	case *ast.ColumnNameExpr:
		return p.decodeOperand(p.placed(node))
	case *ast.UnaryOperationExpr:
		return &syntax.Unary{Operator: functions[node.Op], Value: p.decode(node.V)}
	case *ast.BinaryOperationExpr:
		return p.decodeBinary(node)
	case *ast.IsNullExpr:
		return &syntax.IsNull{Value: p.decode(node.Expr), Not: node.Not}
	case *ast.IsTruthExpr:
		return &syntax.IsTruth{Value: p.decode(node.Expr), Not: node.Not, Truth: node.True != 0}
	case *ast.BetweenExpr:
		return p.decodeBetween(node)
	case *ast.PatternInExpr:
		value, in := p.decode(node.Expr), p.placed(node.List[0]).(candidates)
		if in.query != nil {
			return &syntax.InQuery{Value: value, Query: in.query, Not: node.Not}
		}
		return &syntax.InList{Value: value, List: in.items, Literals: in.literals, Not: node.Not}
	case *ast.CompareSubqueryExpr:
		rows := p.placed(selected(node.R.(*ast.SubqueryExpr).Query)).(candidates)
		return &syntax.Quantified{Value: p.decode(node.L), Comparison: functions[node.Op], Query: rows.query, All: node.All}
	default:
		p.Failf(p.Pos(), "this kind of expression is not supported")
		return &syntax.Null{}
	}
}

func (p *parser) decodeOperand(meaning placeholder) syntax.Expr {
	operand, ok := meaning.(syntax.Expr)
	if !ok {
		p.Failf(meaning.Pos(), "syntax error: this needs parentheses around its operands")
		return &syntax.Null{}
	}
	return operand
}

func (p *parser) decodeBinary(node *ast.BinaryOperationExpr) syntax.Expr {
	if node.Op == opcode.LogicAnd {
		return &syntax.And{Operands: p.decodeChain(node)}
	}
	if node.Op == opcode.LogicOr {
		return &syntax.Or{Operands: p.decodeChain(node)}
	}

	before, carried := p.carried(node)
	switch operator := carried.(type) {
	case infix:
		return &syntax.Binary{At: operator.at, Function: operator.function, Left: p.decode(before), Right: p.decode(node.R)}
	case escape:
		p.Failf(operator.at, "syntax error: ESCAPE takes one string; put an expression in parentheses")
		return &syntax.Null{}
	}
	left := p.decode(node.L)
	if p.Err() != nil {
		return left
	}
	return &syntax.Binary{At: left.Pos(), Function: functions[node.Op], Left: left, Right: p.decode(node.R)}
}

// carried returns left and middle if a node has the form left OP middle OP right, with a placeholder in the middle.
func (p *parser) carried(node *ast.BinaryOperationExpr) (left ast.ExprNode, middle placeholder) {
	inner, ok := node.L.(*ast.BinaryOperationExpr)
	if !ok || inner.Op != node.Op {
		return nil, nil
	}
	return inner.L, p.placed(inner.R)
}

// decodeChain returns the operands of a chain of AND, or of OR, without recursion along it.
func (p *parser) decodeChain(node *ast.BinaryOperationExpr) []syntax.Expr {
	var operands []syntax.Expr
	for {
		operands = append(operands, p.decode(node.R))
		link, ok := node.L.(*ast.BinaryOperationExpr)
		if !ok || link.Op != node.Op {
			break
		}
		node = link
	}
	operands = append(operands, p.decode(node.L))
	slices.Reverse(operands)
	return operands
}

func (p *parser) decodeBetween(node *ast.BetweenExpr) syntax.Expr {
	value := p.decode(node.Expr)
	m, ok := p.placed(node.Left).(match)
	if !ok {
		return &syntax.Between{Value: value, Low: p.decode(node.Left), High: p.decode(node.Right), Not: node.Not}
	}
	if m.function == "in" {
		return &syntax.Contains{At: m.at, Value: value, Within: p.decode(node.Right), Not: node.Not}
	}

	e := &syntax.Match{At: m.at, Function: m.function, Value: value, Not: node.Not, IgnoreCase: m.ignoreCase}
	pattern := node.Right
	if operation, ok := pattern.(*ast.BinaryOperationExpr); ok {
		before, carried := p.carried(operation)
		if _, ok := carried.(escape); ok {
			pattern, e.Escape = before, p.decode(operation.R)
		}
	}
	e.Pattern = p.decode(pattern)
	return e
}
