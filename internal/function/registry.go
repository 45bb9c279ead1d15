package function

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"
)

// Topic is a section of the reference.
type Topic struct {
	Title     string
	Functions []Function
}

// Topics returns every function of every class. Binding, the reference, completion and suggestions all go by it.
func Topics() []Topic {
	return []Topic{
		{"Operators", slices.Concat(arithmeticOperators(), comparisonOperators(), likeOperators(), bitOperators())},
		{"Text", slices.Concat(
			textFunctions(), substringFunctions(), searchFunctions(), collationFunctions(),
			pathFunctions(), formatFunctions(), sizeFunctions(),
		)},
		{"Regular expressions", regexpFunctions()},
		{"Mathematics", slices.Concat(roundingFunctions(), mathFunctions())},
		{"Parts of dates and times", datePartFunctions()},
		{"Dates and times", slices.Concat(calendarFunctions(), timestampFunctions(), zoneFunctions())},
		{"Intervals", intervalFunctions()},
		{"Lists", slices.Concat(
			listFunctions(), lambdaFunctions(), listOrderFunctions(), listReshapeFunctions(),
			listSetFunctions(), listAggregateFunctions(), listDistanceFunctions(),
		)},
		{"Structs", structFunctions()},
		{"Maps", mapFunctions()},
		{"Blobs", blobFunctions()},
		{"JSON", jsonFunctions()},
		{"Hashes and encodings", slices.Concat(hashFunctions(), encodingFunctions())},
		{"Any type", genericFunctions()},
		{"Conditionals", conditionalFunctions()},
		{"Aggregates", slices.Concat(aggregateFunctions(), groupFunctions())},
		{"Window functions", windowFunctions()},
		{"Table functions", tableFunctions()},
	}
}

var registry = sync.OnceValue(func() map[string]*Function {
	byName := make(map[string]*Function, 512)
	for _, topic := range Topics() {
		for i := range topic.Functions {
			f := &topic.Functions[i]
			for _, name := range f.AllNames() {
				byName[name] = f
			}
		}
	}
	return byName
})

// Lookup returns the function that has a lower-case name or alias, or nil. The result is shared: do not change it.
func Lookup(name string) *Function { return registry()[name] }

// ClassOf returns the class of the function that has a lower-case name or alias.
func ClassOf(name string) Class {
	f := Lookup(name)
	if f == nil {
		return Unknown
	}
	return f.Class
}

// Names returns the names and aliases that are written as calls, sorted by class and then by name.
// Given classes, it returns only theirs.
func Names(classes ...Class) []string {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(registry())), func(name string) bool {
		wanted := len(classes) == 0 || slices.Contains(classes, ClassOf(name))
		return !wanted || IsOperator(name)
	})
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(ClassOf(a), ClassOf(b)) })
	return names
}

// IsOperator reports whether a name is written as an operator rather than as a call.
func IsOperator(name string) bool {
	return name == "not" || name == "like" || name == "ilike" || strings.ContainsAny(name, " +-*/%^|&~=<>")
}

// HasKernel reports whether a function gives a value for each row. Some that make rows in FROM also do.
func HasKernel(name string) bool {
	f := Lookup(name)
	return f != nil && f.overloads != nil
}

// IsStrict reports whether the function gives NULL whenever an argument is NULL.
func IsStrict(name string) bool {
	f := Lookup(name)
	return f != nil && !f.seesNulls
}

// IsVolatile reports whether the function can give different results for the same arguments.
func IsVolatile(name string) bool {
	f := Lookup(name)
	return f != nil && f.volatile
}

// ReadsClock reports whether the function gives the present moment, or its date or time.
func ReadsClock(name string) bool {
	f := Lookup(name)
	return f != nil && f.readsClock
}
