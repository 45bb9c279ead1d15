package mrsql

import (
	"database/sql/driver"
	"errors"
	"fmt"
	"time"
	"unicode/utf8"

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
		return textParameter(plain)
	case []byte:
		return textParameter(string(plain))
	default:
		return vector.Value{}, fmt.Errorf("a %T has no SQL type; pass it as a string", arg)
	}
}

func textParameter(text string) (vector.Value, error) {
	if !utf8.ValidString(text) {
		return vector.Value{}, errors.New("the text is not UTF-8")
	}
	return vector.TextValue(text), nil
}
