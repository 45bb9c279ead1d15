package function

import (
	"bytes"

	"mrsql/internal/format/style"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// IsFormatted reports whether t is a text whose values only its style can read. Plain numbers with a stray
// row are not: any text is read as those where a number is wanted.
func IsFormatted(t types.Type) bool {
	r := t.Reading()
	return r.HasValues() && r.Style != ""
}

func styleOf(r types.Reading) style.Style {
	s, _ := style.FromString(r.Style) // The catalog spelled it, or it is none.
	return s
}

// HasNanos reports whether t is a text of times that only a cast to Nanoseconds tells apart.
func HasNanos(t types.Type) bool { return IsFormatted(t) && styleOf(t.Reading()).Nanos }

// Nanoseconds is the type that holds all the digits of a formatted time or timestamp.
var Nanoseconds = style.Nanoseconds

// fromFormatted reads the value and casts that. Where the value has no such cast, the text may: 9:05 is an INTERVAL too.
func (c Conversion) fromFormatted() (body, bool) {
	value := c.From.Reading().Value
	if c.To == value || c.To == Nanoseconds && HasNanos(c.From) {
		return specialized(c.parseCells), true
	}
	_, converts := Conversion{From: value, To: c.To}.body()
	if converts {
		return c.through(value)
	}
	return c.fromText()
}

func (c Conversion) parseCells(call) (body, error) {
	r := c.From.Reading()
	parser := style.NewParser(styleOf(r), c.To)
	readPlain := c.constantReader()

	var misfits []int32
	return fallible(func(out *vector.Vector, args []*vector.Vector) error {
		misfits = parser.Convert(out, args[0], misfits[:0])
		for _, misfit := range misfits {
			i := int(misfit)
			if style.IsMarker(bytes.TrimSpace(args[0].Bytes(i))) {
				continue
			}
			if r.Doubt == types.NoDoubt && readPlain(out, i, bytes.TrimSpace(args[0].Bytes(i))) {
				out.Nulls[i] = false
				continue
			}
			if err := c.refuse(out, args[0], i); err != nil {
				return err
			}
		}
		return nil
	}), nil
}

// constantReader reads what a CASE or coalesce has put among the cells, which is spelled as SQL does.
func (c Conversion) constantReader() func(out *vector.Vector, i int, text []byte) bool {
	plain := Conversion{From: tText.Type(), To: c.From.Reading().Value, Exact: true}
	read := plain.reader()
	if c.To == plain.To {
		return read
	}
	return func(out *vector.Vector, i int, text []byte) bool {
		ok := read(out, i, text)
		out.SetInt128(i, types.Mul64(out.Words[i], nanosPerMicro))
		return ok
	}
}

const nanosPerMicro = 1000

// ReadLiteral returns the value of a text beside cells that have a reading: in their style, or else as SQL spells it.
func ReadLiteral(literal types.Value, r types.Reading) (types.Value, bool) {
	if literal.Null || !r.HasValues() {
		return literal, false
	}
	if r.Style != "" {
		value, ok := styleOf(r).Value(literal.Text)
		if ok {
			return value, true
		}
	}

	adapted, ok := adapt(Arg{Type: literal.Type, Const: &literal}, r.Value.Kind)
	if !ok {
		return literal, false
	}
	return *adapted.Const, true
}

// IsRespelled reports whether literal is a text that spells a value of a reading's type, but not in its style.
func IsRespelled(literal types.Value, r types.Reading) bool {
	_, isValue := adapt(Arg{Type: literal.Type, Const: &literal}, r.Value.Kind)
	_, isInStyle := styleOf(r).Value(literal.Text)
	return isValue && !isInStyle
}

// ReadNanoseconds returns the Nanoseconds of a text in the style of a reading, with or without a zone.
func ReadNanoseconds(text string, r types.Reading) (types.Value, bool) {
	s := styleOf(r)
	for _, zoned := range []bool{true, false} {
		s.Zoned = zoned
		d, ok := style.NewParser(s, Nanoseconds).Parse([]byte(text))
		if ok {
			return types.Value{Type: Nanoseconds, Word: d.Word, High: d.High}, true
		}
	}
	return types.Value{}, false
}
