package function

import (
	"errors"
	"fmt"

	"mrsql/internal/fault"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// Conversion is a cast between two types.
type Conversion struct {
	From, To types.Type
	// Try gives NULL for a value that does not convert.
	Try bool
	// Exact refuses text that would be rounded or cut: it marks a cast that the user did not write.
	Exact bool
	// Column is the user's column that an error names, if there is one.
	Column string
}

// Kernel returns the strict kernel of the cast, or an error if the types have none.
func (c Conversion) Kernel() (Kernel, error) {
	b, ok := c.body()
	if !ok {
		return nil, fault.New(fault.Query, "cannot cast %s to %s", c.From, c.To)
	}
	return b.compile(call{})
}

// CanFail reports whether some value makes the cast an error.
func (c Conversion) CanFail() bool {
	b, _ := c.body()
	return b.fails && !c.Try
}

// Value converts one value.
func (c Conversion) Value(v types.Value) (types.Value, error) {
	kernel, err := c.Kernel()
	if err != nil || v.Null {
		return types.NullValue(c.To), err
	}
	in, out := vector.New(c.From), vector.New(c.To)
	in.Fill(v, 1)
	out.Reset(1)
	if err := kernel(out, []*vector.Vector{in}); err != nil {
		return v, err
	}
	return out.Value(0), nil
}

func (c Conversion) body() (body, bool) {
	from, to := c.From.Kind, c.To.Kind
	switch {
	case from == types.Null:
		return infallible(func(out *vector.Vector, _ []*vector.Vector) { out.ResetNull(out.Len()) }), true
	case c.From == c.To:
		return infallible(func(out *vector.Vector, args []*vector.Vector) { out.Slice(args[0], 0, out.Len()) }), true
	case to == tText:
		return texts(func(dst []byte, r row) []byte { return r.args[0].AppendText(dst, r.i) }), true
	case from == types.JSON || to == types.JSON:
		return c.withJSON()
	case from == tText:
		return c.fromText()
	case isNumeric(from) && isNumeric(to):
		return c.betweenNumbers(), true
	case from == tDate && to == tTimestamp:
		return fallible(dateToTimestamp).safe(), true
	case from == tTimestamp && to == tDate:
		return infallible(timestampToDate), true
	case from == tTimestamp && to == tTime:
		return words(timestampToTime), true
	case from == tList && to == tList:
		return c.betweenLists()
	default:
		return body{}, false
	}
}

func dateToTimestamp(out *vector.Vector, args []*vector.Vector) error {
	for i, days := range args[0].Words {
		if !isTimestampDay(days) {
			return errTimeRange(tTimestamp)
		}
		out.Words[i] = days * types.MicrosPerDay
	}
	return nil
}

func timestampToDate(out *vector.Vector, args []*vector.Vector) {
	for i, micros := range args[0].Words {
		out.Words[i] = types.FloorDiv(micros, types.MicrosPerDay)
	}
}

func timestampToTime(r row) int64 {
	_, time := types.SplitTimestamp(r.int(0))
	return time
}

func (c Conversion) betweenLists() (body, bool) {
	each := c
	each.From, each.To = c.From.Element(), c.To.Element()
	_, ok := each.body()
	return specialized(func(call) (body, error) {
		convert, err := each.Kernel()
		in, out := vector.New(each.From), vector.New(each.To)
		return tryTexts(func(dst []byte, r row) ([]byte, error) {
			in.Reset(0)
			in.AppendElements(r.bytes(0))
			out.Reset(in.Len())
			if err := convert(out, []*vector.Vector{in}); err != nil {
				return nil, err
			}
			for i := range out.Words {
				if in.IsNull(i) {
					out.SetNull(i)
				}
				dst = out.AppendElement(dst, i)
			}
			return dst, nil
		}), err
	}), ok
}

// refuse deals with row i of in, which does not convert.
func (c Conversion) refuse(out, in *vector.Vector, i int) error {
	if c.Try || in.IsNull(i) {
		out.SetNull(i)
		return nil
	}
	err := errOverflow(c.To, in.Value(i).String())
	if c.From.Kind == tText {
		err = errors.New(c.explain(in.Text(i)))
	}
	if c.Column != "" {
		err = fmt.Errorf("column %q: %w", c.Column, err)
	}
	return fault.New(fault.Data, "%v", err)
}
