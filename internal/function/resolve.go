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
		switch kind := o.param(i); kind {
		case tAny:
			s.Params[i] = args[i].Type
		case tPrinted:
			s.Params[i] = tText.Type()
		case tList:
			s.Params[i] = args[i].Type
			s.Params[i].Kind = tList
		case tDecimal:
			args[i], _ = adapt(args[i], kind)
			s.Params[i] = asDecimal(args[i])
		case types.Null, tBool, tInt, tDouble, tDate, tTime, tTimestamp, tInterval, tText:
			s.Params[i] = kind.Type()
		}
	}
	if o.inferTypes != nil {
		err = o.inferTypes(&s, args)
	}
	return s, err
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
	if f == nil || f.Class != Scalar {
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
	if !o.accepts(len(args)) {
		return impossible
	}
	total := 0
	for i, arg := range args {
		total = min(total+castCost(arg, o.param(i)), impossible)
	}
	return total
}

// castCost ranks the implicit casts: widening first, then reading a literal, then reading a column of text.
func castCost(arg Arg, to types.Kind) int {
	const widen, widenTwice, checked, readLiteral, readColumn, printed = 2, 3, 5, 8, 20, 40
	from := arg.Type.Kind
	switch {
	case from == to || to == tAny || from == tText && to == tPrinted:
		return 0
	case from == types.Null:
		return 1
	case from == tInt && to == tDecimal, from == tDecimal && to == tDouble, from == tDate && to == tTimestamp:
		return widen
	case from == tInt && to == tDouble:
		return widenTwice
	case from == tDecimal && to == tInt && arg.Type.Scale == 0:
		return checked
	case to == tPrinted, from == tInt && to == tText:
		return printed
	case from != tText || to == tList:
		return impossible
	}
	if adapted, ok := adapt(arg, to); ok {
		return readLiteral + castCost(adapted, to)
	}
	if _, isLiteral := arg.literal(); isLiteral && to != tDecimal {
		return printed // chosen only for want of any other, so that the error is about the literal
	}
	// So text + 1 is a number, text - date is days, and year(text) takes a time of day too.
	switch to {
	case tDouble:
		return readColumn
	case tTimestamp:
		return readColumn + widenTwice
	case tDate:
		return readColumn + widenTwice + 1
	case types.Null, tBool, tInt, tTime, tInterval, tText:
		return readColumn + 2*checked
	case tDecimal, tList:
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
