package aggregate

import (
	"maps"
	"slices"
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

// declaration is all that there is to say about one function.
type declaration struct {
	// names are the function's name and its aliases, separated by spaces.
	names string
	// params and doc are its line in the reference.
	params, doc       string
	signature         signature
	accumulator       func(Function) accumulator
	ignoresDuplicates bool
	// mindsOrder is set if ORDER BY within the call changes the result.
	mindsOrder bool
}

// signature fills in f's Args, Params and Result, and reports whether the arguments fit.
type signature func(f *Function, args []Arg) bool

var byName = sync.OnceValue(func() map[string]*declaration {
	index := map[string]*declaration{}
	for i := range declarations {
		for name := range strings.FieldsSeq(declarations[i].names) {
			index[name] = &declarations[i]
		}
	}
	return index
})

func declared(name string) *declaration { return byName()[name] }

// Is reports whether an aggregate function has this lower-case name.
func Is(name string) bool { return declared(name) != nil }

// Names lists the functions' names and aliases.
func Names() []string { return slices.Sorted(maps.Keys(byName())) }

// Resolve returns the function that a call means. ordered tells that the call has an ORDER BY.
func Resolve(name string, args []Arg, ordered bool) (Function, error) {
	d := declared(name)
	if d == nil {
		return Function{}, fault.New(fault.Query, "unknown aggregate function %q%s", name, fault.Suggest(name, Names()))
	}
	var f Function
	f.Name, _, _ = strings.Cut(d.names, " ")
	if !d.signature(&f, args) {
		argTypes := make([]string, len(args))
		for i, arg := range args {
			argTypes[i] = arg.Type.String()
		}
		return Function{}, fault.New(fault.Query, "%s cannot take (%s); it takes (%s)", name, strings.Join(argTypes, ", "), d.params)
	}
	if ordered && d.mindsOrder {
		f.Args, f.Ordered = append(f.Args, textType), true
	}
	return f, nil
}

// Doc is a function's entry in the reference.
type Doc struct {
	// Names are the function's name, then its aliases.
	Names []string
	// Params is what stands between the parentheses, and Text what the function gives.
	Params, Text string
}

// Docs lists the functions, related ones together.
func Docs() []Doc {
	docs := make([]Doc, len(declarations))
	for i, d := range declarations {
		docs[i] = Doc{Names: strings.Fields(d.names), Params: d.params, Text: d.doc}
	}
	return docs
}
