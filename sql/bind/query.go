package bind

import (
	"mrsql/internal/expr"
	"mrsql/plan/logical"
	"mrsql/sql/syntax"
)

// result is a bound query: its rows, and the columns that it gives.
type result struct {
	root  logical.Node
	ids   []expr.ColumnID
	names []string
	// items are those of a select, and branches those of a set operation: an ORDER BY after it may name their parts.
	items    []*item
	branches []result
	byName   bool
}

// failed stands for a query after an error.
func failed() result { return result{root: oneRow()} }

func (r result) branch() logical.Branch { return logical.Branch{Root: r.root, Columns: r.ids} }

// query binds a whole query, whose names may come from the scope outer.
func (b *binder) query(node *syntax.Query, outer *scope) result {
	b.spend(node.Pos(), 1)
	if !b.enter(node.Pos()) {
		return failed()
	}
	defer b.leave()

	outer = b.with(node.With, outer)
	order := node.Ending.OrderBy
	if len(node.Branches) == 1 {
		return b.limited(b.term(node.Branches[0].Term, order, outer), node.Ending, outer)
	}
	return b.limited(b.orderResult(b.compound(node.Branches, outer), order, outer), node.Ending, outer)
}

// term binds one branch of a query, with the query's ORDER BY if it is the only one.
func (b *binder) term(node syntax.Term, order []syntax.SortKey, outer *scope) result {
	if b.err != nil {
		return failed()
	}
	switch node := node.(type) {
	case *syntax.Select:
		return b.selectBlock(node, order, outer)
	case *syntax.Nested:
		return b.orderResult(b.query(node.Query, outer), order, outer)
	case *syntax.Values:
		return b.orderResult(b.values(node, outer), order, outer)
	case *syntax.ShowTables:
		return b.orderResult(b.showTables(node), order, outer)
	case *syntax.Describe:
		return b.orderResult(b.describeQuery(node, outer), order, outer)
	case *syntax.DescribeHistory:
		return b.orderResult(b.describeHistory(node), order, outer)
	case *syntax.Summarize:
		return b.orderResult(b.summarize(node, outer), order, outer)
	case *syntax.Pivot:
		return b.orderResult(b.pivot(node, outer), order, outer)
	case *syntax.Unpivot:
		return b.orderResult(b.unpivot(node, outer), order, outer)
	case *syntax.TableFunction:
		return b.tableFunction(node, outer)
	default:
		b.unhandled(node)
		return failed()
	}
}
