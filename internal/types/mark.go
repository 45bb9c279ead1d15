package types

import "slices"

// Unmarked returns t without the UTC mark, at any depth.
func (t Type) Unmarked() Type {
	t.UTC = false
	return t.MapParts(Type.Unmarked)
}

// MarkedLike returns t with the UTC mark on each timestamp that has it in all the others.
func (t Type) MarkedLike(others ...Type) Type {
	switch {
	case t.Kind == Timestamp:
		t.UTC = len(others) > 0 && !slices.ContainsFunc(others, func(other Type) bool { return !other.UTC })
	case t.IsNested() && t.parts != nil:
		fields := slices.Clone(t.parts.fields)
		for i, field := range fields {
			fields[i].Type = field.Type.MarkedLike(partsNamed(field.Name, others)...)
		}
		t.parts = intern(fields)
	}
	return t
}

// partsNamed returns the parts of that name in those types that have one. A list's element has no name.
func partsNamed(name string, wholes []Type) (found []Type) {
	for _, whole := range wholes {
		if whole.parts == nil {
			continue
		}
		for _, field := range whole.parts.fields {
			if field.Name == name {
				found = append(found, field.Type)
			}
		}
	}
	return found
}
