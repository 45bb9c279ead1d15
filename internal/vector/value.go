package vector

import "mrsql/internal/types"

// Datum returns row i, with its bytes in place.
func (v *Vector) Datum(i int) types.Datum {
	switch {
	case v.IsNull(i):
		return types.Datum{Null: true}
	case v.Type.HasSpans():
		return types.Datum{Bytes: v.Bytes(i)}
	default:
		return types.Datum{Word: v.Words[i], High: v.Int128(i).Hi}
	}
}

// SetDatum sets row i, which is not NULL yet, to a copy of d.
func (v *Vector) SetDatum(i int, d types.Datum) {
	v.DropCodes()
	switch {
	case d.Null:
		v.SetNull(i)
	case v.Type.HasSpans():
		v.SetBytes(i, d.Bytes)
	case v.Type.IsWide():
		v.SetInt128(i, d.Int128())
	default:
		v.Words[i] = d.Word
	}
}

// AppendText appends row i, which is not NULL, as results show it and as a cast to TEXT spells it.
func (v *Vector) AppendText(dst []byte, i int) []byte { return v.Type.AppendText(dst, v.Datum(i)) }

// AppendJSON appends row i as a JSON value.
func (v *Vector) AppendJSON(dst []byte, i int) []byte { return v.Type.AppendJSON(dst, v.Datum(i)) }

// Value returns a copy of row i.
func (v *Vector) Value(i int) types.Value {
	switch {
	case v.IsNull(i):
		return types.NullValue(v.Type)
	case v.Type.HasSpans():
		return types.Value{Type: v.Type, Text: string(v.Bytes(i))}
	case v.Type.Kind == types.Decimal || v.Type.IsWide():
		return types.Value{Type: v.Type, Word: v.Words[i], High: v.Int128(i).Hi}
	default:
		return types.Value{Type: v.Type, Word: v.Words[i]}
	}
}

// SetValue sets row i to x, which has v's type or is NULL.
func (v *Vector) SetValue(i int, x types.Value) {
	v.DropCodes()
	if v.Nulls != nil {
		v.Nulls[i] = false
	}
	switch {
	case x.Null:
		v.SetNull(i)
	case v.Type.HasSpans():
		v.SetText(i, x.Text)
	case v.Type.IsWide():
		v.SetInt128(i, x.Int128())
	default:
		v.Words[i] = x.Word
	}
}

// AppendValue adds x as a new row.
func (v *Vector) AppendValue(x types.Value) { v.SetValue(v.Extend(1), x) }

// Fill gives v n rows that are all x.
func (v *Vector) Fill(x types.Value, n int) {
	if x.Null || n == 0 {
		v.ResetNull(n)
		return
	}
	v.Reset(n)
	v.SetValue(0, x)
	for i := range v.Words {
		v.Words[i] = v.Words[0]
	}
	for i := range v.High {
		v.High[i] = v.High[0]
	}
}
