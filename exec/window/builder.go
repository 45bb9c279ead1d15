package window

import (
	"mrsql/internal/expr"
	"mrsql/internal/vector"
	"mrsql/plan/logical"
	"mrsql/plan/stage"
)

// builder is what the parts of an operator are made from.
type builder struct {
	window  *stage.Window
	columns *logical.Columns
	input   []expr.ColumnID
	store   *store
}

func (b *builder) compile(exprs ...*expr.Expr) (*expr.Program, error) {
	program, err := expr.Compile(exprs, b.input)
	if err != nil {
		return nil, err
	}
	program.Within(b.store.env.Budget)
	return program, nil
}

// result returns a vector for a call's column.
func (b *builder) result(call *logical.WindowCall) *vector.Vector {
	return vector.New(b.columns.Fields[call.ID].Type)
}

// share is the memory that one set or sort may take. A call has at most three.
func (b *builder) share() int { return int(b.store.env.Limit/6) / max(len(b.window.Calls), 1) }
