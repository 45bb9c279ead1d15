package function

import (
	"slices"

	"mrsql/internal/types"
)

// unifier finds one type for several values, part by part.
type unifier struct {
	// compares is set where the values are only compared, and none of them is shown.
	compares bool
	// keepsCase tells fields apart whose names differ only in case, as the keys of JSON do.
	keepsCase bool
}

func (u unifier) typeOf(args []Arg) (types.Type, error) {
	var compound, plain []Arg
	for _, arg := range args {
		switch {
		case arg.Type.Kind == types.Null:
		case arg.Type.HasSpans() && arg.Type.Kind != tText:
			compound = append(compound, arg)
		default:
			plain = append(plain, arg)
		}
	}
	if len(compound) == 0 {
		return u.plainType(plain)
	}

	t, err := u.compoundType(compound)
	if every(compound, types.Type.IsTextual) {
		staysText := func(arg Arg) bool { return u.compares || !spells(arg, t) }
		if err != nil || slices.ContainsFunc(plain, staysText) {
			return u.plainType(append(plain, asTexts(compound)...))
		}
	}
	for _, arg := range plain {
		if err == nil && arg.Type.Kind != tText {
			err = errMix(t, arg.Type)
		}
	}
	return t, err
}

// asTexts stands for args that are taken as their text. A constant JSON number remains a literal, which adapts to other numbers.
func asTexts(args []Arg) []Arg {
	texts := make([]Arg, len(args))
	for i, arg := range args {
		texts[i].Type = tText.Type()
		if _, isNumber := adapt(arg, tDecimal); isNumber {
			digits := types.TextValue(arg.Const.Text)
			texts[i].Const = &digits
		}
	}
	return texts
}

func every(args []Arg, holds func(types.Type) bool) bool {
	return !slices.ContainsFunc(args, func(arg Arg) bool { return !holds(arg.Type) })
}

// compoundType is typeOf for args that are all nested, JSON or BLOB.
func (u unifier) compoundType(args []Arg) (types.Type, error) {
	first := args[0].Type
	origin := commonOrigin(args)
	isBlob := func(t types.Type) bool { return t.Kind == tBlob }

	switch {
	case every(args, func(t types.Type) bool { return t == first }):
		return first, nil
	case every(args, isBlob):
		return tBlob.Type().From(origin), nil
	case slices.ContainsFunc(args, func(arg Arg) bool { return isShapeless(arg.Type) }):
		return tJSON.Type().From(origin), nil
	case !u.compares && (origin == types.Legacy || every(args, types.Type.IsShaped)):
		// As JSON, each value keeps its own keys and digits, and prints as it does alone.
		shape, err := unifier{keepsCase: true}.nestedType(retyped(args, func(t types.Type) types.Type {
			return t.Decoded().From(types.Computed)
		}))
		return types.JSONOf(shape).From(origin), err
	}

	t, err := u.nestedType(retyped(args, types.Type.Opened))
	t.Origin = origin
	return t, err
}

// commonOrigin is Legacy only if all args are, since other values were never given as text.
func commonOrigin(args []Arg) types.Origin {
	switch {
	case every(args, func(t types.Type) bool { return t.Origin == types.Legacy }):
		return types.Legacy
	case every(args, func(t types.Type) bool { return t.Origin == types.Computed }):
		return types.Computed
	default:
		return types.Stored
	}
}

func retyped(args []Arg, change func(types.Type) types.Type) []Arg {
	changed := slices.Clone(args)
	for i, arg := range args {
		if t := change(arg.Type); t != arg.Type {
			changed[i] = Arg{Type: t}
		}
	}
	return changed
}

// nestedType unifies lists with lists, structs with structs, and maps with maps.
func (u unifier) nestedType(args []Arg) (types.Type, error) {
	first := args[0].Type
	for _, arg := range args[1:] {
		if arg.Type.Kind != first.Kind {
			return first, errMix(first, arg.Type)
		}
	}
	if first.Kind == tStruct {
		return u.structType(args)
	}

	var elements []Arg
	for _, arg := range args {
		elements = appendElementArgs(elements, arg)
	}
	if first.Kind == tList {
		element, err := u.typeOf(elements)
		return types.ListOf(element), err
	}

	entry, err := u.structType(elements)
	if err != nil {
		return first, err
	}
	return types.MapOf(entry.Fields()[0].Type, entry.Fields()[1].Type), nil
}

// appendElementArgs appends what is known of the elements of a list or map: each literal, or else their type.
func appendElementArgs(elements []Arg, list Arg) []Arg {
	t, before := list.Type.Element(), len(elements)
	if list.Const != nil && t.HasSpans() {
		for element := range list.Type.Elements([]byte(list.Const.Text)) {
			if !element.Null {
				elements = append(elements, partArg(t, element))
			}
		}
	}
	if len(elements) == before {
		elements = append(elements, Arg{Type: t})
	}
	return elements
}

// partArg describes a part of a constant, so that the literals in it can adapt.
func partArg(t types.Type, part types.Datum) Arg {
	if part.Null || !t.HasSpans() {
		return Arg{Type: t}
	}
	return Arg{Type: t, Const: &types.Value{Type: t, Text: string(part.Bytes)}}
}

func fieldArg(of Arg, i int) Arg {
	t := of.Type.Fields()[i].Type
	if of.Const == nil || of.Const.Null {
		return Arg{Type: t}
	}
	return partArg(t, of.Type.Field([]byte(of.Const.Text), i))
}

// structType has every field that one of the structs has. A row's fields go by their places.
func (u unifier) structType(args []Arg) (types.Type, error) {
	var fields []types.Field
	var values [][]Arg
	for n, arg := range args {
		known, own := types.StructOf(fields), arg.Type.Fields()
		if n > 0 && (known.IsRow() || arg.Type.IsRow()) && len(own) != len(fields) {
			return known, errMix(args[0].Type, arg.Type)
		}

		for i, at := range matchFields(known, arg.Type, u.keepsCase) {
			if at < 0 {
				at = len(fields)
				fields, values = append(fields, own[i]), append(values, nil)
			}
			if fields[at].Name == "" {
				fields[at].Name = own[i].Name
			}
			values[at] = append(values[at], fieldArg(arg, i))
		}
	}

	for i := range fields {
		t, err := u.typeOf(values[i])
		if err != nil {
			return t, err
		}
		fields[i].Type = t
	}
	return types.StructOf(fields), nil
}
