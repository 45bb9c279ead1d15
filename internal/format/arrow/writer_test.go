package arrow

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/ipc"
	"pgregory.net/rapid"

	"mrsql/internal/format/formattest"
	"mrsql/internal/seeded"
	"mrsql/internal/types"
)

func TestNestedValuesReadBack(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		fields, b := formattest.NestedTable(t)
		var stream bytes.Buffer
		w, err := NewWriter(&stream, fields, "")
		if err != nil {
			t.Fatal(err)
		}
		if err := formattest.Write(w, b); err != nil {
			t.Fatal(err)
		}

		r, err := ipc.NewReader(&stream)
		if err != nil || !r.Next() {
			t.Fatal("no record: ", err)
		}
		for c, column := range b.Columns {
			for row := range b.Len {
				got := appendElement(nil, column.Type, r.Record().Column(c), row)
				if !slices.Equal(got, column.AppendElement(nil, row)) {
					t.Fatalf("%s: got %s, want %s", column.Type, r.Record().Column(c).ValueStr(row), column.Value(row))
				}
			}
		}
	})
}

// appendElement appends row i of an array, as the library reads it, to the bytes of a nested value.
func appendElement(dst []byte, t types.Type, values arrow.Array, i int) []byte {
	if values.IsNull(i) {
		return t.AppendElement(dst, types.Datum{Null: true})
	}

	var parts []byte
	switch values := values.(type) {
	case array.ListLike:
		start, end := values.ValueOffsets(i)
		for element := start; element < end; element++ {
			parts = appendElement(parts, t.Element(), values.ListValues(), int(element))
		}
	case *array.Struct:
		for f, field := range t.Fields() {
			parts = appendElement(parts, field.Type, values.Field(f), i)
		}
	default:
		return t.AppendElement(dst, leafAt(values, i))
	}
	return t.AppendElement(dst, types.Datum{Bytes: parts})
}

func leafAt(values arrow.Array, i int) (d types.Datum) {
	switch values := values.(type) {
	case *array.Boolean:
		d.Word = types.BoolWord(values.Value(i))
	case *array.Int64:
		d.Word = values.Value(i)
	case *array.Float64:
		d.Word = int64(math.Float64bits(values.Value(i)))
	case *array.Decimal128:
		d.Word, d.High = int64(values.Value(i).LowBits()), values.Value(i).HighBits()
	case *array.Date32:
		d.Word = int64(values.Value(i))
	case *array.Time64:
		d.Word = int64(values.Value(i))
	case *array.Timestamp:
		d.Word = int64(values.Value(i))
	case *array.MonthDayNanoInterval:
		p := values.Value(i)
		d = types.IntervalValue(types.Period{Months: p.Months, Days: p.Days, Micros: p.Nanoseconds / 1000}).Datum()
	case *array.String:
		d.Bytes = []byte(values.Value(i))
	case *array.Binary:
		d.Bytes = values.Value(i)
	}
	return d
}
