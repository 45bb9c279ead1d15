package mrsql

import (
	"database/sql"
	"database/sql/driver"
	"fmt"
	"reflect"
	"time"
	"unicode/utf8"

	"mrsql/engine"
	"mrsql/internal/types"
)

// setParameters gives a request its arguments: a sql.NamedArg to its $name, and the others to the placeholders in order.
func (o *Options) setParameters(r *engine.Request, args []any) error {
	for i, arg := range args {
		named, isNamed := arg.(sql.NamedArg)
		if isNamed {
			arg = named.Value
		}
		value, err := o.parameter(arg, 0)
		if err != nil {
			return fmt.Errorf("mrsql: argument %d: %w", i+1, err)
		}
		if named.Name == "" {
			r.Params = append(r.Params, value)
		} else if err := r.SetNamed(named.Name, value); err != nil {
			return exported(err)
		}
	}
	return nil
}

// parameter converts an argument, or a part that lies within so many slices and maps.
func (o *Options) parameter(arg any, depth int) (types.Value, error) {
	if isCollection(arg) {
		return o.collection(reflect.ValueOf(arg), depth+1)
	}
	if d, is := duration(arg); is {
		return types.IntervalValue(types.Period{Micros: d.Microseconds()}), nil
	}
	plain, err := driver.DefaultParameterConverter.ConvertValue(arg)
	if err != nil {
		return types.Value{}, err
	}
	switch plain := plain.(type) {
	case nil:
		return types.NullValue(types.Null.Type()), nil
	case bool:
		return types.BoolValue(plain), nil
	case int64:
		return types.IntValue(plain), nil
	case float64:
		return types.DoubleValue(plain), nil
	case time.Time:
		micros := plain.UnixMicro()
		if time.UnixMicro(micros).Unix() != plain.Unix() {
			return types.Value{}, fmt.Errorf("the year %d is out of the range of TIMESTAMP", plain.UTC().Year())
		}
		return types.Value{Type: types.Timestamp.Type(), Word: micros}, nil
	case string:
		return types.TextValue(plain), nil
	case []byte:
		if plain == nil {
			return types.NullValue(types.Null.Type()), nil
		}
		if o.Nested || depth > 0 || !utf8.Valid(plain) {
			return types.Value{Type: types.Blob.Type(), Text: string(plain)}, nil
		}
		return types.TextValue(string(plain)), nil
	default:
		return types.Value{}, fmt.Errorf("a %T has no SQL type; pass it as a string", arg)
	}
}

// duration finds a Duration in the forms in which package sql would take it for a count of nanoseconds.
func duration(arg any) (time.Duration, bool) {
	switch arg := arg.(type) {
	case time.Duration:
		return arg, true
	case sql.Null[time.Duration]:
		return arg.V, arg.Valid
	}
	if v := reflect.ValueOf(arg); v.Kind() == reflect.Pointer && !v.IsNil() {
		return duration(v.Elem().Interface())
	}
	return 0, false
}
