package function

import (
	"math"
	"strings"

	"mrsql/internal/types"
)

// Class says how a call is bound and run.
type Class uint8

// The classes of function.
const (
	// Scalar functions give a value for each row, through the kernel of one of their overloads.
	Scalar Class = iota
	// Macro functions stand for an expression of their arguments, which need not evaluate them all.
	Macro
	// HigherOrder functions take a list and a lambda.
	HigherOrder
	// Aggregate functions give a value for each group, through package aggregate.
	Aggregate
	// OrderedSet functions are aggregates under the name that the standard writes before WITHIN GROUP.
	OrderedSet
	// Window functions need OVER, and are no aggregates.
	Window
	// Grouping tells which grouping set a row belongs to.
	Grouping
	// Unnest functions make rows, in a select list or in FROM.
	Unnest
	// Table functions make rows in FROM.
	Table
	// Variable reads a variable of the connection, while the statement is bound.
	Variable
	// Unknown is the class of a name that no function has.
	Unknown
)

// Function declares a function or an operator.
type Function struct {
	// Names holds the name and then its aliases, separated by spaces or, where a name has spaces, by commas.
	Names string
	Class Class
	// Args names the arguments, for the reference and for errors.
	Args string
	// Doc says what the function gives.
	Doc string
	// Example is a SQL expression whose value prints as Result. Scalar functions and macros have one.
	Example string
	Result  string

	// Arity belongs to a macro, a higher-order function or a window function.
	Arity Arity
	// Gives is the kind of a window function's result, or Null for the type of its first argument.
	Gives types.Kind

	// overloads are the ways to call a scalar function.
	overloads []overload
	// seesNulls is set on a scalar function that is not strict.
	seesNulls bool
	// takesNames is set on one whose arguments may be written as a := x.
	takesNames bool
	// volatile is set on one whose result changes from call to call.
	volatile bool
	// readsClock is set on one whose result is a cast of now().
	readsClock bool

	// expand gives what a call of a macro stands for.
	expand func(args ...Term) Term
	// expandNamed takes its place where the names of a macro differ in meaning.
	expandNamed func(name string, args ...Term) Term
	// aggregate names the aggregate that an ordered-set function is.
	aggregate string
}

// AllNames returns the name and the aliases.
func (f *Function) AllNames() []string {
	if strings.Contains(f.Names, ",") {
		return strings.FieldsFunc(f.Names, func(c rune) bool { return c == ',' })
	}
	return strings.Fields(f.Names)
}

// TakesNames reports whether the arguments of a function may be written as a := x.
func TakesNames(name string) bool {
	f := Lookup(name)
	return f != nil && f.takesNames
}

// Arity is how many arguments a function takes.
type Arity struct {
	Fewest int
	Most   int
}

// Allows reports whether a call may have count arguments.
func (a Arity) Allows(count int) bool { return a.Fewest <= count && count <= a.Most }

func exactly(count int) Arity { return Arity{Fewest: count, Most: count} }

func atLeast(count int) Arity { return Arity{Fewest: count, Most: math.MaxInt} }
