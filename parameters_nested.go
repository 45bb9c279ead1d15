package mrsql

import (
	"database/sql/driver"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"mrsql/internal/types"
)

// isCollection reports whether an argument is a map, or a slice of anything but bytes, that does not convert itself.
func isCollection(arg any) bool {
	if _, converts := arg.(driver.Valuer); converts {
		return false
	}
	v := reflect.ValueOf(arg)
	return v.Kind() == reflect.Map || v.Kind() == reflect.Slice && v.Type().Elem().Kind() != reflect.Uint8
}

func (o *Options) collection(v reflect.Value, depth int) (types.Value, error) {
	if depth > types.MaxDepth {
		return types.Value{}, fmt.Errorf("it nests more than %d levels deep", types.MaxDepth)
	}
	if v.Kind() == reflect.Map {
		return o.mapValue(v, depth)
	}

	var elementType types.Type
	var list []byte
	for _, element := range v.Seq2() {
		value, err := o.element(element, &elementType, depth)
		if err != nil {
			return types.Value{}, err
		}
		list = value.Type.AppendElement(list, value.Datum())
	}
	return types.Value{Type: types.ListOf(elementType), Text: string(list)}, nil
}

// mapValue puts the entries in the order of their keys, since Go's have none.
func (o *Options) mapValue(v reflect.Value, depth int) (types.Value, error) {
	var keyType, valueType types.Type
	byKey := map[string][]byte{}
	for goKey, goValue := range v.Seq2() {
		key, keyErr := o.element(goKey, &keyType, depth)
		value, valueErr := o.element(goValue, &valueType, depth)
		if err := errors.Join(keyErr, valueErr); err != nil {
			return types.Value{}, err
		}

		encoded := string(key.Type.AppendElement(nil, key.Datum()))
		if key.Null || byKey[encoded] != nil {
			return types.Value{}, fmt.Errorf("a map's keys must differ and not be NULL, and one is %s", key)
		}
		byKey[encoded] = value.Type.AppendElement(nil, value.Datum())
	}

	var entries []byte
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		entries = append(entries, types.MarkValue)
		entries = append(entries, key...)
		entries = append(entries, byKey[key]...)
	}
	return types.Value{Type: types.MapOf(keyType, valueType), Text: string(entries)}, nil
}

// element converts one of several values that must be of one type, which it completes.
func (o *Options) element(v reflect.Value, common *types.Type, depth int) (types.Value, error) {
	value, err := o.parameter(v.Interface(), depth)
	if err != nil {
		return value, err
	}
	merged, alike := completed(*common, value.Type)
	if !alike {
		return value, fmt.Errorf("it mixes %s and %s; pass it as a string of JSON, and cast that", *common, value.Type)
	}
	*common = merged
	return value, nil
}

// completed returns the type that two are, if they differ only where one has nothing but NULL.
func completed(a, b types.Type) (_ types.Type, alike bool) {
	switch {
	case a.Kind == types.Null:
		return b, true
	case a.Kind == types.List && b.Kind == types.List:
		element, alike := completed(a.Element(), b.Element())
		return types.ListOf(element), alike
	case a.Kind == types.Map && b.Kind == types.Map:
		aKey, aValue := a.KeyAndValue()
		bKey, bValue := b.KeyAndValue()
		key, keysAlike := completed(aKey, bKey)
		value, valuesAlike := completed(aValue, bValue)
		return types.MapOf(key, value), keysAlike && valuesAlike
	default:
		return a, a == b || b.Kind == types.Null
	}
}
