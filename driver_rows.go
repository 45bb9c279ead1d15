package mrsql

import (
	"database/sql/driver"
	"reflect"
	"time"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// sqlRows gives a stream's values one row at a time.
type sqlRows struct {
	stream *stream
	batch  *vector.Batch
	row    int
}

func (r *sqlRows) Columns() []string {
	names := make([]string, len(r.stream.fields))
	for i, field := range r.stream.fields {
		names[i] = field.Name
	}
	return names
}

func (r *sqlRows) Next(values []driver.Value) error {
	if r.batch == nil || r.row == r.batch.Len {
		b, err := r.stream.next()
		if err != nil {
			return err
		}
		r.batch, r.row = b, 0
	}
	for i, column := range r.batch.Columns {
		values[i] = nil
		if !column.IsNull(r.row) {
			values[i] = goValue(column, r.row)
		}
	}
	r.row++
	return nil
}

// goValue gives as text what Go has no exact type for, such as a decimal.
func goValue(v *vector.Vector, row int) driver.Value {
	switch word := v.Words[row]; v.Type.Kind {
	case types.Bool:
		return word != 0
	case types.Int:
		return word
	case types.Double:
		return v.Floats()[row]
	case types.Date:
		return time.Unix(0, 0).UTC().AddDate(0, 0, int(word))
	case types.Timestamp:
		return time.UnixMicro(word).UTC()
	case types.Blob:
		return append([]byte{}, v.Bytes(row)...)
	case types.Null, types.Decimal, types.Time, types.Interval, types.Text, types.List, types.Struct, types.Map, types.JSON:
		return string(v.AppendText(nil, row))
	default:
		panic("no Go value for " + v.Type.String())
	}
}

func (r *sqlRows) Close() error {
	r.stream.close()
	return nil
}

func (r *sqlRows) ColumnTypeDatabaseTypeName(i int) string {
	t := r.stream.fields[i].Type
	if t.Kind == types.Decimal {
		return t.Kind.String()
	}
	return t.String()
}

func (r *sqlRows) ColumnTypePrecisionScale(i int) (precision, scale int64, ok bool) {
	t := r.stream.fields[i].Type
	return int64(t.Precision), int64(t.Scale), t.Kind == types.Decimal
}

func (r *sqlRows) ColumnTypeScanType(i int) reflect.Type {
	t := r.stream.fields[i].Type
	if t.IsNested() {
		return reflect.TypeFor[string]()
	}
	zero := vector.New(t)
	return reflect.TypeOf(goValue(zero, zero.Extend(1)))
}
