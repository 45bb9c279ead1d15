package types

import "slices"

// MaxDepth is how deep a type may nest. Whatever makes a type from a user's text or file checks it.
const MaxDepth = 64

// ListOf returns the type of a list of element.
func ListOf(element Type) Type {
	return Type{Kind: List, parts: intern([]Field{{Type: element}})}
}

// StructOf returns the type of a struct. The fields of row(…) have no names.
func StructOf(fields []Field) Type {
	return Type{Kind: Struct, parts: intern(fields)}
}

// MapOf returns the type of a map. Its values are held as lists of entries are.
func MapOf(key, value Type) Type {
	entry := StructOf([]Field{{Name: "key", Type: key}, {Name: "value", Type: value}})
	return Type{Kind: Map, parts: intern([]Field{{Type: entry}})}
}

// JSONOf returns the type of valid, compact JSON text that has the shape of a list, struct or map.
// Such a value works as its shape does, and keeps its keys, their order and its digits. Any other
// type is returned as it is.
func JSONOf(shape Type) Type {
	if !shape.IsNested() {
		return shape
	}
	opened := shape.MapParts(JSONOf)
	return Type{Kind: JSON, Origin: shape.Origin, parts: intern([]Field{{Type: opened}})}
}

// IsNested reports whether t is a list, struct or map that is held as its parts.
func (t Type) IsNested() bool { return t.Kind == List || t.Kind == Struct || t.Kind == Map }

// IsShaped reports whether t was made by JSONOf.
func (t Type) IsShaped() bool { return t.Kind == JSON && t.parts != nil }

// Opened returns the list, struct or map that shaped JSON is, whose own nested parts are still JSON.
// Any other type is returned as it is.
func (t Type) Opened() Type {
	if !t.IsShaped() {
		return t
	}
	opened := t.parts.fields[0].Type
	opened.Origin = t.Origin
	return opened
}

// Decoded returns t with shaped JSON opened at every depth.
func (t Type) Decoded() Type { return t.Opened().MapParts(Type.Decoded) }

// Fields returns the fields of a struct, and nil for any other type. The slice is shared: do not write to it.
func (t Type) Fields() []Field {
	if t.Kind != Struct || t.parts == nil {
		return nil
	}
	return t.parts.fields
}

// IsRow reports whether t is a struct whose fields have no names.
func (t Type) IsRow() bool {
	fields := t.Fields()
	return len(fields) > 0 && !slices.ContainsFunc(fields, func(f Field) bool { return f.Name != "" })
}

// Element returns the type of a list's elements or of a map's entries, and NULL for any other type.
func (t Type) Element() Type {
	if t.Kind != List && t.Kind != Map || t.parts == nil {
		return Null.Type()
	}
	return t.parts.fields[0].Type
}

// KeyAndValue returns the types of a map's keys and values.
func (t Type) KeyAndValue() (key, value Type) {
	entry := t.Element().Fields()
	if t.Kind != Map || entry == nil {
		return Null.Type(), Null.Type()
	}
	return entry[0].Type, entry[1].Type
}

// MapParts returns a list, struct or map with change applied to the types of its elements, fields, or keys
// and values. Any other type is returned as it is.
func (t Type) MapParts(change func(Type) Type) Type {
	if !t.IsNested() || t.parts == nil {
		return t
	}

	fields := slices.Clone(t.parts.fields)
	for i, field := range fields {
		if t.Kind == Map {
			fields[i].Type = field.Type.MapParts(change)
		} else {
			fields[i].Type = change(field.Type)
		}
	}
	t.parts = intern(fields)
	return t
}

// Depth returns how many lists, structs and maps lie within each other in t.
func (t Type) Depth() int {
	switch {
	case t.parts == nil, t.Kind == Text:
		return 0
	case t.Kind == JSON || t.Kind == Map:
		return t.parts.depth
	default:
		return t.parts.depth + 1
	}
}
