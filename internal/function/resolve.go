package function

import (
	"slices"
	"strings"

	"mrsql/internal/fault"
	"mrsql/internal/types"
)

// Resolve picks the overload whose parameters are nearest to the arguments; of equals, the first.
func Resolve(name string, args []Arg) (Signature, error) {
	f, o, err := choose(name, args)
	if err != nil {
		return Signature{}, err
	}
	s := Signature{Name: f.AllNames()[0], Params: make([]types.Type, len(args)), Result: o.result.Type()}
	args = slices.Clone(args)
	for i := range args {
		kind := o.param(i)
		if kind == tDecimal {
			args[i], _ = adapt(args[i], kind)
		}
		s.Params[i] = paramType(args[i], kind)
	}
	if o.inferTypes != nil {
		err = o.inferTypes(&s, args)
	}
	return s, err
}

// paramType returns the type that an argument is cast to for a parameter of a kind.
func paramType(arg Arg, kind types.Kind) types.Type {
	switch {
	case kind == tAny, kind == tJSON && arg.Type.Kind == tJSON, kind == tBlob && arg.Type.Kind == tBlob:
		return arg.Type
	case kind == tPrinted:
		return tText.Type()
	case kind == tDecimal:
		return asDecimal(arg)
	case !kind.Type().IsNested():
		return kind.Type()
	case kind == arg.Type.Opened().Kind:
		return arg.Type.Opened()
	case kind == tList:
		return types.ListOf(arg.Type.From(types.Stored)) // of NULL, or of JSON without a shape
	case kind == tMap:
		return types.MapOf(arg.Type, arg.Type)
	default:
		return arg.Type
	}
}

// Compile returns a kernel for arguments that have the types which Resolve asked for.
// A kernel has state, so it serves one goroutine.
func Compile(name string, args []Arg, result types.Type) (Kernel, error) {
	_, o, err := choose(name, args)
	if err != nil {
		return nil, err
	}
	return o.body.compile(call{name: name, args: args, result: result})
}

// CanFail reports whether some values of the arguments make the call an error.
func CanFail(name string, args []Arg) bool {
	_, o, err := choose(name, args)
	return err != nil || o.body.fails
}

func choose(name string, args []Arg) (*Function, *overload, error) {
	f := Lookup(name)
	if f == nil || f.overloads == nil {
		return nil, nil, fault.New(fault.Query, "unknown function %q%s", name, fault.Suggest(name, Names(Scalar, Macro)))
	}
	var best *overload
	lowest := impossible
	for i := range f.overloads {
		if cost := f.overloads[i].cost(args); cost < lowest {
			best, lowest = &f.overloads[i], cost
		}
	}
	if best == nil {
		return nil, nil, f.mismatch(name, args)
	}
	return f, best, nil
}

const impossible = 1 << 30

func (o *overload) cost(args []Arg) int {
	if !o.accepts(len(args)) || o.sparesColumns && args[0].Type.Origin == types.Legacy {
		return impossible
	}
	total := 0
	for i, arg := range args {
		total = min(total+castCost(arg, o.param(i)), impossible)
	}
	return total
}

// What the implicit casts cost: widening least, then reading a literal, then reading a column of text.
const (
	costOpen        = 1
	costWiden       = 2
	costWidenTwice  = 3
	costAsText      = 4
	costChecked     = 5
	costReadLiteral = 8
	costReadColumn  = 20
	costPrint       = 40
)

func castCost(arg Arg, to types.Kind) int {
	from := arg.Type.Kind
	switch {
	case from == to, to == tAny, to == tPrinted && (from == tText || arg.Type.Origin == types.Legacy):
		return 0
	case from == types.Null, arg.Type.Opened().Kind == to, from == tText && to == tJSON:
		return costOpen
	case from == tInt && to == tDecimal, from == tDecimal && to == tDouble, from == tDate && to == tTimestamp:
		return costWiden
	case from == tInt && to == tDouble:
		return costWidenTwice
	case from == tDecimal && to == tInt && arg.Type.Scale == 0:
		return costChecked
	case to == tJSON && (arg.Type.IsNested() || arg.Type.IsTextual()), (to == tText || to == tPrinted) && arg.Type.IsTextual():
		return costAsText
	case to == tPrinted, from == tInt && to == tText, to == tList && isShapeless(arg.Type):
		return costPrint
	case !arg.Type.IsTextual() || to.Type().IsNested() || arg.Type.Opened().IsNested():
		return impossible
	default:
		return readingCost(arg, to)
	}
}

// isShapeless reports whether t is JSON of which nothing more is known.
func isShapeless(t types.Type) bool { return t.Kind == tJSON && !t.IsShaped() }

// readingCost ranks the kinds that a text can be read as.
func readingCost(arg Arg, to types.Kind) int {
	if adapted, ok := adapt(arg, to); ok {
		return costReadLiteral + castCost(adapted, to)
	}
	if _, isLiteral := arg.literal(); isLiteral && to != tDecimal {
		return costPrint // chosen only for want of any other, so that the error is about the literal
	}
	// So text + 1 is a number, text - date is days, and year(text) takes a time of day too.
	switch to {
	case tDouble:
		return costReadColumn
	case tTimestamp:
		return costReadColumn + costWidenTwice
	case tDate:
		return costReadColumn + costWidenTwice + 1
	case types.Null, tBool, tInt, tTime, tInterval, tText, tBlob:
		return costReadColumn + 2*costChecked
	case tDecimal, tList, tStruct, tMap, tJSON:
	}
	return impossible
}

func (f *Function) mismatch(name string, args []Arg) error {
	given := make([]string, len(args))
	for i, arg := range args {
		given[i] = arg.Type.String()
	}
	var forms []string
	for i := range f.overloads {
		forms = append(forms, f.overloads[i].String())
	}
	if !slices.ContainsFunc(f.overloads, func(o overload) bool { return o.accepts(len(args)) }) && !IsOperator(name) {
		return fault.New(fault.Query, "%q does not take (%s); write %[1]s(%[3]s)", name, strings.Join(given, ", "), f.Args)
	}
	return fault.New(fault.Query, "%q does not take (%s); it takes %s. A cast, as in x::TEXT, changes a type",
		name, strings.Join(given, ", "), strings.Join(forms, " or "))
}
