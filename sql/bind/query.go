package bind

import (
	"github.com/pingcap/tidb/pkg/parser/ast"

	"mrsql/internal/expr"
	"mrsql/plan/logical"
	"mrsql/sql/tidb"
)

// result is a bound query: its rows, and the columns that it gives.
type result struct {
	root  logical.Node
	ids   []expr.ColumnID
	names []string
}

// failed stands for a query after an error.
func failed() result { return result{root: oneRow()} }

func (r result) branch() logical.Branch { return logical.Branch{Root: r.root, Columns: r.ids} }

// query binds a whole query, whose names may come from the scope outer.
func (b *binder) query(node ast.Node, outer *scope) result {
	if b.spend(b.start(node), 1); !b.enter(b.start(node)) {
		return failed()
	}
	defer b.leave()
	if compound, ok := node.(*ast.SetOprStmt); ok {
		outer = b.with(compound.With, outer)
		end := b.ending(compound.OrderBy)
		r := b.compound(compound.SelectList.Selects, outer)
		return b.limited(b.orderResult(r, end.order, outer), end)
	}
	single := node.(*ast.SelectStmt)
	end := b.ending(single.OrderBy)
	return b.limited(b.term(single, end.order, b.with(single.With, outer)), end)
}

// term binds one branch of a query, by what its first select item says that it is.
func (b *binder) term(node *ast.SelectStmt, order []ast.ExprNode, outer *scope) result {
	if b.err != nil {
		return failed()
	}
	fields := node.Fields.Fields
	if b.isByName(node) {
		fields = fields[1:]
	}
	switch mark, args := b.text.Marker(fields[0].Expr); mark.Role {
	case tidb.Nested:
		return b.orderResult(b.query(args[0].(*ast.SubqueryExpr).Query, outer), order, outer)
	case tidb.Row:
		return b.orderResult(b.values(fields, outer), order, outer)
	case tidb.Generator:
		return b.tableFunction(mark, args, outer)
	}
	return b.selectBlock(node, fields, order, outer)
}

func (b *binder) isByName(node *ast.SelectStmt) bool {
	mark, _ := b.text.Marker(node.Fields.Fields[0].Expr)
	return mark.Role == tidb.ByName
}
