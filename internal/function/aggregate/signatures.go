package aggregate

import (
	"math"
	"slices"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

var (
	boolType      = types.Bool.Type()
	intType       = types.Int.Type()
	doubleType    = types.Double.Type()
	timestampType = types.Timestamp.Type()
	textType      = types.Text.Type()
)

func (f *Function) set(result types.Type, args ...types.Type) bool {
	f.Result, f.Args = result, args
	return true
}

// fits reports whether an argument may be cast to t without being asked. Text is cast strictly, so
// that the error names the value that is in the way.
func fits(arg Arg, t types.Type) bool {
	switch from := arg.Type; {
	case from == t || from.Kind == types.Null || from.Kind == types.Text || from.Kind == types.JSON && !from.IsShaped():
		return true
	case t == intType:
		return from.Kind == types.Decimal && from.Scale == 0
	default:
		return t == doubleType && from.IsNumber()
	}
}

// takes is the signature of a function whose types are always the same.
func takes(result types.Type, params ...types.Type) signature {
	return func(f *Function, args []Arg) bool {
		return slices.EqualFunc(args, params, fits) && f.set(result, slices.Clone(params)...)
	}
}

var (
	ofNumber  = takes(doubleType, doubleType)
	ofNumbers = takes(doubleType, doubleType, doubleType)
)

func ofAny(f *Function, args []Arg) bool { return len(args) == 1 && f.set(args[0].Type, args[0].Type) }

func countOfAny(f *Function, args []Arg) bool { return len(args) == 1 && f.set(intType, args[0].Type) }

func countSignature(f *Function, args []Arg) bool {
	return len(args) == 0 && f.set(intType) || countOfAny(f, args)
}

func valueByKey(f *Function, args []Arg) bool {
	return len(args) == 2 && f.set(args[0].Type, args[0].Type, args[1].Type)
}

func sumSignature(f *Function, args []Arg) bool {
	if len(args) != 1 {
		return false
	}
	switch t := args[0].Type; t.Kind {
	case types.Null:
		return f.set(types.HugeInt, intType)
	case types.Bool, types.Int, types.Decimal:
		return f.set(types.DecimalOf(types.MaxDigits, int(t.Scale)), t)
	case types.Interval:
		return f.set(t, t)
	case types.Double, types.Text, types.JSON:
		return ofNumber(f, args)
	case types.Date, types.Time, types.Timestamp, types.List, types.Struct, types.Map, types.Blob:
	}
	return false
}

func avgSignature(f *Function, args []Arg) bool {
	if len(args) == 1 && (args[0].Type.Kind == types.Int || args[0].Type.Kind == types.Decimal) {
		return f.set(doubleType, args[0].Type)
	}
	return ofContinuous(f, args)
}

// ofContinuous takes a value to a type in which there is something between any two.
func ofContinuous(f *Function, args []Arg) bool {
	if len(args) != 1 {
		return false
	}
	switch t := args[0].Type; t.Kind {
	case types.Date, types.Timestamp:
		return f.set(timestampType, timestampType)
	case types.Time, types.Interval:
		return f.set(t, t)
	case types.Null, types.Int, types.Decimal, types.Double, types.Text, types.JSON:
		return ofNumber(f, args)
	case types.Bool, types.List, types.Struct, types.Map, types.Blob:
	}
	return false
}

func listSignature(f *Function, args []Arg) bool {
	return len(args) == 1 && args[0].Type.Depth() < types.MaxDepth && f.set(types.ListOf(args[0].Type), args[0].Type)
}

func histogramSignature(f *Function, args []Arg) bool {
	return len(args) == 1 && args[0].Type.Depth() < types.MaxDepth && f.set(types.MapOf(args[0].Type, intType), args[0].Type)
}

func entropySignature(f *Function, args []Arg) bool {
	return len(args) == 1 && f.set(doubleType, args[0].Type)
}

func deviationSignature(f *Function, args []Arg) bool {
	if !ofContinuous(f, args) {
		return false
	}
	if f.Result != doubleType {
		f.Result = types.Interval.Type()
	}
	return true
}

func joinSignature(f *Function, args []Arg) bool {
	separator := types.TextValue(",")
	if len(args) == 2 && args[1].Const != nil && fits(args[1], textType) {
		separator, args = *args[1].Const, args[:1]
	}
	f.Params = []types.Value{separator}
	return len(args) == 1 && f.set(textType, textType)
}

func medianSignature(f *Function, args []Arg) bool {
	f.Params = []types.Value{types.DoubleValue(0.5)}
	if len(args) == 1 && !args[0].Type.HasSpans() && ofContinuous(f, args) {
		return true
	}
	f.Name = "quantile_disc"
	return ofAny(f, args)
}

// withFractions adds to a signature of one value a constant fraction, or a list of them.
func withFractions(value signature) signature {
	return func(f *Function, args []Arg) bool {
		if len(args) != 2 || args[1].Const == nil || !value(f, args[:1]) {
			return false
		}
		fractions := vector.New(args[1].Const.Type)
		if fractions.Type.Kind != types.List {
			fractions.AppendValue(*args[1].Const)
			return f.addFractions(fractions)
		}
		fractions = vector.New(fractions.Type.Element())
		fractions.AppendElements([]byte(args[1].Const.Text))
		f.Result = types.ListOf(f.Result)
		return f.Result.Depth() <= types.MaxDepth && f.addFractions(fractions)
	}
}

func (f *Function) addFractions(fractions *vector.Vector) bool {
	for i, q := range fractions.Floats() {
		if fractions.Type != doubleType {
			q = fractions.Int128(i).Float(int(fractions.Type.Scale))
		}
		if inRange := q >= -1 && q <= 1; !inRange || fractions.IsNull(i) {
			return false
		}
		f.Params = append(f.Params, types.DoubleValue(q))
	}
	if slices.ContainsFunc(f.Params, func(q types.Value) bool { return q.Float() < 0 }) {
		if slices.ContainsFunc(f.Params, func(q types.Value) bool { return q.Float() > 0 }) {
			return false
		}
		// A zero among negative fractions counts from the greatest too.
		for i, q := range f.Params {
			f.Params[i] = types.DoubleValue(math.Copysign(q.Float(), -1))
		}
	}
	return fractions.Type.IsNumber() && len(f.Params) > 0
}
