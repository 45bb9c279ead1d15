package function

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"mrsql/internal/types"
)

// Function declares a function or an operator.
type Function struct {
	// Names holds the name and then its aliases, separated by spaces or, where a name has spaces, by commas.
	Names string
	// Args names the arguments for the reference; Doc says what the function gives.
	Args, Doc string
	// Example is a SQL expression whose value prints as Result.
	Example, Result string

	overloads []overload
	// seesNulls is set on a function that is not strict, and volatile on one whose result changes from call to call.
	seesNulls, volatile bool
	// readsClock is set on a function whose result is a cast of now().
	readsClock bool
}

// Topic is a section of the reference.
type Topic struct {
	Title     string
	Functions []Function
}

// Topics returns every declaration.
func Topics() []Topic {
	return []Topic{
		{"Operators", slices.Concat(arithmeticOperators(), comparisonOperators(), likeOperators(), bitOperators())},
		{"Text", slices.Concat(textFunctions(), substringFunctions(), searchFunctions(), formatFunctions())},
		{"Regular expressions", regexpFunctions()},
		{"Mathematics", slices.Concat(roundingFunctions(), mathFunctions())},
		{"Parts of dates and times", datePartFunctions()},
		{"Dates and times", slices.Concat(calendarFunctions(), timestampFunctions(), zoneFunctions())},
		{"Intervals", intervalFunctions()},
		{"Lists", slices.Concat(listFunctions(), listSummaryFunctions())},
		{"JSON", jsonFunctions()},
		{"Hashes and encodings", slices.Concat(hashFunctions(), encodingFunctions())},
		{"Any type", genericFunctions()},
	}
}

// AllNames returns the name and the aliases.
func (f *Function) AllNames() []string {
	if strings.Contains(f.Names, ",") {
		return strings.FieldsFunc(f.Names, func(c rune) bool { return c == ',' })
	}
	return strings.Fields(f.Names)
}

var declared = sync.OnceValue(func() map[string]*Function {
	byName := make(map[string]*Function, 512)
	for _, topic := range Topics() {
		for i := range topic.Functions {
			for _, name := range topic.Functions[i].AllNames() {
				byName[name] = &topic.Functions[i]
			}
		}
	}
	return byName
})

// Names returns the names and aliases that are written as calls, sorted.
func Names() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(declared())), IsOperator)
}

// IsOperator reports whether a name is written as an operator rather than as a call.
func IsOperator(name string) bool {
	return name == "not" || name == "like" || name == "ilike" || strings.ContainsAny(name, " +-*/%^|&~=<>")
}

// IsStrict reports whether the function gives NULL whenever an argument is NULL.
func IsStrict(name string) bool {
	f := declared()[name]
	return f != nil && !f.seesNulls
}

// IsVolatile reports whether the function can give different results for the same arguments.
func IsVolatile(name string) bool {
	f := declared()[name]
	return f != nil && f.volatile
}

// ReadsClock reports whether the function gives the present moment, or its date or time.
func ReadsClock(name string) bool {
	f := declared()[name]
	return f != nil && f.readsClock
}

// Arg is what is known of an argument before the query runs.
type Arg struct {
	Type types.Type
	// Const is nil unless the argument is a constant.
	Const *types.Value
}

// literal returns the text of an argument that is a TEXT constant.
func (a Arg) literal() (string, bool) {
	if a.Type.Kind != tText || a.Const == nil || a.Const.Null {
		return "", false
	}
	return a.Const.Text, true
}

// Signature is the types of one call.
type Signature struct {
	// Name is the function's first name.
	Name   string
	Params []types.Type
	Result types.Type
}

// The kinds of parameter. tAny takes every type as it is; tPrinted takes every type, cast to TEXT.
const (
	tBool, tInt, tDecimal, tDouble      = types.Bool, types.Int, types.Decimal, types.Double
	tDate, tTime, tTimestamp, tInterval = types.Date, types.Time, types.Timestamp, types.Interval
	tText, tList                        = types.Text, types.List

	tAny, tPrinted types.Kind = 254, 255
)

// overload is one way to call a function.
type overload struct {
	params []types.Kind
	result types.Kind
	// The last optionals parameters may be left out. If variadic, the last one may be repeated.
	optionals int
	variadic  bool
	// settle, if set, finishes a signature with what kinds do not say: precisions, scales and elements.
	settle func(s *Signature, args []Arg) error
	body   body
}

// takes declares an overload by its parameters.
func takes(params ...types.Kind) overload { return overload{params: params} }

func (o overload) optional(n int) overload { o.optionals = n; return o }

func (o overload) repeated() overload { o.variadic = true; return o }

func (o overload) typed(settle func(*Signature, []Arg) error) overload { o.settle = settle; return o }

func (o overload) gives(result types.Kind, b body) overload { o.result, o.body = result, b; return o }

func one(o overload) []overload { return []overload{o} }

func (o *overload) accepts(count int) bool {
	return count >= len(o.params)-o.optionals && (o.variadic || count <= len(o.params))
}

func (o *overload) param(i int) types.Kind { return o.params[min(i, len(o.params)-1)] }

func (o *overload) String() string {
	var list strings.Builder
	for i, kind := range o.params {
		if i >= len(o.params)-o.optionals {
			list.WriteString("[")
		}
		if i > 0 {
			list.WriteString(", ")
		}
		list.WriteString(kindName(kind))
	}
	if o.variadic {
		list.WriteString(", …")
	}
	return "(" + list.String() + strings.Repeat("]", o.optionals) + ")"
}

func kindName(k types.Kind) string {
	if k >= tAny {
		return "any"
	}
	return k.String()
}
