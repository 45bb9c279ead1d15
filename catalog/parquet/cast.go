package parquet

import (
	"mrsql/internal/expr"
	"mrsql/internal/format/parquet"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

func newCast(from, to types.Type) (parquet.Cast, error) {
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
