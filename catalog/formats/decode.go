package formats

import (
	"slices"
	"sync"

	"mrsql/internal/expr"
	"mrsql/internal/format"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// decoder gives a writer the lists, structs and maps that shaped JSON stands for.
type decoder struct {
	format.Writer
	casts   []*expr.Expr
	columns []expr.ColumnID
	// programs holds a compiled form of the casts for each worker.
	programs sync.Pool
}

// Decoding returns a writer for a format that has nested types of its own. open gets the fields
// with shaped JSON decoded, and its writer gets the values so.
func Decoding(fields []types.Field, open func([]types.Field) (format.Writer, error)) (format.Writer, error) {
	decoded := slices.Clone(fields)
	d := &decoder{}
	for i, field := range fields {
		decoded[i].Type = field.Type.Decoded()

		value := expr.NewColumn(expr.ColumnID(i), field.Type.Unmarked())
		if decoded[i] != field {
			value = &expr.Expr{Op: expr.Cast, Type: value.Type.Decoded(), Args: []*expr.Expr{value}}
		}
		d.casts = append(d.casts, value)
		d.columns = append(d.columns, expr.ColumnID(i))
	}

	w, err := open(decoded)
	if err != nil || slices.Equal(decoded, fields) {
		return w, err
	}
	d.Writer = w
	return d, nil
}

func (d *decoder) BufferSize() int64 { return format.BufferSize(d.Writer) }

func (d *decoder) Encode(dst []byte, b *vector.Batch) (_ []byte, err error) {
	program, pooled := d.programs.Get().(*expr.Program)
	if !pooled {
		program, err = expr.Compile(d.casts, d.columns)
		if err != nil {
			return nil, err
		}
	}
	defer d.programs.Put(program)

	columns, err := program.Eval(b)
	if err != nil {
		return nil, err
	}
	return d.Writer.Encode(dst, &vector.Batch{Len: b.Len, Columns: columns})
}
