package stored

import (
	"mrsql/catalog/source"
	"mrsql/internal/fault"
	"mrsql/internal/function"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// RoundingCheck returns the test that a file's integers or decimals must pass to be read as the doubles
// that other files have in their place, or nil if there is none. Its errors name the table function reader.
func RoundingCheck(c *source.Column, reader string) func(*vector.Vector) error {
	switch {
	case c.DoublesIn != "":
		return func(v *vector.Vector) error { return checkColumn(c, reader, v) }
	case !c.Declared && (c.Path != nil || c.Type.IsNested()):
		return func(v *vector.Vector) error { return checkParts(c, reader, v) }
	default:
		return nil
	}
}

func checkColumn(c *source.Column, reader string, v *vector.Vector) error {
	digits := firstRounded(v, c.Type)
	if digits == "" {
		return nil
	}
	return fault.New(fault.Data, "%s would be rounded, as the column is DOUBLE in %s; "+
		"say which type is meant, as in %s(…, types = {'%s': '%s'})",
		digits, c.DoublesIn, reader, c.Name, types.DecimalOf(types.MaxDigits, max(int(v.Type.Scale), 9)))
}

func checkParts(c *source.Column, reader string, v *vector.Vector) error {
	digits := firstRounded(v, c.Type)
	if digits == "" {
		return nil
	}
	return fault.New(fault.Data, "%s would be rounded, as other files have DOUBLE in its place; "+
		"give the whole column its type with %s(…, types = {…})", digits, reader)
}

// firstRounded returns the first exact number in v that a cast would round to a double, or "".
// The structs of v have the fields of those in the target, in the same order.
func firstRounded(v *vector.Vector, target types.Type) string {
	if !makesDoubles(v.Type, target) {
		return ""
	}
	for i := range v.Words {
		if digits := roundedPart(v.Type, target, v.Datum(i)); digits != "" {
			return digits
		}
	}
	return ""
}

// makesDoubles reports whether a cast turns any exact number into a double.
func makesDoubles(from, to types.Type) bool {
	switch {
	case from.Kind != to.Kind:
		return from.IsNumber() && to.Kind == types.Double
	case from.Kind != types.Struct:
		return from.IsNested() && makesDoubles(from.Element(), to.Element())
	}

	targets := to.Fields()
	for i, field := range from.Fields() {
		if i < len(targets) && makesDoubles(field.Type, targets[i].Type) {
			return true
		}
	}
	return false
}

func roundedPart(from, to types.Type, value types.Datum) string {
	switch {
	case value.Null || !makesDoubles(from, to):
	case from.IsNumber():
		return roundedNumber(from, value)
	case from.Kind == types.Struct:
		for i := range min(len(from.Fields()), len(to.Fields())) {
			if digits := roundedPart(from.Fields()[i].Type, to.Fields()[i].Type, from.Field(value.Bytes, i)); digits != "" {
				return digits
			}
		}
	default:
		for element := range from.Elements(value.Bytes) {
			if digits := roundedPart(from.Element(), to.Element(), element); digits != "" {
				return digits
			}
		}
	}
	return ""
}

func roundedNumber(t types.Type, number types.Datum) string {
	const safe = 1e15 // Any 15 digits come back from a double.
	if -safe < number.Word && number.Word < safe && (!t.IsWide() || number.Int128().IsInt64()) {
		return ""
	}

	digits := string(t.AppendText(nil, number))
	toDouble := function.Conversion{From: types.Text.Type(), To: types.Double.Type(), Exact: true}
	if _, err := toDouble.Value(types.TextValue(digits)); err != nil {
		return digits
	}
	return ""
}
