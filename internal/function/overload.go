package function

import (
	"strings"

	"mrsql/internal/types"
)

// Arg is what is known of an argument before the query runs.
type Arg struct {
	Type types.Type
	// Const is nil unless the argument is a constant.
	Const *types.Value
	// Name is the a of a := x. Only a function that takesNames is given one.
	Name string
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
	tText, tList, tStruct, tMap         = types.Text, types.List, types.Struct, types.Map
	tJSON, tBlob                        = types.JSON, types.Blob

	tAny, tPrinted types.Kind = 254, 255
)

// overload is one way to call a function.
type overload struct {
	params []types.Kind
	result types.Kind
	// The last optionals parameters may be left out. If variadic, the last one may be repeated.
	optionals int
	variadic  bool
	// sparesColumns leaves a file's nested or binary column, as the first argument, to the overload that takes its text.
	sparesColumns bool
	// inferTypes, if set, finishes a signature with what kinds do not say: precisions, scales and elements.
	inferTypes func(s *Signature, args []Arg) error
	body       body
}

// takes declares an overload by its parameters.
func takes(params ...types.Kind) overload { return overload{params: params} }

// optional lets a call leave out the last n parameters.
func (o overload) optional(n int) overload {
	o.optionals = n
	return o
}

// repeated lets a call repeat the last parameter.
func (o overload) repeated() overload {
	o.variadic = true
	return o
}

func (o overload) sparingColumns() overload {
	o.sparesColumns = true
	return o
}

func (o overload) typed(inferTypes func(*Signature, []Arg) error) overload {
	o.inferTypes = inferTypes
	return o
}

func (o overload) gives(result types.Kind, b body) overload {
	o.result, o.body = result, b
	return o
}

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
