package function

import (
	"strings"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// fractionalParts are the parts of date_part that are a DOUBLE.
var fractionalParts = map[string]func(r row) float64{"epoch": epochSeconds, "julian": julianDay}

func partType(name string) types.Type {
	if fractionalParts[strings.ToLower(name)] != nil {
		return tDouble.Type()
	}
	return tInt.Type()
}

// julianDay reads the last argument. As in DuckDB, a day starts at midnight.
func julianDay(r row) float64 {
	const julianOfEpoch = 2440588
	last := len(r.args) - 1
	if r.args[last].Type.Kind == tDate {
		return float64(r.int(last) + julianOfEpoch)
	}
	days, micros := types.SplitTimestamp(r.int(last))
	return float64(days+julianOfEpoch) + float64(micros)/types.MicrosPerDay
}

func givesParts(s *Signature, args []Arg) error {
	names, err := fieldNames(s.Name, args[0])
	if err != nil {
		return err
	}
	fields := make([]types.Field, len(names))
	for i, name := range names {
		fields[i] = types.Field{Name: name, Type: partType(name)}
	}
	return givesStruct(s, fields)
}

// namedParts takes each part that the result has a field for.
func namedParts(c call) (body, error) {
	var kernels []Kernel
	var values []*vector.Vector
	for _, field := range c.result.Fields() {
		name := types.TextValue(field.Name)
		single := call{name: c.name, args: []Arg{{Type: name.Type, Const: &name}, c.args[1]}, result: field.Type}
		kernel, err := specialized(namedPart).compile(single)
		if err != nil {
			return body{}, err
		}
		kernels, values = append(kernels, kernel), append(values, vector.New(field.Type))
	}
	pack, err := texts(packFields).compile(c)
	return fallible(func(out *vector.Vector, args []*vector.Vector) error {
		for i, kernel := range kernels {
			values[i].Reset(out.Len())
			if err := kernel(values[i], args); err != nil {
				return err
			}
		}
		return pack(out, values)
	}), err
}
