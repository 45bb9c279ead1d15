package aggregate

import (
	"strings"
	"sync"

	"mrsql/internal/fault"
	"mrsql/internal/types"
)

// Arg is what is known of an argument before the query runs.
type Arg struct {
	Type types.Type
	// Const is the argument's value, if it is a constant.
	Const *types.Value
}

// Declaration is all that there is to say about one function.
type Declaration struct {
	// Names are the function's name and its aliases, separated by spaces.
	Names string
	// Args names the arguments, for the reference and for errors.
	Args string
	// Doc says what the function gives.
	Doc string

	signature         signature
	accumulator       func(Function) accumulator
	ignoresDuplicates bool
	// mindsOrder is set if ORDER BY within the call changes the result.
	mindsOrder bool
}

// signature fills in f's Args, Params and Result, and reports whether the arguments fit.
type signature func(f *Function, args []Arg) bool

var byName = sync.OnceValue(func() map[string]*Declaration {
	index := map[string]*Declaration{}
	for i := range Declarations {
		for name := range strings.FieldsSeq(Declarations[i].Names) {
			index[name] = &Declarations[i]
		}
	}
	return index
})

func declared(name string) *Declaration { return byName()[name] }

// Resolve returns the function that a call means. ordered tells that the call has an ORDER BY.
func Resolve(name string, args []Arg, ordered bool) (Function, error) {
	d := declared(name)
	if d == nil {
		return Function{}, fault.New(fault.Query, "unknown aggregate function %q", name)
	}
	var f Function
	f.Name, _, _ = strings.Cut(d.Names, " ")
	if !d.signature(&f, args) {
		given := make([]string, len(args))
		for i, arg := range args {
			given[i] = arg.Type.String()
		}
		return Function{}, fault.New(fault.Query, "%s cannot take (%s); it takes (%s)", name, strings.Join(given, ", "), d.Args)
	}
	if ordered && d.mindsOrder {
		f.Args, f.Ordered = append(f.Args, textType), true
	}
	return f, nil
}
