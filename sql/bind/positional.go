package bind

import (
	"mrsql/internal/expr"
	"mrsql/internal/types"
	"mrsql/plan/logical"
	"mrsql/sql/token"
)

// positional makes j a POSITIONAL join: a full join on the rows' numbers, in their order.
func (b *binder) positional(at token.Pos, j *logical.Join) logical.Node {
	if j.Lateral {
		b.failf(at, "the right side of a POSITIONAL JOIN cannot use columns of its left")
	}
	var leftRow, rightRow expr.ColumnID
	j.Left, leftRow = b.numbered(j.Left)
	j.Right, rightRow = b.numbered(j.Right)
	x, y := b.columns.Ref(leftRow), b.columns.Ref(rightRow)
	j.Kind, j.Condition = logical.Full, b.call(at, "=", x, y)

	position := logical.Assignment{ID: b.columns.Add("position", types.Int.Type()), Expr: b.call(at, "coalesce", x, y)}
	placed := &logical.Project{Input: j, Columns: []logical.Assignment{position}}
	return &logical.Sort{Input: placed, Keys: []logical.SortKey{{Column: position.ID}}}
}

// numbered adds a column that numbers the rows of input in their order.
func (b *binder) numbered(input logical.Node) (logical.Node, expr.ColumnID) {
	call := b.numbering("row_number")
	return &logical.Window{Input: input, Calls: []logical.WindowCall{call}}, call.ID
}
