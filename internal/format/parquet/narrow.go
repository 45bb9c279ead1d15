package parquet

import (
	"slices"
	"strings"

	"mrsql/internal/fault"
	"mrsql/internal/types"
)

// fieldNumber returns which of a struct's fields has a name, or -1. Letter case counts only between fields that differ in it alone.
func fieldNumber(fields []*shape, name string) int {
	exact := slices.IndexFunc(fields, func(field *shape) bool { return field.Name == name })
	if exact >= 0 {
		return exact
	}
	return slices.IndexFunc(fields, func(field *shape) bool { return strings.EqualFold(field.Name, name) })
}

// follow returns the part at a path of struct fields, as a column of its own. It is nil if the file has no values there.
func (s *shape) follow(path []string) (*shape, error) {
	for _, name := range path {
		switch {
		case s.refusal != nil:
			return nil, s.refusal
		case s.Type.Kind == types.Null:
			return nil, nil
		case s.Type.Kind != types.Struct:
			return nil, fault.New(fault.Data, "%s is %s, and so has no field %q", s.path, s.Type, name)
		}
		i := fieldNumber(s.parts, name)
		if i < 0 {
			return nil, nil
		}
		s = s.parts[i]
	}
	s.least = 0
	return s, nil
}

// narrow gives the structs in s the fields of those in the wanted type, in its order. A field is NULL if the file lacks it,
// or if it is not among those of used, which is as in Column.
func (s *shape) narrow(wanted, used types.Type) {
	wanted = wanted.Opened()
	switch {
	case s.Type.Kind != wanted.Kind || !wanted.IsNested() || wanted.IsRow():
	case wanted.Kind == types.Struct:
		s.narrowFields(wanted.Fields(), used)
	case wanted.Kind == types.List:
		s.parts[0].narrow(wanted.Element(), used.Element())
		s.setParts(s.parts)
	default:
		key, value := wanted.KeyAndValue()
		usedKey, usedValue := used.KeyAndValue()
		entry := s.parts[0].parts
		entry[0].narrow(key, usedKey)
		entry[1].narrow(value, usedValue)
		s.setParts(s.parts)
	}
}

func (s *shape) narrowFields(wanted []types.Field, used types.Type) {
	unclaimed := slices.Clone(s.parts)
	fields := make([]*shape, len(wanted))
	for i, field := range wanted {
		fields[i] = &shape{Field: field}
		found := fieldNumber(unclaimed, field.Name)
		if found < 0 {
			continue
		}
		stored := unclaimed[found]
		unclaimed = slices.Delete(unclaimed, found, found+1)

		if usedPart, isUsed := usedField(used, field.Name); isUsed {
			stored.Name = field.Name
			stored.narrow(field.Type, usedPart)
			fields[i] = stored
		}
	}

	if !slices.ContainsFunc(fields, (*shape).isStored) {
		s.keepOneLeaf()
		s.witness = s.parts[0]
	}
	s.setParts(fields)
}

// usedField returns what is used of a struct's field.
func usedField(used types.Type, name string) (part types.Type, isUsed bool) {
	if used.Kind != types.Struct {
		return types.Null.Type(), true
	}
	for _, field := range used.Fields() {
		if field.Name == name {
			return field.Type, true
		}
	}
	return types.Null.Type(), false
}

// keepOneLeaf drops all parts of s that its levels can be known without.
func (s *shape) keepOneLeaf() {
	if s.parts == nil {
		return
	}
	kept := slices.IndexFunc(s.parts, func(part *shape) bool { return part.leaf != nil })
	if kept < 0 {
		kept = slices.IndexFunc(s.parts, (*shape).isStored)
	}
	s.parts = s.parts[kept : kept+1]
	s.parts[0].keepOneLeaf()
}
