// Package stored turns the values of formats that store types into those of a table, whose other files
// may have other types. It is not part of mrsql's Go API, and may change.
package stored

import (
	"mrsql/internal/expr"
	"mrsql/internal/format"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// NewCast returns SQL's cast between two types.
func NewCast(from, to types.Type) (format.Cast, error) {
	cast, err := expr.NewCast(expr.NewColumn(0, from), to)
	if err != nil {
		return nil, err
	}
	program, err := expr.Compile([]*expr.Expr{cast}, []expr.ColumnID{0})
	if err != nil {
		return nil, err
	}
	return func(v *vector.Vector) (*vector.Vector, error) {
		results, err := program.Eval(&vector.Batch{Len: v.Len(), Columns: []*vector.Vector{v}})
		if err != nil {
			return nil, err
		}
		return results[0], nil
	}, nil
}
