package parquet

import (
	"mrsql/catalog/source"
	"mrsql/internal/expr"
	"mrsql/internal/fault"
	"mrsql/internal/format/parquet"
	"mrsql/internal/function"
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

// roundingCheck returns the test that a file's integers or decimals must pass to be read as the column,
// or nil if there is none.
func roundingCheck(c *source.Column) func(*vector.Vector) error {
	if c.DoublesIn == "" {
		return nil
	}
	const safe = 1e15 // Any 15 digits come back from a double.
	toDouble := function.Conversion{From: types.Text.Type(), To: types.Double.Type(), Exact: true}

	return func(v *vector.Vector) error {
		if v.Type.Kind != types.Int && v.Type.Kind != types.Decimal {
			return nil
		}
		for i, word := range v.Words {
			if v.IsNull(i) || -safe < word && word < safe && (v.High == nil || v.Int128(i).IsInt64()) {
				continue
			}
			digits := v.Value(i).String()
			if _, err := toDouble.Value(types.TextValue(digits)); err != nil {
				return fault.New(fault.Data, "%s would be rounded, as the column is DOUBLE in %s; "+
					"say which type is meant, as in read_parquet(…, types = {'%s': '%s'})",
					digits, c.DoublesIn, c.Name, types.DecimalOf(types.MaxDigits, max(int(v.Type.Scale), 9)))
			}
		}
		return nil
	}
}
