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
		return infallible(allNull), true
	case c.keepsBytes():
		return infallible(relabel), true
	case to == tText, c.To.IsShaped() && c.From.IsNested() && c.From.Origin == types.Legacy:
		return texts(printValue), true
	case from == types.JSON || to == types.JSON:
		return c.withJSON()
	case from == tText && c.To.IsNested():
		return c.textToNested()
	case from == tText && to == tBlob:
		return fallible(c.textToBlob), true
	case IsFormatted(c.From):
		return c.fromFormatted()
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
	case c.From.IsNested() && c.To.IsNested():
		return c.betweenNested()
	case c.From.IsTextual():
		return c.through(tText.Type())
	default:
		return body{}, false
	}
}

// keepsBytes reports whether the cast changes only what is known of a value. Shaped JSON is cast to
// another shape only if it fits that too.
func (c Conversion) keepsBytes() bool {
	if c.From.Kind == tJSON && c.To.Kind == tText || c.From.IsShaped() && c.To.Kind == tJSON {
		return true
	}
	return sameButForOrigins(c.From, c.To)
}

func printValue(dst []byte, r row) []byte {
	if r.null(0) {
		return dst
	}
	return r.args[0].AppendText(dst, r.i)
}

func relabel(out *vector.Vector, args []*vector.Vector) { out.Slice(args[0], 0, out.Len()) }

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

// refuse deals with row i of in, which does not convert.
func (c Conversion) refuse(out, in *vector.Vector, i int) error {
	if c.Try || in.IsNull(i) {
		out.SetNull(i)
		return nil
	}
	if r := c.From.Reading(); r.Doubt != types.NoDoubt {
		return fault.New(fault.Data, "cannot use %s as a value: %s", quote(in.Text(i)), r.Message)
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
