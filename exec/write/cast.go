package write

import (
	"slices"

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
	if storedAlike(c.from, c.to) {
		return true
	}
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

// storedAlike reports whether columns of two types are the same in a file.
func storedAlike(a, b types.Type) bool {
	return a.Decoded().From(types.Computed) == b.Decoded().From(types.Computed)
}

// filledFrom returns t with the types that another has for those of its parts that hold only NULLs.
func filledFrom(t, other types.Type) types.Type {
	switch {
	case t.Kind == types.Null:
		return other
	case t.Kind != other.Kind || !t.IsNested():
		return t
	case t.Kind == types.List:
		return types.ListOf(filledFrom(t.Element(), other.Element())).From(t.Origin)
	case t.Kind == types.Map:
		entry := filledFrom(t.Element(), other.Element()).Fields()
		return types.MapOf(entry[0].Type, entry[1].Type).From(t.Origin)
	}

	fields := slices.Clone(t.Fields())
	for i, field := range fields {
		namesake := slices.IndexFunc(other.Fields(), func(f types.Field) bool { return f.Name == field.Name })
		if namesake >= 0 {
			fields[i].Type = filledFrom(field.Type, other.Fields()[namesake].Type)
		}
	}
	return types.StructOf(fields).From(t.Origin)
}
