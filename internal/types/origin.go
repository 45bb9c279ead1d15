package types

// Origin says where a nested, JSON or BLOB value comes from. The first release gave those of files as
// text, and programs that take them for that text keep working. It has no bearing on how a value is
// held or compared.
type Origin uint8

// The origins.
const (
	// Computed values were made by SQL.
	Computed Origin = iota
	// Stored values are parts of a file's column. They print as JSON, and text functions take them as that text.
	Stored
	// Legacy values are like Stored ones, and are also text in a result, unless nesting is asked for. They are a
	// file's nested and binary columns, and what ->, json(…) and ::JSON give.
	Legacy
)

// From returns t with an origin, if it is of a kind that has one. The parts of a file's value are Stored.
func (t Type) From(origin Origin) Type {
	if t.IsShaped() {
		return JSONOf(t.Decoded().From(origin))
	}
	if !t.IsNested() && t.Kind != JSON && t.Kind != Blob {
		return t
	}

	t = t.MapParts(func(part Type) Type { return part.From(min(origin, Stored)) })
	t.Origin = origin
	return t
}

// IsTextual reports whether a value of t is taken as its text where text is wanted.
func (t Type) IsTextual() bool { return t.Kind == Text || t.Kind == JSON || t.Origin != Computed }

// Unnested returns the type that a column of t has in a result for which nesting was not asked.
func (t Type) Unnested() Type {
	if t.Origin == Legacy {
		return Text.Type()
	}
	if t.Kind == List && t.Element().Origin == Legacy {
		return ListOf(Text.Type())
	}
	return t
}
