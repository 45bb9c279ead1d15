package mrsql

import (
	"database/sql/driver"
	"fmt"
	"time"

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
	if d, is := arg.(time.Duration); is {
		return vector.IntervalValue(vector.Period{Micros: d.Microseconds()}), nil
	}
	plain, err := driver.DefaultParameterConverter.ConvertValue(arg)
	if err != nil {
		return vector.Value{}, err
	}
	switch plain := plain.(type) {
	case nil:
		return vector.NullValue(vector.Null.Type()), nil
	case bool:
		return vector.BoolValue(plain), nil
	case int64:
		return vector.IntValue(plain), nil
	case float64:
		return vector.DoubleValue(plain), nil
	case time.Time:
		return vector.Value{Type: vector.Timestamp.Type(), Word: plain.UnixMicro()}, nil
	case string:
		return vector.TextValue(plain), nil
	case []byte:
		return vector.TextValue(string(plain)), nil
	default:
		return vector.Value{}, fmt.Errorf("a %T has no SQL type; pass it as a string", arg)
	}
}
