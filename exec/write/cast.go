package write

import (
	"mrsql/catalog"
	"mrsql/internal/expr"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// columnCast gives a column another type. A value that has none of that type becomes NULL.
type columnCast struct {
	from, to types.Type
	program  *expr.Program
}

func newColumnCast(from, to types.Type) *columnCast { return &columnCast{from: from, to: to} }

// related reports whether values of one type can stand for those of the other. TRUE is not 1.
func (c *columnCast) related() bool {
	return c.from.Kind == types.Text || c.to.Kind == types.Text || catalog.CommonType(c.from, c.to).Kind != types.Text
}

// apply returns a vector that is valid until the next call.
func (c *columnCast) apply(v *vector.Vector) (*vector.Vector, error) {
	if c.from == c.to {
		return v, nil
	}
	if !c.related() || c.from.Kind == types.Null || c.to.Kind == types.Null {
		nulls := vector.New(c.to)
		nulls.ResetNull(v.Len())
		return nulls, nil
	}

	if c.program == nil {
		cast := &expr.Expr{Op: expr.TryCast, Type: c.to, Args: []*expr.Expr{expr.NewColumn(0, c.from)}}
		program, err := expr.Compile([]*expr.Expr{cast}, []expr.ColumnID{0})
		if err != nil {
			return nil, err
		}
		c.program = program
	}
	results, err := c.program.Eval(&vector.Batch{Len: v.Len(), Columns: []*vector.Vector{v}})
	if err != nil {
		return nil, err
	}
	return results[0], nil
}
