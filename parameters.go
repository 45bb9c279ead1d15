package mrsql

import (
	"database/sql"
	"database/sql/driver"
	"fmt"
	"reflect"
	"time"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

func parameters(args []any) ([]vector.Value, error) {
	values := make([]vector.Value, len(args))
	for i, arg := range args {
		var err error
		if values[i], err = parameter(arg); err != nil {
			return nil, fmt.Errorf("mrsql: argument %d: %w", i+1, err)
		}
	}
	return values, nil
}

func parameter(arg any) (vector.Value, error) {
	if d, is := duration(arg); is {
		return vector.IntervalValue(types.Period{Micros: d.Microseconds()}), nil
	}
	plain, err := driver.DefaultParameterConverter.ConvertValue(arg)
	if err != nil {
		return vector.Value{}, err
	}
	switch plain := plain.(type) {
	case nil:
		return vector.NullValue(types.Null.Type()), nil
	case bool:
		return vector.BoolValue(plain), nil
	case int64:
		return vector.IntValue(plain), nil
	case float64:
		return vector.DoubleValue(plain), nil
	case time.Time:
		micros := plain.UnixMicro()
		if time.UnixMicro(micros).Unix() != plain.Unix() {
			return vector.Value{}, fmt.Errorf("the year %d is out of the range of TIMESTAMP", plain.UTC().Year())
		}
		return vector.Value{Type: types.Timestamp.Type(), Word: micros}, nil
	case string:
		return vector.TextValue(plain), nil
	case []byte:
		if plain == nil {
			return vector.NullValue(types.Null.Type()), nil
		}
		return vector.TextValue(string(plain)), nil
	default:
		return vector.Value{}, fmt.Errorf("a %T has no SQL type; pass it as a string", arg)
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
