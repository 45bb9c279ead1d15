package function

import (
	"mrsql/internal/build"
	"mrsql/internal/fault"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

func genericFunctions() []Function {
	values := takes(tAny).repeated()
	return []Function{
		{
			Names:     "greatest",
			Args:      "value, …",
			Doc:       "The greatest value that is not NULL.",
			Example:   "greatest(1, null, 2.5)",
			Result:    "2.5",
			seesNulls: true,
			overloads: one(values.typed(compared).gives(tAny, extreme(1))),
		},
		{
			Names:     "least",
			Args:      "value, …",
			Doc:       "The least value that is not NULL.",
			Example:   "least('b', 'a')",
			Result:    "a",
			seesNulls: true,
			overloads: one(values.typed(compared).gives(tAny, extreme(-1))),
		},
		{
			Names:     "version",
			Doc:       "The version of mrsql, such as v0.1.",
			Example:   "version() LIKE 'v%'",
			Result:    "true",
			overloads: one(takes().gives(tText, texts(version))),
		},
		{
			Names:   "getvariable",
			Class:   Variable,
			Args:    "name",
			Doc:     "The value of a [variable](scripts.md#variables), or NULL if it is not set.",
			Example: "getvariable('day')",
			Result:  "NULL",
		},
		{
			Names:     "typeof",
			Args:      "value",
			Doc:       "The name of the value's type.",
			Example:   "typeof(1 / 2)",
			Result:    "DOUBLE",
			seesNulls: true,
			overloads: one(takes(tAny).gives(tText, infallible(typeName))),
		},
		{
			Names:     "cast_to_type",
			Args:      "value, other",
			Doc:       "The value cast to the type of other.",
			Example:   "cast_to_type('42', 0) + 1",
			Result:    "43",
			seesNulls: true,
			overloads: one(takes(tAny, tAny).typed(castsLikeSecond).gives(tAny, infallible(firstArgument))),
		},
		{
			Names:     "replace_type",
			Args:      "value, from, to",
			Doc:       "The value with its parts, at any depth, that have the type of from cast to the type of to.",
			Example:   "replace_type([1, 2], 0, 0e0)",
			Result:    "[1.0, 2.0]",
			seesNulls: true,
			overloads: one(takes(tAny, tAny, tAny).typed(replacesType).gives(tAny, infallible(firstArgument))),
		},
		{
			Names:     "create_sort_key",
			Args:      "value, order, …",
			Doc:       "Bytes that sort as the values do, each in an order such as 'desc nulls last'.",
			Example:   "create_sort_key(2, 'desc') < create_sort_key(1, 'desc')",
			Result:    "true",
			seesNulls: true,
			overloads: one(values.gives(tText, specialized(sortKey).safe())),
		},
		inRowsFunction(),
		{
			Names:     "error",
			Args:      "message",
			Doc:       "Fails the query, if a row reaches it.",
			Example:   "if(1 < 2, 'fine', error('not so'))",
			Result:    "fine",
			volatile:  true,
			overloads: one(takes(tPrinted).gives(types.Null, tryWords(raiseError))),
		},
	}
}

func typeName(out *vector.Vector, args []*vector.Vector) {
	out.Fill(types.TextValue(args[0].Type.String()), out.Len())
}

func firstArgument(out *vector.Vector, args []*vector.Vector) { out.Slice(args[0], 0, out.Len()) }

func castsLikeSecond(s *Signature, args []Arg) error {
	s.Params[0], s.Result = args[1].Type, args[1].Type
	return nil
}

func replacesType(s *Signature, args []Arg) error {
	var replace func(types.Type) types.Type
	replace = func(t types.Type) types.Type {
		if t == args[1].Type {
			return args[2].Type
		}
		return t.MapParts(replace)
	}
	s.Result = replace(args[0].Type)
	s.Params[0] = s.Result
	return nil
}

func raiseError(r row) (int64, error) { return 0, fault.New(fault.Data, "%s", r.text(0)) }

// extreme picks the argument that compares to the others with the given sign.
func extreme(sign int) body {
	return rows(func(out *vector.Vector, r row) error {
		best := r.args[0]
		for _, arg := range r.args[1:] {
			if !arg.IsNull(r.i) && (best.IsNull(r.i) || vector.Compare(arg, r.i, best, r.i) == sign) {
				best = arg
			}
		}
		if best.IsNull(r.i) {
			return errNull
		}
		out.CopyRow(r.i, best, r.i)
		return checkSize(len(out.Data), r.room)
	}).safe()
}

func sortKey(c call) (_ body, err error) {
	if len(c.args)%2 != 0 {
		return body{}, fault.New(fault.Query, "create_sort_key takes an order after each value")
	}
	orders := make([]vector.Order, len(c.args)/2)
	for i := 0; i < len(orders) && err == nil; i++ {
		orders[i], err = c.order(2*i + 1)
	}
	return texts(func(dst []byte, r row) []byte {
		for i, order := range orders {
			dst = r.args[2*i].AppendKey(dst, r.i, order)
		}
		return dst
	}), err
}

func version(dst []byte, _ row) []byte { return append(dst, "v"+build.Version...) }
