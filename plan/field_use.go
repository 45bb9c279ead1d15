package plan

import (
	"mrsql/catalog/source"
	"mrsql/internal/types"
)

// fieldUse is what is looked at in a value. Lists are passed through: it speaks of their elements.
// The zero fieldUse looks only at whether the value is NULL.
type fieldUse struct {
	whole bool
	// taken is set if all of the value's text is wanted, and opened if it must be the list or struct that its type says.
	taken  source.Taken
	opened bool
	fields map[string]fieldUse
}

var wholeValue = fieldUse{whole: true}

func (u fieldUse) with(other fieldUse) fieldUse {
	if u.whole || other.whole {
		return wholeValue
	}

	both := fieldUse{taken: u.taken | other.taken, opened: u.opened || other.opened, fields: map[string]fieldUse{}}
	for _, use := range []fieldUse{u, other} {
		for name, field := range use.fields {
			both.fields[name] = both.fields[name].with(field)
		}
	}
	return both
}

// ofOpened returns u as the use of a value that has been opened, or of a part of one.
func (u fieldUse) ofOpened() fieldUse {
	u.opened = true
	return u
}

// needsShape reports whether the use relies on the shape of JSON.
func (u fieldUse) needsShape() bool { return u.whole || u.opened }

// of returns the type t with only the fields that are looked at.
func (u fieldUse) of(t types.Type) types.Type {
	if u.whole || u.taken != 0 {
		return t
	}
	if t.Kind == types.List {
		return t.MapParts(u.of)
	}
	if t.Kind != types.Struct {
		return t
	}

	var kept []types.Field
	for _, field := range t.Fields() {
		if use, found := u.fields[field.Name]; found {
			kept = append(kept, types.Field{Name: field.Name, Type: use.of(field.Type)})
		}
	}
	return types.StructOf(kept)
}
