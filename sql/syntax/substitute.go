package syntax

import "reflect"

// Substitute returns e with other expressions in place of some of its parts, and leaves e as it is. It offers each
// part to replace, from the top, and looks inside those for which that returns nil, though not into subqueries.
// Several expressions can only take the place of an item of a list; anywhere else the part stays.
func Substitute(e Expr, replace func(Expr) []Expr) Expr {
	changed := substitution(replace).in(reflect.ValueOf(&e).Elem())
	if !changed.IsValid() {
		return e
	}
	return changed.Interface().(Expr)
}

// substitution walks by reflection, so that a new kind of node needs no case here. Its methods return a changed
// copy, or the zero Value if nothing changes.
type substitution func(Expr) []Expr

var exprType = reflect.TypeFor[Expr]()

func (s substitution) in(v reflect.Value) reflect.Value {
	switch kind := v.Kind(); {
	case v.Type() == exprType && !v.IsNil():
		replacements := s.of(v)
		if len(replacements) == 1 {
			return reflect.ValueOf(replacements[0])
		}
	case kind == reflect.Pointer && !v.IsNil() && v.Type() != reflect.TypeFor[*Query]():
		changed := s.in(v.Elem())
		if changed.IsValid() {
			return changed.Addr()
		}
	case kind == reflect.Struct && v.Type().PkgPath() == exprType.PkgPath():
		return s.inFields(v)
	case kind == reflect.Slice && v.Type().Elem().Kind() != reflect.Pointer:
		// A list of pointers, as Call.Columns, only points at parts that stand elsewhere.
		return s.inItems(v)
	}
	return reflect.Value{}
}

// of returns what takes the place of an expression, or nil.
func (s substitution) of(v reflect.Value) []Expr {
	replacements := s(v.Interface().(Expr))
	if replacements != nil {
		return replacements
	}
	changed := s.in(v.Elem())
	if !changed.IsValid() {
		return nil
	}
	return []Expr{changed.Interface().(Expr)}
}

func (s substitution) inFields(v reflect.Value) (copied reflect.Value) {
	for i := range v.NumField() {
		changed := s.in(v.Field(i))
		if !changed.IsValid() {
			continue
		}
		if !copied.IsValid() {
			copied = reflect.New(v.Type()).Elem()
			copied.Set(v)
		}
		copied.Field(i).Set(changed)
	}
	return copied
}

func (s substitution) inItems(list reflect.Value) (copied reflect.Value) {
	for i := range list.Len() {
		changed := s.inItem(list.Index(i))
		switch {
		case changed.IsValid() && copied.IsValid():
			copied = reflect.AppendSlice(copied, changed)
		case changed.IsValid():
			copied = reflect.AppendSlice(list.Slice3(0, i, i), changed)
		case copied.IsValid():
			copied = reflect.Append(copied, list.Index(i))
		}
	}
	return copied
}

// inItem returns the slice of items that take the place of one.
func (s substitution) inItem(item reflect.Value) reflect.Value {
	if item.Type() == exprType && !item.IsNil() {
		replacements := s.of(item)
		if replacements == nil {
			return reflect.Value{}
		}
		return reflect.ValueOf(replacements)
	}
	changed := s.in(item)
	if !changed.IsValid() {
		return changed
	}
	return reflect.Append(reflect.Zero(reflect.SliceOf(item.Type())), changed)
}
