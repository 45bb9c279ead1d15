package bind

import (
	"slices"
	"strings"

	"github.com/pingcap/tidb/pkg/parser/ast"
	"github.com/pingcap/tidb/pkg/parser/opcode"

	"mrsql/internal/expr"
	"mrsql/internal/vector"
	"mrsql/plan/logical"
	"mrsql/sql/tidb"
)

func orderOf(key *tidb.Mark) vector.Order {
	return vector.Order{Descending: key.Has(tidb.Descending), NullsFirst: key.Has(tidb.NullsFirst)}
}

// sortKey opens an item of an ORDER BY that cannot be ALL.
func (b *binder) sortKey(node ast.ExprNode) (*tidb.Mark, ast.ExprNode) {
	mark, key := b.text.Marker(node)
	if len(key) == 0 {
		b.failf(mark.At, "ALL must be the only item of a query's ORDER BY")
		return mark, node
	}
	return mark, key[0]
}

// sortKeys binds a query's ORDER BY. A column that is sorted by twice counts once.
func (k *block) sortKeys(order []ast.ExprNode, r result) []logical.SortKey {
	var keys []logical.SortKey
	seen := map[expr.ColumnID]bool{}
	for _, node := range order {
		mark, args := k.text.Marker(node)
		ids := r.ids
		if len(args) > 0 || len(order) > 1 {
			_, key := k.sortKey(node)
			ids = []expr.ColumnID{k.sortColumn(key, r)}
		}
		for _, id := range ids {
			k.mention(id)
			if k.refuseAmbiguous(mark.At, k.columns.Ref(id)); !seen[id] {
				keys, seen[id] = append(keys, logical.SortKey{Column: id, Order: orderOf(mark)}), true
			}
		}
	}
	return keys
}

// sortColumn binds a key of ORDER BY or DISTINCT ON: a position or a name in the result, or an expression.
func (k *block) sortColumn(node ast.ExprNode, r result) expr.ColumnID {
	switch mark, _ := k.text.Marker(bare(node)); mark.Role {
	case tidb.Number:
		if i := k.ordinal(mark, len(r.ids)); i >= 0 {
			return r.ids[i]
		}
	case tidb.Column:
		if id := k.resultColumn(mark, r); id != 0 {
			return id
		}
	}
	k.refuseConstantKey(node)
	e := k.lifted(node)
	k.refuseAmbiguous(k.start(node), e)
	for _, column := range k.output[:min(len(k.output), maxCompared)] {
		if expr.Equal(column.Expr, e) && !e.Volatile() {
			return column.ID
		}
	}
	return k.emit(k.describe(e), e)
}

// refuseConstantKey fails for a sort key that was surely meant as a column.
func (b *binder) refuseConstantKey(key ast.ExprNode) {
	if signed, ok := bare(key).(*ast.UnaryOperationExpr); ok {
		if mark, _ := b.text.Marker(signed.V); mark.Role == tidb.Number && signed.Op == opcode.Minus {
			b.failf(mark.At, "sorting by a constant does nothing; write %.20s DESC for the reverse order", mark.Text)
		}
	} else if mark, _ := b.text.Marker(bare(key)); mark.Role == tidb.String || mark.Role == tidb.Param {
		b.failf(mark.At, "sorting by a constant does nothing; a column's name goes in double quotes")
	}
}

// resultColumn returns the column of the result that a name means, or 0. An alias comes first.
func (k *block) resultColumn(name *tidb.Mark, r result) expr.ColumnID {
	if name.Qualifier != "" && k.items != nil {
		return 0
	}
	if alias := k.aliases[fold(name.Text)]; alias != nil {
		return r.ids[slices.Index(k.items, alias)]
	}
	var id expr.ColumnID
	for i, candidate := range r.names {
		if !strings.EqualFold(candidate, name.Text) {
			continue
		}
		if id != 0 && id != r.ids[i] {
			k.failf(name.At, "%q is ambiguous: the result has two columns of that name", name.Text)
		}
		id = r.ids[i]
	}
	return id
}

// orderResult sorts what is no plain select, where ORDER BY sees only the result's columns.
func (b *binder) orderResult(r result, order []ast.ExprNode, outer *scope) result {
	if order == nil || b.err != nil {
		return r
	}
	k := b.newBlock(b.relationOf(r, &tidb.Mark{}), outer, "this ORDER BY")
	keys := k.sortKeys(order, r)
	r.root = k.assemble()
	return r.sorted(keys)
}

func (r result) sorted(keys []logical.SortKey) result {
	if keys != nil {
		r.root = &logical.Sort{Input: r.root, Keys: keys}
	}
	return r
}

// ending is a query's ORDER BY, LIMIT and OFFSET.
type ending struct {
	order         []ast.ExprNode
	limit, offset ast.ExprNode
}

func (b *binder) ending(clause *ast.OrderByClause) (e ending) {
	if clause == nil {
		return e
	}
	for _, item := range clause.Items {
		switch mark, args := b.text.Marker(item.Expr); mark.Role {
		case tidb.Limit:
			e.limit = args[0]
		case tidb.Offset:
			e.offset = args[0]
		default:
			e.order = append(e.order, item.Expr)
		}
	}
	return e
}

func (b *binder) limited(r result, e ending) result {
	count, offset := int64(-1), int64(0)
	if e.limit != nil {
		count = b.count(e.limit, "LIMIT")
	}
	if e.offset != nil {
		offset = max(b.count(e.offset, "OFFSET"), 0)
	}
	if count >= 0 || offset > 0 {
		r.root = &logical.Limit{Input: r.root, Count: count, Offset: offset}
	}
	return r
}
